//! Segmentation, normals and spin images.

use numpy::prelude::*;
use objdisc::geometry::{self, Neighborhood, Normal, NormalParams, SceneParams};
use objdisc::spin::{self, ImageParams, Kind, Raster};
use pyo3::prelude::*;

use crate::arrays::{Any, array, shaped};
use crate::choices::one_of;
use crate::cloud::{Cloud, Known};
use crate::errors::invalid;
use crate::jobs;
use crate::results::{self, result};

/// Takes the ground, walls and ceiling off a scan, and cuts the rest into objects.
///
/// `plane_tolerance` is how far a point of the ground or a wall may lie from it, and `gap` the least
/// distance between two objects. Both are otherwise read from the scan. Further keywords are those
/// of `Cloud`.
#[pyfunction]
#[pyo3(signature = (points, *, plane_tolerance=None, gap=None, seed=0, **known))]
pub fn segment<'py>(
    points: &Any<'py>,
    plane_tolerance: Option<f32>,
    gap: Option<f32>,
    seed: u64,
    known: Option<&Known<'py>>,
) -> PyResult<Any<'py>> {
    let (py, given) = (points.py(), Cloud::of(points, known)?);
    let (shape, params) =
        (given.shape(), SceneParams { up: given.axis, plane_tolerance, gap, seed });
    let (scene, labels, roles) = jobs::run(py, move |_| {
        let mut scene = geometry::segment(&given.cloud, &params)?;
        let mut labels = vec![-1_i32; given.cloud.len()];
        for (number, segment) in (0..).zip(&scene.segments) {
            segment.indices.iter().for_each(|&index| labels[index as usize] = number);
        }
        let roles =
            Vec::from_iter(std::mem::take(&mut scene.roles).into_iter().map(|role| role as u8));
        Ok((scene, labels, roles))
    })?;
    let segments =
        scene.segments.into_iter().map(|segment| results::of_indices(py, segment.indices));
    let up = scene.up.map(|up| up.to_pyarray(py));
    result!(
        py,
        Segmentation(
            array(py, labels, &shape)?,
            array(py, roles, &shape)?,
            Vec::from_iter(segments),
            up,
            scene.plane_tolerance,
            scene.gap
        )
    )
}

/// The unit normal of each point, or NaN where its neighbours single out no direction.
///
/// The neighbours are the 20 nearest, or `neighbors` of them, or all within `radius`. Normals face
/// the viewpoint, or without one away from the cloud's middle. Further keywords are those of `Cloud`.
#[pyfunction]
#[pyo3(signature = (points, *, neighbors=None, radius=None, **known))]
pub fn normals<'py>(
    points: &Any<'py>,
    neighbors: Option<usize>,
    radius: Option<f32>,
    known: Option<&Known<'py>>,
) -> PyResult<Any<'py>> {
    let neighborhood = match (neighbors, radius) {
        (Some(_), Some(_)) => return Err(invalid("give neighbors or radius, not both")),
        (Some(count), None) => Neighborhood::Nearest(count),
        (None, Some(radius)) => Neighborhood::Radius(radius),
        (None, None) => NormalParams::default().neighborhood,
    };
    let given = Cloud::of(points, known)?;
    let (shape, params) =
        (given.shape_with(3), NormalParams { neighborhood, viewpoint: given.cloud.sensor() });
    let directions = jobs::run(points.py(), move |_| {
        let normals = geometry::normals(given.cloud.points(), &params)?.into_iter();
        Ok(Vec::from_iter(normals.map(|normal| normal.map_or([f32::NAN; 3], |it| it.direction))))
    })?;
    array(points.py(), directions.into_flattened(), &shape)
}

/// The spin image of each point about its normal, as an array of points x rows x columns.
///
/// `support` is the radius of the sphere around the image's cylinder, in the cloud's unit. `raster`
/// is its rows and columns; PCL's usual one is (9, 17). A "standard" image holds the neighbours'
/// shares, and an "angular" one the mean angle to their normals. A neighbour votes only if the
/// cosine between the normals is at least `support_cosine`. A point with no normal or no neighbour
/// has zeros. Time follows the points times their neighbours, so thin a dense cloud first.
#[pyfunction]
#[pyo3(signature = (points, normals, *, support, raster=[3, 3], kind="angular", support_cosine=0.0))]
pub fn spin_images<'py>(
    points: &Any<'py>,
    normals: &Any<'py>,
    support: f32,
    raster: [usize; 2],
    kind: &str,
    support_cosine: f32,
) -> PyResult<Any<'py>> {
    let given = Cloud::of(points, None)?;
    let directions = shaped::<f32>(normals, "normals", &given.shape_with(3))?;
    let kind = one_of("kind", kind, &[("angular", Kind::Angular), ("standard", Kind::Standard)])?;
    let params = ImageParams {
        support,
        raster: Raster { rows: raster[0], columns: raster[1] },
        kind,
        support_cosine,
    };
    let shape = [&given.shape()[..], &raster].concat();
    let values = jobs::run(points.py(), move |progress| {
        let normal = |&direction| {
            Some(Normal { direction: geometry::vector::unit(direction)?, curvature: 0.0 })
        };
        let normals: Vec<_> = directions.as_chunks().0.iter().map(normal).collect();
        Ok(spin::spin_images_with_progress(given.cloud.points(), &normals, &params, progress)?
            .into_values())
    })?;
    array(points.py(), values, &shape)
}
