//! Results are the dataclasses of `objdisc/_results.py`.

use numpy::{IntoPyArray, PyArray1};
use objdisc::ClassId;
use objdisc::classes::Catalogue;
use objdisc::geometry::OrientedBox;
use pyo3::prelude::*;

use crate::arrays::{Any, array};

/// `result!(py, Class(fields, in, order))`.
macro_rules! result {
    ($py:expr, $class:ident($($field:expr),+ $(,)?)) => {{
        static CLASS: pyo3::sync::PyOnceLock<Py<PyAny>> = pyo3::sync::PyOnceLock::new();
        CLASS.import($py, "objdisc._results", stringify!($class))?.call1(($($field,)+))
    }};
}
pub(crate) use result;

pub fn of_box<'py>(py: Python<'py>, bounds: &OrientedBox) -> PyResult<Any<'py>> {
    let axes = array(py, bounds.axes.as_flattened().to_vec(), &[3, 3])?;
    result!(
        py,
        Box(PyArray1::from_slice(py, &bounds.center), axes, PyArray1::from_slice(py, &bounds.size))
    )
}

pub fn of_indices(py: Python<'_>, indices: Vec<u32>) -> Any<'_> {
    indices.into_pyarray(py).into_any()
}

/// A class's number and name.
pub fn of_class(
    class: Option<ClassId>,
    catalogue: Option<&Catalogue>,
) -> (Option<usize>, Option<String>) {
    (class.map(|class| class.0), class.and_then(|class| catalogue?.name(class)))
}

pub fn names(catalogue: &Catalogue) -> Vec<Option<String>> {
    (0..catalogue.classes()).map(|class| catalogue.name(ClassId(class))).collect()
}
