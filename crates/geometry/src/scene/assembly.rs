//! Puts convex parts together again, except those that are objects in their own right.

use super::background::Background;
use super::graph::Graph;
use super::links::Links;
use super::objects::number_sets;
use super::piece::Piece;
use super::setting::Setting;
use super::surface::Surface;
use crate::Point;
use crate::sets::DisjointSets;
use crate::vector::distance_squared;

/// Parts on their way to becoming objects.
pub(super) struct Assembly {
    voxels: DisjointSets,
    part_of: Vec<u32>,
    parts: DisjointSets,
    /// Valid at the least part of each set.
    pieces: Vec<Piece>,
    goods: bool,
    /// In gaps, as the pieces are.
    sensor: Option<Point>,
}

impl Assembly {
    /// `standing` has the voxels with their height above the ground for z.
    pub fn new(
        mut voxels: DisjointSets,
        standing: &[Point],
        surface: &Surface,
        background: &Background,
        setting: Setting,
        gap: f32,
    ) -> Self {
        let in_gaps =
            |[x, y, height]: Point| [x, y, height - background.tolerance].map(|value| value / gap);
        let (part_of, count) = number_sets(&mut voxels, standing.len());
        let mut pieces = vec![Piece::EMPTY; count];
        for (voxel, (&point, &part)) in standing.iter().zip(&part_of).enumerate() {
            let piece = &mut pieces[part as usize];
            *piece = piece.join(Piece::of_voxel(in_gaps(point), surface.smooth_normal(voxel)));
        }
        let sensor = background.sensor().map(|sensor| background.standing(sensor));
        let goods = setting == Setting::Table;
        pieces.iter_mut().for_each(|piece| piece.judge_block(goods));
        Self {
            voxels,
            part_of,
            parts: DisjointSets::new(count),
            pieces,
            goods,
            sensor: sensor.map(in_gaps),
        }
    }

    /// Joins what touches or is bridged.
    pub fn join_linked(&mut self, links: &Links) {
        let crosses = |&[a, b]: &[u32; 2]| self.part_of[a as usize] != self.part_of[b as usize];
        let seams = links.contacts.iter().copied().filter(crosses);
        let links: Vec<_> = seams.chain(links.bridges()).collect();
        // Twice, to reach the top of a stack of three.
        for _ in 0..2 {
            for ends in &links {
                let [a, b] = ends.map(|voxel| self.part_of[voxel as usize] as usize);
                if let Ok([a, b]) = self.pieces.get_disjoint_mut([a, b]) {
                    a.lean_on(b);
                    b.lean_on(a);
                }
            }
        }
        // Twice, as a shin is a solid until the body above it has joined it.
        for _ in 0..2 {
            links.iter().for_each(|&ends| self.join_if(ends, |a, b| !a.is_apart_from(b)));
        }
    }

    /// Joins pieces across the holes that an object seen from close by makes in itself.
    pub fn join_hidden(&mut self) {
        let (goods, sensor) = (self.goods, self.sensor);
        let hides = |a: &Piece, b: &Piece| {
            !(goods && b.is_body()) && sensor.is_some_and(|sensor| a.hides(b, sensor))
        };
        for ends in self.neighboring_pieces() {
            self.join_if(ends, |a, b| {
                (a.fits(b) && !a.is_apart_from(b)) || hides(a, b) || hides(b, a)
            });
        }
    }

    /// The sets of voxels as they now stand.
    pub fn finish(self) -> DisjointSets {
        self.voxels
    }

    fn piece_at(&mut self, voxel: u32) -> usize {
        self.parts.find(self.part_of[voxel as usize] as usize)
    }

    #[inline]
    fn join_if(&mut self, ends: [u32; 2], belong: impl Fn(&Piece, &Piece) -> bool) {
        let [a, b] = ends.map(|voxel| self.piece_at(voxel));
        if a != b && belong(&self.pieces[a], &self.pieces[b]) {
            self.pieces[a.min(b)] = self.pieces[a].join(self.pieces[b]);
            self.parts.join(a, b);
            self.voxels.join(ends[0] as usize, ends[1] as usize);
        }
    }

    /// A voxel of each piece and of each of the pieces around it, nearest first.
    fn neighboring_pieces(&mut self) -> Vec<[u32; 2]> {
        let (mut voxels, mut middles) = (Vec::new(), Vec::new());
        for voxel in 0..self.part_of.len() as u32 {
            let at = self.piece_at(voxel);
            if self.voxels.find(voxel as usize) == voxel as usize && self.pieces[at].voxels > 2 {
                voxels.push(voxel);
                middles.push(self.pieces[at].middle());
            }
        }
        let graph = Graph::new(&middles);
        let mut pairs: Vec<_> =
            (0..graph.len()).flat_map(|a| graph.around(a).map(move |b| [a, b])).collect();
        pairs.sort_by_cached_key(|&[a, b]| distance_squared(middles[a], middles[b]).to_bits());
        pairs.into_iter().map(|pair| pair.map(|at| voxels[at])).collect()
    }
}
