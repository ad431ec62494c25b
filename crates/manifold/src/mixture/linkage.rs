//! Joins patches into clusters, always where the evidence for keeping them apart is least.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use super::contacts::{CORNER, Contact, contacts};
use super::sample::{Edge, Sample};
use super::shape::Shape;
use super::valley;
use crate::joining::{Candidate, Link};

/// The points on each side of a border that are searched for a valley.
const VALLEY_DEPTH: usize = 384;

/// Contacts within this many nats of a border's best belong to the same stretch of it.
const STRETCH: f32 = 4.0;

/// The penalty for joining clusters that cross somewhere, through a contact that is not a plain
/// continuation. A manifold may cross itself, but a round patch at a crossing does not show that it
/// does.
const CONFLICT: f32 = 20.0;

/// The links of the patches' merge tree. A height is the evidence, in nats, against that link or an
/// earlier one.
pub(super) fn of<const D: usize>(
    sample: &mut Sample<D>,
    shapes: &[Shape<D>],
    patch_of: &[usize],
) -> Vec<Link> {
    let contacts = contacts(sample, shapes, patch_of);
    let degrees: Vec<usize> = sample.links.iter().map(Vec::len).collect();
    let links = link(sample, &contacts, patch_of, shapes.len());
    // The gaps that were bridged on the way are open again.
    sample.links.iter_mut().zip(degrees).for_each(|(links, degree)| links.truncate(degree));
    links
}

fn link<const D: usize>(
    sample: &mut Sample<D>,
    contacts: &[Contact],
    patch_of: &[usize],
    patches: usize,
) -> Vec<Link> {
    // For each cluster, named after one of its patches: its neighbours, and its contacts with each.
    let mut borders = vec![BTreeMap::<usize, Vec<&Contact>>::new(); patches];
    let mut cluster_of: Vec<usize> = (0..patches).collect();
    let mut sizes = vec![0; patches];
    patch_of.iter().for_each(|&patch| sizes[patch] += 1);
    let mut changed_at = vec![0; patches];
    // An entry is (evidence, a, b, links made when it was measured). One that is not measured yet
    // holds a lower bound.
    let mut heap = BinaryHeap::new();
    for contact in contacts {
        let (a, b) = contact.patches;
        borders[a].insert(b, vec![contact]);
        borders[b].insert(a, vec![contact]);
        heap.push(Reverse((capped(floor(contact), sizes[a].min(sizes[b])).to_bits(), a, b, None)));
    }
    let mut links: Vec<Link> = Vec::new();
    while let Some(Reverse((evidence, a, b, measured_at))) = heap.pop() {
        let Some(border) = borders[a].get(&b) else { continue };
        if measured_at < Some(changed_at[a].max(changed_at[b])) {
            let evidence = evidence_against(sample, border, |point| cluster_of[patch_of[point]]);
            heap.push(Reverse((
                capped(evidence, sizes[a].min(sizes[b])).to_bits(),
                a,
                b,
                Some(links.len()),
            )));
            continue;
        }
        let best = least(border, promise);
        sample.link(best.edges[0]);
        // A corner waits for the smooth joins, but is in itself no sign of two clusters.
        let height = f32::from_bits(evidence) - CORNER * best.kink;
        links.push((a, b, height.max(links.last().map_or(0.0, |link| link.2))));
        let (kept, absorbed) = if borders[a].len() >= borders[b].len() { (a, b) } else { (b, a) };
        cluster_of
            .iter_mut()
            .filter(|cluster| **cluster == absorbed)
            .for_each(|cluster| *cluster = kept);
        sizes[kept] += sizes[absorbed];
        changed_at[kept] = links.len();
        for (other, shared) in std::mem::take(&mut borders[absorbed]) {
            borders[other].remove(&absorbed);
            if other != kept {
                borders[other].entry(kept).or_default().extend(&shared);
                let border = borders[kept].entry(other).or_default();
                border.extend(shared);
                let bound = capped(floor(least(border, floor)), sizes[kept].min(sizes[other]));
                heap.push(Reverse((bound.to_bits(), kept, other, None)));
            }
        }
    }
    links
}

/// The evidence, limited to what so few points can give: one or two stray points are outliers and
/// no cluster, however far they lie. They still join their nearest cluster first.
fn capped(evidence: f32, points: usize) -> f32 {
    evidence.min(3.0 * (points as f32 - 1.0).powi(2) + 1e-3 * evidence)
}

/// The evidence of a gap by itself. It keeps a far group apart that has too few points to show a
/// valley.
fn isolation(contact: &Contact) -> f32 {
    4.0 * contact.gap.max(1.0).ln()
}

/// The least evidence that a contact can give.
fn floor(contact: &Contact) -> f32 {
    contact.penalty + isolation(contact)
}

/// A guess at the evidence: on a curve, a gap gives about a nat for each spacing.
fn promise(contact: &Contact) -> f32 {
    contact.penalty + contact.gap
}

fn penalty(contact: &Contact) -> f32 {
    contact.penalty
}

fn least<'a>(border: &[&'a Contact], key: fn(&Contact) -> f32) -> &'a Contact {
    border
        .iter()
        .fold(border[0], |best, &contact| if key(contact) < key(best) { contact } else { best })
}

/// The evidence against joining two clusters: where they come closest, or where they line up best
/// if that is less.
fn evidence_against<const D: usize>(
    sample: &Sample<D>,
    border: &[&Contact],
    cluster_of: impl Fn(usize) -> usize + Copy,
) -> f32 {
    let crossing = border.iter().map(|contact| contact.crossing).fold(0.0, f32::max);
    let evidence_at = |key: fn(&Contact) -> f32| {
        let best = least(border, key);
        // The other contacts are where the clusters cross or run side by side, which says nothing
        // about a join here.
        let stretch = border.iter().filter(|contact| key(contact) <= key(best) + STRETCH);
        let edges: Vec<Edge> = stretch.flat_map(|contact| contact.edges.iter().copied()).collect();
        let valley = best.open * valley::evidence(sample, &edges, VALLEY_DEPTH, cluster_of);
        valley.max(isolation(best)) + best.penalty.max(CONFLICT * crossing * best.doubt)
    };
    let closest = evidence_at(promise);
    let elsewhere = least(border, penalty).penalty + STRETCH < least(border, promise).penalty;
    if elsewhere { closest.min(evidence_at(penalty)) } else { closest }
}

/// The most evidence that chance gives. The more patches there are, the more borders it has to try.
pub(super) fn by_chance(patches: usize) -> f32 {
    2.0 + 3.5 * (patches as f32).ln()
}

/// Scores each cut of the tree by how far the links that it undoes stand above what chance gives.
pub(super) fn candidates(links: &[Link]) -> Vec<Candidate> {
    let by_chance = by_chance(links.len() + 1);
    Candidate::summing(links.iter().rev().map(|link| (link.2.max(0.1) / by_chance).ln()))
}

/// Whether the tree shows one cluster fewer than `clusters`, and not even a hint of the last.
pub(super) fn lacks_one(links: &[Link], clusters: usize) -> bool {
    const HINT: f32 = 8.0;
    let by_chance = by_chance(links.len() + 1);
    let cuts_above = |height: f32| links.iter().filter(|link| link.2 > height).count();
    cuts_above(by_chance) + 2 == clusters && cuts_above(by_chance.min(HINT)) + 2 == clusters
}
