//! The Earth Mover's Distance.

use std::sync::Arc;

use anyhow::{Context, Result};
use objdisc::manifold;
use pyo3::prelude::*;
use rayon::prelude::*;

use crate::arrays::{Any, array, matrix, shaped, vector, wrong_shape};
use crate::errors::raised;
use crate::jobs;
use crate::pickling::{self, Reduced};

/// The Earth Mover's Distance: the least mean cost of moving one histogram's mass onto the other's.
///
/// `cost` has a row for each bin of `a` and a column for each bin of `b`. If the masses differ, the
/// smaller is moved.
#[pyfunction]
pub fn emd(a: &Any<'_>, b: &Any<'_>, cost: &Any<'_>) -> PyResult<f64> {
    let (from, to) = (vector::<f64>(a, "a")?, vector::<f64>(b, "b")?);
    let cost = shaped::<f64>(cost, "cost", &[from.len(), to.len()])?;
    jobs::run(a.py(), move |_| Ok(manifold::emd(&from, &to, &cost)?))
}

/// An Earth Mover's Distance whose cost is fitted to `histograms`, which has one in each row.
///
/// Moving mass between two bins costs one minus their correlation, so it is cheap between bins that
/// rise and fall together.
#[pyclass(frozen, module = "objdisc")]
pub struct Cemd(Arc<manifold::Cemd>);

fn between(cemd: &manifold::Cemd, a: &[f32], b: &[f32], exact: bool) -> Result<f64> {
    Ok(if exact { cemd.exact(a, b)? } else { cemd.greedy(a, b)?.into() })
}

impl Cemd {
    fn rows(&self, histograms: &Any<'_>, name: &str) -> PyResult<Vec<f32>> {
        match matrix(histograms, name)? {
            (values, width) if width == self.0.width() => Ok(values),
            (values, width) => Err(wrong_shape(
                name,
                &[values.len() / width, width],
                &format!("{} wide", self.0.width()),
            )),
        }
    }
}

#[pymethods]
impl Cemd {
    #[new]
    fn new(histograms: &Any<'_>) -> PyResult<Self> {
        let (values, width) = matrix::<f32>(histograms, "histograms")?;
        jobs::run(histograms.py(), move |_| {
            Ok(Self(Arc::new(manifold::Cemd::fit(&values, width)?)))
        })
    }

    /// The cost of moving a unit of mass from each bin to each other, from 0 to 2.
    #[getter]
    fn ground_cost<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>> {
        array(py, self.0.ground_cost(), &[self.0.width(); 2])
    }

    /// The distance between two histograms. Unless `exact`, it is a greedy value that is never below
    /// the exact one, and far quicker.
    #[pyo3(signature = (a, b, *, exact=false))]
    fn distance(&self, a: &Any<'_>, b: &Any<'_>, exact: bool) -> PyResult<f64> {
        let (cemd, from, to) = (self.0.clone(), vector(a, "a")?, vector(b, "b")?);
        match exact {
            true => jobs::run(a.py(), move |_| between(&cemd, &from, &to, true)),
            // Handing it to another thread would take as long as the work.
            false => a.py().detach(|| between(&cemd, &from, &to, false)).map_err(raised),
        }
    }

    /// The `distance` from each row of `a` to each row of `b`, on all threads.
    #[pyo3(signature = (a, b, *, exact=false))]
    fn pairwise<'py>(&self, a: &Any<'py>, b: &Any<'py>, exact: bool) -> PyResult<Any<'py>> {
        let (cemd, width, from, to) =
            (self.0.clone(), self.0.width(), self.rows(a, "a")?, self.rows(b, "b")?);
        let [rows, columns] = [from.len() / width, to.len() / width];
        let distances = jobs::run(a.py(), move |progress| {
            let mut distances = Vec::new();
            distances.try_reserve_exact(rows * columns)?;
            distances.resize(rows * columns, 0.0);
            distances.par_iter_mut().enumerate().try_for_each(|(pair, distance)| {
                progress(0.0).continue_value().context("cancelled")?;
                let (row, column) = (pair / columns, pair % columns);
                let found = between(
                    &cemd,
                    &from[row * width..][..width],
                    &to[column * width..][..width],
                    exact,
                );
                *distance = found.with_context(|| format!("between a[{row}] and b[{column}]"))?;
                anyhow::Ok(())
            })?;
            Ok(distances)
        })?;
        array(a.py(), distances, &[rows, columns])
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Reduced<'py>> {
        pickling::encoded::<Self>(py, &*self.0)
    }

    #[staticmethod]
    fn _from_bytes(bytes: &[u8]) -> PyResult<Self> {
        let cemd: manifold::Cemd = pickling::decoded(bytes)?;
        cemd.validate().map_err(raised)?;
        Ok(Self(Arc::new(cemd)))
    }
}
