//! The folder of results.

pub mod clouds;
pub mod table;

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;
use walkdir::WalkDir;

pub const MODEL: &str = "model.objdisc";
pub const REPORT: &str = "report.html";
pub const OBJECTS: &str = "objects.csv";
pub const VIEWS: &str = "views.csv";
pub const CLOUDS: &str = "clouds";
/// Marks a folder that has been written to, so that later runs do not take its results for input.
const MARKER: &str = ".objdisc-results";
const STAGING: &str = ".objdisc-staging";

/// Results in the making. They replace the earlier ones only when all are written, so a full disk
/// or a kill cannot leave a new table beside an old model.
pub struct Output {
    folder: PathBuf,
    staging: TempDir,
}

impl Output {
    /// Prepares to write into `folder`, refusing if that could replace one of `inputs`.
    pub fn create(folder: &Path, inputs: &[PathBuf]) -> Result<Self> {
        let cannot_write = || format!("cannot write results to {}", folder.display());
        if let Ok(clouds) = folder.join(CLOUDS).canonicalize() {
            for input in inputs {
                let at_risk = input.canonicalize().is_ok_and(|input| input.starts_with(&clouds));
                ensure!(
                    !at_risk,
                    "{} is an input, but lies where results are written: choose another --out",
                    input.display()
                );
            }
        }
        fs::create_dir_all(folder).with_context(cannot_write)?;
        let staging = TempDir::with_prefix_in(STAGING, folder).with_context(cannot_write)?;
        fs::write(staging.path().join(MARKER), "").with_context(cannot_write)?;
        Ok(Self { folder: folder.to_owned(), staging })
    }

    /// Has `write` make the result called `name`, at the path that it is given.
    pub fn write<E: Into<anyhow::Error>>(
        &self,
        name: impl AsRef<Path>,
        write: impl FnOnce(&Path) -> Result<(), E>,
    ) -> Result<()> {
        let staged = self.staging.path().join(&name);
        let written = create_parent(&staged).and_then(|()| write(&staged).map_err(Into::into));
        written.with_context(|| format!("cannot write {}", self.folder.join(name).display()))
    }

    /// Moves the results into place, and returns their folder.
    pub fn commit(self) -> Result<PathBuf> {
        for entry in WalkDir::new(self.staging.path()).sort_by_file_name() {
            let staged = entry?.into_path();
            let target = self.folder.join(staged.strip_prefix(self.staging.path())?);
            let moved = match staged.is_dir() {
                true => fs::create_dir_all(&target),
                false => fs::rename(&staged, &target),
            };
            moved.with_context(|| format!("cannot write {}", target.display()))?;
        }
        Ok(self.folder)
    }
}

fn create_parent(path: &Path) -> Result<()> {
    Ok(path.parent().map_or(Ok(()), fs::create_dir_all)?)
}

/// Whether a search came upon `path` among the results of an earlier run, unasked.
pub fn is_earlier_result(path: &Path, inputs: &HashSet<&Path>) -> bool {
    let is_result = |part: &Path| {
        let ours = [CLOUDS, OBJECTS, VIEWS].iter().any(|name| part.ends_with(name));
        ours && part.with_file_name(MARKER).exists()
    };
    path.ancestors().take_while(|part| !inputs.contains(part)).any(is_result)
}
