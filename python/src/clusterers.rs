//! The clusterers behind `objdisc.estimators`, which documents them.

use objdisc::hierarchy::{self, Linkage, Metric};
use objdisc::kmeans::Centers;
use objdisc::manifold;
use pyo3::prelude::*;

use crate::arrays::{self, Any, array, holds, matrix, untyped};
use crate::choices::{DISTANCES, one_of};
use crate::jobs;

const LINKAGES: &[(&str, Linkage)] =
    &[("average", Linkage::Average), ("complete", Linkage::Complete), ("single", Linkage::Single)];
const METRICS: &[(&str, Metric)] = &[
    ("l2", Metric::L2),
    ("l1", Metric::L1),
    ("intersection", Metric::Intersection),
    ("chi_squared", Metric::ChiSquared),
    ("kl", Metric::Kl),
];

/// The labels, the centres and the inertia.
#[pyfunction]
pub fn kmeans<'py>(
    rows: &Any<'py>,
    clusters: usize,
    restarts: usize,
    seed: u64,
) -> PyResult<(Any<'py>, Any<'py>, f64)> {
    let (py, (values, width)) = (rows.py(), matrix(rows, "X")?);
    let params = objdisc::kmeans::Params { clusters, restarts, seed, ..Default::default() };
    let fit = jobs::run(py, move |progress| {
        Ok(objdisc::kmeans::fit_with_progress(&values, width, &params, progress)?)
    })?;
    let centers = array(py, fit.centers.values().to_vec(), &[fit.centers.clusters(), width])?;
    Ok((arrays::labels(py, fit.labels), centers, fit.inertia))
}

/// The nearest of `centers` to each row.
#[pyfunction]
pub fn nearest_centers<'py>(rows: &Any<'py>, centers: &Any<'py>) -> PyResult<Any<'py>> {
    let ((values, _), (centers, width)) = (matrix(rows, "X")?, matrix(centers, "centers")?);
    let labels = jobs::run(rows.py(), move |_| Ok(Centers::new(centers, width)?.assign(&values)?))?;
    Ok(arrays::labels(rows.py(), labels))
}

/// The labels, and the merges as SciPy's linkage matrix.
#[pyfunction]
pub fn linkage<'py>(
    rows: &Any<'py>,
    clusters: usize,
    metric: &str,
    linkage: &str,
) -> PyResult<(Any<'py>, Any<'py>)> {
    let (py, (values, width)) = (rows.py(), matrix(rows, "X")?);
    let params = hierarchy::Params {
        metric: one_of("metric", metric, METRICS)?,
        linkage: one_of("linkage", linkage, LINKAGES)?,
    };
    let (labels, tree) = jobs::run(py, move |progress| {
        let tree = hierarchy::cluster_with_progress(&values, width, &params, progress)?;
        Ok((tree.cut(clusters)?, tree))
    })?;
    let merges = tree
        .merges()
        .iter()
        .flat_map(|it| [it.left as f64, it.right as f64, it.height.into(), it.size as f64]);
    Ok((arrays::labels(py, labels), array(py, merges.collect(), &[tree.merges().len(), 4])?))
}

/// The labels, and their number.
#[pyfunction]
pub fn manifolds<'py>(
    rows: &Any<'py>,
    clusters: Option<usize>,
    metric: &str,
    seed: u64,
) -> PyResult<(Any<'py>, usize)> {
    let params = manifold::Params {
        clusters,
        distance: one_of("metric", metric, DISTANCES)?,
        seed,
        ..Default::default()
    };
    let found = if holds::<f32>(&untyped(rows)?) {
        let (values, width) = matrix(rows, "X")?;
        jobs::run(rows.py(), move |progress| {
            Ok(manifold::cluster_with_progress(&values, width, &params, progress)?)
        })?
    } else {
        let (values, width) = matrix(rows, "X")?;
        jobs::run(rows.py(), move |progress| {
            Ok(manifold::cluster_table_with_progress(&values, width, &params, progress)?)
        })?
    };
    Ok((arrays::labels(rows.py(), found.labels), found.clusters))
}
