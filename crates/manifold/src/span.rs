//! Finds the few dimensions that rows of many columns may really span.

use nalgebra::DVector;

use crate::POINT_WIDTH;
use crate::rows::{Rows, median};

/// A row lies in a flat if it is nearer than this share of the rows' usual offset. That allows for
/// values written with five or six digits.
const ROUNDING: f64 = 1e-4;

/// The rows' coordinates in a flat of at most [`POINT_WIDTH`] dimensions that holds them all, and
/// that number. There must be a row.
pub(crate) fn flattened(rows: Rows) -> Option<(Vec<f32>, usize)> {
    let vector =
        |item| DVector::from_iterator(rows.width, rows.row(item).iter().map(|&at| at.into()));
    // The rows are sorted, so the middle one is unlikely to be an outlier.
    let origin: DVector<f64> = vector(rows.count() / 2);
    let offset = |item| vector(item) - &origin;
    let mut squares: Vec<f64> = (0..rows.count()).map(|item| offset(item).norm_squared()).collect();
    let tolerance = ROUNDING * ROUNDING * median(squares.clone())?;
    // Gram-Schmidt, always towards the farthest row, whose direction rounding disturbs least.
    let mut axes: Vec<DVector<f64>> = Vec::new();
    let mut columns: Vec<Vec<f64>> = Vec::new();
    loop {
        let farthest = (0..rows.count()).max_by(|&a, &b| squares[a].total_cmp(&squares[b]))?;
        if squares[farthest] <= tolerance {
            break;
        } else if axes.len() == POINT_WIDTH {
            return None;
        }
        let rest = axes.iter().fold(offset(farthest), |rest, axis| &rest - axis * rest.dot(axis));
        let axis = rest.try_normalize(0.0)?;
        let column: Vec<f64> = (0..rows.count()).map(|item| offset(item).dot(&axis)).collect();
        squares.iter_mut().zip(&column).for_each(|(square, along)| *square -= along * along);
        axes.push(axis);
        columns.push(column);
    }
    let row = |item: usize| columns.iter().map(move |column| column[item] as f32);
    (!axes.is_empty()).then(|| ((0..rows.count()).flat_map(row).collect(), axes.len()))
}
