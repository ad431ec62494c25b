#![doc = include_str!("../README.md")]

mod error;
pub mod map;
mod model_file;
mod progress;
pub mod scans;
pub mod views;

pub use objdisc_classes as classes;
pub use objdisc_eval as eval;
pub use objdisc_geometry as geometry;
pub use objdisc_hierarchy as hierarchy;
#[cfg(feature = "io")]
pub use objdisc_io as io;
pub use objdisc_kmeans as kmeans;
pub use objdisc_lda as lda;
pub use objdisc_manifold as manifold;
pub use objdisc_signature as signature;
#[cfg(feature = "sim")]
pub use objdisc_sim as sim;
pub use objdisc_spin as spin;
pub use objdisc_tracking as tracking;

pub use objdisc_geometry::{Axis, Cloud, View};

pub use error::Error;
pub use model_file::{ModelFault, Pipeline};
pub use objdisc_classes::ClassId;
pub use progress::{Progress, UNWATCHED};
