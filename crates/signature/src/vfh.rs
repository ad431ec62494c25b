//! The Viewpoint Feature Histogram of Rusu, Bradski, Thibaux and Hsu (2010).

use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;
use objdisc_geometry::vector::{cross, dot, sub, unit};
use objdisc_geometry::{
    Error as GeometryError, Neighborhood, Normal, NormalParams, Point, View, is_finite, normals,
};

use crate::Error;
use crate::angle::turns;
use crate::silhouette::Silhouette;

/// The length of a VFH: 45 bins for each of three angles and the distance, then 128 for the view.
pub const VFH_BINS: usize = 4 * PAIR_BINS + VIEW_BINS;

const PAIR_BINS: usize = 45;
const VIEW_BINS: usize = 128;
const FEWEST_POINTS: usize = 3;
/// Points are binned this many at a time, from arrays that stay in the nearest cache.
const BATCH: usize = 64;
/// A view's object is sampled down to about this many points, which also evens out depth steps.
const VIEW_POINTS: usize = 2000;
const VIEW_NEIGHBORS: usize = 30;

/// The VFH of an object's points, seen from `viewpoint`.
///
/// Each point is paired with the centroid and the mean normal. With `e` the unit vector between
/// them, `u` the normal that lies closer to that line, `m` the other, `v = unit(e × u)` and
/// `w = u × v`, the five blocks hold:
///
/// | Bins | Value | Range |
/// |---|---|---|
/// | 0..45 | `atan2(w·m, u·m)` | -π to π |
/// | 45..90 | `v·m` | -1 to 1 |
/// | 90..135 | `u·e` | -1 to 1 |
/// | 135..180 | distance from the centroid | 0 to the farthest point's |
/// | 180..308 | cosine between the normal and the line from centroid to viewpoint | -1 to 1 |
///
/// Each block sums to 1. A value that a pair leaves undefined, as at the centroid itself, counts as
/// zero. Points that are not finite or have no finite normal are left out, and fewer than three is
/// an error. Time is linear and nothing is allocated but the result.
///
/// # Errors
/// If too few points have a normal, or the normals do not match the points.
pub fn vfh(
    points: &[Point],
    normals: &[Option<Normal>],
    viewpoint: Point,
) -> Result<Vec<f32>, Error> {
    GeometryError::check_length("normals", normals.len(), points.len())?;
    if let Some(&value) = viewpoint.iter().find(|value| !value.is_finite()) {
        let (name, value, accepted) = ("the viewpoint", f64::from(value), "finite");
        return Err(GeometryError::Parameter { name, value, accepted }.into());
    }
    let mut usable = points.iter().zip(normals).filter_map(|(point, normal)| {
        let normal = normal.as_ref()?.direction;
        (is_finite(point) && is_finite(&normal)).then_some((*point, normal))
    });
    let center = Center::of(usable.clone(), viewpoint)?;
    let mut counts = [0_u32; VFH_BINS];
    let mut batch = Batch { points: [[0.0; BATCH]; 3], normals: [[0.0; BATCH]; 3] };
    let level = Level::new();
    for _ in 0..center.points.div_ceil(BATCH) {
        let filled = batch.fill(&mut usable);
        let bins = dispatch!(level, simd => batch_bins(simd, &batch, &center));
        for slot in 0..filled {
            bins.iter().for_each(|block| counts[block[slot] as usize] += 1);
        }
    }
    Ok(counts.iter().map(|&count| count as f32 / center.points as f32).collect())
}

/// The [`vfh`] of the object in a view with depth, seen from the camera.
///
/// About 2,000 of its pixels are used, each with the normal of its 30 nearest.
///
/// # Errors
/// If the view has no depth, its mask is empty, or too few of its pixels have a normal.
pub fn view_vfh(view: &View) -> Result<Vec<f32>, Error> {
    silhouette_vfh(view, &Silhouette::of(view)?)
}

pub(crate) fn silhouette_vfh(view: &View, silhouette: &Silhouette) -> Result<Vec<f32>, Error> {
    let points = silhouette.points(view.depth().ok_or(Error::Lacks("depth"))?, VIEW_POINTS);
    let neighborhood = Neighborhood::Nearest(VIEW_NEIGHBORS);
    let normals = normals(&points, &NormalParams { neighborhood, viewpoint: Some([0.0; 3]) })?;
    vfh(&points, &normals, [0.0; 3])
}

/// What every point is paired with.
struct Center {
    points: usize,
    position: Point,
    normal: Point,
    to_viewpoint: Point,
    /// One over the distance of the farthest point.
    inverse_reach: f32,
}

impl Center {
    fn of(
        usable: impl Iterator<Item = (Point, Point)> + Clone,
        viewpoint: Point,
    ) -> Result<Self, Error> {
        let (mut points, mut positions, mut normals) = (0, [0.0; 3], [0.0; 3]);
        for (point, normal) in usable.clone() {
            points += 1;
            for axis in 0..3 {
                positions[axis] += f64::from(point[axis]);
                normals[axis] += f64::from(normal[axis]);
            }
        }
        if points < FEWEST_POINTS {
            return Err(Error::TooFewNormals { found: points, needed: FEWEST_POINTS });
        }
        let mean = |sum: [f64; 3]| sum.map(|sum| (sum / points as f64) as f32);
        let position = mean(positions);
        let reach = usable.fold(0.0, |reach, (point, _)| {
            let square = sub(point, position).iter().map(|&along| f64::from(along).powi(2)).sum();
            if square > reach { square } else { reach }
        });
        let to_viewpoint = unit(sub(viewpoint, position)).unwrap_or_default();
        // The normals of a closed surface cancel, and the viewpoint is the only direction left.
        let normal = unit(mean(normals)).unwrap_or(to_viewpoint);
        let inverse_reach = (reach.sqrt().recip() as f32).min(f32::MAX);
        Ok(Self { points, position, normal, to_viewpoint, inverse_reach })
    }
}

/// Points and normals, an array for each axis.
struct Batch {
    points: [[f32; BATCH]; 3],
    normals: [[f32; BATCH]; 3],
}

impl Batch {
    fn fill(&mut self, usable: &mut impl Iterator<Item = (Point, Point)>) -> usize {
        let mut filled = 0;
        for (slot, (point, normal)) in (0..BATCH).zip(usable) {
            for axis in 0..3 {
                self.points[axis][slot] = point[axis];
                self.normals[axis][slot] = normal[axis];
            }
            filled += 1;
        }
        filled
    }
}

/// The bin of each point in each block.
#[simd]
fn batch_bins<S: Simd>(_: S, batch: &Batch, center: &Center) -> [[u32; BATCH]; 5] {
    let mut bins = [[0; BATCH]; 5];
    let ([x, y, z], [normal_x, normal_y, normal_z]) = (&batch.points, &batch.normals);
    for slot in 0..BATCH {
        let normal = [normal_x[slot], normal_y[slot], normal_z[slot]];
        let [theta, alpha, phi, distance] = pair([x[slot], y[slot], z[slot]], normal, center);
        let facing = dot(normal, center.to_viewpoint);
        bins[0][slot] = bin(theta + 0.5, 0, PAIR_BINS);
        bins[1][slot] = bin(0.5 * alpha + 0.5, 1, PAIR_BINS);
        bins[2][slot] = bin(0.5 * phi + 0.5, 2, PAIR_BINS);
        bins[3][slot] = bin(distance, 3, PAIR_BINS);
        bins[4][slot] = bin(0.5 * facing + 0.5, 4, VIEW_BINS);
    }
    bins
}

/// The angle in turns, the two cosines, and the distance as a share of the greatest.
#[inline(always)]
fn pair(point: Point, normal: Point, center: &Center) -> [f32; 4] {
    let scaled = |vector: Point, by: f32| [vector[0] * by, vector[1] * by, vector[2] * by];
    let normalized = |vector: Point| {
        let length = dot(vector, vector).sqrt();
        (scaled(vector, 1.0 / (length + f32::MIN_POSITIVE)), length)
    };
    let (outward, distance) = normalized(scaled(sub(point, center.position), center.inverse_reach));
    let from_point = dot(normal, outward).abs() > dot(center.normal, outward).abs();
    let choose = |at_point: Point, at_center: Point| {
        let axis = |axis: usize| if from_point { at_point[axis] } else { at_center[axis] };
        [axis(0), axis(1), axis(2)]
    };
    let e = choose(scaled(outward, -1.0), outward);
    let (u, m) = (choose(normal, center.normal), choose(center.normal, normal));
    let (v, _) = normalized(cross(e, u));
    [turns(dot(cross(u, v), m), dot(u, m)), dot(v, m), dot(u, e), distance]
}

/// The place in the histogram of a value from 0 to 1, in the block that has `bins` bins.
#[inline(always)]
fn bin(share: f32, block: usize, bins: usize) -> u32 {
    // Adding 2^23 leaves a small whole number in the low bits. A cast would not vectorise.
    const WHOLE: f32 = 8_388_608.0;
    let last = (bins - 1) as f32;
    let place = (share * bins as f32).floor();
    let place = if place > 0.0 { place } else { 0.0 };
    let place = if place < last { place } else { last };
    (place + WHOLE).to_bits() - WHOLE.to_bits() + (block * PAIR_BINS) as u32
}
