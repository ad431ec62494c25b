//! Single linkage over a farthest-point net: a quick and certain answer for points whose clusters
//! lie far apart, and no answer otherwise.

use rayon::prelude::*;

use crate::graph::kd_tree::KdTree;
use crate::joining::{Candidate, Joining, Sets, spanning_links};

/// The net has this many centres, and more for many clusters.
const CENTERS: usize = 384;
const CENTERS_PER_CLUSTER: usize = 8;
const MAX_CLUSTERS: usize = 128;

/// The centres are chosen among this many times as many points.
const CANDIDATES_PER_CENTER: usize = 8;

/// Each gap between clusters must be this many times any link inside one, and any distance from a
/// point to its centre. More than 2 proves that no point lies in the gap.
const SEPARATION: f32 = 2.5;

/// A smaller group may be a few outliers.
const MIN_POINTS: usize = 10;

/// The merge tree of the points, if exactly `clusters` groups of them lie clearly apart.
pub(crate) fn join<const D: usize>(points: &[[f32; D]], clusters: usize) -> Option<Joining> {
    let count = CENTERS.max(CENTERS_PER_CLUSTER * clusters);
    if !(2..=MAX_CLUSTERS).contains(&clusters) || points.len() < count {
        return None;
    }
    let step = (points.len() / (CANDIDATES_PER_CENTER * count)).max(1);
    let centers = farthest_points(points.iter().step_by(step), count);
    let squared = |a: usize, b: usize| {
        (0..D).map(|axis| (centers[a][axis] - centers[b][axis]).powi(2)).sum::<f32>()
    };
    let mut links = spanning_links(centers.len(), squared);
    links.iter_mut().for_each(|link| link.2 = link.2.sqrt());
    links.sort_by(|a, b| a.2.total_cmp(&b.2));
    let (inner, gaps) = links.split_at(centers.len().checked_sub(clusters)?);
    let allowed = gaps[0].2 / SEPARATION;
    if inner.last()?.2 > allowed {
        return None;
    }

    let tree = KdTree::new(&centers);
    let center_of = |point: &[f32; D]| {
        let nearest = tree.closest(point);
        (nearest.distance <= allowed * allowed).then_some(nearest.index as usize)
    };
    let fragments: Option<Vec<_>> = points.par_iter().with_min_len(1024).map(center_of).collect();
    let fragments = fragments?;
    let (mut sets, mut sizes) = (Sets::new(centers.len()), vec![0; centers.len()]);
    inner.iter().for_each(|&(a, b, _)| _ = sets.join(a, b));
    fragments.iter().for_each(|&center| sizes[sets.root(center)] += 1);
    let gains = links.iter().rev().map(|link| (link.2 / allowed).ln());
    let candidates = Candidate::summing(gains);
    let joining = Joining { fragments, links, candidates };
    sizes.iter().all(|size| !(1..MIN_POINTS).contains(size)).then_some(joining)
}

/// Up to `count` different points, each the farthest from those before it.
fn farthest_points<'a, const D: usize>(
    points: impl Iterator<Item = &'a [f32; D]> + Clone,
    count: usize,
) -> Vec<[f32; D]> {
    // A column for each axis lets the compiler use vector instructions.
    let columns: [Vec<f32>; D] =
        std::array::from_fn(|axis| points.clone().map(|point| point[axis]).collect());
    // The bits of a float that is not negative sort as it does, and integers have a plain maximum.
    let mut squares = vec![i32::MAX; columns[0].len()];
    let columns = columns.each_ref().map(|column| &column[..squares.len()]);
    let (mut centers, mut next) = (Vec::with_capacity(count), Some(0));
    while let Some(index) = next.filter(|_| centers.len() < count) {
        let center = columns.map(|column| column[index]);
        let mut greatest = 0;
        for (at, square) in squares.iter_mut().enumerate() {
            let to_center: f32 =
                (0..D).map(|axis| (columns[axis][at] - center[axis]).powi(2)).sum();
            *square = (*square).min(to_center.to_bits() as i32);
            greatest = greatest.max(*square);
        }
        centers.push(center);
        next = squares.iter().position(|&square| square == greatest && greatest > 0);
    }
    centers
}
