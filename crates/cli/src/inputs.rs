//! Finds the input files and works through them.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use objdisc::io::{self, DepthCamera, ReadOptions};
use rayon::prelude::*;

use crate::args::{Files, Reading};
use crate::{output, terminal};

/// The point clouds among the inputs, in name order.
pub fn clouds(files: &Files, options: &ReadOptions) -> Result<Vec<PathBuf>> {
    let found = io::find_clouds_with(&files.inputs, Some(&files.out), options)?;
    less_results(found, &files.inputs, "point clouds")
}

/// The colour images of the views among the inputs, in name order.
pub fn views(files: &Files) -> Result<Vec<PathBuf>> {
    less_results(io::find_views(&files.inputs, Some(&files.out))?, &files.inputs, "images")
}

fn less_results(mut found: Vec<PathBuf>, inputs: &[PathBuf], kind: &str) -> Result<Vec<PathBuf>> {
    let named = inputs.iter().map(PathBuf::as_path).collect();
    found.retain(|path| !output::is_earlier_result(path, &named));
    if found.is_empty() {
        let inputs: Vec<_> = inputs.iter().map(|input| input.display().to_string()).collect();
        bail!("there are no {kind} in {}", inputs.join(", "));
    }
    Ok(found)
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
fn named<T>(result: Result<T>, path: &Path) -> Result<T> {
    match result {
        Err(error) if error.is::<io::Error>() => Err(error),
        result => result.with_context(|| path.display().to_string()),
    }
}
