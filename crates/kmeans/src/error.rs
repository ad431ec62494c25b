use crate::MAX_RESTARTS;

/// Why k-means refused its input.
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
        /// The width of a row.
        width: usize,
    },
    /// A value is NaN or infinite.
    #[error("item {item} holds {value} in column {column}, but values must be finite")]
    NotFinite {
        /// The row.
        item: usize,
        /// The place in the row.
        column: usize,
        /// What was found.
        value: f32,
    },
    /// No clusters were asked for, or more than there are items.
    #[error("clusters is {clusters}, but must be from 1 to the number of items, {items}")]
    Clusters {
        /// What was asked for.
        clusters: usize,
        /// The number of items.
        items: usize,
    },
    /// The number of restarts lies outside its range.
    #[error("restarts is {0}, but must be from 1 to {MAX_RESTARTS}")]
    Restarts(usize),
    /// An empty list of centres.
    #[error("there must be at least one centre")]
    NoCenters,
    /// The progress callback asked to stop.
    #[error("cancelled")]
    Cancelled,
}

/// The number of rows in `values`, once they are known to be whole and finite.
pub(crate) fn count_rows(values: &[f32], width: usize) -> Result<usize, Error> {
    if width == 0 || !values.len().is_multiple_of(width) {
        return Err(Error::Shape { values: values.len(), width });
    }
    // The fold has no early exit, so it is vectorised.
    if !values.iter().fold(true, |finite, value| finite & value.is_finite())
        && let Some(place) = values.iter().position(|value| !value.is_finite())
    {
        return Err(Error::NotFinite {
            item: place / width,
            column: place % width,
            value: values[place],
        });
    }
    Ok(values.len() / width)
}
