//! The folder of results.

pub mod clouds;
mod ledger;
pub mod lock;
pub mod table;

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;
use walkdir::WalkDir;

use crate::terminal::{counted, say};
use ledger::Ledger;

pub const MODEL: &str = "model.objdisc";
pub const REPORT: &str = "report.html";
pub const OBJECTS: &str = "objects.csv";
pub const MAP_TABLE: &str = "map.csv";
pub const MAP_CLOUD: &str = "map.pcd";
pub const QUESTIONS: &str = "questions.csv";
pub const VIEWS: &str = "views.csv";
pub const CLOUDS: &str = "clouds";
const STAGING: &str = ".objdisc-staging";

/// Results in the making. They are all written before the first moves into place, so a full disk
/// or a kill during the work leaves the earlier ones as they were.
pub struct Output {
    folder: PathBuf,
    staging: TempDir,
    ledger: Ledger,
    /// With links resolved.
    inputs: HashSet<PathBuf>,
    /// The model that this run's own has learnt from, with links resolved.
    predecessor: Option<PathBuf>,
}

impl Output {
    /// Prepares to write `results` into `folder`, refusing if that would replace one of `inputs` or
    /// a cloud of the user's. Waits for any other command that is changing the folder.
    pub fn create<'a>(
        folder: &Path,
        results: &[PathBuf],
        inputs: impl IntoIterator<Item = &'a PathBuf>,
    ) -> Result<Self> {
        let real = |name: &Path| folder.join(name).canonicalize().ok();
        let mut taken: HashSet<_> = results.iter().filter_map(|name| real(name)).collect();
        // Results among the scans would be read as scans the next time.
        if results.iter().any(|name| name.starts_with(CLOUDS)) {
            taken.extend(real(Path::new(CLOUDS)));
        }
        let mut real_inputs = HashSet::new();
        for input in inputs {
            let Ok(path) = input.canonicalize() else { continue };
            ensure!(
                !path.ancestors().any(|part| taken.contains(part)),
                "{} is an input, but lies where results are written: move it, or choose another --out",
                input.display()
            );
            real_inputs.insert(path);
        }
        let cannot_write = || format!("cannot write results to {}", folder.display());
        fs::create_dir_all(folder).with_context(cannot_write)?;
        lock::hold(folder)?;
        let ledger = Ledger::of(folder);
        for cloud in results.iter().filter(|name| is_cloud(name)) {
            ensure!(
                !is_there(&folder.join(cloud)) || ledger.lists(cloud),
                "a result would replace {}, which is not as objdisc wrote it: move it, or choose \
                 another --out",
                folder.join(cloud).display()
            );
        }

        remove_abandoned(folder);
        let staging = TempDir::with_prefix_in(STAGING, folder).with_context(cannot_write)?;
        Ok(Self { folder: folder.into(), staging, ledger, inputs: real_inputs, predecessor: None })
    }

    /// Lets the new model replace `model` without a copy being kept, as it holds all that one did.
    pub fn succeed(&mut self, model: &Path) {
        self.predecessor = model.canonicalize().ok();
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

    /// Moves the results into place, removes those that they outdate, and returns their folder.
    pub fn commit(mut self) -> Result<PathBuf> {
        let names = files_below(self.staging.path(), "")?;
        let outdated = self.outdated(&names)?;
        for name in names.iter().filter(|name| self.would_be_lost(name)) {
            set_aside(&self.folder.join(name))?;
        }
        self.ledger.add(self.staging.path(), &names)?;
        for name in &names {
            let target = self.folder.join(name);
            create_parent(&target)
                .and_then(|()| Ok(fs::rename(self.staging.path().join(name), &target)?))
                .with_context(|| format!("cannot write {}", target.display()))?;
        }
        outdated.iter().try_for_each(|name| self.remove(name))?;
        if !outdated.is_empty() {
            let results = counted(outdated.len(), "outdated result");
            say(format_args!(
                "Removed {results} of an earlier run from {}.",
                self.folder.display()
            ));
        }
        Ok(self.folder)
    }

    /// The earlier results that `names` would contradict but do not replace.
    fn outdated(&self, names: &[PathBuf]) -> Result<Vec<PathBuf>> {
        let names: HashSet<_> = names.iter().map(PathBuf::as_path).collect();
        let mut earlier = Vec::new();
        // The clouds of `segment` share no numbers, so those of several runs may gather.
        if names.contains(Path::new(REPORT)) || is_there(&self.folder.join(REPORT)) {
            earlier.extend(
                [OBJECTS, VIEWS, QUESTIONS, REPORT, MAP_TABLE, MAP_CLOUD, "map.ply"]
                    .map(PathBuf::from),
            );
            if self.folder.join(CLOUDS).is_dir() {
                earlier.extend(files_below(&self.folder, CLOUDS)?);
            }
        } else {
            let other_formats = |name: &&Path| clouds::EXTENSIONS.map(|it| name.with_extension(it));
            earlier.extend(names.iter().flat_map(other_formats));
        }
        let is_input = |name: &Path| {
            self.folder.join(name).canonicalize().is_ok_and(|path| self.inputs.contains(&path))
        };
        earlier
            .retain(|name| !names.contains(&**name) && self.ledger.lists(name) && !is_input(name));
        Ok(earlier)
    }

    /// Whether the result called `name` would replace something that no run can make again.
    fn would_be_lost(&self, name: &Path) -> bool {
        let (old, new) = (self.folder.join(name), self.staging.path().join(name));
        let is_spare = match name == Path::new(MODEL) {
            true => self.predecessor.is_some() && old.canonicalize().ok() == self.predecessor,
            false => self.ledger.lists(name),
        };
        is_there(&old) && !is_spare && fs::read(old).ok() != fs::read(new).ok()
    }

    fn remove(&self, name: &Path) -> Result<()> {
        let path = self.folder.join(name);
        fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))?;
        for folder in name.ancestors().skip(1).filter(|folder| folder.starts_with(CLOUDS)) {
            // This fails, as it should, unless the folder is empty.
            let _ = fs::remove_dir(self.folder.join(folder));
        }
        Ok(())
    }
}

fn is_cloud(name: &Path) -> bool {
    name.starts_with(CLOUDS) || name.extension().is_some_and(|it| it == "pcd")
}

/// Removes what killed commands were writing. The caller holds the lock, so none is still at work.
fn remove_abandoned(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(STAGING) {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}

/// A broken link counts.
fn is_there(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

fn create_parent(path: &Path) -> Result<()> {
    Ok(path.parent().map_or(Ok(()), fs::create_dir_all)?)
}

/// The files in a part of `folder`, by their names within `folder`.
fn files_below(folder: &Path, part: &str) -> Result<Vec<PathBuf>> {
    let mut names = Vec::new();
    for entry in WalkDir::new(folder.join(part)).sort_by_file_name() {
        let entry = entry?;
        if entry.file_type().is_file() {
            names.push(entry.path().strip_prefix(folder)?.to_owned());
        }
    }
    Ok(names)
}

/// Renames `a.b` to the first of `a.previous.b`, `a.previous-2.b` and so on that is free.
fn set_aside(path: &Path) -> Result<()> {
    let extension = path.extension().unwrap_or_default().display();
    let mut kept = path.with_extension(format!("previous.{extension}"));
    let mut number = 1;
    while is_there(&kept) {
        number += 1;
        kept = path.with_extension(format!("previous-{number}.{extension}"));
    }
    fs::rename(path, &kept).with_context(|| format!("cannot write {}", kept.display()))?;
    say(format_args!("Kept the earlier {} as {}.", path.display(), kept.display()));
    Ok(())
}

/// Drops the results of earlier runs that a search of `inputs` came upon, unasked.
pub fn drop_earlier_results(found: &mut Vec<PathBuf>, inputs: &[PathBuf]) {
    let inputs: HashSet<_> = inputs.iter().map(PathBuf::as_path).collect();
    let mut ledgers = HashMap::new();
    found.retain(|path| {
        !path.ancestors().take_while(|part| !inputs.contains(part)).any(|part| {
            let (Some(folder), Some(name)) = (part.parent(), part.file_name()) else {
                return false;
            };
            if name != CLOUDS {
                return name.to_string_lossy().starts_with(STAGING);
            }
            let ledger = ledgers.entry(folder.to_owned()).or_insert_with(|| Ledger::of(folder));
            path.strip_prefix(folder).is_ok_and(|name| ledger.lists(name))
        })
    });
}
