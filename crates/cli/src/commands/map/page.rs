//! The report of a map.

use std::collections::BTreeMap;

use objdisc::Cloud;
use objdisc::map::{Classes, InstanceId};

use super::run::Run;
use super::sightings::{Objects, Summary};
use crate::account;
use crate::report::{self, Picture, Report};

const TITLE: &str = "A map of objects";

/// An object's frame and segment in which it has the most points.
pub type BestSightings = BTreeMap<InstanceId, (usize, usize)>;

pub fn best_sightings(frames: &[Summary]) -> BestSightings {
    let mut best = BestSightings::new();
    for (at, frame) in frames.iter().enumerate() {
        for (segment, sighting) in frame.sightings.iter().enumerate() {
            let place = best.entry(sighting.instance).or_insert((at, segment));
            if sighting.points > frames[place.0].sightings[place.1].points {
                *place = (at, segment);
            }
        }
    }
    best
}

pub fn report(run: &Run, objects: &Objects, classes: &Classes, frames: Vec<Summary>) -> Report {
    let (map, best) = (&run.map, best_sightings(&frames));
    let file = |at: usize| run.frames.paths[at].display().to_string();
    let described: BTreeMap<_, _> =
        classes.objects.iter().map(|(id, object)| (id, object)).collect();
    let mut report = match map.model() {
        Some(model) => account::report(TITLE, model.catalogue(), &classes.candidates),
        None => Report { title: TITLE.to_owned(), ..Report::default() },
    };
    let mut shown = report::Map { up: map.up(), ..report::Map::default() };
    let mut positions = Vec::new();
    for (id, object) in objects {
        let (shape, start) = (map.shape(*id).unwrap_or_default(), positions.len() as u32);
        positions.extend(shape.positions());
        report.objects.push(report::Object {
            file: best.get(id).map(|&(at, _)| file(at)).unwrap_or_default(),
            segment: best.get(id).map(|&(_, segment)| segment),
            class: object.class.map(|class| class.0),
            confidence: object.confidence,
            descriptor: described.get(id).map(|it| it.descriptor.clone()).unwrap_or_default(),
            picture: Picture::of_segment(&shape, &Vec::from_iter(0..shape.len() as u32), map.up()),
            ..report::Object::default()
        });
        let (number, indices) = (id.0 as usize, (start..positions.len() as u32).collect());
        let (moving, gone) = (object.moving, object.gone);
        shown.instances.push(report::Instance {
            number,
            indices,
            moving,
            gone,
            sightings: Vec::new(),
        });
    }
    for (frame, Summary { sensor, sightings, backdrop }) in frames.into_iter().enumerate() {
        shown.frames.push(report::Frame { file: file(frame), position: sensor });
        positions.extend(backdrop);
        for (segment, it) in sightings.into_iter().enumerate() {
            if let Ok(place) =
                shown.instances.binary_search_by_key(&(it.instance.0 as usize), |it| it.number)
            {
                let sighting =
                    report::Sighting { frame, segment, center: it.centroid, picture: it.picture };
                shown.instances[place].sightings.push(sighting);
            }
        }
    }
    shown.cloud = Cloud::from(positions);
    Report { notes: run.frames.notes.clone(), settings: settings(run), map: Some(shown), ..report }
}

fn settings(Run { map, .. }: &Run) -> Vec<(String, String)> {
    let up = map.up().map_or("not found".to_owned(), |[x, y, z]| format!("{x:.3}, {y:.3}, {z:.3}"));
    let classes = map.model().map_or(0, |model| model.catalogue().classes());
    let settings = [
        ("Frames", map.frames().to_string()),
        ("Up", up),
        ("Classes", classes.to_string()),
        ("Seed", map.params().seed.to_string()),
    ];
    settings.map(|(name, value)| (name.to_owned(), value)).to_vec()
}
