//! Clusters that hold several instances which look alike, such as five white cups.
//!
//! The views of two such instances run side by side through all poses. Two halves of one instance
//! cover different poses, and so their means lie further apart.

use objdisc_hierarchy::squared_l2;

use super::forest::sizes;
use super::weights::Weights;
use crate::joining::Link;
use crate::rows::Rows;

/// Only a cluster of this many times the usual size is suspected.
const OVERSIZED: f32 = 1.75;
/// And only if each side has this share of the usual size.
const WHOLE: f32 = 0.5;
/// Side by side, the means are less than this many times the spread within a side apart.
const SIDE_BY_SIDE: f32 = 1.35;
/// The parts of one blob are also side by side, but their links have a higher conductance.
const BLOB: f32 = 0.22;
/// What parting two lookalikes gains.
const GAIN: f32 = 0.5;

/// Raises the gain of each join between lookalikes. `usual` is the size of a typical cluster.
pub(super) fn favor_parting(
    rows: Rows,
    (fragments, links): (&[usize], &[Link]),
    mut weights: Weights,
    usual: f32,
    gains: &mut [f32],
) {
    let mut clusters = Moments::of_fragments(rows, fragments);
    for (&(kept, absorbed, _), gain) in links.iter().zip(gains) {
        let (a, b) = (&clusters[kept], &clusters[absorbed]);
        let (apart, size) = (squared_l2(&a.mean, &b.mean), a.size + b.size);
        let within = f32::midpoint(a.squares / a.size, b.squares / b.size);
        let conductance = weights.between(kept, absorbed).unwrap_or(0.0) * size / (a.size * b.size);
        if size >= OVERSIZED * usual
            && a.size.min(b.size) >= WHOLE * usual
            && apart < SIDE_BY_SIDE * SIDE_BY_SIDE * within
            && conductance < BLOB
        {
            *gain = gain.max(GAIN);
        }
        let mean = a.mean.iter().zip(&b.mean).map(|(x, y)| x + (y - x) * b.size / size).collect();
        let squares = a.squares + b.squares + apart * a.size * b.size / size;
        clusters[kept] = Moments { size, mean, squares };
        weights.absorb(kept, absorbed, |_, _| ());
    }
}

/// The median size of the clusters that some of the `links` make.
pub(super) fn usual_size(fragments: &[usize], links: &[Link]) -> f32 {
    let mut sizes = sizes(fragments);
    for &(kept, absorbed, _) in links {
        sizes[kept] += std::mem::take(&mut sizes[absorbed]);
    }
    sizes.retain(|&size| size > 0);
    sizes.sort_unstable();
    sizes[sizes.len() / 2] as f32
}

struct Moments {
    size: f32,
    mean: Vec<f32>,
    /// The sum of the squared distances from the mean.
    squares: f32,
}

impl Moments {
    fn of_fragments(rows: Rows, fragments: &[usize]) -> Vec<Self> {
        let empty = |size| Self { size: size as f32, mean: vec![0.0; rows.width], squares: 0.0 };
        let mut all: Vec<_> = sizes(fragments).into_iter().map(empty).collect();
        for (item, &fragment) in fragments.iter().enumerate() {
            let Self { size, mean, .. } = &mut all[fragment];
            mean.iter_mut().zip(rows.row(item)).for_each(|(mean, value)| *mean += value / *size);
        }
        for (item, &fragment) in fragments.iter().enumerate() {
            all[fragment].squares += squared_l2(rows.row(item), &all[fragment].mean);
        }
        all
    }
}
