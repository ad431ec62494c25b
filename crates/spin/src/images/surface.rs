//! The voting points, laid out for vector instructions, and where they fall in an image.

use std::f32::consts::SQRT_2;
use std::ops::Range;

use fearless_simd::{f32x16, mask32x16, prelude::*};
use objdisc_geometry::{Normal, Point, RadiusSearch, is_finite};

use super::votes::{LANES, Votes};
use super::{Center, ImageParams};
use crate::Error;

/// An index repays its cost from about this many points and centres.
const INDEXED_POINTS: usize = 768;
const INDEXED_CENTERS: usize = 64;

pub(super) struct Surface {
    /// Each coordinate apart, with one vector of padding so that a load may start at any point.
    positions: [Vec<f32>; 3],
    /// Likewise, or empty if the images need none.
    normals: [Vec<f32>; 3],
    count: usize,
    search: Option<RadiusSearch>,
    per_reach: f32,
    support_cosine: f32,
}

impl Surface {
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
        let indexed = points.len() >= INDEXED_POINTS && centers >= INDEXED_CENTERS;
        let search = indexed.then(|| RadiusSearch::new(points, params.support)).transpose()?;
        let order = search.as_ref().map(RadiusSearch::order);
        let count = order.map_or(points.len(), <[u32]>::len);
        let indices = (0..count).map(|at| order.map_or(at, |order| order[at] as usize));
        let positions = columns(indices.clone().map(|index| points[index]));
        let normals = normals.map_or_else(Default::default, |normals| {
            columns(indices.map(|index| normals[index].map_or([f32::NAN; 3], |n| n.direction)))
        });
        let (per_reach, support_cosine) = (SQRT_2 / params.support, params.support_cosine);
        Ok(Self { positions, normals, count, search, per_reach, support_cosine })
    }

    #[inline(always)]
    pub fn seen_from(&self, center: &Center) -> Sight<'_> {
        let mut runs: [Range<usize>; 9] = Default::default();
        match &self.search {
            _ if !is_finite(&center.axis) => {}
            Some(search) => runs = search.candidates(center.position),
            None => runs[0] = 0..self.count,
        }
        Sight { surface: self, center: *center, runs }
    }
}

fn columns(vectors: impl ExactSizeIterator<Item = Point>) -> [Vec<f32>; 3] {
    let mut columns = [(); 3].map(|()| vec![f32::NAN; vectors.len() + LANES]);
    for (at, vector) in vectors.enumerate() {
        [columns[0][at], columns[1][at], columns[2][at]] = vector;
    }
    columns
}

/// The points that may vote in the image of one centre.
pub(super) struct Sight<'a> {
    surface: &'a Surface,
    center: Center,
    pub runs: [Range<usize>; 9],
}

impl Sight<'_> {
    /// The votes of the first [`LANES`] points of a `run`, and the lanes in which they count.
    ///
    /// Whatever is not finite fails a comparison here, and so does not vote.
    #[inline(always)]
    pub fn votes<S: Simd, const NORMALS: bool>(
        &self,
        simd: S,
        run: Range<usize>,
    ) -> (Votes<S>, mask32x16<S>) {
        let Surface { positions, normals, per_reach, support_cosine, .. } = self.surface;
        let Center { position, axis } = self.center;
        let [x, y, z] = load(simd, positions, run.start);
        let [x, y, z] = [x - position[0], y - position[1], z - position[2]];
        let distance_squared = x * x + y * y + z * z;
        let height = x * axis[0] + y * axis[1] + z * axis[2];
        let radial_squared = (distance_squared - height * height) * (per_reach * per_reach);
        let height = height * *per_reach;
        let in_run = mask32x16::from_bitmask(simd, (1 << run.len().min(LANES)) - 1);
        let mut counted = in_run
            & distance_squared.simd_gt(0.0)
            & radial_squared.simd_lt(1.0)
            & height.abs().simd_lt(1.0);
        let mut cosine = f32x16::splat(simd, 1.0);
        if NORMALS {
            let [x, y, z] = load(simd, normals, run.start);
            cosine = (x * axis[0] + y * axis[1] + z * axis[2]).abs();
            counted &= cosine.simd_ge(*support_cosine);
        }
        (Votes { radial_squared, height, cosine }, counted)
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, [x, y, z]: &[Vec<f32>; 3], start: usize) -> [f32x16<S>; 3] {
    [
        f32x16::from_slice(simd, &x[start..start + LANES]),
        f32x16::from_slice(simd, &y[start..start + LANES]),
        f32x16::from_slice(simd, &z[start..start + LANES]),
    ]
}
