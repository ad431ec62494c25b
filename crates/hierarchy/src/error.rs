use crate::{MAX_DISTANCE, MAX_ITEMS};

/// Why clustering, or a cut, refused its input.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The values are not a whole number of rows.
    #[error(
        "{values} values do not make rows of width {width}: the width must be above zero and divide them"
    )]
    Shape {
        /// The number of values.
        values: usize,
        /// The width that was given.
        width: usize,
    },
    /// An item holds a value that the metric cannot take.
    #[error("item {item} holds {value} in column {column}, but values must be {accepted}")]
    Value {
        /// The row.
        item: usize,
        /// The place in the row.
        column: usize,
        /// What was found.
        value: f32,
        /// What would be accepted.
        accepted: &'static str,
    },
    /// A histogram has nothing in it, so it cannot be scaled to sum to 1.
    #[error("the histogram of item {0} is all zero, but needs at least one filled bin")]
    EmptyHistogram(usize),
    /// A distance is negative, too large or NaN.
    #[error(
        "the distance between items {first} and {second} is {value:?}, but must be from 0 to {MAX_DISTANCE:e}"
    )]
    Distance {
        /// One item.
        first: usize,
        /// The other.
        second: usize,
        /// Their distance.
        value: f32,
    },
    /// There are more than [`MAX_ITEMS`] items.
    #[error(
        "{0} items are too many to link: the limit is {MAX_ITEMS}, because every pair's distance is held"
    )]
    TooManyItems(usize),
    /// The system has no room for the distances between this many items.
    #[error("there is not enough memory for the distances between {0} items")]
    Memory(usize),
    /// A cut asks for no clusters, or for more than there are items.
    #[error("clusters is {clusters}, but must be from 1 to the number of items, {items}")]
    Clusters {
        /// What was asked for.
        clusters: usize,
        /// The number of items.
        items: usize,
    },
    /// There are too few or too many merges to join the items into one tree.
    #[error(
        "{merges} merges do not join {items} items into one tree: that takes one fewer than the items"
    )]
    MergeCount {
        /// The number of merges.
        merges: usize,
        /// The number of items.
        items: usize,
    },
    /// A merge cannot be part of a tree.
    #[error("merge {index} {fault}")]
    Merge {
        /// Its place in the list.
        index: usize,
        /// What is wrong with it.
        fault: &'static str,
    },
    /// The progress callback asked to stop.
    #[error("cancelled")]
    Cancelled,
}
