//! Keeps two commands from changing one folder of results, or a model in it, at the same time.

use std::collections::BTreeMap;
use std::fs::{File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result};

use crate::terminal::say;

/// Results are replaced by renaming, so the lock is on a file that stays.
const FILE: &str = ".objdisc-lock";

/// The system releases these when the command ends, however it ends.
static HELD: Mutex<BTreeMap<PathBuf, File>> = Mutex::new(BTreeMap::new());

/// Waits until no other command is changing `folder`, and keeps it until this command ends.
///
/// Call it before reading anything that the command will replace. A folder that does not exist
/// holds nothing to lose, and is not locked.
pub fn hold(folder: &Path) -> Result<()> {
    let Ok(real) = folder.canonicalize() else { return Ok(()) };
    let mut held = HELD.lock().unwrap_or_else(PoisonError::into_inner);
    if real.is_dir() && !held.contains_key(&real) {
        let file = lock(folder).with_context(|| format!("cannot write to {}", folder.display()))?;
        held.insert(real, file);
    }
    Ok(())
}

fn lock(folder: &Path) -> io::Result<File> {
    let path = folder.join(FILE);
    let writable = File::options().append(true).create(true).open(&path);
    // In a shared folder the file may be another user's.
    let file = writable.or_else(|refusal| File::open(&path).map_err(|_| refusal))?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => {
            say(format_args!("Waiting for another command that is changing {}.", folder.display()));
            file.lock()?;
        }
        Err(TryLockError::Error(error)) if error.kind() != ErrorKind::Unsupported => {
            return Err(error);
        }
        _ => {}
    }
    Ok(file)
}
