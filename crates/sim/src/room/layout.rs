//! Places the objects in view of the sensor, then puts walls around them.

use std::f64::consts::{PI, TAU};

use nalgebra::Rotation3;

use super::{Kind, Sensor};
use crate::Vector;
use crate::random::Random;
use crate::shape::Ray;
use crate::solid::{Hit, Part, Solid, reach, yaw};

/// The least free floor between two objects, and between an object and a wall, in metres.
const CLEARANCE: f64 = 0.3;

pub(super) struct Room {
    objects: Vec<Solid>,
    /// From the sensor's frame to the one in which the walls follow the axes.
    to_walls: Rotation3<f64>,
    low: Vector,
    high: Vector,
}

impl Room {
    pub fn furnish(kinds: &[Kind], sensor: &Sensor, random: &mut Random) -> Self {
        let (mut spots, mut objects) = (Vec::new(), Vec::new());
        for kind in kinds {
            let parts = kind.build(random);
            let spot = Spot::free(footprint(&parts), &spots, sensor, random);
            let heading = yaw(random.angle());
            let place = |part: &Part| part.turned(heading).moved(spot.position());
            objects.push(parts.iter().map(place).collect::<Vec<_>>());
            spots.push(spot);
        }
        Self::around(&objects, sensor, random)
    }

    /// The objects side by side from left to right, each roughly facing the sensor.
    pub fn line_up(kinds: &[Kind], sensor: &Sensor, random: &mut Random) -> Self {
        let mut objects: Vec<_> = kinds.iter().map(|kind| kind.build(random)).collect();
        let width = |parts: &[Part]| 2.0 * footprint(parts) + 1.5 * CLEARANCE;
        let mut left = objects.iter().map(|parts| width(parts)).sum::<f64>() / 2.0;
        // From this far, the ends of the row do not hide their neighbours.
        let ahead = (sensor.nearest_floor().clamp(1.2, 6.0) + 1.0).max(left);
        for parts in &mut objects {
            let (own, heading) = (width(parts), yaw(PI + random.between(-0.7, 0.7)));
            let place = [ahead, left - own / 2.0, 0.0];
            parts.iter_mut().for_each(|part| *part = part.turned(heading).moved(place));
            left -= own;
        }
        Self::around(&objects, sensor, random)
    }

    fn around(objects: &[Vec<Part>], sensor: &Sensor, random: &mut Random) -> Self {
        let (to_walls, parts) = (yaw(random.angle()), objects.concat());
        let mut wall = |axis, sign| {
            let furthest = reach(&parts, to_walls.inverse() * Vector::ith(axis, sign));
            sign * (furthest.max(1.5) + random.between(CLEARANCE, 2.0))
        };
        let low = Vector::new(wall(0, -1.0), wall(1, -1.0), 0.0);
        let mut high = Vector::new(wall(0, 1.0), wall(1, 1.0), 0.0);
        high.z = random.between(2.5, 3.3).max(f64::from(sensor.height) + 0.3);
        Self {
            objects: objects.iter().map(|parts| Solid::new(parts)).collect(),
            to_walls,
            low,
            high,
        }
    }

    /// What a ray from inside the room meets first, and which object that is.
    pub fn cast(&self, ray: &Ray) -> Option<(Hit, Option<u32>)> {
        let hits = self
            .objects
            .iter()
            .zip(0..)
            .filter_map(|(solid, index)| Some((solid.cast(ray)?, Some(index))));
        // The objects are inside the room, so any of them hides it.
        hits.min_by(|a, b| a.0.distance.total_cmp(&b.0.distance))
            .or_else(|| Some((self.cast_walls(ray)?, None)))
    }

    fn cast_walls(&self, ray: &Ray) -> Option<Hit> {
        let ray =
            Ray { origin: self.to_walls * ray.origin, direction: self.to_walls * ray.direction };
        let [_, distance] = ray.through_box(&self.low, &self.high)?;
        let from_middle = 2.0 * ray.at(distance) - self.low - self.high;
        let axis = from_middle.component_div(&(self.high - self.low)).iamax();
        let normal = Vector::ith(axis, -ray.direction[axis].signum());
        Some(Hit { distance, normal: self.to_walls.inverse() * normal, metal: false })
    }
}

/// The radius of a circle on the floor that holds the parts.
fn footprint(parts: &[Part]) -> f64 {
    const SIDES: u32 = 16;
    let step = TAU / f64::from(SIDES);
    let reaches = (0..SIDES).map(|side| reach(parts, yaw(step * f64::from(side)) * Vector::x()));
    reaches.fold(0.0, f64::max) / (step / 2.0).cos()
}

/// A circle on the floor, as the sensor sees it.
struct Spot {
    bearing: f64,
    range: f64,
    radius: f64,
}

impl Spot {
    /// A random place in view, apart from the others. Unless the view is full, neither it nor any
    /// other has its middle hidden.
    fn free(radius: f64, others: &[Self], sensor: &Sensor, random: &mut Random) -> Self {
        let half_view = f64::from(sensor.pan_range).to_radians() / 2.0;
        let nearest = sensor.nearest_floor().clamp(1.2, 6.0) + radius;
        let mut attempts = 0;
        loop {
            // Each failure looks further away, where there is more floor, so the search ends.
            let range = nearest + random.between(0.0, 2.8 * 1.005_f64.powi(attempts));
            let spot = Self { bearing: random.between(-half_view, half_view), range, radius };
            let suits = |other| spot.is_apart(other) && (attempts > 100 || spot.is_beside(other));
            if spot.bearing.abs() + spot.half_angle() <= half_view && others.iter().all(suits) {
                return spot;
            }
            attempts += 1;
        }
    }

    fn position(&self) -> Vector {
        yaw(self.bearing) * Vector::x() * self.range
    }

    fn half_angle(&self) -> f64 {
        (self.radius / self.range).asin()
    }

    fn is_apart(&self, other: &Self) -> bool {
        (self.position() - other.position()).norm() >= self.radius + other.radius + CLEARANCE
    }

    fn is_beside(&self, other: &Self) -> bool {
        (self.bearing - other.bearing).abs() >= self.half_angle().max(other.half_angle())
    }
}
