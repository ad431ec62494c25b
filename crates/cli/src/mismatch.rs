//! Signs that scans were not given the way that their model was made.

use std::path::Path;

use anyhow::{Result, bail};
use objdisc::Cloud;
use objdisc::geometry::{quantile, vector};
use objdisc::scans::{Model, Object, Params};
use objdisc::spin::Sample;

use crate::terminal::counted;

/// The most typical objects across that a file of one object is, and the fewest that a scene is.
/// A file in between could be either.
const OBJECT_WIDTH: f32 = 2.5;
const SCENE_WIDTH: f32 = 4.0;
/// Objects that are this many times larger or smaller than a model's are of another size.
const OTHER_SIZE: f32 = 3.0;
/// The share of unknown objects that is nearly all.
const NEARLY_ALL: f32 = 0.9;

/// The size of a whole file, measured as [`Model::scale`] is.
pub fn diameter(cloud: &Cloud) -> Option<f32> {
    Sample::new(cloud.points(), 32).map(|sample| sample.diameter())
}

/// Whether files of these diameters are of the model's sort, cut-out objects or whole scans, but
/// were given as the other.
pub fn looks_misread(model: &Model, params: &Params, diameters: &[Option<f32>]) -> bool {
    let cut_out = model.params().segmented;
    let typical = quantile(diameters.iter().flatten().copied(), 0.5);
    let fits = |width: f32| if cut_out { width <= OBJECT_WIDTH } else { width >= SCENE_WIDTH };
    params.segmented != cut_out && typical.is_some_and(|size| fits(size / model.scale()))
}

/// Refuses files that [look misread](looks_misread) if what the model makes of them bears that out.
pub fn check_misread(
    model: &Model,
    objects: &[Object],
    files: usize,
    learning: bool,
) -> Result<()> {
    let empty = files_without_objects(objects, files);
    let known = objects.iter().filter(|object| object.class.is_some()).count();
    let all = real(objects).count();
    let sign = if 2 * empty > files {
        none_found(empty, files)
    } else if learning && (all - known) as f32 >= NEARLY_ALL * all as f32 {
        format!("the model knows {known} of {}, and would learn the rest", counted(all, "object"))
    } else {
        return Ok(());
    };
    match model.params().segmented {
        true => {
            bail!("{sign}. These look like cut-out objects, as the model's were: add --segmented")
        }
        false => {
            bail!("{sign}. These look like whole scans, as the model's were: drop --segmented")
        }
    }
}

/// What a user should know about a result: how its input and options differ from the model's, and
/// how many files gave no object.
pub fn notes(model: &Model, params: &Params, files: usize, objects: &[Object]) -> Vec<String> {
    let notes = [mode(model, params), up(model, params), size(model, objects)];
    notes.into_iter().chain([empty_files(params, objects, files)]).flatten().collect()
}

fn mode(model: &Model, params: &Params) -> Option<String> {
    let note = match (model.params().segmented, params.segmented) {
        (true, false) => {
            "of cut-out objects, but without --segmented each file was read as a whole scan"
        }
        (false, true) => "of whole scans, but with --segmented each file was read as one object",
        _ => return None,
    };
    Some(format!("The model is {note}."))
}

fn up(model: &Model, params: &Params) -> Option<String> {
    match (params.up, model.params().up) {
        (Some(_), _) if ignores_up(model, params) => Some(
            "--up has no effect on the classes: this model describes objects without one.".into(),
        ),
        (Some(up), Some(own)) if up != own => Some(format!(
            "--up is {up}, but the model's was {own}. That is right only if these files lie otherwise."
        )),
        _ => None,
    }
}

/// Whether up plays no part. In a whole scan it always helps to find the ground.
pub fn ignores_up(model: &Model, params: &Params) -> bool {
    params.segmented && !model.uses_up()
}

/// What is wrong with the first of some `files` whose objects are `ratio` times the usual size.
pub fn mixed_units(file: &Path, ratio: f32, files: usize) -> String {
    let (times, way) = if ratio > 1.0 { (ratio, "larger") } else { (ratio.recip(), "smaller") };
    let more = match files {
        1 => String::new(),
        _ => format!(" So does that of {}.", counted(files - 1, "other file")),
    };
    format!(
        "{}: its objects are about {times:.0} times {way} than usual, so its unit of length must \
         differ.{more} Convert to one unit: size tells classes apart",
        file.display()
    )
}

/// Blames the objects' size if nearly all are unknown and it is far from the model's.
fn size(model: &Model, objects: &[Object]) -> Option<String> {
    let unknown = real(objects).filter(|object| object.class.is_none()).count();
    let diagonals =
        real(objects).map(|object| vector::dot(object.bounds.size, object.bounds.size).sqrt());
    let ratio = quantile(diagonals, 0.5)? / model.scale();
    let (times, way) = if ratio > 1.0 { (ratio, "larger") } else { (ratio.recip(), "smaller") };
    (unknown as f32 >= NEARLY_ALL * real(objects).count() as f32 && times >= OTHER_SIZE).then(|| {
        format!("These objects are about {times:.0} times {way} than the model's, and size tells classes apart.")
    })
}

fn empty_files(params: &Params, objects: &[Object], files: usize) -> Option<String> {
    let empty = files_without_objects(objects, files);
    let hint = match !params.segmented && 2 * empty > files {
        true => " Add --segmented if each file is one object, already cut out.",
        false => "",
    };
    (empty > 0).then(|| format!("{}.{hint}", none_found(empty, files)))
}

fn none_found(empty: usize, files: usize) -> String {
    format!("{empty} of {} gave no object", counted(files, "file"))
}

fn files_without_objects(objects: &[Object], files: usize) -> usize {
    let scans = objects.chunk_by(|a, b| a.scan == b.scan);
    files - scans.filter(|objects| real(objects).next().is_some()).count()
}

/// Those that are no scraps.
fn real(objects: &[Object]) -> impl Iterator<Item = &Object> {
    objects.iter().filter(|object| !object.is_scrap())
}
