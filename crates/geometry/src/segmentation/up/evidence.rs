//! What speaks for a direction as up.
//!
//! The weights are those of a logistic fit to real and simulated scans, as they are, cut and turned.

use super::directions::ALIGNED;
use crate::segmentation::survey::Survey;
use crate::vector::{centroid, dot, scaled, sub, unit};
use crate::{Axis, Normal, Point, Principal, quantile};

/// The greatest curvature of a part of the sample that counts as flat.
const FLAT: f32 = 0.02;

/// The cosine between a ray and a normal below which the surface is edge-on.
const EDGE_ON: f32 = 0.04;

/// The share of the scan's extent, at either end, in which its floor, walls or ceiling may lie.
const SHELL: f32 = 0.08;

pub(super) fn flat(normal: &Option<Normal>) -> Option<Point> {
    normal.filter(|normal| normal.curvature < FLAT).map(|normal| normal.direction)
}

/// What is known of a scan whichever way is up.
pub(super) struct Witness<'a> {
    survey: &'a Survey,
    /// The axis that was given, or else the one that is customary for such a sensor.
    pub usual: Point,
    /// The mean ray: nearly a unit vector for a camera, short for a spinning lidar, zero for a map.
    ahead: Point,
    /// The direction in which the rays vary least: a lidar's axis, or the short side of an image.
    spin: Point,
    /// Whether each point of the sample is clear of the surfaces that bound the scan.
    inside: Vec<bool>,
}

/// Sums over the sample along one axis. Pairs are for its low and its high side.
#[derive(Default)]
struct Tally {
    level: f32,
    upright: f32,
    /// Level points at an end of the scan, and on a side of the sensor.
    at_end: [f32; 2],
    beyond_sensor: [f32; 2],
    /// The count and the summed height of the points that are not level, and of those inside.
    standing: [f32; 2],
    inside: [f32; 2],
    /// The cubes of what sticks out of level surfaces: with their sign, and without.
    bulges: [f32; 2],
}

impl<'a> Witness<'a> {
    /// `modes` are the normals of the scan's main surfaces.
    pub fn new(survey: &'a Survey, modes: &[Point], given: Option<Axis>) -> Self {
        let rays =
            survey.points.iter().step_by(4).filter_map(|&point| unit(sub(point, survey.sensor?)));
        let rays: Vec<_> = rays.collect();
        let both_ways = rays.iter().flat_map(|&ray| [ray, scaled(ray, -1.0)]);
        let spin = Principal::of(both_ways).map(|shape| shape.axes[2]).unwrap_or_default();
        let ahead @ [_, _, z] = centroid(rays).unwrap_or_default();
        // A camera that looks along z has y down, and one that looks along -z has y up.
        let customary = if z.abs() > 0.8 { [0.0, -z.signum(), 0.0] } else { Axis::Z.direction() };
        let mut inside = vec![true; survey.points.len()];
        for &mode in modes {
            let (places, _) = places(&survey.points, mode);
            inside.iter_mut().zip(places).for_each(|(is, place)| *is &= place.abs() < 0.5 - SHELL);
        }
        Self { survey, usual: given.map_or(customary, Axis::direction), ahead, spin, inside }
    }

    /// The evidence that `axis` points up, and that it points down.
    pub fn scores(&self, axis: Point) -> [f32; 2] {
        let (places, extent) = places(&self.survey.points, axis);
        let tally = self.tally(axis, &places);
        let share = |count: f32| count / places.len() as f32;
        let mean = |[count, sum]: [f32; 2]| sum / (count + 10.0);
        // The rows of one view bend its sample, so bulges tell less there than in a map.
        let of_bulges = if self.survey.sensor_is_sure { 0.6 } else { 1.8 };
        let either_way = 3.4 * share(tally.level).sqrt()
            // Built things are level or upright.
            + 4.4 * share(tally.level + tally.upright)
            // A scene is wider than it is high.
            - 4.4 * extent.ln()
            // A sensor seldom looks straight up or down, or lies on its side.
            - 3.5 * dot(axis, self.ahead).powi(2)
            + 3.5 * dot(axis, self.spin).abs();
        [(0, 1.0), (1, -1.0)].map(|(bottom, sign)| {
            let custom = sign * dot(axis, self.usual);
            either_way
                // Some floor shows, however little, at the bottom and below the sensor.
                + 3.0 * share(tally.at_end[bottom]).powf(0.25)
                + 5.9 * share(tally.beyond_sensor[bottom]).powf(0.25)
                // What is in a room sits lower than the walls around it, and sticks up from the ground.
                + sign * (7.3 * mean(tally.standing) - 12.8 * mean(tally.inside))
                + sign * of_bulges * tally.bulges[0] / (tally.bulges[1] + 0.05)
                // A camera may be aimed anywhere, but a lidar or a map is mostly level.
                + 1.4 * custom * self.usual[1].abs()
                + if self.survey.sensor_is_sure { 1.7 * f32::from(custom > 0.99) } else { 3.2 * f32::from(custom > 0.8) }
        })
    }

    fn tally(&self, axis: Point, places: &[f32]) -> Tally {
        let Survey { points, normals, bulges, sensor, .. } = self.survey;
        let mut tally = Tally::default();
        let count = |[count, sum]: [f32; 2], place: f32| [count + 1.0, sum + place];
        for (at, &place) in places.iter().enumerate() {
            let along = flat(&normals[at]).map(|normal| dot(normal, axis).abs());
            if along > Some(0.97) {
                tally.level += 1.0;
                tally.at_end[usize::from(place > 0.0)] += f32::from(place.abs() > 0.35);
                if let Some(sensor) = sensor.filter(|_| self.survey.sensor_is_sure) {
                    // One ring of a lidar passes for a level surface, but for one that is edge-on.
                    let (ray, normal) =
                        (sub(points[at], sensor), flat(&normals[at]).unwrap_or(axis));
                    let is_seen = dot(ray, normal).powi(2) > EDGE_ON * EDGE_ON * dot(ray, ray);
                    tally.beyond_sensor[usize::from(dot(ray, axis) > 0.0)] += f32::from(is_seen);
                }
            } else {
                tally.upright += f32::from(along.is_some_and(|along| along < ALIGNED));
                tally.standing = count(tally.standing, place);
            }
            if self.inside[at] {
                tally.inside = count(tally.inside, place);
            }
            let normal = normals[at].map(|normal| normal.direction).unwrap_or_default();
            if dot(normal, axis).abs() > 0.9 {
                let cube = (dot(normal, bulges[at]) * dot(normal, axis)).powi(3);
                tally.bulges = [tally.bulges[0] + cube, tally.bulges[1] + cube.abs()];
            }
        }
        tally
    }
}

/// The place of each point along an axis, from -0.5 to 0.5, and the extent that this spans.
fn places(points: &[Point], axis: Point) -> (Vec<f32>, f32) {
    let mut places: Vec<_> = points.iter().map(|&point| dot(point, axis)).collect();
    let [low, high] =
        [0.02, 0.98].map(|share| quantile(places.iter().step_by(2).copied(), share).unwrap_or(0.0));
    let extent = (high - low).max(0.05);
    places.iter_mut().for_each(|place| *place = ((*place - low) / extent).clamp(0.0, 1.0) - 0.5);
    (places, extent)
}
