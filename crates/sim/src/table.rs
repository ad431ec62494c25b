//! A depth camera over a table on which groceries and crockery stand, touch and are stacked.

use objdisc_geometry::{Cloud, Grid, Viewpoint};

use crate::random::Random;
use crate::shape::{Ray, Shape};
use crate::solid::{Part, Solid, reach, yaw};
use crate::{Error, Vector};

const GRID: Grid = Grid { width: 640, height: 480 };
const FOCAL_LENGTH: f64 = 525.0;

/// The step and the noise of inverse depth, per metre, as a structured-light camera has them.
const STEP: f64 = 0.0028;
const NOISE: f64 = 0.0012;

/// The noise is alike over this many pixels, as the camera matches windows and not single pixels.
const WINDOW: usize = 6;

/// A surface seen at a smaller cosine than this (80 degrees) gives no depth.
const GRAZING: f64 = 0.17;

/// The most piles on one table.
pub const MAX_PILES: usize = 6;

/// What stands on a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TableParams {
    /// Piles, each of up to three objects that touch or nearly do. Default 3.
    pub piles: usize,
    /// Decides the objects' shapes and places, the camera's height and the noise.
    pub seed: u64,
}

impl Default for TableParams {
    fn default() -> Self {
        Self { piles: 3, seed: 0 }
    }
}

/// One frame with its ground truth.
#[derive(Clone, Debug)]
pub struct TableScan {
    /// An organised cloud in metres, in the camera's frame: x right, y down, z ahead.
    pub cloud: Cloud,
    /// For each point, the number of its object; `None` for the table and where there is no depth.
    pub object_of: Vec<Option<u32>>,
}

/// Lays a table and takes one depth frame of it.
pub fn scan_table(params: &TableParams) -> Result<TableScan, Error> {
    Error::check_range("the number of piles", params.piles as f32, 0.0..=MAX_PILES as f32)?;
    let mut random = Random::new(params.seed, 0);
    let mut places =
        [[0.0, -0.22], [0.0, 0.22], [0.3, 0.0], [0.35, -0.38], [0.35, 0.38], [-0.08, 0.0]];
    random.shuffle(&mut places[..params.piles.max(3)]);
    let objects = places[..params.piles].iter().flat_map(|&place| pile(place, &mut random));
    let mut solids: Vec<_> = objects.map(|part| Solid::new(&[part])).collect();
    let table = solids.len() as u32;
    solids.push(Solid::new(&[Part::cuboid([0.3, 0.0, -0.01], [1.2, 1.1, 0.02])]));

    let origin = Vector::new(-0.62, 0.0, random.between(0.5, 0.7));
    let (ahead, right) = ((Vector::x() * 0.1 - origin).normalize(), -Vector::y());
    let down = ahead.cross(&right);
    let noise: Vec<_> =
        (0..GRID.width * GRID.height / WINDOW).map(|_| random.normal(NOISE)).collect();
    let pixel = |at: usize| {
        let (column, row) = (at % GRID.width, at / GRID.width);
        let sight =
            Vector::new(column as f64 - 319.5, row as f64 - 239.5, FOCAL_LENGTH) / FOCAL_LENGTH;
        let ray = Ray { origin, direction: (right * sight.x + down * sight.y + ahead).normalize() };
        let hits =
            solids.iter().zip(0..).filter_map(|(solid, index)| Some((solid.cast(&ray)?, index)));
        let (hit, object) = hits.min_by(|a, b| a.0.distance.total_cmp(&b.0.distance))?;
        let inverse =
            sight.norm() / hit.distance + noise[row / WINDOW * GRID.width + column / WINDOW];
        let point = sight / ((inverse / STEP).round() * STEP);
        let seen = -hit.normal.dot(&ray.direction) >= GRAZING;
        seen.then(|| (point.cast::<f32>().into(), (object != table).then_some(object)))
    };
    let pixels = (0..GRID.width * GRID.height).map(|at| pixel(at).unwrap_or(([f32::NAN; 3], None)));
    let (points, object_of): (Vec<[f32; 3]>, _) = pixels.unzip();
    let cloud = Cloud::from(points).with_viewpoint(Viewpoint::at([0.0; 3])).with_grid(GRID)?;
    Ok(TableScan { cloud, object_of })
}

/// A closed object, perhaps with a second beside it and a third on top.
fn pile([x, y]: [f64; 2], random: &mut Random) -> Vec<Part> {
    let heading = yaw(random.angle());
    let base = closed(random);
    let top = reach(&[base], Vector::z());
    let mut parts = vec![base];
    if random.chance(0.7) {
        let other = any(random).turned(yaw(random.between(-0.6, 0.6)));
        let space = random.between(-0.01, 0.02).max(0.0);
        let apart = reach(&[base], Vector::y()) + reach(&[other], -Vector::y()) + space;
        parts.push(other.moved([random.between(-0.04, 0.04), apart, 0.0]));
    }
    if top < 0.1 {
        let shift = [random.between(-0.02, 0.02), random.between(-0.02, 0.0), top];
        parts.push(any(random).scaled(0.8).turned(yaw(random.angle())).moved(shift));
    }
    parts.iter().map(|part| part.turned(heading).moved([x, y, 0.0])).collect()
}

/// A carton that lies or stands, or a tin.
fn closed(random: &mut Random) -> Part {
    let [long, wide, thin] =
        [(0.14, 0.24), (0.09, 0.16), (0.035, 0.08)].map(|(a, b)| random.between(a, b));
    match random.between(0.0, 4.0) as u32 {
        0 | 1 => Part::cuboid([0.0, 0.0, thin / 2.0], [long, wide, thin]),
        2 => Part::cuboid([0.0, 0.0, long / 2.0], [wide, thin, long]),
        _ => Part::disc([0.0, 0.0, thin], [wide * 0.8, wide * 0.8, 2.0 * thin]),
    }
}

/// A closed object, a cup or a bowl.
pub(crate) fn any(random: &mut Random) -> Part {
    let (bottom, width, height) = match random.between(0.0, 6.0) as u32 {
        0 => (0.9, random.between(0.07, 0.1), random.between(0.08, 0.12)),
        1 => (0.5, random.between(0.13, 0.18), random.between(0.05, 0.08)),
        _ => return closed(random),
    };
    let shape = Shape::Cone { bottom, top: 1.0, lid: false };
    Part::new(shape, [0.0, 0.0, height / 2.0], [width, width, height])
}
