//! Each frame's labels, kept on disk until the map is finished.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use anyhow::Result;
use objdisc::geometry::Role;
use objdisc::map::{InstanceId, Seen, Sighting};

const ROLES: [Role; 6] =
    [Role::None, Role::Object, Role::Ground, Role::Wall, Role::Ceiling, Role::Background];

/// A point's code is its role, or this plus its instance.
const FIRST_INSTANCE: u32 = ROLES.len() as u32;

/// Runs of equal codes, each as the code and its length.
pub struct Spool {
    file: Mutex<File>,
    /// Where each frame starts, and the last ends.
    offsets: Vec<u64>,
}

impl Spool {
    /// The file has no name, so it goes with the process.
    pub fn new(folder: &Path) -> Result<Self> {
        Ok(Self { file: Mutex::new(tempfile::tempfile_in(folder)?), offsets: vec![0] })
    }

    pub fn push(&mut self, roles: &[Role], seen: &[Seen]) -> Result<()> {
        let mut codes: Vec<_> = roles.iter().map(|&role| role as u32).collect();
        for Seen { instance, indices, .. } in seen {
            indices.iter().for_each(|&index| codes[index as usize] = FIRST_INSTANCE + instance.0);
        }
        let runs = codes.chunk_by(|a, b| a == b).flat_map(|run| [run[0], run.len() as u32]);
        let bytes: Vec<_> = runs.flat_map(u32::to_le_bytes).collect();
        self.file.get_mut().unwrap_or_else(PoisonError::into_inner).write_all(&bytes)?;
        self.offsets.push(self.offsets[self.offsets.len() - 1] + bytes.len() as u64);
        Ok(())
    }

    pub fn get(&self, frame: usize) -> Result<(Vec<Role>, Vec<Sighting>)> {
        let mut bytes = vec![0; (self.offsets[frame + 1] - self.offsets[frame]) as usize];
        {
            let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
            file.seek(SeekFrom::Start(self.offsets[frame]))?;
            file.read_exact(&mut bytes)?;
        }
        let (mut roles, mut instances) = (Vec::new(), BTreeMap::<u32, Vec<u32>>::new());
        for run in bytes.as_chunks::<4>().0.as_chunks::<2>().0 {
            let ([code, length], start) = (run.map(u32::from_le_bytes), roles.len() as u32);
            roles.resize(
                (start + length) as usize,
                ROLES.get(code as usize).copied().unwrap_or(Role::Object),
            );
            if let Some(instance) = code.checked_sub(FIRST_INSTANCE) {
                instances.entry(instance).or_default().extend(start..start + length);
            }
        }
        let sighting = |(instance, indices)| Sighting { instance: InstanceId(instance), indices };
        Ok((roles, instances.into_iter().map(sighting).collect()))
    }
}
