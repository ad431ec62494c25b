//! The foreground as voxels, with their neighbours, normals and colours.

use rayon::prelude::*;

use super::foreground::Foreground;
use super::graph::Graph;
use super::ground::Ground;
use super::scale::Scale;
use crate::cells::{CHUNK, Cells};
use crate::normals::listed_normals;
use crate::thin::mean;
use crate::vector::{distance_squared, dot, sub};
use crate::{Normal, Point, Rgb};

/// Neighbours that are this many voxels away give no normal.
const TOO_SPARSE: f32 = 6.0;

/// The curvature from which a surface is not smooth at all.
const ROUGH: f32 = 0.055;

/// The cosine of the angle between ray and normal below which a surface would not be seen.
const GRAZING: f32 = 0.05;

/// A voxel is well filled from this share of the mean number of points.
const FILLED: f32 = 0.4;

/// The colour of a voxel is the mean of about this many of its points.
const COLOR_SAMPLES: usize = 4;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Voxel {
    pub size: f32,
    /// Above the ground, or without one, above the lowest voxel.
    pub height: f32,
    /// A unit vector that faces the sensor, if there is one. Zero where the scan is too sparse.
    pub normal: Point,
    /// From 0 on an edge or in foliage to 1 on a smooth surface.
    pub smoothness: f32,
    /// From 0 to 1: its points, as a share of those that a real surface would leave in it.
    pub filled: f32,
    /// Brightness and two opponent hues, scaled so that distance counts shading less than hue.
    pub color: Point,
}

pub(super) struct Voxels {
    pub graph: Graph,
    pub list: Vec<Voxel>,
    /// Which of the foreground's points are in each.
    pub cells: Cells,
}

impl Voxels {
    /// `eye` is the place that normals face.
    pub fn new(
        foreground: &Foreground,
        colors: Option<&[Rgb]>,
        scale: &Scale,
        ground: Option<&Ground>,
        eye: Option<Point>,
    ) -> Self {
        let cells = cells(&foreground.points, scale);
        let each = || (0..cells.len()).into_par_iter().with_min_len(CHUNK / 16);
        let graph =
            Graph::new(each().map(|at| mean(&foreground.points, cells.members(at))).collect());
        let normals = listed_normals(&graph.points, &graph.neighbors);
        let heights = match ground {
            Some(ground) => ground.heights_of(&graph.points),
            None => {
                let lowest =
                    graph.points.iter().map(|point| point[2]).fold(f32::INFINITY, f32::min);
                graph.points.iter().map(|point| point[2] - lowest).collect()
            }
        };
        let usual = FILLED * foreground.points.len() as f32 / cells.len() as f32;
        let voxel = |at: usize| {
            let (point, members) = (graph.points[at], cells.members(at));
            // A map has no range to tell where it is sparse.
            let spacing = || {
                distance_squared(point, graph.points[graph.neighbors[at][2] as usize]).sqrt() / 2.0
            };
            let size = if scale.has_sensor() {
                scale.size(point)
            } else {
                spacing().clamp(scale.coarsening, 8.0 * scale.coarsening)
            };
            let dense = graph.reach_squared[at] < (TOO_SPARSE * size).powi(2);
            let (normal, smoothness) = normals[at]
                .filter(|_| dense)
                .and_then(|normal| facing(normal, point, eye))
                .unwrap_or_default();
            let chosen = members.iter().step_by(members.len().div_ceil(COLOR_SAMPLES));
            let color = |colors: &[Rgb]| {
                opponent(chosen.map(|&at| colors[foreground.indices[at as usize] as usize]))
            };
            Voxel {
                size,
                height: heights[at],
                normal,
                smoothness,
                filled: (members.len() as f32 / usual).min(1.0),
                color: colors.map(color).unwrap_or_default(),
            }
        };
        let list = each().map(voxel).collect();
        Self { graph, list, cells }
    }
}

/// Sorts points into cubes whose edge grows with the range, in steps of √2.
fn cells(points: &[Point], scale: &Scale) -> Cells {
    let shrunk = |&point: &Point| {
        let size_squared =
            (scale.angle * scale.angle * dot(point, point) * std::f32::consts::SQRT_2).max(1.0);
        // The exponent of the squared size numbers the shell. Each shell gets a lattice of its own.
        let shell = (size_squared.to_bits() >> 23) - 127;
        let shrink = f32::from_bits((127 - shell) << 23).sqrt() / scale.coarsening;
        let apart = if shell == 0 {
            0.0
        } else {
            (shell as f32 * 3.0 / (scale.angle * scale.coarsening)).ceil()
        };
        [point[0] * shrink, point[1] * shrink, point[2] * shrink + apart]
    };
    Cells::new(&points.par_iter().with_min_len(CHUNK).map(shrunk).collect::<Vec<_>>(), 1.0)
}

/// The normal turned to the `eye`, and the smoothness. One ring of a lidar has a false normal,
/// which is at right angles to its rays.
fn facing(normal: Normal, point: Point, eye: Option<Point>) -> Option<(Point, f32)> {
    let smoothness = (1.0 - normal.curvature / ROUGH).max(0.0);
    let Some(eye) = eye else { return Some((normal.direction, smoothness)) };
    let ray = sub(eye, point);
    let along = dot(normal.direction, ray);
    let is_seen = along * along > GRAZING.powi(2) * dot(ray, ray);
    is_seen.then(|| (normal.direction.map(|value| value * along.signum()), smoothness))
}

fn opponent(colors: impl ExactSizeIterator<Item = Rgb>) -> Point {
    let share = (255.0 * colors.len() as f32).recip();
    let sum = colors
        .fold([0.0; 3], |sum, color| std::array::from_fn(|at| sum[at] + f32::from(color[at])));
    let [red, green, blue]: Point = sum.map(|sum| (sum * share).sqrt());
    [(red + green + blue) / 3.0 * 0.7, (red - green) * 2.0, 2.0 * blue - red - green]
}
