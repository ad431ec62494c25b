//! The plane that holds the most points.

mod ransac;

use std::f32::consts::FRAC_PI_2;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::cells::CHUNK;
use crate::vector::{canonical, dot, unit};
use crate::{Error, Neighborhood, NormalParams, Point, connected_segments, normals, spacing};

/// The points p with `normal · p + offset = 0`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plane {
    /// A unit vector.
    pub normal: Point,
    /// The signed distance from the plane to the origin.
    pub offset: f32,
}

impl Plane {
    /// The plane through `point` with the unit vector `normal`.
    #[inline]
    pub fn through(point: Point, normal: Point) -> Self {
        Self { normal, offset: -dot(normal, point) }
    }

    /// The distance to `point`: positive on the side that the normal faces.
    #[inline]
    pub fn distance(&self, point: Point) -> f32 {
        dot(self.normal, point) + self.offset
    }

    /// The same plane, with its normal on the side of `direction`.
    #[must_use]
    pub fn facing(self, direction: Point) -> Self {
        let sign = dot(self.normal, direction).signum();
        Self { normal: self.normal.map(|value| value * sign), offset: self.offset * sign }
    }
}

/// How [`fit_plane`] searches.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlaneParams {
    /// The farthest that an inlier lies from the plane. By default, twice the cloud's [`spacing`].
    pub tolerance: Option<f32>,
    /// A direction that the normal must follow to within `max_tilt`, such as up for a floor.
    pub axis: Option<Point>,
    /// In radians, from 0 to π/2. The default is 15°.
    pub max_tilt: f32,
    /// Asks for one surface, with no hole as wide as this, in place of every point on the plane.
    ///
    /// A table top then comes without the seat beside it and the stripe of wall at its height.
    pub gap: Option<f32>,
    /// Chooses the random samples.
    pub seed: u64,
}

impl Default for PlaneParams {
    fn default() -> Self {
        Self { tolerance: None, axis: None, max_tilt: 15_f32.to_radians(), gap: None, seed: 0 }
    }
}

/// A plane and its points.
#[derive(Clone, Debug, PartialEq)]
pub struct PlaneFit {
    /// Its normal follows the axis if one was given, and else has its largest component positive.
    pub plane: Plane,
    /// The indices of the points on it, ascending.
    pub inliers: Vec<u32>,
}

/// Finds the plane with the most points near it, by RANSAC and local refinement.
///
/// The search looks at a sample of bounded size, and one pass then collects the inliers. It is
/// reliable for a plane that holds a tenth of the points or more. `None` if the points span no
/// plane, or none that follows the axis.
pub fn fit_plane(points: &[Point], params: &PlaneParams) -> Result<Option<PlaneFit>, Error> {
    params.check()?;
    Error::check_count(points)?;
    let Some(tolerance) = params.tolerance.or_else(|| Some(2.0 * spacing(points)?)) else {
        return Ok(None);
    };
    let Some(plane) = ransac::best_plane(points, tolerance, params) else { return Ok(None) };
    let plane = plane.facing(params.axis.unwrap_or(canonical(plane.normal)));
    let inliers = match params.gap {
        Some(gap) => largest_surface(points, plane, tolerance, gap)?,
        None => near(points, plane, tolerance),
    };
    Ok((inliers.len() >= 3).then_some(PlaneFit { plane, inliers }))
}

impl PlaneParams {
    fn check(&self) -> Result<(), Error> {
        self.tolerance
            .map_or(Ok(()), |length| Error::check_positive("the plane tolerance", length))?;
        self.gap.map_or(Ok(()), |gap| Error::check_distance("the gap", gap))?;
        if let Some(value) = self.axis.filter(|&axis| unit(axis).is_none()) {
            return Err(Error::Vector { name: "the axis", value, accepted: "finite and not zero" });
        }
        if !(0.0..=FRAC_PI_2).contains(&self.max_tilt) {
            let value = self.max_tilt.into();
            return Err(Error::Parameter { name: "max_tilt", value, accepted: "from 0 to π/2" });
        }
        Ok(())
    }
}

/// The indices of the points within `tolerance` of the plane.
fn near(points: &[Point], plane: Plane, tolerance: f32) -> Vec<u32> {
    let chunks = points.par_chunks(CHUNK).enumerate().map(|(chunk, points)| {
        let (mut kept, mut count) = (vec![0; points.len()], 0);
        for (index, &point) in ((chunk * CHUNK) as u32..).zip(points) {
            kept[count] = index;
            count += usize::from(plane.distance(point).abs() <= tolerance);
        }
        kept.truncate(count);
        kept
    });
    chunks.collect::<Vec<_>>().concat()
}

/// The largest connected piece of the points that are on the plane and lie along it.
fn largest_surface(
    points: &[Point],
    plane: Plane,
    tolerance: f32,
    gap: f32,
) -> Result<Vec<u32>, Error> {
    let gather =
        |indices: &[u32]| indices.iter().map(|&at| points[at as usize]).collect::<Vec<_>>();
    // A surface that only crosses the plane shows itself by its points on either side.
    let radius = gap.max(2.0 * tolerance);
    let slab = near(points, plane, tolerance + radius);
    let params = NormalParams { neighborhood: Neighborhood::Radius(radius), viewpoint: None };
    let along = slab.iter().zip(normals(&gather(&slab), &params)?).filter(|&(&index, normal)| {
        let crosses = normal.is_some_and(|normal| dot(normal.direction, plane.normal).abs() < 0.5);
        !crosses && plane.distance(points[index as usize]).abs() <= tolerance
    });
    let along: Vec<_> = along.map(|(&index, _)| index).collect();
    let pieces = connected_segments(&gather(&along), gap)?;
    Ok(pieces.iter().take(1).flatten().map(|&at| along[at as usize]).collect())
}
