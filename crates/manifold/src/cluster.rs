//! The entry points: neighbours, then fragments, then clusters.

use std::ops::ControlFlow;

use crate::items::Items;
use crate::joining::{Candidate, Joining};
use crate::progress::{Progress, Stage};
use crate::rows::{Distinct, Rows, centered, check_table};
use crate::{
    Algorithm, Clustering, Distance, Error, NeighborGraph, Number, Params, growing, likeness,
    points,
};

/// Clusters items that are each a row of numbers: arrays, vectors, or the rows of a matrix from
/// nalgebra or ndarray, however it is stored. Otherwise as [`cluster_table`].
///
/// ```
/// use objdisc_manifold::{Params, cluster_rows};
///
/// let matrix = nalgebra::DMatrix::from_fn(80, 2, |row, column| match column {
///     0 => (row / 2) as f32,
///     _ => (row % 2 * 500) as f32,
/// });
/// let found = cluster_rows(matrix.row_iter(), &Params::default())?;
/// assert_eq!(found.clusters, 2);
/// assert_eq!(found.labels[..2], found.labels[78..]);
/// # Ok::<(), objdisc_manifold::Error>(())
/// ```
///
/// # Errors
/// As [`cluster`], and if the rows differ in length.
pub fn cluster_rows(
    rows: impl IntoIterator<Item = impl IntoIterator<Item = impl Number>>,
    params: &Params,
) -> Result<Clustering, Error> {
    let (mut values, mut first) = (Vec::new(), None);
    for (item, row) in rows.into_iter().enumerate() {
        let before = values.len();
        values.extend(row.into_iter().map(|value| value.to_f64()));
        let found = values.len() - before;
        let width = *first.get_or_insert(found);
        if found != width {
            return Err(Error::Ragged { item, found, width });
        }
    }
    cluster_table(&values, first.unwrap_or(1), params)
}

/// Clusters the rows of a row-major matrix. For one from nalgebra, which stores columns, use
/// [`cluster_rows`].
///
/// It chooses the algorithm that suits the rows, and [`Clustering::algorithm`] tells which.
///
/// Equal rows count as one and share a cluster, and the order of the rows does not matter. No rows
/// give no clusters.
///
/// # Errors
/// The values do not make whole rows or are not finite, a parameter is out of range, or more
/// clusters are asked for than there are different rows.
pub fn cluster(values: &[f32], width: usize, params: &Params) -> Result<Clustering, Error> {
    cluster_with_progress(values, width, params, &|_| ControlFlow::Continue(()))
}

/// As [`cluster`], with reports of progress.
///
/// # Errors
/// As [`cluster`], and [`Error::Cancelled`] when `progress` breaks.
pub fn cluster_with_progress(
    values: &[f32],
    width: usize,
    params: &Params,
    progress: Progress,
) -> Result<Clustering, Error> {
    cluster_as(Choice::Any, values, width, params, Stage::whole(progress))
}

/// The algorithms that may run, when the published one is not asked for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Choice {
    Any,
    PatchMixture,
    GraphLinkage,
}

pub(crate) fn cluster_as(
    choice: Choice,
    values: &[f32],
    width: usize,
    params: &Params,
    stage: Stage,
) -> Result<Clustering, Error> {
    params.check()?;
    let distinct = Rows::new(values, width)?.distinct();
    let items = Items::of_rows(Rows { values: &distinct.values, width }, params.distance)
        .map_err(|error| distinct.in_callers_rows(error))?;
    cluster_distinct(choice, &distinct, &items, None, params, stage)
}

/// As [`cluster`], for `f64` values in any unit and at any distance from the origin, such as UTM
/// coordinates.
///
/// # Errors
/// As [`cluster`].
pub fn cluster_table(values: &[f64], width: usize, params: &Params) -> Result<Clustering, Error> {
    cluster_table_with_progress(values, width, params, &|_| ControlFlow::Continue(()))
}

/// As [`cluster_table`], with reports of progress.
///
/// # Errors
/// As [`cluster_with_progress`].
pub fn cluster_table_with_progress(
    values: &[f64],
    width: usize,
    params: &Params,
    progress: Progress,
) -> Result<Clustering, Error> {
    check_table(values, width)?;
    let narrowed = match params.distance {
        Distance::L1 | Distance::L2 => centered(values, width),
        // Masses are measured from zero.
        Distance::Cemd => values.iter().map(|&value| value as f32).collect(),
    };
    cluster_with_progress(&narrowed, width, params, progress)
}

/// Clusters `count` items of any kind under the caller's distance. `distance(a, b)` is called only
/// with `a < b`, from several threads, and need not obey the triangle inequality.
///
/// # Errors
/// A distance is negative or not finite, a parameter is out of range, or more clusters are asked
/// for than there are items.
pub fn cluster_by(
    count: usize,
    distance: impl Fn(usize, usize) -> f32 + Sync,
    params: &Params,
) -> Result<Clustering, Error> {
    params.check()?;
    Items::under(count, distance, |items| {
        cluster_items(Choice::Any, items, None, params, Stage::silent())
    })
}

/// Clusters the `items` that describe distinct rows, and labels all of the caller's rows.
pub(crate) fn cluster_distinct(
    choice: Choice,
    distinct: &Distinct,
    items: &Items,
    kinds: Option<&Items>,
    params: &Params,
    stage: Stage,
) -> Result<Clustering, Error> {
    let found = if params.clusters.is_none() && params.paper.is_none() && distinct.are_heaps() {
        let each_alone = Params { clusters: Some(items.count), ..*params };
        let candidates = Candidate::summing(std::iter::repeat_n(1.0, items.count - 1));
        Clustering { candidates, ..cluster_items(choice, items, kinds, &each_alone, stage)? }
    } else {
        cluster_items(choice, items, kinds, params, stage)?
    };
    Ok(found.expanded(&distinct.row_of))
}

/// `kinds`, if given, is another description of the same items, by which instances are compared.
fn cluster_items(
    choice: Choice,
    items: &Items,
    kinds: Option<&Items>,
    params: &Params,
    stage: Stage,
) -> Result<Clustering, Error> {
    if let Some(clusters) = params.clusters.filter(|&clusters| clusters > items.count) {
        return Err(Error::TooFewItems { clusters, distinct: items.count });
    }
    stage.report(0.0)?;
    let graph =
        |neighbors| NeighborGraph::build(items, neighbors, params.seed, stage.part(0.0, 0.8));
    let clustering = if items.count == 0 {
        Clustering::unjoined(
            Vec::new(),
            1.0,
            if params.paper.is_some() { Algorithm::Growing } else { Algorithm::GraphLinkage },
        )
    } else if let Some(branching) = params.paper {
        let graph = graph(growing::degree(branching))?;
        Clustering::unjoined(
            growing::grow(items, &graph, branching),
            graph.recall(),
            Algorithm::Growing,
        )
    } else if items.count == 1 {
        let candidates = Candidate::summing([]);
        Clustering::joined(
            (
                Joining { fragments: vec![0], links: Vec::new(), candidates },
                Algorithm::GraphLinkage,
            ),
            None,
            1.0,
        )?
    } else if let Some((rows, Distance::L2)) = items.rows
        && choice != Choice::GraphLinkage
        && let Some(joining) = points::join(rows, params, choice == Choice::Any, stage)?
    {
        Clustering::joined(joining, params.clusters, 1.0)?
    } else {
        let graph = graph(likeness::degree(items.count))?;
        let joining = likeness::join(items, kinds, &graph, params.clusters, stage.part(0.8, 1.0))?;
        Clustering::joined((joining, Algorithm::GraphLinkage), params.clusters, graph.recall())?
    };
    if choice == Choice::PatchMixture && clustering.algorithm == Algorithm::GraphLinkage {
        return Err(Error::NoPoints);
    }
    stage.report(1.0)?;
    Ok(clustering)
}
