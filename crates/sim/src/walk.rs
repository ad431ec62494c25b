//! A robot with a spinning lidar that patrols a row of rooms, in which people walk about.

use std::f64::consts::{PI, TAU};

use nalgebra::Isometry3;
use objdisc_geometry::{Cloud, Grid, Viewpoint};
use rayon::prelude::*;

use crate::random::Random;
use crate::shape::Ray;
use crate::solid::{Part, Solid, yaw};
use crate::{Error, Kind, Vector};

/// The side of a room, its height, the thickness of its walls, and the size of its doors.
const ROOM: f64 = 6.0;
const CEILING: f64 = 2.8;
const WALL: f64 = 0.12;
const DOOR: [f64; 2] = [1.4, 2.1];
/// How far from the robot's line people walk, and furniture stands.
const LANE: f64 = 0.95;
const ROW: f64 = 2.1;
/// No object reaches farther than this from its foot point, seen from above.
const RADIUS: f64 = 0.9;
/// In metres a second.
const ROBOT_SPEED: f64 = 0.8;
const WALKING_SPEED: f64 = 1.0;
const FRAME_RATE: f64 = 10.0;
/// The lidar: its height, a beam each degree from 25° above the horizon, and its noise.
const HEIGHT: f64 = 1.0;
const BEAMS: Grid = Grid { width: 360, height: 70 };
const TOP_BEAM: f64 = 25.0;
const NOISE: f64 = 0.005;

/// The building of a [`Walk`], and what happens in it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WalkParams {
    /// Rooms of 6 by 6 m, each with six objects. From 1 to 100; default 4.
    pub rooms: usize,
    /// People who walk up and down, at most one in a room. Default 2.
    pub people: usize,
    /// The second at which a porter comes to carry object 0, a chair, out of the building.
    pub chair_fetched_at: Option<f64>,
    /// How far the reported position wanders from the true one, in metres. Default 0.02.
    pub drift: f32,
    /// Decides the objects' shapes and places, and the noise.
    pub seed: u64,
}

impl Default for WalkParams {
    fn default() -> Self {
        Self { rooms: 4, people: 2, chair_fetched_at: None, drift: 0.02, seed: 0 }
    }
}

/// One scan of a [`Walk`], with its ground truth.
#[derive(Clone, Debug)]
pub struct WalkFrame {
    /// An organised cloud in metres, in the sensor's frame.
    pub cloud: Cloud,
    /// Takes it to the building's frame, in which the floor is z = 0. It has the drift in it.
    pub pose: Isometry3<f64>,
    /// In seconds. There are ten frames in one.
    pub time: f64,
    /// For each point, its object's place in [`Walk::kinds`]; `None` for the building.
    pub object_of: Vec<Option<u32>>,
}

/// A run of any length, whose frames can be had in any order.
pub struct Walk {
    params: WalkParams,
    actors: Vec<Actor>,
}

struct Actor {
    kind: Kind,
    solid: Solid,
    route: Route,
}

enum Route {
    Standing(Vector),
    /// Up and down along x, about this middle.
    Pacing(Vector),
    /// Places with their times. After the last it has left.
    Leaving {
        stops: Vec<(f64, Vector)>,
        waits: bool,
    },
}

impl Route {
    fn at(&self, time: f64) -> Option<Vector> {
        match self {
            Self::Standing(place) => Some(*place),
            Self::Pacing(middle) => {
                Some(middle + Vector::x() * shuttle(WALKING_SPEED * time + middle.x, ROOM - 2.0))
            }
            Self::Leaving { stops, waits } if time < stops[0].0 => waits.then_some(stops[0].1),
            Self::Leaving { stops, .. } => {
                let leg = stops.windows(2).find(|leg| time < leg[1].0)?;
                Some(leg[0].1.lerp(&leg[1].1, (time - leg[0].0) / (leg[1].0 - leg[0].0)))
            }
        }
    }
}

/// The offset from the middle of a stretch, after going so far up and down it from its start.
fn shuttle(distance: f64, stretch: f64) -> f64 {
    stretch / 2.0 - (distance.rem_euclid(2.0 * stretch) - stretch).abs()
}

impl Walk {
    /// Builds and furnishes the rooms.
    ///
    /// # Errors
    /// If a parameter is out of range.
    pub fn new(params: &WalkParams) -> Result<Self, Error> {
        Error::check_range("rooms", params.rooms as f32, 1.0..=100.0)?;
        Error::check_range("people", params.people as f32, 0.0..=params.rooms as f32)?;
        Error::check_range("drift", params.drift, 0.0..=1.0)?;
        let mut random = Random::new(params.seed, 0);
        let kinds = [Kind::Chair, Kind::Box, Kind::SwivelChair, Kind::Balloon];
        let mut actors = Vec::new();
        for at in 0..6 * params.rooms {
            let side = if at % 2 == 0 { -1.0 } else { 1.0 };
            let x = ROOM * (at / 6) as f64 + 1.2 + 1.8 * (at % 6 / 2) as f64;
            let place = Vector::new(x + random.between(-0.2, 0.2), side * ROW, 0.0);
            actors.push(Actor::new(kinds[at % kinds.len()], Route::Standing(place), &mut random));
        }
        for person in 0..params.people {
            let room = person * params.rooms / params.people;
            let middle = Vector::new(ROOM * (room as f64 + 0.5), LANE, 0.0);
            actors.push(Actor::new(Kind::Person, Route::Pacing(middle), &mut random));
        }
        if let (Some(time), Route::Standing(place)) = (params.chair_fetched_at, &actors[0].route) {
            let (porter, chair) = errand(time, *place);
            actors[0].route = chair;
            actors.push(Actor::new(Kind::Person, porter, &mut random));
        }
        Ok(Self { params: *params, actors })
    }

    /// The kind of each object, the furniture first.
    pub fn kinds(&self) -> Vec<Kind> {
        self.actors.iter().map(|actor| actor.kind).collect()
    }

    /// The point of the floor under each object at a time, or `None` if it is not in the building.
    pub fn places(&self, time: f64) -> Vec<Option<[f64; 3]>> {
        self.actors.iter().map(|actor| actor.route.at(time).map(Into::into)).collect()
    }

    /// Scans the building as it is in one frame.
    pub fn frame(&self, frame: usize) -> WalkFrame {
        let (time, length) = (frame as f64 / FRAME_RATE, ROOM * self.params.rooms as f64);
        let x = length / 2.0 + shuttle(ROBOT_SPEED * time, length - 3.0);
        let (origin, heading) = (Vector::new(x, 0.1 * (0.7 * time).sin(), HEIGHT), 0.3 * time);
        let present =
            (0..).zip(&self.actors).filter_map(|(at, it)| Some((at, it, it.route.at(time)?)));
        let present: Vec<_> = present.collect();
        let seed = Random::new(self.params.seed, 1 + frame).seed();

        let column = |column: usize| {
            let (mut random, pan) =
                (Random::new(seed, column), TAU * column as f64 / BEAMS.width as f64);
            let ahead = yaw(heading + pan) * Vector::x();
            let mut near = present.clone();
            near.retain(|(_, _, place)| (place - origin).xy().perp(&ahead.xy()).abs() < RADIUS);
            let beam = |row: usize| {
                let (rise, level) = ((TOP_BEAM - row as f64) * PI / 180.0).sin_cos();
                let ray = Ray { origin, direction: ahead * level + Vector::z() * rise };
                let (range, object) = cast(&ray, length, &near);
                let own = Vector::new(level * pan.cos(), level * pan.sin(), rise);
                (<[f32; 3]>::from((own * (range + random.normal(NOISE))).cast::<f32>()), object)
            };
            (0..BEAMS.height).map(beam).collect::<Vec<_>>()
        };
        let columns: Vec<_> = (0..BEAMS.width).into_par_iter().map(column).collect();
        let rows = (0..BEAMS.height).flat_map(|row| columns.iter().rev().map(move |it| it[row]));
        let (points, object_of): (Vec<_>, _) = rows.unzip();
        let cloud = Cloud::from(points).with_viewpoint(Viewpoint::at([0.0; 3]));

        let wander = Vector::new((0.11 * time).sin(), (0.07 * time).sin(), 0.0);
        let pose =
            Isometry3::new(origin + wander * f64::from(self.params.drift), Vector::z() * heading);
        WalkFrame { cloud: cloud.with_grid(BEAMS).unwrap_or_default(), pose, time, object_of }
    }
}

impl Actor {
    fn new(kind: Kind, route: Route, random: &mut Random) -> Self {
        let turn = yaw(if kind == Kind::Person { 0.0 } else { random.angle() });
        let parts: Vec<Part> = kind.build(random).iter().map(|part| part.turned(turn)).collect();
        Self { kind, solid: Solid::new(&parts), route }
    }
}

/// The routes of a porter who comes in through the end wall at `time`, and of the chair at `place`.
fn errand(time: f64, place: Vector) -> (Route, Route) {
    let (outside, beside) = (Vector::new(-2.0, -LANE, 0.0), Vector::new(place.x, -LANE, 0.0));
    let (walk, lift) = ((place.x + 2.0) / WALKING_SPEED, 1.5);
    let times = [time + walk, time + walk + lift, time + 2.0 * walk + lift];
    let held = Vector::new(0.0, -0.5, 0.3);
    let porter = vec![(time, outside), (times[0], beside), (times[1], beside), (times[2], outside)];
    let chair = times.into_iter().zip([place, beside + held, outside + held]).collect();
    (Route::Leaving { stops: porter, waits: false }, Route::Leaving { stops: chair, waits: true })
}

/// The range at which a ray from inside meets something, and which object that is.
fn cast(ray: &Ray, length: f64, actors: &[(u32, &Actor, Vector)]) -> (f64, Option<u32>) {
    let corners = [Vector::new(0.0, -ROOM / 2.0, 0.0), Vector::new(length, ROOM / 2.0, CEILING)];
    let shell = ray.through_box(&corners[0], &corners[1]).map_or(f64::NAN, |[_, leave]| leave);
    let pieces = (1..(length / ROOM) as usize).flat_map(|at| {
        let [near, far] = [-0.5, 0.5].map(|side| ROOM * at as f64 + side * WALL);
        let [half, door] = [ROOM / 2.0, DOOR[0] / 2.0];
        [(-half, -door, 0.0), (door, half, 0.0), (-door, door, DOOR[1])].map(
            |(left, right, low)| [Vector::new(near, left, low), Vector::new(far, right, CEILING)],
        )
    });
    let entries = pieces.filter_map(|[low, high]| Some(ray.through_box(&low, &high)?[0]));
    let wall = entries.filter(|&range| range > 0.0).fold(shell, f64::min);
    let hits = actors.iter().filter_map(|&(at, actor, place)| {
        Some((actor.solid.cast(&Ray { origin: ray.origin - place, ..*ray })?.distance, Some(at)))
    });
    hits.fold((wall, None), |nearest, hit| if hit.0 < nearest.0 { hit } else { nearest })
}
