//! A robot's map: its path, each object once, and where each was seen from.

use std::collections::BTreeMap;

use objdisc::Cloud;
use objdisc::geometry::Point;
use serde::Serialize;

use super::gallery::Gallery;
use super::picture::{self, Picture};
use super::sample::{evenly, fair_shares};
use super::scene::{self, Scene, Tie};
use super::text::short_path;

/// More would slow the turning.
const MAX_POINTS: usize = 200_000;
const MAX_PATH_POINTS: usize = 4000;
const MAX_SIGHTINGS_EACH: usize = 40;
const MAX_PICTURES_EACH: usize = 6;
/// The most that a sighting takes beside its picture, with a path of ordinary letters.
const SIGHTING_BYTES: usize = 280;

/// Everything is in the map's frame.
#[derive(Clone, Debug, Default)]
pub struct Map {
    /// The objects' points, and any of the ground and walls.
    pub cloud: Cloud,
    pub up: Option<Point>,
    pub frames: Vec<Frame>,
    /// One for each of the report's objects, in their order.
    pub instances: Vec<Instance>,
}

#[derive(Clone, Debug)]
pub struct Frame {
    pub file: String,
    /// Of the sensor.
    pub position: [f64; 3],
}

/// One physical object.
#[derive(Clone, Debug, Default)]
pub struct Instance {
    pub number: usize,
    /// Of its points in the map's cloud.
    pub indices: Vec<u32>,
    pub moving: bool,
    pub gone: bool,
    pub sightings: Vec<Sighting>,
}

#[derive(Clone, Debug, Default)]
pub struct Sighting {
    /// A place in the map's frames.
    pub frame: usize,
    pub segment: usize,
    pub center: [f64; 3],
    /// Only a few sightings of an object need one.
    pub picture: Picture,
}

/// A map as the page reads it, beside its scene.
#[derive(Serialize)]
pub(super) struct Encoded {
    path: Vec<Point>,
    /// One for each object in the gallery's list.
    instances: Vec<EncodedInstance>,
    pictures: Vec<Option<picture::Encoded>>,
}

#[derive(Serialize)]
struct EncodedInstance {
    number: usize,
    moving: bool,
    gone: bool,
    /// How many sightings there are, of which `sightings` may be a sample.
    seen: usize,
    sightings: Vec<EncodedSighting>,
}

#[derive(Serialize)]
struct EncodedSighting {
    frame: usize,
    file: String,
    segment: usize,
    from: Point,
    at: Point,
    /// A place in the map's pictures.
    picture: Option<usize>,
}

impl Map {
    /// The objects that the gallery lists, thinned to fit in `bytes`: a third each for the scene, the
    /// sightings and their pictures.
    pub(super) fn shown(&self, gallery: &Gallery, bytes: usize) -> (scene::Encoded, Encoded) {
        let listed: Vec<_> = gallery.origins.iter().map(|&at| &self.instances[at]).collect();
        let segments: Vec<_> = listed.iter().map(|it| &it.indices[..]).enumerate().collect();
        let scene = Scene::thinned(&self.cloud, self.up, &segments, MAX_POINTS);
        let origin = self.cloud.origin();
        let drawn = |position: [f64; 3]| {
            scene.upright.turn(std::array::from_fn(|axis| (position[axis] - origin[axis]) as f32))
        };

        let mut pictures = Vec::new();
        let wanted: Vec<_> =
            listed.iter().map(|it| it.sightings.len().min(MAX_SIGHTINGS_EACH)).collect();
        let shares = fair_shares(&wanted, bytes / 3 / SIGHTING_BYTES);
        let instances = listed.iter().zip(shares).map(|(instance, share)| {
            let sightings = instance.sample(share).map(|(sighting, pictured)| EncodedSighting {
                frame: sighting.frame,
                file: short_path(&self.frames[sighting.frame].file).into_owned(),
                segment: sighting.segment,
                from: drawn(self.frames[sighting.frame].position),
                at: drawn(sighting.center),
                picture: pictured.then(|| {
                    pictures.push(&sighting.picture);
                    pictures.len() - 1
                }),
            });
            let Instance { number, moving, gone, .. } = **instance;
            let seen = instance.sightings.len();
            EncodedInstance { number, moving, gone, seen, sightings: sightings.collect() }
        });
        let instances = instances.collect();

        let steps = evenly(self.frames.len(), MAX_PATH_POINTS).map(|at| &self.frames[at]);
        let path = steps.chain(self.frames.last()).map(|frame| drawn(frame.position)).collect();
        let tie = |place: usize| Tie { class: gallery.listed[place].class, object: Some(place) };
        let pictures = picture::fitted(&pictures, bytes / 3);
        (scene.encode(bytes / 3, tie), Encoded { path, instances, pictures })
    }
}

impl Instance {
    /// At most `count` sightings in order, each with whether its picture is shown.
    fn sample(&self, count: usize) -> impl Iterator<Item = (&Sighting, bool)> {
        let all = self.sightings.len();
        let drawn: Vec<_> = (0..all).filter(|&at| self.sightings[at].picture.bytes() > 0).collect();
        let pictured =
            evenly(drawn.len(), count.min(MAX_PICTURES_EACH)).map(|at| (drawn[at], true));
        let others = if count < all { count - pictured.len() } else { all };
        let chosen: BTreeMap<_, _> =
            evenly(all, others).map(|at| (at, false)).chain(pictured).collect();
        chosen.into_iter().map(|(at, pictured)| (&self.sightings[at], pictured))
    }
}
