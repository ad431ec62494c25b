//! What two neighbouring regions have in common.

use super::region::Region;
use crate::vector::{distance_squared, dot, sub, unit};

/// The sine of a crease that is fully concave, so that a few sharp ones cannot decide a border.
const CREASE: f32 = 0.55;

/// Sums over the links between two regions, each weighted by how closely its ends touch.
#[derive(Clone, Copy, Debug)]
pub(super) struct Border {
    pub ends: [u32; 2],
    /// The sum of the weights.
    pub contact: f32,
    /// The shortest link, in the spacing of the scan there.
    pub gap: f32,
    /// The weights, each times how well the surface is known on both sides.
    pub judged: f32,
    /// Those times how far each side rises over the other's plane.
    pub concave: f32,
    /// The weights times the difference in colour.
    pub contrast: f32,
    /// The weights at which a side has few points, as the veil across a step in depth has.
    pub faint: f32,
}

impl Border {
    pub fn new(ends: [u32; 2], contact: f32, gap: f32) -> Self {
        Self { ends, contact, gap, judged: 0.0, concave: 0.0, contrast: 0.0, faint: 0.0 }
    }

    /// Each end with the other, and their contact.
    pub fn both_ways(&self) -> [(usize, usize, f32); 2] {
        let [a, b] = self.ends.map(|end| end as usize);
        [(a, b, self.contact), (b, a, self.contact)]
    }

    /// Reads the shape of the surface across the border of two patches.
    pub fn judge(&mut self, a: &Region, b: &Region) {
        self.faint = self.contact * (1.0 - a.density().min(b.density()));
        self.contrast = self.contact * distance_squared(a.color(), b.color()).sqrt();
        let (Some(towards), Some(of_a), Some(of_b)) =
            (unit(sub(b.mean, a.mean)), unit(a.normals), unit(b.normals))
        else {
            return;
        };
        let rises = [dot(of_a, towards), -dot(of_b, towards)];
        let known = |region: &Region| {
            (dot(region.normals, region.normals).sqrt() / region.voxels)
                * (0.3 + region.smoothness()).min(1.0)
        };
        self.judged = self.contact * known(a).min(known(b));
        self.concave = self.judged * rises[0].max(rises[1]).clamp(0.0, CREASE);
    }

    pub fn absorb(&mut self, other: &Self) {
        self.contact += other.contact;
        self.gap = self.gap.min(other.gap);
        self.judged += other.judged;
        self.concave += other.concave;
        self.contrast += other.contrast;
        self.faint += other.faint;
    }
}

/// Sums the borders that have the same ends, and drops those within one region.
pub(super) fn combine(borders: impl Iterator<Item = Border>, regions: usize) -> Vec<Border> {
    const NONE: u32 = u32::MAX;
    // Each region has a chain of its borders with earlier regions, which is short for most.
    let (mut first, mut next) = (vec![NONE; regions], Vec::new());
    let mut combined: Vec<Border> = Vec::new();
    for border in borders.filter(|border| border.ends[0] != border.ends[1]) {
        let [a, b] = border.ends;
        let ends = [a.min(b), a.max(b)];
        let mut at = first[ends[1] as usize];
        while at != NONE && combined[at as usize].ends[0] != ends[0] {
            at = next[at as usize];
        }
        if at == NONE {
            next.push(std::mem::replace(&mut first[ends[1] as usize], combined.len() as u32));
            combined.push(Border { ends, ..border });
        } else {
            combined[at as usize].absorb(&border);
        }
    }
    combined
}
