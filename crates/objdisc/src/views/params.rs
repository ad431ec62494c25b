use objdisc_classes::MAX_CLASSES;
use objdisc_manifold::Distance;
use objdisc_signature::Recipe;
use serde::{Deserialize, Serialize};

use crate::Error;

/// How views are grouped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Method {
    /// Along the neighbour graph, which follows an object as it turns.
    #[default]
    Manifold,
    /// Around centres: Erai's baseline.
    KMeans,
    /// By average linkage, in time and memory quadratic in the views.
    Hierarchy,
    /// By Erai's manifold growing alone, which finds its own number of clusters. With `paper`, the
    /// default runs this.
    Growing,
}

/// The settings of discovery from views. The defaults need no tuning.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Params {
    /// The number of classes, at most 4,096. Without it, every method takes the number that
    /// [`Method::Manifold`] reads from the data, which is that of single objects rather than kinds.
    pub classes: Option<usize>,
    /// How views are grouped.
    pub method: Method,
    /// The distance between signatures: Euclidean by default, and CEMD for `paper`. CEMD compares
    /// histograms, so it brings the published signature with it.
    pub distance: Option<Distance>,
    /// Runs Erai's method as published: VFH, RGB and PHOG, and growing with no joining.
    pub paper: bool,
    /// Seeds k-means and the neighbour search of large sets.
    pub seed: u64,
}

impl Params {
    /// Checks the settings. The pipeline does so too; call this to fail before any view is read.
    ///
    /// # Errors
    /// If a value is out of range, or two do not go together.
    pub fn validate(&self) -> Result<(), Error> {
        if self.paper && self.classes.is_some() {
            return Err(Error::Published("finds its own number of classes: leave it unset"));
        }
        self.classes.map_or(Ok(()), |classes| check_classes("classes", classes))?;
        let refusal = match (self.method, self.distance) {
            _ if self.classes == Some(0) => "classes is 0, but must be at least 1",
            (Method::Growing, _) if self.classes.is_some() => {
                "growing finds its own number of clusters: leave classes unset"
            }
            (Method::KMeans, Some(Distance::L1 | Distance::Cemd)) => {
                "k-means is Euclidean: leave the distance unset, or use another method"
            }
            (Method::Hierarchy, Some(Distance::Cemd)) => {
                "CEMD is too slow for every pair of a hierarchy: use L1, L2 or the manifold method"
            }
            _ => return Ok(()),
        };
        Err(Error::Settings(refusal))
    }

    pub(super) fn recipe(&self) -> Recipe {
        let histograms = self.paper || self.distance == Some(Distance::Cemd);
        if histograms { Recipe::Published } else { Recipe::Standard }
    }

    /// The distance by which the views are grouped. The baselines cannot use the CEMD of `paper`.
    pub fn distance(&self) -> Distance {
        match (self.method, self.manifold_distance()) {
            (Method::KMeans, _) => Distance::L2,
            (Method::Hierarchy, Distance::Cemd) => Distance::L1,
            (_, distance) => distance,
        }
    }

    /// That of the manifold method, which also counts the classes for the baselines.
    pub(super) fn manifold_distance(&self) -> Distance {
        self.distance.unwrap_or(if self.paper { Distance::Cemd } else { Distance::L2 })
    }
}

/// Passes a number of classes that a catalogue can hold.
pub(super) fn check_classes(name: &'static str, classes: usize) -> Result<(), Error> {
    const _: () = assert!(MAX_CLASSES == 4096, "the message below names the limit");
    if classes <= MAX_CLASSES {
        return Ok(());
    }
    let (value, accepted) = (classes as f64, "at most 4096");
    Err(objdisc_manifold::Error::Parameter { name, value, accepted }.into())
}
