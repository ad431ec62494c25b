//! Which parts are objects in their own right, and which belong to a neighbour.
//!
//! A tin on a carton meets it as a chair's back meets its seat. What tells them apart is that the
//! carton is solid down to the ground, while the seat is held up by legs.

use super::background::Background;
use super::links::{Bridge, Links};
use super::objects::number_sets;
use super::surface::{BODY, Surface};
use super::survey::quantile;
use crate::Point;
use crate::extent::Extent;
use crate::sets::DisjointSets;

/// The band above the ground, in gaps, in which a foot is looked for: three layers of voxels.
const FOOT_BAND: f32 = 1.5;

/// A piece of fewer voxels is a fragment: a leg, a handle, a few returns through a window.
const FRAGMENT: u32 = 16;

/// The widest piece, in gaps, whose box says where its fragments may lie.
const COMPACT: f32 = 20.0;

/// How far outside that box, in gaps, the middle of a handle or a cap may lie.
const MARGIN: f32 = 1.25;

/// Things lower than this share of the sensor's height are goods on a table, and not furniture. In
/// a heap their feet are hidden, so a flat top is enough to make a block.
const OVERLOOKED: f32 = 0.25;

/// Parts on their way to becoming objects.
pub(super) struct Pieces {
    voxels: DisjointSets,
    part_of: Vec<u32>,
    parts: DisjointSets,
    /// Valid at the least part of each set.
    pieces: Vec<Piece>,
}

/// Lengths are in gaps, and z is the height above the ground.
#[derive(Clone, Copy, Debug)]
struct Piece {
    extent: Extent,
    voxels: u32,
    /// Voxels on a smooth surface; those of them that face up; those that make a side at the ground.
    smooth: u32,
    flat: u32,
    foot: u32,
    /// Whether it is a solid with a flat top, or lies on one.
    block: bool,
}

impl Pieces {
    /// `standing` has the voxels with their height above the ground for z.
    pub fn new(
        mut voxels: DisjointSets,
        standing: &[Point],
        surface: &Surface,
        background: &Background,
        gap: f32,
    ) -> Self {
        let (part_of, count) = number_sets(&mut voxels, standing.len());
        let mut pieces = vec![Piece::EMPTY; count];
        for (voxel, (&[x, y, height], &part)) in standing.iter().zip(&part_of).enumerate() {
            let piece = &mut pieces[part as usize];
            let point = [x, y, height - background.tolerance].map(|value| value / gap);
            *piece = piece.join(Piece::of_voxel(point, surface.smooth_normal(voxel)));
        }
        let median_height = quantile(standing.iter().map(|point| point[2]), 0.5);
        let overlooked = median_height
            .zip(background.sensor().and_then(|sensor| background.height(sensor)))
            .is_some_and(|(things, sensor)| things < OVERLOOKED * sensor);
        for piece in &mut pieces {
            let topped = piece.flat as f32 >= 0.05 * piece.voxels as f32;
            piece.block = (topped && piece.is_solid())
                || (overlooked && piece.is_body() && 2 * piece.flat >= BODY);
        }
        Self { voxels, part_of, parts: DisjointSets::new(count), pieces }
    }

    /// The sets of voxels that are left once all that belongs together is joined.
    pub fn join(mut self, links: &Links) -> DisjointSets {
        let crosses = |&[a, b]: &[u32; 2]| self.part_of[a as usize] != self.part_of[b as usize];
        let seams: Vec<_> = links.contacts.iter().copied().filter(crosses).collect();
        // Twice, to reach the top of a stack of three.
        for _ in 0..2 {
            seams
                .iter()
                .copied()
                .chain(links.bridges.iter().map(|bridge| bridge.ends))
                .for_each(|ends| self.pass_on_support(ends));
        }
        // Twice, as a shin is a solid until the body above it has joined it.
        for _ in 0..2 {
            seams.iter().for_each(|&ends| self.join_if(ends, |_, _| true));
            for &Bridge { ends, within_sampling, .. } in &links.bridges {
                self.join_if(ends, |a, b| {
                    within_sampling || a.carries(b) || b.carries(a) || a.holds(b) || b.holds(a)
                });
            }
        }
        self.voxels
    }

    fn at(&mut self, ends: [u32; 2]) -> [usize; 2] {
        ends.map(|voxel| self.parts.find(self.part_of[voxel as usize] as usize))
    }

    /// A body off the ground beside a block lies on it or is hidden by it, and needs no foot.
    fn pass_on_support(&mut self, ends: [u32; 2]) {
        let [a, b] = ends.map(|voxel| self.part_of[voxel as usize] as usize);
        for (from, to) in [(a, b), (b, a)] {
            if self.pieces[from].block && self.pieces[to].is_body() && self.pieces[to].is_aloft() {
                self.pieces[to].block = true;
            }
        }
    }

    fn join_if(&mut self, ends: [u32; 2], belong: impl Fn(&Piece, &Piece) -> bool) {
        let [first, second] = self.at(ends);
        let (a, b) = (&self.pieces[first], &self.pieces[second]);
        if first != second && belong(a, b) && !a.is_apart_from(b) {
            self.pieces[first.min(second)] = a.join(*b);
            self.parts.join(first, second);
            self.voxels.join(ends[0] as usize, ends[1] as usize);
        }
    }
}

impl Piece {
    const EMPTY: Self =
        Self { extent: Extent::EMPTY, voxels: 0, smooth: 0, flat: 0, foot: 0, block: false };

    fn of_voxel(point: Point, smooth_normal: Option<Point>) -> Self {
        let rise = smooth_normal.map(|normal| normal[2]);
        Self {
            extent: Extent { low: point, high: point },
            voxels: 1,
            smooth: rise.is_some().into(),
            flat: rise.is_some_and(|rise| rise > 0.9).into(),
            foot: (point[2] < FOOT_BAND && rise.is_some()).into(),
            block: false,
        }
    }

    fn join(self, other: Self) -> Self {
        Self {
            extent: self.extent.join(other.extent),
            voxels: self.voxels + other.voxels,
            smooth: self.smooth + other.smooth,
            flat: self.flat + other.flat,
            foot: self.foot + other.foot,
            block: self.block || other.block,
        }
    }

    fn width(&self) -> f32 {
        let Extent { low, high } = self.extent;
        (high[0] - low[0]).max(high[1] - low[1]) + 1.0
    }

    fn is_aloft(&self) -> bool {
        self.extent.low[2] > FOOT_BAND
    }

    /// Whether it shows enough smooth surface to be an object.
    fn is_body(&self) -> bool {
        self.voxels >= BODY && self.smooth as f32 >= 0.4 * self.voxels as f32
    }

    /// Whether it is a body that meets the ground along a side, and not on legs.
    fn is_solid(&self) -> bool {
        // A length of one gap holds two voxels in each of the band's layers.
        let length = self.foot as f32 / (4.0 * FOOT_BAND);
        let top = self.extent.high[2];
        self.is_body() && length >= 0.3 * self.width() && top <= 4.0 * length && top > FOOT_BAND
    }

    fn is_apart_from(&self, other: &Self) -> bool {
        !self.holds(other)
            && !other.holds(self)
            && ((self.block && other.is_body())
                || (other.block && self.is_body())
                || (1.0 > 0.0 && self.is_solid() && other.is_solid()))
    }

    /// Whether the other is right above it and not much wider, as a seat is above its base.
    fn carries(&self, other: &Self) -> bool {
        let (own, above) = (self.extent, other.extent);
        let overlap = own.high[2] - above.low[2];
        let under = above.high[2] > own.high[2] && overlap < 0.5 * (own.high[2] - own.low[2] + 1.0);
        let in_line = self.join(*other).width() < 1.3 * self.width().max(other.width());
        let (narrow, wide) = (self.width().min(other.width()), self.width().max(other.width()));
        under && in_line && wide < 2.5 * narrow && wide < 10.0
    }

    /// Whether the other is a small thing within its box that does not stand by itself.
    fn holds(&self, other: &Self) -> bool {
        let (own, inner) = (self.extent, other.extent);

        let middle = |axis: usize| (inner.low[axis] + inner.high[axis]) / 2.0;
        let inside = (0..3).all(|axis| middle(axis) < own.high[axis] + MARGIN)
            && (0..2).all(|axis| middle(axis) > own.low[axis] - MARGIN);
        let slight = other.voxels < FRAGMENT as f32 as u32
            || (other.is_aloft() && 8.0 as u32 * other.voxels < self.voxels);
        inside && slight && self.width() < COMPACT
    }
}
