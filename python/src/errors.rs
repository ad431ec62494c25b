//! The libraries' errors as Python's ordinary exceptions.

use std::io;

use objdisc::ModelFault;
use pyo3::PyErr;
use pyo3::exceptions::PyValueError;

/// The matching `OSError` if the system refused, and otherwise a `ValueError`.
pub fn raised(error: impl Into<anyhow::Error>) -> PyErr {
    let error = error.into();
    let message = format!("{error:#}");
    let refusal = match (error.downcast_ref(), error.downcast_ref()) {
        (Some(objdisc::io::Error::Io { cause, .. }), _)
        | (_, Some(objdisc::Error::ModelFile { fault: ModelFault::Io(cause), .. })) => Some(cause),
        _ => error.downcast_ref::<io::Error>(),
    };
    match refusal {
        Some(cause) => io::Error::new(cause.kind(), message).into(),
        None => invalid(message),
    }
}

pub fn invalid(message: impl Into<String>) -> PyErr {
    PyValueError::new_err(message.into())
}
