//! Pickles hold the bytes of a model file, so they open wherever the file would.

use std::path::Path;

use pyo3::PyClass;
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::arrays::Any;
use crate::errors::raised;
use crate::jobs;

/// What `__reduce__` returns.
pub type Reduced<'py> = (Any<'py>, (Bound<'py, PyBytes>,));

type Result<T> = std::result::Result<T, objdisc::Error>;

/// `C` must have a static method `_from_bytes`.
fn reduced<'py, C: PyClass>(py: Python<'py>, bytes: &[u8]) -> PyResult<Reduced<'py>> {
    Ok((py.get_type::<C>().getattr("_from_bytes")?, (PyBytes::new(py, bytes),)))
}

pub fn as_file<C: PyClass>(
    py: Python<'_>,
    save: impl FnOnce(&Path) -> Result<()> + Send,
) -> PyResult<Reduced<'_>> {
    let bytes = jobs::run_borrowing(py, |_| {
        let file = tempfile::NamedTempFile::new()?.into_temp_path();
        save(&file)?;
        Ok(std::fs::read(&file)?)
    })?;
    reduced::<C>(py, &bytes)
}

pub fn from_file<T: Send>(
    py: Python<'_>,
    bytes: &[u8],
    load: impl FnOnce(&Path) -> Result<T> + Send,
) -> PyResult<T> {
    jobs::run_borrowing(py, |_| {
        let file = tempfile::NamedTempFile::new()?.into_temp_path();
        std::fs::write(&file, bytes)?;
        Ok(load(&file)?)
    })
}

/// For the fitted parts that have no file of their own.
pub fn encoded<'py, C: PyClass>(py: Python<'py>, value: &impl Serialize) -> PyResult<Reduced<'py>> {
    reduced::<C>(
        py,
        &bincode::serde::encode_to_vec(value, bincode::config::standard()).map_err(raised)?,
    )
}

pub fn decoded<T: DeserializeOwned>(bytes: &[u8]) -> PyResult<T> {
    Ok(bincode::serde::decode_from_slice(bytes, bincode::config::standard()).map_err(raised)?.0)
}
