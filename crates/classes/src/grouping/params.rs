//! The settings of a grouping.

use serde::{Deserialize, Serialize};

use crate::Error;

/// The most classes that can be asked for or chosen.
pub const MAX_GROUPS: usize = 256;

/// What decides the classes.
// Model files hold a variant's place, so new ones go last.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Method {
    /// Latent Dirichlet allocation: an object's class is its heaviest topic. The sampler starts
    /// from the classes of [`Rank`](Self::Rank), and is free to leave them.
    Lda,
    /// Average linkage on distances, the baseline of Endres et al. Time and memory are quadratic.
    Hierarchy,
    /// [`objdisc_manifold::cluster`]: linkage along a sparse graph of neighbours.
    Manifold,
    /// Average linkage on the reciprocal ranks that objects give each other.
    #[default]
    Rank,
    /// Erai's manifold growing. It finds its own number of classes; to meet a given one, its
    /// clusters are joined or parted as [`Rank`](Self::Rank) would.
    Growing,
}

/// The settings of [`group`](crate::group).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GroupParams {
    /// The number of classes; chosen from the data if `None`.
    pub classes: Option<usize>,
    /// How the classes are found.
    pub method: Method,
    /// The seed of the random draws.
    pub seed: u64,
}

impl GroupParams {
    /// Checks that this many `objects` can be grouped.
    ///
    /// # Errors
    /// If there are none or fewer than the classes, or the number of classes is out of range.
    pub fn check(&self, objects: usize) -> Result<(), Error> {
        match self.classes {
            Some(classes) if !(1..=MAX_GROUPS).contains(&classes) => {
                Err(Error::ClassCount(classes))
            }
            _ if objects == 0 => Err(Error::NoObjects),
            Some(classes) if classes > objects => Err(Error::TooFewObjects { classes, objects }),
            _ => Ok(()),
        }
    }
}

/// The evidence for one number of classes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Candidate {
    /// The number.
    pub classes: usize,
    /// Higher is better.
    pub score: f32,
}
