//! Rows that span only a few dimensions, as points for the algorithms that need coordinates.

use crate::graph::kd_tree::padded;
use crate::joining::Joining;
use crate::progress::Stage;
use crate::rows::{Rows, centered};
use crate::{Algorithm, Error, POINT_WIDTH, Params, mixture, single_linkage, span};

/// Joins distinct rows, unless they span too many dimensions or are too few for the patch mixture.
/// With `shortcut`, many points whose clusters lie far apart are left to single linkage.
pub(crate) fn join(
    rows: Rows,
    params: &Params,
    shortcut: bool,
    stage: Stage,
) -> Result<Option<(Joining, Algorithm)>, Error> {
    if !mixture::suffice(rows.count(), params) {
        return Ok(None);
    }
    if rows.width > POINT_WIDTH {
        let Some((values, width)) = span::flattened(rows) else { return Ok(None) };
        return join(Rows { values: &values, width }, params, shortcut, stage);
    }
    let varies = |&column: &usize| {
        (1..rows.count()).any(|item| rows.row(item)[column] != rows.row(0)[column])
    };
    let columns: Vec<usize> = (0..rows.width).filter(varies).collect();
    let kept = |row: &'_ [f32]| -> Vec<f32> { columns.iter().map(|&column| row[column]).collect() };
    let width = columns.len();
    let values = match width == rows.width {
        true => centered(rows.values, width),
        false => {
            centered(&rows.values.chunks(rows.width).flat_map(kept).collect::<Vec<_>>(), width)
        }
    };
    let rows = Rows { values: &values, width };
    match width {
        ..=2 => join_padded::<2>(rows, params, shortcut, stage),
        3 => join_padded::<3>(rows, params, shortcut, stage),
        _ => join_padded::<POINT_WIDTH>(rows, params, shortcut, stage),
    }
}

fn join_padded<const D: usize>(
    rows: Rows,
    params: &Params,
    shortcut: bool,
    stage: Stage,
) -> Result<Option<(Joining, Algorithm)>, Error> {
    let points = padded::<D>(rows);
    let clusters = params.clusters.filter(|_| shortcut && points.len() > mixture::FULL_SAMPLE);
    match clusters.and_then(|clusters| single_linkage::join(&points, clusters)) {
        None => mixture::join(&points, rows.width, params, stage),
        Some(joining) => Ok(Some((joining, Algorithm::SingleLinkage))),
    }
}
