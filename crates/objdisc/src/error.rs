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
    Classes(#[from] objdisc_classes::Error),
}
