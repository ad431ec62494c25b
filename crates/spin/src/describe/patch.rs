//! The surface around a key point, from its nearest points in the sample.

use objdisc_geometry::vector::{cross, dot, sub, unit};
use objdisc_geometry::{Normal, Point};

use crate::sample::{Columns, untag};

/// Points in a patch. A count, unlike a radius, reaches across the sparse rings of a far object.
const PATCH_POINTS: usize = 16;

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
    let columns = Columns::new(points);
    let count = PATCH_POINTS.min(points.len());
    let mut distances = Vec::with_capacity(points.len());
    let patch = |&position: &Point| {
        distances.clear();
        distances.extend(columns.tagged_distances(position));
        distances.select_nth_unstable(count - 1);
        let offsets = distances[..count].iter().map(|&near| sub(points[untag(near)], position));
        Patch::new(position, scatter(offsets))
    };
    points.iter().take(keys).map(patch).collect()
}

fn scatter(offsets: impl ExactSizeIterator<Item = Point>) -> [Point; 3] {
    let count = offsets.len() as f32;
    let (mut sum, mut products) = ([0.0; 3], [[0.0; 3]; 3]);
    for offset in offsets {
        for a in 0..3 {
            sum[a] += offset[a];
            for b in 0..3 {
                products[a][b] += offset[a] * offset[b];
            }
        }
    }
    [0, 1, 2].map(|a| [0, 1, 2].map(|b| products[a][b] - sum[a] * sum[b] / count))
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
