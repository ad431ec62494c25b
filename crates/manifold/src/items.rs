use std::sync::{Mutex, PoisonError};

use objdisc_hierarchy::{l1, squared_l2};
use serde::{Deserialize, Serialize};

use crate::rows::Rows;
use crate::{Cemd, Error};

/// How unlike two rows of numbers are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Distance {
    /// The sum of absolute differences, which suits histograms.
    L1,
    /// Euclidean distance, which suits points in space and learnt embeddings.
    #[default]
    L2,
    /// Greedy Earth Mover's Distance under the correlation ground cost, which is fitted to the
    /// rows. They must be histograms. Neighbours are shortlisted under L1 and then ranked by it.
    Cemd,
}

/// Distances stop here, so that one that overflows is still a number.
pub(crate) const FARTHEST: f32 = 1e30;

type Measure<'a> = Box<dyn Fn(usize, usize) -> f32 + Sync + 'a>;

/// The things to be clustered, and the distance between any two.
pub(crate) struct Items<'a> {
    pub count: usize,
    /// Their vectors and the distance in use, unless the caller supplied the distance.
    pub rows: Option<(Rows<'a>, Distance)>,
    measure: Measure<'a>,
}

impl<'a> Items<'a> {
    pub fn of_rows(rows: Rows<'a>, distance: Distance) -> Result<Self, Error> {
        let measure: Measure = match distance {
            Distance::L1 => Box::new(move |a, b| l1(rows.row(a), rows.row(b))),
            Distance::L2 => Box::new(move |a, b| squared_l2(rows.row(a), rows.row(b)).sqrt()),
            Distance::Cemd if rows.count() == 0 => Box::new(|_, _| 0.0),
            Distance::Cemd => {
                let cemd = Cemd::fit(rows.values, rows.width)?;
                // Fitting has checked every row.
                Box::new(move |a, b| cemd.greedy(rows.row(a), rows.row(b)).unwrap_or(FARTHEST))
            }
        };
        Ok(Self { count: rows.count(), rows: Some((rows, distance)), measure })
    }

    /// Runs `job` on items under the caller's distance, and fails if that ever returned what is no
    /// distance.
    pub fn under<T>(
        count: usize,
        distance: impl Fn(usize, usize) -> f32 + Sync,
        job: impl FnOnce(&Items) -> Result<T, Error>,
    ) -> Result<T, Error> {
        crate::rows::check_item_count(count)?;
        let first_fault: Mutex<Option<((usize, usize), f32)>> = Mutex::new(None);
        let checked = |a, b| {
            let value = distance(a, b);
            if value.is_finite() && value >= 0.0 {
                return value;
            }
            // The lowest pair is kept, so the message does not depend on the threads.
            let mut fault = first_fault.lock().unwrap_or_else(PoisonError::into_inner);
            if fault.is_none_or(|(items, _)| (a, b) < items) {
                *fault = Some(((a, b), value));
            }
            FARTHEST
        };
        let result = job(&Items { count, rows: None, measure: Box::new(checked) });
        match first_fault.into_inner().unwrap_or_else(PoisonError::into_inner) {
            Some((items, value)) => Err(Error::Distance { items, value }),
            None => result,
        }
    }

    /// Symmetric whatever the measure, since that always sees the lower index first.
    #[inline]
    pub fn distance(&self, a: usize, b: usize) -> f32 {
        (self.measure)(a.min(b), a.max(b)).min(FARTHEST).abs()
    }
}
