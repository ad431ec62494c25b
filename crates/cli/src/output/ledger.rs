//! The hidden list of the files that objdisc wrote into a folder. Only these are ever replaced,
//! removed or left out of a search.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use objdisc::io;

const FILE: &str = ".objdisc-results";

/// A name within the folder, and a size. A file that has another size now is the user's work.
pub type Entry = (String, u64);

pub struct Ledger {
    folder: PathBuf,
    entries: BTreeSet<Entry>,
}

impl Ledger {
    /// Without a readable list, every file is taken for the user's.
    pub fn of(folder: &Path) -> Self {
        let text = fs::read(folder.join(FILE)).unwrap_or_default();
        let entries = serde_json::from_slice(&text).unwrap_or_default();
        Self { folder: folder.to_owned(), entries }
    }

    /// Whether the file called `name` is there as objdisc wrote it.
    pub fn lists(&self, name: impl AsRef<Path>) -> bool {
        entry(&self.folder, name.as_ref()).is_some_and(|entry| self.entries.contains(&entry))
    }

    /// Saves the list with some files that are about to arrive, and without those that are gone.
    pub fn add(&mut self, arriving: impl Iterator<Item = Entry>) -> Result<()> {
        self.entries.retain(|old| entry(&self.folder, Path::new(&old.0)).as_ref() == Some(old));
        self.entries.extend(arriving);
        let write = |file: &mut dyn std::io::Write| Ok(serde_json::to_writer(file, &self.entries)?);
        Ok(io::write_atomically(self.folder.join(FILE), write)?)
    }
}

pub fn entry(folder: &Path, name: &Path) -> Option<Entry> {
    let size = folder.join(name).symlink_metadata().ok()?.len();
    Some((name.to_string_lossy().into_owned(), size))
}
