//! Clusters points in a few dimensions, whether their manifolds lie apart, touch or cross.
//!
//! ```text
//! sample -> noise off -> mixture of patches -> contacts between them -> merge tree, or Gaussians
//! ```

mod algebra;
mod background;
mod blobs;
mod bottlenecks;
mod choice;
mod contacts;
mod continuity;
mod fitting;
mod gaussians;
mod linkage;
mod merging;
mod moments;
mod owners;
mod patches;
mod pruning;
mod rounds;
mod sample;
mod shape;
mod strata;
mod valley;

use self::algebra::Vector;
use self::patches::Mixture;
use self::sample::Sample;
use self::strata::Strata;
use crate::graph::kd_tree::KdTree;
use crate::joining::{Candidate, Joining};
use crate::progress::Stage;
use crate::{Algorithm, Error, Params};

/// Up to this many points, the patches are fitted to all of them.
pub(crate) const FULL_SAMPLE: usize = 5000;
/// Of more points, this share is sampled at first, within `FULL_SAMPLE` and `MAX_SAMPLE`.
const SAMPLE_ONE_IN: usize = 50;
const MAX_SAMPLE: usize = 100_000;
/// The sample also has this many points for each cluster that is asked for.
const SAMPLE_PER_CLUSTER: usize = 60;
/// With fewer points than this to a round patch, a larger sample may show more.
const POINTS_PER_PATCH: f32 = 100.0;
const SAMPLE_GROWTH: usize = 4;
/// Patches need this many points for each cluster, and for each neighbour of a point.
const MIN_POINTS_EACH: usize = 4;

/// Whether a patch can be fitted to each of the clusters asked for.
pub(crate) fn suffice(points: usize, params: &Params) -> bool {
    points.min(MAX_SAMPLE) >= MIN_POINTS_EACH * params.clusters.unwrap_or(1).max(sample::NEIGHBORS)
}

/// Joins distinct points that use `width` of their coordinates, unless they give fewer patches than
/// the clusters asked for.
pub(crate) fn join<const D: usize>(
    points: &[Vector<D>],
    width: usize,
    params: &Params,
    stage: Stage,
) -> Result<Option<(Joining, Algorithm)>, Error> {
    let fewest = params.clusters.unwrap_or(1);
    let size = (points.len() / SAMPLE_ONE_IN).max(SAMPLE_PER_CLUSTER * fewest);
    let mut size = size.clamp(FULL_SAMPLE, MAX_SAMPLE);
    let strata = Strata::new(points, size);
    let mut stage = stage.part(0.1, 1.0);
    let fit = loop {
        let chosen = strata.sample(size, MAX_SAMPLE, params.seed);
        let whole = chosen.len() >= points.len().min(MAX_SAMPLE);
        let fit = Fit::new(points, chosen, width, params, stage.part(0.0, 0.5))?;
        stage = stage.part(0.5, 1.0);
        if whole || params.clusters.is_some() || !fit.is_coarse() {
            break fit;
        }
        size = (SAMPLE_GROWTH * size).min(MAX_SAMPLE);
    };
    let (joining, algorithm) = fit.join(points, params.clusters);
    Ok((joining.links.len() + 1 >= fewest).then_some((joining, algorithm)))
}

/// Patches, and the sample that they were fitted to.
struct Fit<const D: usize> {
    /// Which point each of the sample is.
    chosen: Vec<usize>,
    sample: Sample<D>,
    patches: Mixture<D>,
    /// The sampled points that were left out as noise.
    noise: Vec<usize>,
}

impl<const D: usize> Fit<D> {
    fn new(
        points: &[Vector<D>],
        mut chosen: Vec<usize>,
        width: usize,
        params: &Params,
        stage: Stage,
    ) -> Result<Self, Error> {
        let of =
            |chosen: &[usize]| Sample::new(chosen.iter().map(|&at| points[at]).collect(), width);
        let (mut sample, mut noise) = (of(&chosen), Vec::new());
        if let Some(kept) = background::foreground(&sample).filter(|it| suffice(it.len(), params)) {
            let left_out = (0..chosen.len()).filter(|at| kept.binary_search(at).is_err());
            noise = left_out.map(|at| chosen[at]).collect();
            chosen = kept.into_iter().map(|at| chosen[at]).collect();
            sample = of(&chosen);
        }
        let patches = rounds::fit(&sample, params.clusters.unwrap_or(1), stage)?;
        Ok(Self { chosen, sample, patches, noise })
    }

    /// Whether most points lie in small patches that follow no curve or surface.
    fn is_coarse(&self) -> bool {
        let shapes = self.patches.shapes.iter();
        let small = shapes.filter(|shape| !shape.is_thin() && shape.mass < POINTS_PER_PATCH);
        4.0 * small.map(|shape| shape.mass).sum::<f32>() > self.chosen.len() as f32
    }

    fn join(mut self, points: &[Vector<D>], clusters: Option<usize>) -> (Joining, Algorithm) {
        let owner = owners::smoothed(&self.sample, &self.patches);
        let patch_of = owners::dealt(&self.sample, &self.patches, &owner);
        let links = linkage::of(&mut self.sample, &self.patches.shapes, &patch_of);
        let candidates = linkage::candidates(&links);
        let mut joining = Joining { fragments: owner, links, candidates };

        // Much noise around one cluster too few is the missing cluster.
        let noise_counts = 4 * self.noise.len() > self.chosen.len()
            && clusters.is_some_and(|clusters| linkage::lacks_one(&joining.links, clusters));
        if !noise_counts
            && let Some(fitted) = choice::gaussians(&self.sample, &self.patches, &joining, clusters)
        {
            let links = linkage::of(&mut self.sample, &fitted.shapes, &fitted.owner);
            let gains = links.iter().rev().map(|link| link.2.max(1.0));
            let candidates = Candidate::summing(gains);
            let fragments = fitted.extended(points, &self.sample);
            let mut joining = Joining { fragments, links, candidates };
            self.restore(&mut joining.fragments, &fitted.owner);
            return (joining, Algorithm::GaussianMixture);
        }
        let owner = std::mem::take(&mut joining.fragments);
        joining.fragments = match self.chosen.len() < points.len() {
            true => owners::extended(points, &self.sample, &self.patches, &owner),
            false => vec![0; points.len()],
        };
        self.restore(&mut joining.fragments, &owner);
        if noise_counts {
            self.add_noise_cluster(points, &mut joining);
        }
        (joining, Algorithm::PatchMixture)
    }

    /// Gives the sampled points the fragments that they were fitted with.
    fn restore(&self, fragments: &mut [usize], owner: &[usize]) {
        self.chosen.iter().zip(owner).for_each(|(&point, &patch)| fragments[point] = patch);
    }

    /// Makes the noise the last cluster to be joined.
    fn add_noise_cluster(&self, points: &[Vector<D>], joining: &mut Joining) {
        let fragment = joining.links.len() + 1;
        let sampled = self.chosen.iter().chain(&self.noise).map(|&at| points[at]);
        let tree = KdTree::new(&sampled.collect::<Vec<_>>());
        for (point, own) in points.iter().zip(&mut joining.fragments) {
            if tree.closest(point).index as usize >= self.chosen.len() {
                *own = fragment;
            }
        }
        let height = joining.links.last().map_or(0.0, |link| link.2);
        joining.links.push((0, fragment, 2.0 * height + linkage::by_chance(fragment)));
        joining.candidates = linkage::candidates(&joining.links);
    }
}
