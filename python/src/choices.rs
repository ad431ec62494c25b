//! Options that are given by name.

use objdisc::manifold::Distance;
use pyo3::PyResult;

use crate::errors::invalid;

pub fn one_of<T: Copy>(option: &str, given: &str, choices: &[(&str, T)]) -> PyResult<T> {
    let found = choices.iter().find(|(name, _)| *name == given).map(|&(_, choice)| choice);
    found.ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|(name, _)| format!("'{name}'")).collect();
        invalid(format!("{option} is '{given}', but must be one of {}", names.join(", ")))
    })
}

pub const DISTANCES: &[(&str, Distance)] =
    &[("l2", Distance::L2), ("l1", Distance::L1), ("cemd", Distance::Cemd)];
