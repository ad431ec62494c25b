//! Where two patches meet, and what their shapes say against their being one manifold.
//!
//! The penalties are in nats, so that they add to the evidence of a valley. Chance alone makes
//! valleys of up to about 8. A corner costs less than that, so a zigzag stays whole; ending on
//! another manifold, or crossing it, costs more.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::algebra::{Vector, plus_scaled, squared_distance};
use super::continuity::{kink, open_share, passes_through, saturated, sidestep};
use super::sample::{Edge, Sample};
use super::shape::Shape;
use crate::Neighbor;
use crate::graph::kd_tree::KdTree;
use crate::joining::spanning_links;

pub(super) const CORNER: f32 = 6.0;
const SIDESTEP: f32 = 6.0;
/// Added to a corner where one manifold carries on past the contact, and then where both do.
const JUNCTION: f32 = 8.0;
const CROSSING: f32 = 18.0;

/// One patch plainly continues another below this penalty and this gap.
const SMOOTH_PENALTY: f32 = 3.0;
const SMOOTH_GAP: f32 = 8.0;

/// The shortest edges of a contact, at which its geometry is measured.
const PROBES: usize = 6;

/// Patches with the nearest centres are in contact even if no neighbours link them, so that gaps
/// can be jumped.
const NEAREST_PATCHES: usize = 10;

pub(super) struct Contact {
    pub patches: (usize, usize),
    /// From a point of the first patch to one of the second, shortest first.
    pub edges: Vec<Edge>,
    /// The evidence, in nats, that the patches' shapes give against their being one manifold.
    pub penalty: f32,
    /// The open length of the shortest edge, in spacings.
    pub gap: f32,
    /// The share of that edge that is open, and does not run through other patches.
    pub open: f32,
    /// From 0 to 1, how surely the patches pass through each other.
    pub crossing: f32,
    /// From 0, where one thin patch plainly continues another, to 1.
    pub doubt: f32,
    /// From 0 to 1, how surely their tangents differ.
    pub kink: f32,
}

/// The contacts between patches. They connect all of them.
pub(super) fn contacts<const D: usize>(
    sample: &Sample<D>,
    shapes: &[Shape<D>],
    patch_of: &[usize],
) -> Vec<Contact> {
    let mut points_of = vec![Vec::new(); shapes.len()];
    let mut borders = BTreeMap::<_, Vec<Edge>>::new();
    for (point, &patch) in patch_of.iter().enumerate() {
        points_of[patch].push(point);
        for edge in sample.edges(point).filter(|edge| patch < patch_of[edge.1]) {
            borders.entry((patch, patch_of[edge.1])).or_default().push(edge);
        }
    }
    for (a, b) in near_pairs(shapes) {
        borders.entry((a, b)).or_insert_with(|| {
            vec![closest(sample, &points_of[a], &points_of[b], &shapes[b].mean)]
        });
    }
    let mut contacts: Vec<_> = borders
        .into_par_iter()
        .map(|(patches, edges)| Contact::new(sample, shapes, patches, edges))
        .collect();
    penalize_junctions(&mut contacts, sample, shapes, &points_of);
    contacts
}

/// Tells a corner, where two manifolds end, from a junction, where one or both carry on.
fn penalize_junctions<const D: usize>(
    contacts: &mut [Contact],
    sample: &Sample<D>,
    shapes: &[Shape<D>],
    points_of: &[Vec<usize>],
) {
    let mut continued_by: Vec<Vec<usize>> = (0..shapes.len()).map(|patch| vec![patch]).collect();
    for contact in contacts
        .iter()
        .filter(|contact| contact.penalty < SMOOTH_PENALTY && contact.gap < SMOOTH_GAP)
    {
        let (a, b) = contact.patches;
        continued_by[a].push(b);
        continued_by[b].push(a);
    }
    contacts.par_iter_mut().filter(|contact| contact.kink > 0.1).for_each(|contact| {
        let site = contact.site(sample);
        let through = |own: usize, other: usize| {
            let points = continued_by[own]
                .iter()
                .filter(|&&patch| patch != other)
                .flat_map(|&patch| &points_of[patch]);
            passes_through(
                &shapes[own],
                &shapes[other],
                &site,
                points.map(|&point| &sample.points[point]),
            )
        };
        let (a, b) = contact.patches;
        let (a, b) = (through(a, b), through(b, a));
        contact.crossing = contact.kink * a.min(b);
        contact.penalty += JUNCTION * contact.kink * a.max(b) + CROSSING * contact.crossing;
    });
}

impl Contact {
    fn new<const D: usize>(
        sample: &Sample<D>,
        shapes: &[Shape<D>],
        patches: (usize, usize),
        mut edges: Vec<Edge>,
    ) -> Self {
        edges.sort_unstable_by_key(|&(from, to, length)| (length.to_bits(), from, to));
        let (a, b) = (&shapes[patches.0], &shapes[patches.1]);
        let probes =
            edges.iter().take(PROBES).map(|edge| (&sample.points[edge.0], &sample.points[edge.1]));
        let count = probes.len() as f32;
        let kink = probes.clone().map(|(from, to)| kink(a, from, b, to)).sum::<f32>() / count;
        let step =
            probes.map(|(from, to)| sidestep(a, from, to).max(sidestep(b, to, from))).sum::<f32>()
                / count;
        let penalty = CORNER * kink + SIDESTEP * step + (a.log_peak - b.log_peak).abs();
        let doubt =
            (kink + step + saturated((a.thickness.max(b.thickness) / 0.2).powi(4))).min(1.0);

        let (from, to, length) = edges[0];
        let gap = length / sample.spacing[from].max(sample.spacing[to]);
        let lined_up = doubt < 0.5 && gap > 2.0;
        let open = if lined_up {
            open_share(sample, edges[0], 3.0 * a.noise().max(b.noise()))
        } else {
            1.0
        };
        Self { patches, edges, penalty, gap: gap * open, open, crossing: 0.0, doubt, kink }
    }

    /// The middle of the contact.
    fn site<const D: usize>(&self, sample: &Sample<D>) -> Vector<D> {
        let ends = self.edges.iter().take(PROBES).flat_map(|edge| [edge.0, edge.1]);
        let share = 1.0 / ends.clone().count() as f32;
        ends.fold([0.0; D], |sum, end| plus_scaled(&sum, share, &sample.points[end]))
    }
}

/// Each patch with those whose centres are nearest, and the pairs of the centres' minimum spanning
/// tree. The lower number comes first.
fn near_pairs<const D: usize>(shapes: &[Shape<D>]) -> impl Iterator<Item = (usize, usize)> {
    let centers: Vec<Vector<D>> = shapes.iter().map(|shape| shape.mean).collect();
    let spanning = spanning_links(centers.len(), |a, b| squared_distance(&centers[a], &centers[b]));
    let mut pairs: Vec<_> = spanning.into_iter().map(|link| (link.0, link.1)).collect();
    let tree = KdTree::new(&centers);
    let mut found = vec![Neighbor::NONE; centers.len().min(NEAREST_PATCHES + 1)];
    for (patch, center) in centers.iter().enumerate() {
        tree.nearest(center, &mut found);
        pairs.extend(found.iter().map(|near| (patch, near.index as usize)));
    }
    pairs.into_iter().filter(|(a, b)| a != b).map(|(a, b)| (a.min(b), a.max(b)))
}

/// About the shortest edge between two sets of points, found by going to and fro from `start`.
fn closest<const D: usize>(
    sample: &Sample<D>,
    a: &[usize],
    b: &[usize],
    start: &Vector<D>,
) -> Edge {
    let nearest = |among: &[usize], to: &Vector<D>| {
        let key = |point: &usize| squared_distance(&sample.points[*point], to).to_bits();
        among.iter().copied().min_by_key(key).unwrap_or(0)
    };
    let to = nearest(b, &sample.points[nearest(a, start)]);
    let from = nearest(a, &sample.points[to]);
    (from, to, squared_distance(&sample.points[from], &sample.points[to]).sqrt())
}
