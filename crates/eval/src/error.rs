use crate::MAX_CELLS;

/// Why a score or a classification could not be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is nothing to score or to compare with.
    #[error("there are no {0}, but at least one is needed")]
    Empty(&'static str),
    /// Labels and items differ in number.
    #[error("there are {labels} labels for {items} items, but each item needs exactly one")]
    Length {
        /// The number of labels.
        labels: usize,
        /// The number of items.
        items: usize,
    },
    /// The confusion matrix would exceed [`MAX_CELLS`].
    #[error("{labels} labels by {clusters} clusters is too large: the limit is {MAX_CELLS} cells")]
    TooLarge {
        /// The number of different true labels.
        labels: usize,
        /// The number of different clusters.
        clusters: usize,
    },
    /// A matrix does not divide into rows.
    #[error("{values} values do not make rows of width {width}")]
    Width {
        /// The length of the matrix.
        values: usize,
        /// The width that was given.
        width: usize,
    },
    /// No neighbour may vote.
    #[error("neighbors is 0, but must be at least 1")]
    NoNeighbors,
    /// A distance is NaN.
    #[error("the distance to example {0} is NaN: values must be finite")]
    NotANumber(usize),
}
