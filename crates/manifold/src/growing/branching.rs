//! How many neighbours take an item's label.

use serde::{Deserialize, Serialize};

use crate::Error;
use crate::graph::check_neighbors;

/// To how many of its best neighbours an item passes its label.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Branching {
    /// To those of its first `k` that have no label yet.
    Static {
        /// The branching factor.
        k: usize,
    },
    /// To the first `k_min` that have no label yet, looking through as many as `k_max`. This lets a
    /// cluster jump a gap.
    Dynamic {
        /// How many unlabelled neighbours are sought.
        k_min: usize,
        /// How many neighbours are looked at.
        k_max: usize,
    },
}

impl Branching {
    /// Erai's best setting under CEMD.
    pub const PUBLISHED: Self = Self::Dynamic { k_min: 1, k_max: 21 };

    /// How many neighbours are labelled at most, and how many are looked at.
    pub(super) fn limits(self) -> (usize, usize) {
        match self {
            Self::Static { k } => (k, k),
            Self::Dynamic { k_min, k_max } => (k_min, k_max),
        }
    }

    pub(crate) fn check(self) -> Result<(), Error> {
        match self {
            Self::Static { k } => check_neighbors("k", k),
            Self::Dynamic { k_min, k_max } => {
                check_neighbors("k_max", k_max)?;
                Error::check_count("k_min", k_min, (1..=k_max).contains(&k_min), "from 1 to k_max")
            }
        }
    }
}
