//! Cuts the patches that have grown through a neck. Valleys are sought only between patches, so one
//! that lies along a bridge between two blobs would hide it.

use rayon::prelude::*;

use super::patches::{BARRIER_DEPTH, Mixture};
use super::sample::Sample;
use super::valley;

/// Where along a patch a neck is sought, in standard deviations from its mean.
const CUTS: [f32; 5] = [-1.0, -0.5, 0.0, 0.5, 1.0];

/// The evidence, in nats, at which a patch is cut.
const NECK: f32 = 6.0;

pub(super) fn split<const D: usize>(sample: &Sample<D>, mixture: Mixture<D>) -> Mixture<D> {
    let find = |patch: usize| Some((patch, neck(sample, &mixture, patch)?));
    let necks: Vec<_> = (0..mixture.shapes.len()).into_par_iter().filter_map(find).collect();
    let Mixture { shapes, mut members, mut owner, .. } = mixture;
    for (patch, cut) in necks {
        let beyond = |point: u32| shapes[patch].local(&sample.points[point as usize])[0] > cut;
        let moved: Vec<_> = members[patch].extract_if(.., |member| beyond(member.0)).collect();
        for &(point, _) in &moved {
            if owner[point as usize] == patch {
                owner[point as usize] = members.len();
            }
        }
        members.push(moved);
    }
    Mixture::new(sample, members, owner)
}

/// The position along a patch's first axis of the deepest valley through it and its neighbours, if
/// it has one.
fn neck<const D: usize>(sample: &Sample<D>, mixture: &Mixture<D>, patch: usize) -> Option<f32> {
    let shape = &mixture.shapes[patch];
    // The gaps that chance leaves in a curve are no necks.
    if shape.is_round() || mixture.around(patch).all(|other| mixture.shapes[other].is_thin()) {
        return None;
    }
    let along = |point: usize| shape.local(&sample.points[point])[0];
    let near = mixture.around(patch).flat_map(|other| mixture.owned(other));
    let edges: Vec<_> = near
        .flat_map(|point| sample.edges(point))
        .map(|edge| (edge, along(edge.0), along(edge.1)))
        .collect();
    let evidence = |cut: f32| {
        let across = edges.iter().filter(|&&(_, from, to)| from <= cut && cut < to);
        let border: Vec<_> = across.map(|entry| entry.0).collect();
        // Where the neighbours hold most of the border, the patch crosses them and is no bridge.
        let own = border.iter().filter(|edge| mixture.owner[edge.0] == patch).count();
        (2 * own > border.len()).then(|| {
            (valley::evidence(sample, &border, BARRIER_DEPTH, |point| along(point) > cut), cut)
        })
    };
    let cuts = CUTS.map(|cut| cut * shape.deviation(0)).into_iter();
    let (deepest, cut) = cuts.filter_map(evidence).max_by(|a, b| a.0.total_cmp(&b.0))?;
    (deepest > NECK).then_some(cut)
}
