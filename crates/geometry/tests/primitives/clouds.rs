//! Made-up clouds.

use objdisc_geometry::Point;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Points spread evenly through a box around the origin.
pub fn scatter(count: usize, half_size: Point, seed: u64) -> Vec<Point> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    (0..count).map(|_| half_size.map(|half| half * rng.random_range(-1.0..1.0))).collect()
}

/// A noisy, wavy sheet that thins out towards its rim, as a scan does.
pub fn sheet(count: usize, seed: u64) -> Vec<Point> {
    let bend = |[x, y, z]: Point| [x * x.abs(), y, z + 0.2 * (3.0 * x).sin() * (2.0 * y).cos()];
    scatter(count, [1.0, 1.0, 0.005], seed).into_iter().map(bend).collect()
}

/// Adds what sensors add: missing returns and repeats.
pub fn spoil(mut points: Vec<Point>) -> Vec<Point> {
    for at in (0..points.len()).step_by(7) {
        match at / 7 % 4 {
            0 => points[at] = [f32::NAN; 3],
            1 => points[at][at % 3] = f32::INFINITY,
            _ => points[at] = points[at / 2],
        }
    }
    points
}

/// A square lattice at height `z`.
pub fn lattice(side: usize, step: f32, z: f32) -> Vec<Point> {
    (0..side * side).map(|at| [(at % side) as f32 * step, (at / side) as f32 * step, z]).collect()
}

pub fn moved(points: Vec<Point>, by: Point) -> Vec<Point> {
    points.into_iter().map(|point| [0, 1, 2].map(|axis| point[axis] + by[axis])).collect()
}

/// The same points in map coordinates.
pub fn on_map(points: &[Point]) -> objdisc_geometry::Cloud {
    let shift = [500_000.123, 4_900_000.456, 321.789];
    let place = |point: &Point| [0, 1, 2].map(|axis| f64::from(point[axis]) + shift[axis]);
    points.iter().map(place).collect::<Vec<_>>().into()
}

/// Clouds of sizes on both sides of every internal threshold, clean and spoilt.
pub fn assorted() -> impl Iterator<Item = Vec<Point>> {
    [0, 1, 2, 15, 16, 17, 33, 257, 700, 2500].into_iter().zip(0..).flat_map(|(count, seed)| {
        let strays = vec![[1e30, 0.0, -1e30], [1e30, 0.01, -1e30], [-3e38, 3e38, 1e9]];
        let with_strays = [sheet(count, seed), strays].concat();
        [scatter(count, [1.0; 3], seed), spoil(sheet(count, seed)), with_strays]
    })
}
