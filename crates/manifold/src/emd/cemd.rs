//! The Earth Mover's Distance under the correlation ground cost.

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::correlation::correlation_costs;
use super::exact::emd_by;
use super::greedy::Ranking;
use super::{MAX_BINS, checked_mass};
use crate::{Error, Number};

/// A distance between histograms under which mass moves cheaply between bins that rise and fall
/// together.
///
/// Moving it from one bin to another costs one minus their correlation over the data that was
/// fitted. That cost breaks the triangle inequality, so this is no metric.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Cemd {
    width: usize,
    /// The lower triangle of the ground cost, row after row.
    costs: Vec<f32>,
    /// Made on first use.
    #[serde(skip)]
    ranking: OnceLock<Ranking>,
}

impl Cemd {
    /// Fits the ground cost to one or more histograms, each a row of `width` bins.
    ///
    /// A bin that never varies costs 1 to reach from any other.
    ///
    /// # Errors
    /// The values make no whole histograms, or one is all zero, too long, or has a mass that is
    /// negative or not finite as an `f32`.
    pub fn fit<T: Number>(values: &[T], width: usize) -> Result<Self, Error> {
        let values = &*T::narrowed(values);
        if values.is_empty() || !values.len().is_multiple_of(width) {
            return Err(Error::Histograms { values: values.len(), width });
        }
        for (item, histogram) in values.chunks_exact(width).enumerate() {
            checked_mass(item, histogram)?;
        }
        Ok(Self { width, costs: correlation_costs(values, width), ranking: OnceLock::new() })
    }

    /// The number of bins.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The cost of moving a unit of mass, from 0 to 2, with a row and a column for each bin.
    pub fn ground_cost(&self) -> Vec<f32> {
        (0..self.width)
            .flat_map(|from| (0..self.width).map(move |to| self.cost(from, to)))
            .collect()
    }

    /// The [`emd`](crate::emd) under this ground cost. Errors call `a` item 0 and `b` item 1.
    ///
    /// # Errors
    /// As `emd`, and if a histogram has another number of bins than were fitted.
    pub fn exact<T: Number>(&self, a: &[T], b: &[T]) -> Result<f64, Error> {
        self.check_widths(a, b)?;
        emd_by(a, b, |from, to| self.cost(from, to).into())
    }

    /// The cost of always moving mass along the cheapest route left: never below
    /// [`exact`](Self::exact), and far faster.
    ///
    /// # Errors
    /// As [`exact`](Self::exact), with the masses taken as `f32`.
    pub fn greedy<T: Number>(&self, a: &[T], b: &[T]) -> Result<f32, Error> {
        let (a, b) = (&*T::narrowed(a), &*T::narrowed(b));
        self.check_widths(a, b)?;
        let moved = checked_mass(0, a)?.min(checked_mass(1, b)?);
        let ranking =
            self.ranking.get_or_init(|| Ranking::new(self.width, |from, to| self.cost(from, to)));
        let distance = ranking.work(a, b, |from, to| self.cost(from, to)) / moved;
        // Rounding down could take it below the exact value.
        let rounded = distance as f32;
        Ok(if f64::from(rounded) < distance { rounded.next_up() } else { rounded })
    }

    /// Checks that the ground cost is whole. Call it on one that was deserialised.
    ///
    /// # Errors
    /// [`Error::DamagedGroundCost`] if it is not.
    pub fn validate(&self) -> Result<(), Error> {
        let whole = (1..=MAX_BINS).contains(&self.width)
            && self.costs.len() == self.width * (self.width - 1) / 2
            && self.costs.iter().all(|cost| cost.is_sign_positive() && *cost <= 2.0);
        if whole { Ok(()) } else { Err(Error::DamagedGroundCost) }
    }

    #[inline]
    fn cost(&self, from: usize, to: usize) -> f32 {
        let (row, column) = (from.max(to), from.min(to));
        if row == column { 0.0 } else { self.costs[row * (row - 1) / 2 + column] }
    }

    fn check_widths<T>(&self, a: &[T], b: &[T]) -> Result<(), Error> {
        match [a.len(), b.len()].into_iter().find(|&bins| bins != self.width) {
            Some(found) => Err(Error::Bins { found, expected: self.width }),
            None => Ok(()),
        }
    }
}

impl PartialEq for Cemd {
    fn eq(&self, other: &Self) -> bool {
        self.width == other.width && self.costs == other.costs
    }
}
