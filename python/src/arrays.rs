//! NumPy arrays of any type and strides, to and from flat vectors.

use numpy::ndarray::ArrayD;
use numpy::prelude::*;
use numpy::{Element, PyArrayDyn, PyReadonlyArrayDyn, PyUntypedArray};
use objdisc::geometry::Rgb;
use pyo3::prelude::*;

use crate::errors::{invalid, raised};

/// Any Python object.
pub type Any<'py> = Bound<'py, PyAny>;

/// `numpy.asarray`.
pub fn untyped<'py>(value: &Any<'py>) -> PyResult<Bound<'py, PyUntypedArray>> {
    match value.cast() {
        Ok(array) => Ok(Bound::clone(array)),
        Err(_) => Ok(value.py().import("numpy")?.call_method1("asarray", (value,))?.cast_into()?),
    }
}

pub fn holds<T: Element>(array: &Bound<'_, PyUntypedArray>) -> bool {
    array.dtype().is_equiv_to(&T::get_dtype(array.py()))
}

/// The array as `T`, copied only if it has another type or is not aligned.
pub fn typed<'py, T: Element>(
    value: &Any<'py>,
    name: &str,
) -> PyResult<PyReadonlyArrayDyn<'py, T>> {
    let array = untyped(value)?;
    if !b"biuf".contains(&array.dtype().kind()) {
        return Err(invalid(format!("{name} must hold real numbers, not {}", array.dtype())));
    }
    let ready = match holds::<T>(&array) && array.is_aligned() {
        true => array.into_any(),
        false => array.call_method1("astype", (T::get_dtype(value.py()),))?,
    };
    ready.cast_into::<PyArrayDyn<T>>()?.try_readonly().map_err(raised)
}

pub fn wrong_shape(name: &str, shape: &[usize], wanted: &str) -> PyErr {
    invalid(format!("{name} has the shape {shape:?}, but must be {wanted}"))
}

/// The values in row-major order.
pub fn flat<T: Element + Copy>(array: &PyReadonlyArrayDyn<'_, T>) -> Vec<T> {
    array.as_array().as_standard_layout().into_owned().into_raw_vec_and_offset().0
}

/// The values of an array that must have exactly this shape.
pub fn shaped<T: Element + Copy>(value: &Any<'_>, name: &str, shape: &[usize]) -> PyResult<Vec<T>> {
    let array = typed(value, name)?;
    match array.shape() == shape {
        true => Ok(flat(&array)),
        false => Err(wrong_shape(name, array.shape(), &format!("{shape:?}"))),
    }
}

pub fn vector<T: Element + Copy>(value: &Any<'_>, name: &str) -> PyResult<Vec<T>> {
    let array = typed(value, name)?;
    match array.ndim() {
        1 => Ok(flat(&array)),
        _ => Err(wrong_shape(name, array.shape(), "of one dimension")),
    }
}

pub fn triple<T: Element + Copy>(value: &Any<'_>, name: &str) -> PyResult<[T; 3]> {
    shaped(value, name, &[3]).map(|values| [values[0], values[1], values[2]])
}

/// The values of a matrix, and its width.
pub fn matrix<T: Element + Copy>(value: &Any<'_>, name: &str) -> PyResult<(Vec<T>, usize)> {
    let array = typed(value, name)?;
    match *array.shape() {
        [_, width] if width > 0 => Ok((flat(&array), width)),
        _ => Err(wrong_shape(name, array.shape(), "a matrix with one item a row")),
    }
}

/// The rows of an array whose last dimension is 3.
pub fn triples<T: Element + Copy>(array: &PyReadonlyArrayDyn<'_, T>) -> Vec<[T; 3]> {
    let view = array.as_array();
    if let Some(values) = view.as_slice() {
        return values.as_chunks().0.to_vec();
    }
    // The usual `scan[:, :3]` is several times quicker with its dimensions known.
    match view.view().into_dimensionality::<numpy::Ix2>() {
        Ok(rows) => (0..rows.nrows()).map(|row| [0, 1, 2].map(|axis| rows[[row, axis]])).collect(),
        Err(_) => flat(array).as_chunks().0.to_vec(),
    }
}

/// Red, green and blue for each of `shape`: whole numbers up to 255, or floats up to 1.
pub fn colors(value: &Any<'_>, shape: &[usize]) -> PyResult<Vec<Rgb>> {
    let (array, shape) = (untyped(value)?, [shape, &[3]].concat());
    if holds::<u8>(&array) {
        return Ok(shaped(&array, "colors", &shape)?.as_chunks().0.to_vec());
    }
    let full = if array.dtype().kind() == b'f' { 1.0 } else { 255.0 };
    let values = shaped::<f32>(&array, "colors", &shape)?;
    if let Some(value) = values.iter().find(|&&value| value < 0.0 || value > full) {
        return Err(invalid(format!(
            "colors holds {value}, but floats must be from 0 to 1, and whole numbers from 0 to 255"
        )));
    }
    Ok(values
        .as_chunks()
        .0
        .iter()
        .map(|color| color.map(|value| (value * 255.0 / full).round() as u8))
        .collect())
}

/// An array that takes over `values`.
pub fn array<'py, T: Element>(
    py: Python<'py>,
    values: Vec<T>,
    shape: &[usize],
) -> PyResult<Any<'py>> {
    Ok(ArrayD::from_shape_vec(shape, values).map_err(raised)?.into_pyarray(py).into_any())
}

pub fn labels(py: Python<'_>, labels: Vec<usize>) -> Any<'_> {
    Vec::from_iter(labels.into_iter().map(|label| label as isize)).into_pyarray(py).into_any()
}
