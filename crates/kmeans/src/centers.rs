//! The fitted model.

use std::sync::OnceLock;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::error::count_rows;
use crate::nearest::Search;
use crate::tile::{Lanes, TILE, middle, transpose};

/// Items in one task of an assignment.
const ITEMS_A_TASK: usize = 8 * TILE;

/// Cluster centres, which label any item with the nearest of them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Centers {
    values: Vec<f32>,
    width: usize,
    /// The search and the origin that it measures from, made on first use.
    #[serde(skip)]
    search: OnceLock<(Search, Vec<f32>)>,
}

impl Centers {
    /// Centres from rows of `width` finite values. There must be at least one.
    ///
    /// # Errors
    /// If there is none, or the values do not make whole rows or are not finite.
    pub fn new(values: Vec<f32>, width: usize) -> Result<Self, Error> {
        let centers = Self { values, width, search: OnceLock::new() };
        centers.validate()?;
        Ok(centers)
    }

    /// The number of centres.
    pub fn clusters(&self) -> usize {
        self.values.len() / self.width
    }

    /// The number of values in a centre.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The centres, row after row.
    pub fn values(&self) -> &[f32] {
        &self.values
    }

    /// The nearest centre of each row of `items`; of two equally near, the first.
    ///
    /// Rows are handled 32 at a time, so pass many in one call. A row's label does not depend on
    /// the others.
    ///
    /// # Errors
    /// If the values do not make whole rows of this width, or are not finite.
    pub fn assign(&self, items: &[f32]) -> Result<Vec<usize>, Error> {
        let width = self.width;
        let mut found = vec![0; count_rows(items, width)?];
        let (search, origin) = self.search.get_or_init(|| {
            let origin = middle(&self.values, width);
            (Search::new(&self.values, &origin), origin)
        });
        found.par_chunks_mut(ITEMS_A_TASK).zip(items.par_chunks(ITEMS_A_TASK * width)).for_each(
            |(found, items)| {
                let mut tile = vec![Lanes::default(); width];
                for (found, rows) in found.chunks_mut(TILE).zip(items.chunks(TILE * width)) {
                    transpose(rows, origin, &mut tile);
                    let nearest = search.nearest(&self.values, &tile, rows);
                    found.iter_mut().zip(nearest).for_each(|(label, at)| *label = at as usize);
                }
            },
        );
        Ok(found)
    }

    /// Checks what [`new`](Self::new) does. Call it on centres that were deserialised.
    ///
    /// # Errors
    /// As [`new`](Self::new).
    pub fn validate(&self) -> Result<(), Error> {
        if count_rows(&self.values, self.width)? == 0 { Err(Error::NoCenters) } else { Ok(()) }
    }
}

impl PartialEq for Centers {
    fn eq(&self, other: &Self) -> bool {
        self.width == other.width && self.values == other.values
    }
}
