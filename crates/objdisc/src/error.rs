use std::path::PathBuf;

use crate::ModelFault;

/// Why a pipeline or a model file gave no result.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The caller's [`Progress`](crate::Progress) asked to stop.
    #[error("cancelled")]
    Cancelled,
    /// A model file could not be read or written.
    #[error("{}: {fault}", path.display())]
    ModelFile {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        fault: ModelFault,
    },
    /// From the geometry crate.
    #[error(transparent)]
    Geometry(#[from] objdisc_geometry::Error),
    /// From the classes crate.
    #[error(transparent)]
    Classes(objdisc_classes::Error),
    /// From the spin crate.
    #[error(transparent)]
    Spin(#[from] objdisc_spin::Error),
    /// Something was asked of a published method that it does not do.
    #[error("the published method {0}")]
    Published(&'static str),
}

impl From<objdisc_classes::Error> for Error {
    fn from(error: objdisc_classes::Error) -> Self {
        match error {
            objdisc_classes::Error::Cancelled => Self::Cancelled,
            other => Self::Classes(other),
        }
    }
}
