//! Points with what the sensor knows of them.

use std::sync::Arc;

use numpy::prelude::*;
use objdisc::Axis;
use objdisc::geometry::{self, Grid, Point, Viewpoint};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyString};

use crate::arrays::{
    self, Any, array, holds, shaped, triple, triples, typed, untyped, wrong_shape,
};
use crate::errors::{invalid, raised};

/// The keywords of `Cloud`, as other calls take them.
pub type Known<'py> = Bound<'py, PyDict>;

#[derive(Clone, Copy)]
pub enum Up {
    Rough(Axis),
    Exact(Point),
}

impl Up {
    pub fn new(value: Option<&Any<'_>>) -> PyResult<Option<Self>> {
        let parsed = |value: &Any<'_>| match value.cast::<PyString>() {
            Ok(name) => name.to_cow()?.parse().map(Self::Rough).map_err(raised),
            Err(_) => triple(value, "up").map(Self::Exact),
        };
        value.map(parsed).transpose()
    }

    pub fn axis(self) -> Option<Axis> {
        if let Self::Rough(axis) = self { Some(axis) } else { None }
    }
}

/// The points of one scan, with what the sensor knows of them.
///
/// `points` is N x 3, or H x W x 3 from a depth camera, in any unit. NaN marks a missing return.
/// `colors` has three for each point: whole numbers up to 255, or floats up to 1. `intensities` has
/// one for each, on any scale. `viewpoint` is where the sensor stood. `up` is an axis such as "z" or
/// "-y" if it is known roughly, or a vector if it is known exactly. `range` is the least and the
/// greatest distance from the sensor at which a point counts.
///
/// Every call that takes a cloud also takes a bare array, with these keywords.
#[pyclass(frozen, module = "objdisc")]
#[derive(Clone)]
pub struct Cloud {
    pub cloud: Arc<objdisc::Cloud>,
    /// Roughly which way is up. An exact direction is part of `cloud`.
    pub axis: Option<Axis>,
}

impl From<objdisc::Cloud> for Cloud {
    fn from(cloud: objdisc::Cloud) -> Self {
        Self { cloud: Arc::new(cloud), axis: None }
    }
}

impl Cloud {
    /// From a `Cloud` or an array, and the keywords of the constructor.
    pub fn of(points: &Any<'_>, known: Option<&Known>) -> PyResult<Self> {
        match (points.cast::<Self>(), known) {
            (Ok(cloud), None) => Ok(cloud.get().clone()),
            _ => Ok(points
                .py()
                .get_type::<Self>()
                .call((points,), known)?
                .cast::<Self>()?
                .get()
                .clone()),
        }
    }

    /// From a list of clouds or arrays.
    pub fn each(clouds: &Any<'_>, known: Option<&Known>) -> PyResult<Vec<Self>> {
        if clouds.is_instance_of::<Self>()
            || clouds.getattr("ndim").is_ok_and(|it| it.eq(2).unwrap_or(false))
        {
            return Err(PyTypeError::new_err(
                "a list of clouds is needed: put a single one in brackets",
            ));
        }
        clouds.try_iter()?.map(|points| Self::of(&points?, known)).collect()
    }

    /// The shape of an array with one value for each point.
    pub fn shape(&self) -> Vec<usize> {
        shape_of(&self.cloud)
    }

    /// The shape of an array with `width` values for each point.
    pub fn shape_with(&self, width: usize) -> Vec<usize> {
        [self.shape(), vec![width]].concat()
    }
}

fn shape_of(cloud: &objdisc::Cloud) -> Vec<usize> {
    cloud.grid().map_or(vec![cloud.len()], |grid| vec![grid.height, grid.width])
}

fn bare(points: &Any<'_>) -> PyResult<objdisc::Cloud> {
    let points = untyped(points)?;
    let grid = match *points.shape() {
        [_, 3] => None,
        [height, width, 3] => Some(Grid { width, height }),
        _ => {
            return Err(wrong_shape(
                "points",
                points.shape(),
                "N x 3 or H x W x 3; pass points[:, :3] if there are more columns",
            ));
        }
    };
    let cloud = match holds::<f32>(&points) {
        true => objdisc::Cloud::from(triples(&typed::<f32>(&points, "points")?)),
        false => objdisc::Cloud::from(triples(&typed::<f64>(&points, "points")?)),
    };
    Ok(match grid {
        Some(grid) => cloud.with_grid(grid).map_err(raised)?,
        None => cloud,
    })
}

/// Applies one of the cloud's `with_` methods if there is a value for it.
fn with<T>(
    cloud: objdisc::Cloud,
    value: Option<T>,
    attach: fn(objdisc::Cloud, T) -> Result<objdisc::Cloud, geometry::Error>,
) -> PyResult<objdisc::Cloud> {
    match value {
        Some(value) => attach(cloud, value).map_err(raised),
        None => Ok(cloud),
    }
}

#[pymethods]
impl Cloud {
    #[new]
    #[pyo3(signature = (points, *, colors=None, intensities=None, viewpoint=None, up=None, range=None))]
    fn new(
        points: &Any<'_>,
        colors: Option<&Any<'_>>,
        intensities: Option<&Any<'_>>,
        viewpoint: Option<&Any<'_>>,
        up: Option<&Any<'_>>,
        range: Option<[f32; 2]>,
    ) -> PyResult<Self> {
        let (mut cloud, mut axis) = match points.cast::<Self>() {
            Ok(given) => ((*given.get().cloud).clone(), given.get().axis),
            Err(_) => (bare(points)?, None),
        };
        let shape = shape_of(&cloud);
        let colors = colors.map(|colors| arrays::colors(colors, &shape)).transpose()?;
        let intensities =
            intensities.map(|values| shaped(values, "intensities", &shape)).transpose()?;
        cloud = with(cloud, colors, objdisc::Cloud::with_colors)?;
        cloud = with(cloud, intensities, objdisc::Cloud::with_intensities)?;
        cloud = with(cloud, range.map(|[least, most]| least..=most), objdisc::Cloud::with_range)?;
        if let Some(position) = viewpoint.map(|it| triple::<f64>(it, "viewpoint")).transpose()? {
            if !position.iter().all(|value| value.is_finite()) {
                return Err(invalid(format!("viewpoint is {position:?}, but must be finite")));
            }
            cloud = cloud.with_viewpoint(Viewpoint::at(position));
        }
        match Up::new(up)? {
            Some(Up::Exact(up)) => cloud = cloud.with_up(up).map_err(raised)?,
            Some(Up::Rough(up)) => axis = Some(up),
            None => {}
        }
        Ok(Self { axis, ..cloud.into() })
    }

    /// A copy of the points: float32, or float64 if that would round them.
    #[getter]
    fn points<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>> {
        match self.cloud.needs_f64() {
            true => array(
                py,
                Vec::from_iter(self.cloud.positions()).into_flattened(),
                &self.shape_with(3),
            ),
            false => array(py, self.cloud.points().as_flattened().to_vec(), &self.shape_with(3)),
        }
    }

    /// A copy of the colours, from 0 to 255, or `None`.
    #[getter]
    fn colors<'py>(&self, py: Python<'py>) -> PyResult<Option<Any<'py>>> {
        self.cloud
            .colors()
            .map(|it| array(py, it.as_flattened().to_vec(), &self.shape_with(3)))
            .transpose()
    }

    /// A copy of the strength of each return, or `None`.
    #[getter]
    fn intensities<'py>(&self, py: Python<'py>) -> PyResult<Option<Any<'py>>> {
        self.cloud.intensities().map(|it| array(py, it.to_vec(), &self.shape())).transpose()
    }

    /// Where the sensor stood, or `None`.
    #[getter]
    fn viewpoint<'py>(&self, py: Python<'py>) -> Option<Any<'py>> {
        self.cloud.viewpoint().map(|pose| pose.position.to_pyarray(py).into_any())
    }

    /// The unit vector or the axis that points up, or `None`.
    #[getter]
    fn up<'py>(&self, py: Python<'py>) -> Option<Any<'py>> {
        let rough = || Some(PyString::new(py, &self.axis?.to_string()).into_any());
        self.cloud.up().map(|up| up.to_pyarray(py).into_any()).or_else(rough)
    }

    /// The distances from the sensor between which a point counts, or `None`.
    #[getter]
    fn range(&self) -> Option<(f32, f32)> {
        self.cloud.range().map(|range| range.into_inner())
    }

    fn __len__(&self) -> usize {
        self.cloud.len()
    }

    fn __repr__(&self) -> String {
        format!("<objdisc.Cloud of {} points>", self.cloud.len())
    }

    #[pyo3(signature = (dtype=None, copy=None))]
    fn __array__<'py>(
        &self,
        py: Python<'py>,
        dtype: Option<Any<'py>>,
        copy: Option<bool>,
    ) -> PyResult<Any<'py>> {
        if copy == Some(false) {
            return Err(invalid("the points of a Cloud can only be copied"));
        }
        py.import("numpy")?.call_method1("asarray", (self.points(py)?, dtype))
    }

    fn __getnewargs_ex__<'py>(
        this: &Bound<'py, Self>,
    ) -> PyResult<((Any<'py>,), Bound<'py, PyDict>)> {
        let known = ["colors", "intensities", "viewpoint", "up", "range"]
            .map(|name| Ok((name, this.getattr(name)?)));
        let known: PyResult<Vec<_>> = known.into_iter().collect();
        Ok(((this.getattr("points")?,), known?.into_py_dict(this.py())?))
    }
}
