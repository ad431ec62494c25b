//! The hidden list of the files that objdisc wrote into a folder. Only these are ever replaced,
//! removed or left out of a search.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use anyhow::Result;
use objdisc::io;
use rayon::prelude::*;

const FILE: &str = ".objdisc-results";

/// A name within the folder, a size and a checksum. A file that differs now is the user's work.
type Entry = (String, u64, u32);

pub struct Ledger {
    folder: PathBuf,
    entries: BTreeSet<Entry>,
}

impl Ledger {
    /// Without a readable list, every file is taken for the user's.
    pub fn of(folder: &Path) -> Self {
        let text = fs::read(folder.join(FILE)).unwrap_or_default();
        let entries = serde_json::from_slice(&text).ok().or_else(|| from_sizes(folder, &text));
        Self { folder: folder.to_owned(), entries: entries.unwrap_or_default() }
    }

    /// Whether the file called `name` is there as objdisc wrote it.
    pub fn lists(&self, name: impl AsRef<Path>) -> bool {
        let name = name.as_ref();
        let key = name.to_string_lossy().into_owned();
        // A file that was never listed need not be read.
        let namesakes = (key.clone(), 0, 0)..=(key, u64::MAX, u32::MAX);
        self.entries.range(namesakes).next().is_some()
            && entry(&self.folder, name).is_some_and(|entry| self.entries.contains(&entry))
    }

    /// Saves the list with the files that are about to arrive from `staging`, and without those
    /// that are gone.
    pub fn add(&mut self, staging: &Path, names: &[PathBuf]) -> Result<()> {
        let arriving: Vec<_> = names.par_iter().filter_map(|name| entry(staging, name)).collect();
        let size_of = |name| Some(self.folder.join(name).symlink_metadata().ok()?.len());
        self.entries.retain(|(name, size, _)| size_of(name.clone()) == Some(*size));
        self.entries.extend(arriving);
        let write = |file: &mut dyn std::io::Write| Ok(serde_json::to_writer(file, &self.entries)?);
        Ok(io::write_atomically(self.folder.join(FILE), write)?)
    }
}

fn entry(folder: &Path, name: &Path) -> Option<Entry> {
    let path = folder.join(name);
    let size = path.symlink_metadata().ok().filter(fs::Metadata::is_file)?.len();
    let mut file = BufReader::with_capacity(1 << 16, File::open(path).ok()?);
    let mut checksum = crc32fast::Hasher::new();
    while let block @ [_, ..] = file.fill_buf().ok()? {
        checksum.update(block);
        let length = block.len();
        file.consume(length);
    }
    Some((name.to_string_lossy().into_owned(), size, checksum.finalize()))
}

/// Release 0.1 listed only sizes. It saved the list last, so a file that is newer was edited.
fn from_sizes(folder: &Path, text: &[u8]) -> Option<BTreeSet<Entry>> {
    let modified = |name: &str| folder.join(name).metadata().ok()?.modified().ok();
    let sizes: Vec<(String, u64)> = serde_json::from_slice(text).ok()?;
    let untouched = sizes.iter().filter(|(name, _)| modified(name) <= modified(FILE));
    let checked = |(name, size): &(String, u64)| {
        entry(folder, Path::new(name)).filter(|entry| entry.1 == *size)
    };
    Some(untouched.filter_map(checked).collect())
}
