//! Chooses between the patches' merge tree and one Gaussian for each cluster.

use super::algebra::{plus_scaled, scaled, squared_distance};
use super::blobs::{self, MergeCost};
use super::gaussians::Gaussians;
use super::moments::Moments;
use super::patches::Mixture;
use super::sample::Sample;
use crate::graph::kd_tree::KdTree;
use crate::joining::Joining;

/// Gaussians describe the points as well as the patches do if they take at most this many more nats
/// for each.
const NO_LOSS: f64 = 0.02;

/// They lose up to this much on blobs with heavy tails, and far more on most other shapes.
const MAX_LOSS: f64 = 0.1;

/// What overlap counts among fits that are about as likely. At 1, blobs that truly overlap would be
/// merged.
const OVERLAP_WEIGHT: f64 = 0.3;

/// The points of blobs bear out this much of their Gaussians.
const MIN_RELIEF: f32 = 0.8;

/// The Gaussians of the sample, if they describe it about as well as the patches. `joining` is the
/// merge tree of those, for the sample's points.
pub(super) fn gaussians<const D: usize>(
    sample: &Sample<D>,
    patches: &Mixture<D>,
    joining: &Joining,
    clusters: Option<usize>,
) -> Option<Gaussians<D>> {
    let thin = patches.shapes.iter().filter(|shape| shape.is_thin()).map(|shape| shape.mass);
    if 2.0 * thin.sum::<f32>() > sample.points.len() as f32 {
        return None;
    }
    let shown = joining.likeliest();
    let fitted = match clusters {
        Some(1) => return None,
        Some(clusters) => of_number(sample, joining, clusters)?,
        None => of_modes(sample, patches, shown)?,
    };
    let loss = (fitted.cost - patches.cost(sample)) / sample.points.len() as f64;
    let are_blobs = || fitted.relief(sample) > MIN_RELIEF;
    let taken = match clusters {
        Some(clusters) => loss < NO_LOSS || (loss < MAX_LOSS && clusters != shown && are_blobs()),
        None => loss < NO_LOSS && are_blobs(),
    };
    taken.then_some(fitted)
}

/// The best fit from four starts: k-means, Ward's linkage, merging by entropy, and the merge tree.
fn of_number<const D: usize>(
    sample: &Sample<D>,
    joining: &Joining,
    clusters: usize,
) -> Option<Gaussians<D>> {
    let ward: MergeCost<D> = |a: &Moments<D>, b, _| {
        squared_distance(&a.mean, &b.mean) * a.mass * b.mass / (a.mass + b.mass)
    };
    let fragments = Mixture::of_fragments(sample, clusters);
    let merged = [ward, blobs::added_entropy]
        .map(|cost| blobs::agglomerated(sample, &fragments, cost, clusters));
    let starts =
        [lloyd(sample, merged[0].clone())].into_iter().chain(merged).chain(joining.cut(clusters));
    let fits = starts.map(|labels| Gaussians::fit(sample, &labels));
    let whole = fits.filter(|fit| fit.shapes.len() == clusters);
    let scored = whole.map(|fit| (fit.cost + OVERLAP_WEIGHT * fit.overlap(sample), fit));
    Some(scored.min_by(|a, b| a.0.total_cmp(&b.0))?.1)
}

/// Some rounds of k-means, which evens out blobs of like size.
fn lloyd<const D: usize>(sample: &Sample<D>, mut labels: Vec<usize>) -> Vec<usize> {
    const ROUNDS: usize = 10;
    for _ in 0..ROUNDS {
        let mut sums = vec![([0.0; D], 0.0); labels.iter().max().map_or(0, |last| last + 1)];
        for (point, &label) in sample.points.iter().zip(&labels) {
            sums[label] = (plus_scaled(&sums[label].0, 1.0, point), sums[label].1 + 1.0_f32);
        }
        let filled = sums.iter().filter(|sum| sum.1 > 0.0);
        let means: Vec<_> = filled.map(|(sum, count)| scaled(count.recip(), sum)).collect();
        let tree = KdTree::new(&means);
        labels = sample.points.iter().map(|point| tree.closest(point).index as usize).collect();
    }
    labels
}

/// A Gaussian for each mode of the patches' density, if those are more than the valleys show.
fn of_modes<const D: usize>(
    sample: &Sample<D>,
    patches: &Mixture<D>,
    shown: usize,
) -> Option<Gaussians<D>> {
    let mut labels = patches.owner.clone();
    loop {
        let fitted = Gaussians::fit(sample, &labels);
        let modes = fitted.modes();
        let count = modes.iter().max()? + 1;
        if count <= shown {
            return None;
        } else if count == fitted.shapes.len() {
            return Some(fitted);
        }
        labels = fitted.owner.iter().map(|&at| modes[at]).collect();
    }
}
