//! Which upright planes are walls, and not the side of a box or a bus.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::planes::{PATCH, Sheet};
use crate::lanes::{Lanes, dots};
use crate::vector::{cross, dot, unit};
use crate::{Plane, Point, quantile};

/// The sine of the most that a wall leans from the ground's normal.
const LEAN: f32 = 0.2;

/// The greatest share of the scene behind a wall, and behind one that closes the scene.
const BOUNDING: f32 = 0.1;
const CLOSING: f32 = 0.02;

/// A wall is measured in stretches of this length.
const STRETCH: f32 = 2.0 * PATCH;

/// An upright plane, between the ends of what was seen of it.
pub(super) struct Wall {
    /// It faces the scene.
    plane: Plane,
    along: Point,
    /// `None` for a wall that closes the scene, and so is taken to go on.
    ends: Option<Range<f32>>,
    tolerance: f32,
}

/// What a wall is judged against, in coordinates where z is the height.
pub(super) struct Room {
    pub patches: Vec<Point>,
    pub sensor: Option<Point>,
    pub floor: f32,
    pub ceiling: Option<f32>,
}

impl Wall {
    /// A wall either reaches the ceiling, or is long and is where the scene and its floor end.
    pub fn of(sheet: &Sheet, room: &Room, tolerance: f32) -> Option<Self> {
        if sheet.plane.normal[2].abs() > LEAN {
            return None;
        }
        let behind = |plane: Plane| {
            room.patches
                .iter()
                .filter(move |&&patch| plane.distance(patch) < -PATCH.max(2.0 * tolerance))
        };
        let faces_sensor =
            |side: &Plane| room.sensor.is_none_or(|sensor| side.distance(sensor) > 0.0);
        let plane = sheet
            .sides()
            .into_iter()
            .filter(faces_sensor)
            .min_by_key(|&side| behind(side).count())?;
        let beyond = behind(plane).count() as f32 / room.patches.len() as f32;
        let floor_beyond = behind(plane).filter(|patch| (patch[2] - room.floor).abs() < PATCH);
        let bounds = beyond < BOUNDING && 4 * floor_beyond.count() < sheet.patches.len();

        let along = unit(cross([0.0, 0.0, 1.0], plane.normal))?;
        let stretches = stretches(&sheet.patches, along, room.floor);
        let position = |share| quantile(room.patches.iter().map(|&patch| dot(patch, along)), share);
        let long = stretches.len() as f32 * STRETCH
            >= 1.0_f32.max(0.5 * (position(0.9)? - position(0.1)?));
        let top = quantile(stretches.iter().map(|stretch| stretch.top), 0.5)?;
        let holds_ceiling = room.ceiling.is_some_and(|ceiling| top > 0.8 * ceiling);

        let seen =
            stretches.first()?.start - 2.0 * STRETCH..stretches.last()?.start + 3.0 * STRETCH;
        let ends = (beyond >= CLOSING).then_some(seen);
        ((bounds && long) || holds_ceiling).then_some(Self { plane, along, ends, tolerance })
    }

    pub fn closes_scene(&self) -> bool {
        self.ends.is_none()
    }

    /// A bit for each lane whose point is part of the wall.
    #[inline(always)]
    pub fn holds<S: Simd>(&self, points: Lanes<S>) -> u64 {
        let near =
            (dots(points, self.plane.normal) + self.plane.offset).abs().simd_le(self.tolerance);
        let Some(ends) = &self.ends else { return near.to_bitmask() };
        let position = dots(points, self.along);
        (near & position.simd_ge(ends.start) & position.simd_lt(ends.end)).to_bitmask()
    }

    /// How far a point lies in front of the wall's tolerance, or behind it; infinite past its ends.
    pub fn clearance(&self, point: Point) -> f32 {
        let distance = self.plane.distance(point);
        if self.spans(point) {
            distance - distance.clamp(-self.tolerance, self.tolerance)
        } else {
            f32::INFINITY
        }
    }

    #[inline]
    fn spans(&self, point: Point) -> bool {
        self.ends.as_ref().is_none_or(|ends| ends.contains(&dot(point, self.along)))
    }
}

struct Stretch {
    start: f32,
    top: f32,
}

/// The stretches, in order, where the plane has some height and is not just crossed by a surface.
fn stretches(patches: &[Point], along: Point, floor: f32) -> Vec<Stretch> {
    let place = |&patch: &Point| ((dot(patch, along) / STRETCH).floor(), patch[2]);
    let mut placed: Vec<_> =
        patches.iter().map(place).filter(|&(_, height)| height > floor + 0.5 * PATCH).collect();
    placed.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
    let runs = placed.chunk_by(|a, b| a.0 == b.0).filter(|run| run.len() >= 2);
    let stretch =
        |run: &[(f32, f32)]| Stretch { start: run[0].0 * STRETCH, top: run[run.len() - 1].1 };
    runs.map(stretch).collect()
}
