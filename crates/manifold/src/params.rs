use serde::{Deserialize, Serialize};

use crate::{Branching, Distance, Error};

/// The settings of a clustering. The defaults need no tuning.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Params {
    /// The number of clusters, which is otherwise read from the data.
    pub clusters: Option<usize>,
    /// The distance between rows. [`cluster_by`](crate::cluster_by) uses the caller's instead.
    pub distance: Distance,
    /// Runs the published method with this branching: growing alone, with no joining and so with no
    /// `clusters`.
    pub paper: Option<Branching>,
    /// Seeds the approximate neighbour search and the sampling of large inputs. Small inputs do not
    /// depend on it.
    pub seed: u64,
}

impl Params {
    pub(crate) fn check(&self) -> Result<(), Error> {
        if let Some(clusters) = self.clusters {
            Error::check_count("clusters", clusters, clusters > 0, "at least 1")?;
            let accepted = "left unset for the published method, which finds its own number";
            Error::check_count("clusters", clusters, self.paper.is_none(), accepted)?;
        }
        self.paper.map_or(Ok(()), Branching::check)
    }
}
