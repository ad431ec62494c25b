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
    #[error("{clusters} clusters were asked for, but the number of different items is {distinct}")]
    TooFewItems {
        /// The number asked for.
        clusters: usize,
        /// The number of different items.
        distinct: usize,
    },
    /// The rows that [`cluster_rows`](crate::cluster_rows) was given differ in length.
    #[error("row {item} (counted from 0) has {found} values, but the first has {width}")]
    Ragged {
        /// The row.
        item: usize,
        /// Its length.
        found: usize,
        /// That of the first.
        width: usize,
    },
    /// The rows do not suit the [`patch_mixture`](crate::patch_mixture).
    #[error(
        "a mixture of patches needs the L2 distance, rows that span at most 8 dimensions, and \
         enough different ones: 40, and 4 for each cluster"
    )]
    NoPoints,
    /// CEMD was asked for on rows that are whitened first.
    #[error("whitened rows are no histograms, so CEMD cannot compare them: use L1 or L2")]
    WhitenedCemd,
    /// The values are not one or more whole histograms.
    #[error("{values} values do not make one or more histograms of {width} bins")]
    Histograms {
        /// The number of values.
        values: usize,
        /// The bins in a histogram.
        width: usize,
    },
    /// A histogram has another number of bins than the ground cost was fitted to.
    #[error("a histogram has {found} bins, but the ground cost has {expected}")]
    Bins {
        /// The histogram's bins.
        found: usize,
        /// The ground cost's.
        expected: usize,
    },
    /// A histogram has more than [`MAX_BINS`](crate::MAX_BINS) bins.
    #[error("a histogram has {0} bins, but the limit is {limit}", limit = crate::MAX_BINS)]
    TooManyBins(usize),
    /// A bin holds something that is no mass.
    #[error(
        "item {item} has {value:?} in bin {bin} (both counted from 0), but masses must be from 0 to 1e300"
    )]
    Mass {
        /// The histogram.
        item: usize,
        /// The bin.
        bin: usize,
        /// What it holds.
        value: f64,
    },
    /// A histogram has no mass to move.
    #[error("item {0} (counted from 0) is all zero, but a histogram needs some mass")]
    EmptyHistogram(usize),
    /// The ground cost does not have an entry for each pair of bins.
    #[error("{costs} costs were given, but {rows} rows of {columns} are needed")]
    CostShape {
        /// The number of costs.
        costs: usize,
        /// The bins of the first histogram.
        rows: usize,
        /// The bins of the second.
        columns: usize,
    },
    /// A ground cost is NaN, infinite or nearly so.
    #[error(
        "the cost in row {row}, column {column} is {value:?}, but must be from -1e300 to 1e300"
    )]
    Cost {
        /// The bin of the first histogram.
        row: usize,
        /// The bin of the second.
        column: usize,
        /// What was given.
        value: f64,
    },
    /// A deserialised [`Cemd`](crate::Cemd) is not whole.
    #[error("the ground cost is damaged: it must hold a value from 0 to 2 for each pair of bins")]
    DamagedGroundCost,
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
