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
    /// A label does not fit the objects of a map.
    #[error("instance {instance} {problem}")]
    InstanceLabel {
        /// The object that was labelled.
        instance: objdisc_tracking::InstanceId,
        /// What is wrong.
        problem: &'static str,
    },
    /// From the tracking crate.
    #[error(transparent)]
    Tracking(#[from] objdisc_tracking::Error),
    /// From the spin crate.
    #[error(transparent)]
    Spin(#[from] objdisc_spin::Error),
    /// Something was asked of a published method that it does not do.
    #[error("the published method {0}")]
    Published(&'static str),
    /// Settings that are out of range or do not go together.
    #[error("{0}")]
    Settings(&'static str),
    /// The objects' size is so far from the model's that they must be in another unit of length.
    #[error(
        "these objects are about {:.0} times {} than the model's, so their unit of length must \
         differ. Convert them to the model's: size tells classes apart",
        ratio.max(ratio.recip()),
        if *ratio > 1.0 { "larger" } else { "smaller" }
    )]
    OtherUnit {
        /// Their median size, as a multiple of the model's.
        ratio: f32,
    },
    /// The objects of some scans are so far from the usual size that they must be in another unit.
    #[error(
        "the objects of scan {scan} (counted from 0) are about {:.0} times {} than usual, so its \
         unit of length must differ. Convert it: size tells classes apart",
        ratio.max(ratio.recip()),
        if *ratio > 1.0 { "larger" } else { "smaller" }
    )]
    MixedUnits {
        /// The place of the first such scan.
        scan: usize,
        /// The median size of its objects, as a multiple of the other scans' or of the model's.
        ratio: f32,
        /// How many such scans there are.
        scans: usize,
    },
    /// One of several views could not be described.
    #[error("view {index} (counted from 0): {fault}")]
    View {
        /// Its place in the input.
        index: usize,
        /// What is wrong with it.
        fault: objdisc_signature::Error,
    },
    /// From the signature crate.
    #[error(transparent)]
    Signature(#[from] objdisc_signature::Error),
    /// From the manifold crate.
    #[error(transparent)]
    Manifold(objdisc_manifold::Error),
    /// From the LDA crate.
    #[error(transparent)]
    Lda(objdisc_lda::Error),
    /// From the hierarchy crate.
    #[error(transparent)]
    Hierarchy(objdisc_hierarchy::Error),
    /// From the k-means crate.
    #[error(transparent)]
    KMeans(objdisc_kmeans::Error),
}

/// Wraps the errors of crates whose jobs can be cancelled, so that callers meet one `Cancelled`.
macro_rules! from_cancellable {
    ($($source:ident => $variant:ident),*) => {$(
        impl From<$source::Error> for Error {
            fn from(error: $source::Error) -> Self {
                match error {
                    $source::Error::Cancelled => Self::Cancelled,
                    other => Self::$variant(other),
                }
            }
        }
    )*};
}

from_cancellable!(
    objdisc_classes => Classes,
    objdisc_lda => Lda,
    objdisc_manifold => Manifold,
    objdisc_hierarchy => Hierarchy,
    objdisc_kmeans => KMeans
);
