//! Finds the input files and works through them.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf, absolute};
use std::sync::OnceLock;

use anyhow::{Context, Result, bail, ensure};
use objdisc::io::{self, DepthCamera, ReadOptions};
use objdisc::{Cloud, Pipeline};
use rayon::prelude::*;

use crate::args::{Files, Reading};
use crate::{output, terminal};

#[derive(Debug, thiserror::Error)]
#[error("there are no {kind} in {inputs}")]
pub struct NothingFound {
    kind: &'static str,
    inputs: String,
}

/// The point clouds among the inputs, in name order.
pub fn clouds(files: &Files, options: &ReadOptions) -> Result<Vec<PathBuf>> {
    let found = io::find_clouds_with(&files.inputs, Some(&files.out), options)?;
    let color = options.camera.as_ref().and_then(|camera| camera.color.as_deref());
    note_passed_over(files, &found, color, "point clouds")?;
    less_results(found, &files.inputs, "point clouds")
}

/// The colour images of the views among the inputs, in name order.
pub fn views(files: &Files) -> Result<Vec<PathBuf>> {
    let found = io::find_views(&files.inputs, Some(&files.out))?;
    note_passed_over(files, &found, None, "images")?;
    less_results(found, &files.inputs, "images")
}

/// Counts by extension the files that look like data, but were neither `found` nor serve as `color`.
fn note_passed_over(
    files: &Files,
    found: &[PathBuf],
    color: Option<&Path>,
    kind: &str,
) -> Result<()> {
    let mut others = io::find_passed_over(&files.inputs, Some(&files.out), found)?;
    output::drop_earlier_results(&mut others, &files.inputs);
    let color = color.map(absolute).transpose()?;
    let is_color = |path: &PathBuf| {
        color.as_ref().is_some_and(|color| absolute(path).is_ok_and(|it| it.starts_with(color)))
    };
    let mut counts = BTreeMap::<_, usize>::new();
    for path in others.iter().filter(|path| !is_color(path)) {
        let extension = path.extension().map(|it| it.to_string_lossy().to_lowercase());
        let name =
            extension.map_or("with no extension".into(), |it| format!(".{}", it.escape_debug()));
        *counts.entry(name).or_default() += 1;
    }
    let total = counts.values().sum();
    let counts: Vec<_> = counts.iter().map(|(name, count)| format!("{count} {name}")).collect();
    let (are, were) = if total == 1 { ("is", "was") } else { ("are", "were") };
    let files = terminal::counted(total, "file");
    let counts = counts.join(", ");
    if total > 0 {
        terminal::note(format_args!(
            "{files} that {are} not read as {kind} {were} passed over: {counts}."
        ));
    }
    Ok(())
}

fn less_results(
    mut found: Vec<PathBuf>,
    inputs: &[PathBuf],
    kind: &'static str,
) -> Result<Vec<PathBuf>> {
    output::drop_earlier_results(&mut found, inputs);
    if found.is_empty() {
        let inputs: Vec<_> = inputs.iter().map(|input| input.display().to_string()).collect();
        bail!(NothingFound { kind, inputs: inputs.join(", ") });
    }
    // A file that two inputs lead to was found under only one spelling.
    let spelled_out = found.iter().map(absolute).collect::<Result<Vec<_>, _>>()?;
    let fruitful: HashSet<_> = spelled_out.iter().flat_map(|path| path.ancestors()).collect();
    for folder in inputs.iter().filter(|input| input.is_dir()) {
        if !fruitful.contains(&*absolute(folder)?) {
            terminal::note(format_args!("There are no {kind} in {}.", folder.display()));
        }
    }
    Ok(found)
}

/// The pipeline that made a model, which has to be a file since it is opened again.
pub fn pipeline_of(model: &Path) -> Result<Pipeline> {
    let path = model.display();
    let usual = model.join(output::MODEL);
    ensure!(
        !model.is_dir(),
        "{path} is a folder: name the model itself, as in {}",
        usual.display()
    );
    ensure!(model.is_file() || !model.exists(), "{path} is no file: save the model to one");
    Ok(Pipeline::of_model(model)?)
}

/// Reads the cloud at a position of `paths`, as often as it is asked. Only what came through a
/// pipe, which can be read but once, is kept in memory.
pub fn loader(paths: &[PathBuf], options: ReadOptions) -> impl Fn(usize) -> Result<Cloud> + use<> {
    let files: Vec<_> = paths.iter().map(|path| (path.clone(), OnceLock::new())).collect();
    let color = options.camera.as_ref().and_then(|camera| camera.color.as_ref());
    let piped_color = color.is_some_and(|path| !path.is_file());
    move |position| {
        let (path, kept): &(_, OnceLock<Cloud>) = &files[position];
        if let Some(cloud) = kept.get() {
            return Ok(cloud.clone());
        }
        let cloud = io::read_with(path, &options)?.cloud;
        if piped_color || !path.is_file() {
            kept.get_or_init(|| cloud.clone());
        }
        Ok(cloud)
    }
}

pub fn read_options(reading: &Reading) -> ReadOptions {
    let camera = reading.intrinsics.zip(reading.depth_scale).map(|(intrinsics, scale)| {
        DepthCamera { intrinsics, units_per_metre: scale.into(), color: reading.color.clone() }
    });
    ReadOptions { camera, floats_per_point: reading.floats_per_point, ..ReadOptions::default() }
}

/// Does `work` on each file and its position, in parallel. The first file that fails is named.
pub fn each<T: Send>(
    activity: &'static str,
    paths: &[PathBuf],
    work: impl Fn(usize, &Path) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    // Batches bound the clouds in flight, and the work that is done after a failure.
    let batch = 8 * rayon::current_num_threads();
    let bar = terminal::bar(activity, paths.len());
    let mut done = Vec::with_capacity(paths.len());
    for paths in paths.chunks(batch) {
        let first = done.len();
        let results = paths.par_iter().enumerate().map(|(offset, path)| {
            let result = work(first + offset, path);
            bar.inc(1);
            result
        });
        for (result, path) in results.collect::<Vec<_>>().into_iter().zip(paths) {
            done.push(named(result, path)?);
        }
    }
    Ok(done)
}

/// Adds the file's name to an error, unless the error is a reader's and has it already.
pub fn named<T>(result: Result<T>, path: &Path) -> Result<T> {
    match result {
        Err(error) if error.is::<io::Error>() => Err(error),
        result => result.with_context(|| path.display().to_string()),
    }
}
