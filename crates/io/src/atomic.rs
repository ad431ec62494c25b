//! Files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use atomicwrites::{AllowOverwrite, AtomicFile};

use crate::Error;

/// Has `write` fill a temporary file beside `path`, flushes it to the disk, and renames it.
///
/// After an error, a full disk or a kill, an earlier file at `path` is still whole. The new file
/// has that file's permissions, or else those of any new file. A symbolic link is followed, and a
/// device or pipe is written directly. The folder must exist.
///
/// # Errors
/// If `write` fails, or the file cannot be written.
pub fn write_atomically(
    path: impl AsRef<Path>,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Error> {
    let path = path.as_ref();
    replace(path, write).map_err(|cause| Error::io(path, cause))
}

fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let fill = |file: &File| {
        let mut buffered = BufWriter::new(file);
        write(&mut buffered).and_then(|()| buffered.flush())
    };
    let earlier = fs::metadata(path).ok();
    if earlier.as_ref().is_some_and(|earlier| !earlier.is_file()) {
        return fill(&File::create(path)?);
    }
    let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let written = AtomicFile::new(target, AllowOverwrite).write(|file| {
        if let Some(earlier) = earlier {
            // Some file systems, such as FAT, have no permissions to keep.
            let _ = file.set_permissions(earlier.permissions());
        }
        fill(file)
    });
    Ok(written?)
}
