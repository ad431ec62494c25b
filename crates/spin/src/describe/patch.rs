//! The surface around a key point, from its nearest points in the sample.

use fearless_simd::{Level, dispatch, f32x16, i32x16, prelude::*};
use fearless_simd_macros::simd;
use objdisc_geometry::vector::{cross, dot, unit};
use objdisc_geometry::{Normal, Point};

/// Points in a patch. A count, unlike a radius, reaches across the sparse rings of a far object.
const PATCH_POINTS: i32 = 16;

/// Key points whose patches are gathered together.
const LANES: usize = 16;

/// Bisections of a patch's radius, which find it to within 1%.
const BISECTIONS: usize = 10;

pub(super) struct Patch {
    pub position: Point,
    /// Facing away from the segment's middle, which needs no viewpoint.
    pub normal: Point,
    /// The least deviation over the greatest: 0 on a plane, near 1 in foliage.
    pub thickness: f32,
    /// The middle deviation over the greatest: 0 on a line.
    pub breadth: f32,
}

/// The patches of the first `keys` of a sample's points.
pub(super) fn patches(points: &[Point], keys: usize) -> Vec<Patch> {
    let keys = &points[..keys.min(points.len())];
    let mut patches = Vec::with_capacity(keys.len());
    let mut distances = vec![[0.0; LANES]; points.len()];
    for block in keys.chunks(LANES) {
        let centers =
            [0, 1, 2].map(|axis| std::array::from_fn(|lane| block[lane % block.len()][axis]));
        let scatters =
            dispatch!(Level::new(), simd => scatters(simd, points, &centers, &mut distances));
        for (lane, &position) in block.iter().enumerate() {
            let [xx, yy, zz, xy, xz, yz] = std::array::from_fn(|at| scatters[at][lane]);
            patches.push(Patch::new(position, [[xx, xy, xz], [xy, yy, yz], [xz, yz, zz]]));
        }
    }
    patches
}

/// The entries of a symmetric matrix.
const PAIRS: [(usize, usize); 6] = [(0, 0), (1, 1), (2, 2), (0, 1), (0, 2), (1, 2)];

/// The [`PAIRS`] of the scatter matrix of each centre's patch. `distances` is scratch memory.
#[simd]
fn scatters<S: Simd>(
    simd: S,
    points: &[Point],
    [xs, ys, zs]: &[[f32; LANES]; 3],
    distances: &mut [[f32; LANES]],
) -> [[f32; LANES]; 6] {
    let (xs, ys, zs) =
        (f32x16::simd_from(simd, *xs), f32x16::simd_from(simd, *ys), f32x16::simd_from(simd, *zs));
    for (distance, point) in distances.iter_mut().zip(points) {
        let [x, y, z] = [xs - point[0], ys - point[1], zs - point[2]];
        *distance = (x * x + y * y + z * z).into();
    }
    let reach = squared_reach(simd, distances);
    let zero = f32x16::splat(simd, 0.0);
    let (mut count, mut sums, mut products) = (zero, [zero; 3], [zero; 6]);
    for (&distance, point) in distances.iter().zip(points) {
        let inside = f32x16::simd_from(simd, distance).simd_le(reach).select(zero + 1.0, zero);
        let offset = [(xs - point[0]) * inside, (ys - point[1]) * inside, (zs - point[2]) * inside];
        count += inside;
        for axis in 0..3 {
            sums[axis] += offset[axis];
        }
        for (product, (a, b)) in products.iter_mut().zip(PAIRS) {
            *product += offset[a] * offset[b];
        }
    }
    let mut scatters = [[0.0; LANES]; 6];
    for (at, (a, b)) in PAIRS.into_iter().enumerate() {
        scatters[at] = (products[at] - sums[a] * sums[b] / count).into();
    }
    scatters
}

/// The squared radius that takes in [`PATCH_POINTS`]. Bisection needs no branch, unlike selection.
#[inline(always)]
fn squared_reach<S: Simd>(simd: S, distances: &[[f32; LANES]]) -> f32x16<S> {
    let (mut short, mut enough) = (f32x16::splat(simd, 1e-6), f32x16::splat(simd, 16.0));
    for _ in 0..BISECTIONS {
        let middle = (short * enough).sqrt();
        let mut count = i32x16::splat(simd, 0);
        for &distance in distances {
            count = f32x16::simd_from(simd, distance).simd_le(middle).select(count + 1, count);
        }
        let full = count.simd_ge(PATCH_POINTS);
        (short, enough) = (full.select(short, middle), full.select(middle, enough));
    }
    enough
}

impl Patch {
    fn new(position: Point, scatter: [Point; 3]) -> Self {
        let Some(Normal { direction, curvature }) = Normal::from_covariance(scatter) else {
            return Self { position, normal: across_line(scatter), thickness: 0.0, breadth: 0.0 };
        };
        // As shares of the total, the other two variances have a known sum and sum of squares.
        let total = scatter[0][0] + scatter[1][1] + scatter[2][2];
        let squares: f32 = scatter.as_flattened().iter().map(|value| (value / total).powi(2)).sum();
        let sum = 1.0 - curvature;
        let difference = (2.0 * (squares - curvature * curvature) - sum * sum).max(0.0).sqrt();
        let (greatest, middle) = ((sum + difference) / 2.0, (sum - difference).max(0.0) / 2.0);
        let outward = dot(direction, position).signum();
        Self {
            position,
            normal: direction.map(|value| value * outward),
            thickness: (curvature / greatest).sqrt(),
            breadth: (middle / greatest).sqrt(),
        }
    }
}

/// On a line, every direction across it gives the same spin image.
fn across_line(scatter: [Point; 3]) -> Point {
    let mut axes = [0, 1, 2];
    axes.sort_by(|&a, &b| scatter[a][a].total_cmp(&scatter[b][b]));
    let mut least = [0.0; 3];
    least[axes[0]] = 1.0;
    unit(cross(scatter[axes[2]], least)).unwrap_or(least)
}
