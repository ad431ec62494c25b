//! `map`: one sensor's frames become a map with each object once.

mod frames;
mod page;
mod run;
mod sightings;
mod spool;
mod tables;

use std::path::PathBuf;

use anyhow::Result;
use objdisc::map::{Label, Map, Params};

pub use self::frames::Frames;
pub use self::run::Run;
use crate::answers::{Answers, write_questions};
use crate::args::{self, Up};
use crate::failure::BadUsage;
use crate::output::{
    MAP_CLOUD, MAP_TABLE, MODEL, OBJECTS, Output, QUESTIONS, REPORT, clouds, lock,
};
use crate::report::Report;
use crate::sources::Sources;
use crate::terminal::{counted, watch};
use crate::{inputs, summary};

pub fn map(args: &args::Map, seed: u64) -> Result<()> {
    let map = start(args, seed)?;
    let sources = Sources::unplaced(&args.files, &args.reading)?;
    let read: Vec<_> = sources
        .files()
        .chain(&args.poses)
        .chain(&args.labels.labels)
        .chain(&args.reading.color)
        .cloned()
        .collect();
    let frames = Frames::new(sources, args)?;
    let answers = Answers::read(&args.labels.labels, &frames.paths, true)?;
    let clouds = if args.clouds { clouds::names(&frames.paths) } else { Vec::new() };
    let mut output = Output::create(&args.files.out, &[&clouds[..], &results()].concat(), &read)?;
    args.model.iter().for_each(|model| output.succeed(model));
    let run = Run::observe(map, frames, &args.files.out)?;
    let (report, subject) = write_results(run, &answers, &clouds, &output)?;
    summary::publish(&report, &subject, output)
}

/// The files of a map, besides the model and the frames' clouds.
pub fn results() -> Vec<PathBuf> {
    [MAP_TABLE, MAP_CLOUD, OBJECTS, QUESTIONS, REPORT].map(PathBuf::from).to_vec()
}

fn start(args: &args::Map, seed: u64) -> Result<Map> {
    let mut map = match &args.model {
        Some(path) => {
            // The map may lie among the results, and must not change until it is replaced.
            lock::hold(&args.files.out)?;
            inputs::pipeline_of(path)?;
            Map::load(path)?
        }
        None => Map::new(Params { seed, ..Params::default() }),
    };
    super::note_idle(
        &[("--classes", args.classes.is_some() && map.keeps_classes())],
        "with a model whose classes are kept",
    );
    let (params, scene) = (map.params_mut(), &args.scene);
    params.classes = args.classes.or(params.classes);
    params.up = scene.axis().or(params.up);
    params.plane_tolerance = scene.plane_tolerance.or(params.plane_tolerance);
    params.gap = scene.gap.or(params.gap);
    params.validate().map_err(BadUsage)?;
    match scene.up {
        Some(Up::Direction(up)) => Ok(map.with_up(up)?),
        _ => Ok(map),
    }
}

/// Finds the classes and writes all but the report, which it returns with its subject. `clouds` names
/// each frame's cloud, or is empty.
pub fn write_results(
    mut run: Run,
    answers: &Answers,
    clouds: &[PathBuf],
    output: &Output,
) -> Result<(Report, String)> {
    let instance = |at, segment: usize| Some(run.label(at).ok()?.sightings.get(segment)?.instance);
    let labels =
        answers.resolve(instance)?.into_iter().map(|(instance, name)| Label { instance, name });
    let labels: Vec<_> = labels.collect();
    let classes = watch("Discovering", |progress| run.map.find_classes_labeled(&labels, progress))?;
    let (map, paths) = (&run.map, &run.frames.paths);
    let objects = map.objects().map(|object| (object.instance, object)).collect();
    let frames = inputs::each("Writing", paths, |at, _| {
        sightings::summarize(&run, &objects, at, clouds.get(at).map(PathBuf::as_path), output)
    })?;
    output.write(MODEL, |path| map.save(path))?;
    output.write(MAP_TABLE, |path| tables::write_map(path, map, &objects))?;
    output.write(MAP_CLOUD, |path| tables::write_cloud(path, map, &objects))?;
    output.write(OBJECTS, |path| tables::write_sightings(path, map, &objects, paths, &frames))?;

    let best = page::best_sightings(&frames);
    let mut questions = map.questions(&classes)?;
    // An object of an earlier run may have no sighting in these frames to name it by.
    questions.retain(|instance| best.contains_key(instance));
    let asked = questions.iter().map(|instance| (&*paths[best[instance].0], best[instance].1));
    write_questions(output, true, asked)?;

    let mut report = page::report(&run, &objects, &classes, frames);
    let instances = Vec::from_iter(objects.keys().copied());
    let place = |instance| instances.binary_search(&instance).ok();
    report.questions = questions.into_iter().filter_map(place).collect();
    report.labels =
        labels.into_iter().filter_map(|it| Some((place(it.instance)?, it.name))).collect();
    if objects.is_empty() {
        report
            .notes
            .push("No object was found. `objdisc segment` shows how the frames are cut.".into());
    }
    let subject =
        format!("{} in {}", counted(objects.len(), "object"), counted(paths.len(), "frame"));
    Ok((report, subject))
}
