//! The files of a recording: which they are, and how a message is fetched from them again.

use std::collections::VecDeque;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::container::{Chunk, Codec, Location, Reader, Visit};
use super::{bag, mcap, sqlite};
use crate::Error;
use crate::error::{Fault, refuse};

/// The unpacked chunks that are kept, since neighbouring frames share them.
const CACHED_CHUNKS: usize = 8;
const ZSTD_MAGIC: &[u8] = b"\x28\xb5\x2f\xfd";

/// Whether a path names a recording: a `.bag`, `.mcap` or `.db3` file, or a bag's folder.
///
/// A folder is one bag if it has a `metadata.yaml`, or if its recordings differ only in a last
/// number, as the parts of a split bag do.
pub fn is_recording(path: &Path) -> bool {
    if !path.is_dir() {
        return has_recording_name(path);
    }
    let parts = parts(path).unwrap_or_default();
    let first = parts.first().map(|first| numbered(first));
    first.is_some_and(|(series, _)| {
        path.join("metadata.yaml").is_file()
            || parts
                .iter()
                .map(|part| numbered(part))
                .all(|(name, number)| name == series && number.is_some())
    })
}

fn has_recording_name(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let endings = [".bag", ".bag.active", ".mcap", ".db3", ".mcap.zstd", ".db3.zstd"];
    !name.starts_with("._") && endings.iter().any(|ending| name.ends_with(ending))
}

/// `run_12.mcap` is `run` and 12.
fn numbered(path: &Path) -> (String, Option<u64>) {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let (series, end) = name.rsplit_once('_').unwrap_or((&name, ""));
    (series.to_owned(), end.split('.').next().and_then(|number| number.parse().ok()))
}

fn parts(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let mut parts = fs::read_dir(folder)?
        .map(|entry| Ok(entry?.path()))
        .collect::<std::io::Result<Vec<_>>>()?;
    parts.retain(|path| has_recording_name(path) && path.is_file());
    parts.sort_by_cached_key(|path| (numbered(path), path.clone()));
    Ok(parts)
}

type Unpacked = Arc<OnceLock<Vec<u8>>>;

#[derive(Debug)]
pub(super) struct Files {
    pub paths: Vec<PathBuf>,
    cache: Mutex<VecDeque<(usize, Chunk, Unpacked)>>,
}

impl Files {
    pub fn of(path: &Path) -> Result<Self, Error> {
        let paths = match path.is_dir() {
            true => parts(path).map_err(|cause| Error::io(path, cause))?,
            false => vec![path.to_owned()],
        };
        Ok(Self { paths, cache: Mutex::default() })
    }

    /// Visits every message of one file. Returns whether the file is whole.
    pub fn scan(&self, file: usize, visit: Visit) -> Result<bool, Fault> {
        let path = &self.paths[file];
        if !path.metadata()?.is_file() {
            refuse!("a recording is read more than once, so it must be a file");
        }
        let mut reader = Reader::open(path)?;
        match reader.read(16)? {
            start if start.starts_with(bag::MAGIC) => bag::scan(&mut reader, visit),
            start if start.starts_with(mcap::MAGIC) => mcap::scan(&mut reader, visit),
            start if start.starts_with(sqlite::MAGIC) => sqlite::scan(path, visit),
            start if start.starts_with(ZSTD_MAGIC) => {
                refuse!("the file is compressed as a whole: unpack it with `zstd -d`")
            }
            // The last part of a split bag may not have been begun.
            start if start.is_empty() && file > 0 => Ok(false),
            _ => refuse!("this is no ROS 1 bag of format 2.0, MCAP file or SQLite database"),
        }
    }

    pub fn fetch(&self, file: usize, location: Location) -> Result<Vec<u8>, Fault> {
        let path = &self.paths[file];
        let bytes = match location {
            Location::Row(row) => Some(sqlite::fetch(path, row)?),
            Location::File { start, length } => {
                let mut reader = Reader::open(path)?;
                reader.seek(start)?;
                reader.exactly(length as u64)?
            }
            Location::Chunk { chunk, start, length } => {
                let slot = self.slot(file, chunk);
                let mut reader = Reader::open(path)?;
                // The chunk was unpacked once already, so a failure means that the file has changed.
                let records = slot.get_or_init(|| chunk.read(&mut reader).unwrap_or_default());
                records.get(start..start + length).map(<[u8]>::to_vec)
            }
        };
        let Some(bytes) = bytes else { refuse!("the file changed while it was being read") };
        Ok(bytes)
    }

    fn slot(&self, file: usize, chunk: Chunk) -> Unpacked {
        let mut cache = self.cache.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, _, slot)) = cache.iter().find(|entry| (entry.0, entry.1) == (file, chunk)) {
            return slot.clone();
        }
        cache.truncate(CACHED_CHUNKS - 1);
        cache.push_front((file, chunk, Unpacked::default()));
        cache[0].2.clone()
    }
}

/// A ROS 2 message's bytes, which may be compressed one by one.
pub(super) fn unpack_message(bytes: &[u8]) -> Result<Option<Vec<u8>>, Fault> {
    bytes.starts_with(ZSTD_MAGIC).then(|| Codec::Zstd.unpack(bytes.to_vec(), true)).transpose()
}
