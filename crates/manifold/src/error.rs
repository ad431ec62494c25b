/// Why an input was refused, or a job stopped.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A parameter lies outside its range.
    #[error("{name} is {value}, but must be {accepted}")]
    Parameter {
        /// The parameter.
        name: &'static str,
        /// What was given.
        value: f64,
        /// What would be accepted.
        accepted: &'static str,
    },
    /// The values do not make whole rows.
    #[error(
        "{values} values do not make rows of width {width}: give a width above zero that divides their number"
    )]
    Shape {
        /// The number of values.
        values: usize,
        /// The length of a row.
        width: usize,
    },
    /// An item holds NaN, an infinity, or a value so large that distances to it overflow.
    #[error(
        "item {item} has {value} in column {column} (both counted from 0), but values must be {accepted}"
    )]
    Value {
        /// The item's row.
        item: usize,
        /// The value's column.
        column: usize,
        /// What was given.
        value: f64,
        /// What would be accepted.
        accepted: &'static str,
    },
    /// The caller's distance function returned something that is no distance.
    #[error("the distance between items {} and {} is {value}, but must be finite and not negative", items.0, items.1)]
    Distance {
        /// The two items.
        items: (usize, usize),
        /// What the function returned.
        value: f32,
    },
    /// More clusters were asked for than there are different items.
    #[error("{clusters} clusters were asked for, but only {distinct} items differ from each other")]
    TooFewItems {
        /// The number asked for.
        clusters: usize,
        /// The number of different items.
        distinct: usize,
    },
    /// CEMD was asked for on rows that are whitened first.
    #[error("whitened rows are no histograms, so CEMD cannot compare them: use L1 or L2")]
    WhitenedCemd,
    /// The merge tree could not be built.
    #[error(transparent)]
    Tree(#[from] objdisc_hierarchy::Error),
    /// The progress callback asked to stop.
    #[error("cancelled")]
    Cancelled,
}

impl Error {
    /// Passes a count for which `holds` is true.
    pub(crate) fn check_count(
        name: &'static str,
        value: usize,
        holds: bool,
        accepted: &'static str,
    ) -> Result<(), Self> {
        if holds { Ok(()) } else { Err(Self::Parameter { name, value: value as f64, accepted }) }
    }
}
