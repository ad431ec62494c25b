//! The points that may vote, laid out for vector instructions, and where they fall in an image.

use std::f32::consts::SQRT_2;

use fearless_simd::{Level, dispatch, f32x16, mask32x16, prelude::*};
use objdisc_geometry::{Normal, Point, compact_order};

use super::spheres::SphereTree;
use super::votes::{LANES, Votes};
use super::{Center, ImageParams};
use crate::Error;

/// A tree repays its cost from about this many points and centres.
const TREE_POINTS: usize = 512;
const TREE_CENTERS: usize = 128;

/// A vector in each lane. Unused lanes hold NaN, which fails every comparison.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Block(pub [[f32; LANES]; 3]);

impl Block {
    pub fn split(vectors: impl ExactSizeIterator<Item = Point>) -> Vec<Self> {
        let mut blocks = vec![Self([[f32::NAN; LANES]; 3]); vectors.len().div_ceil(LANES)];
        for (at, vector) in vectors.enumerate() {
            let [x, y, z] = &mut blocks[at / LANES].0;
            [x[at % LANES], y[at % LANES], z[at % LANES]] = vector;
        }
        blocks
    }

    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> [f32x16<S>; 3] {
        let [x, y, z] = self.0;
        [x.simd_into(simd), y.simd_into(simd), z.simd_into(simd)]
    }

    /// As positions: the squared distances from a centre and from its axis, and the height along
    /// it.
    #[inline(always)]
    pub fn around<S: Simd>(&self, simd: S, Center { position, axis }: Center) -> [f32x16<S>; 3] {
        let [x, y, z] = self.load(simd);
        let [x, y, z] = [x - position[0], y - position[1], z - position[2]];
        let distance_squared = x * x + y * y + z * z;
        let height = x * axis[0] + y * axis[1] + z * axis[2];
        [distance_squared, distance_squared - height * height, height]
    }
}

/// A cloud's points and normals.
pub(super) struct Voters {
    positions: Vec<Block>,
    /// Empty if the images need none.
    normals: Vec<Block>,
    pub tree: SphereTree,
    reach: f32,
    support_cosine: f32,
}

impl Voters {
    pub fn new(
        points: &[Point],
        normals: Option<&[Option<Normal>]>,
        centers: usize,
        params: &ImageParams,
    ) -> Result<Self, Error> {
        if let Some(normals) = normals {
            objdisc_geometry::Error::check_length("normals", normals.len(), points.len())?;
        }
        let normals =
            params.needs_normals().then(|| normals.ok_or(Error::NoNormals)).transpose()?;
        let worth_a_tree = points.len() >= TREE_POINTS && centers >= TREE_CENTERS;
        let order = worth_a_tree.then(|| compact_order(points)).transpose()?;
        let count = order.as_ref().map_or(points.len(), Vec::len);
        let indices = (0..count).map(|at| order.as_ref().map_or(at, |order| order[at] as usize));
        let positions = Block::split(indices.clone().map(|index| points[index]));
        let normals = normals.map_or_else(Vec::new, |normals| {
            Block::split(indices.map(|index| normals[index].map_or([f32::NAN; 3], |n| n.direction)))
        });
        let reach = params.support / SQRT_2;
        let tree = if worth_a_tree {
            dispatch!(Level::new(), simd => SphereTree::new(simd, &positions, reach))
        } else {
            SphereTree::flat(positions.len())
        };
        Ok(Self { positions, normals, tree, reach, support_cosine: params.support_cosine })
    }

    #[inline(always)]
    pub fn seen_from<'a>(&'a self, center: Center, blocks: &'a [u32]) -> Sight<'a> {
        Sight {
            blocks,
            positions: &self.positions,
            normals: &self.normals,
            center,
            per_reach: self.reach.recip(),
            support_cosine: self.support_cosine,
        }
    }
}

/// [`Voters`] as one centre sees them.
#[derive(Clone, Copy)]
pub(super) struct Sight<'a> {
    /// The blocks that may hold a point of its cylinder.
    pub blocks: &'a [u32],
    positions: &'a [Block],
    normals: &'a [Block],
    center: Center,
    per_reach: f32,
    support_cosine: f32,
}

impl Sight<'_> {
    /// The votes of a block, and the lanes in which they count.
    ///
    /// Whatever is not finite fails a comparison here, and so does not vote.
    #[inline(always)]
    pub fn votes<S: Simd>(
        &self,
        simd: S,
        block: u32,
        by_normals: bool,
    ) -> (Votes<S>, mask32x16<S>) {
        let [distance_squared, radial_squared, height] =
            self.positions[block as usize].around(simd, self.center);
        let radial_squared = radial_squared * (self.per_reach * self.per_reach);
        let height = height * self.per_reach;
        let mut counted =
            distance_squared.simd_gt(0.0) & radial_squared.simd_lt(1.0) & height.abs().simd_lt(1.0);
        let mut cosine = f32x16::splat(simd, 1.0);
        if by_normals {
            let ([x, y, z], axis) = (self.normals[block as usize].load(simd), self.center.axis);
            cosine = (x * axis[0] + y * axis[1] + z * axis[2]).abs();
            counted &= cosine.simd_ge(self.support_cosine);
        }
        (Votes { radial_squared, height, cosine }, counted)
    }
}
