//! Object classes from 3D scans.
//!
//! ```text
//! cloud -> segments -> samples -> words, size, layout, colour -> classes -> topics
//! ```
//!
//! [`discover`] finds the classes in a set of clouds and returns a [`Model`], which classifies new
//! clouds and goes on learning. To hold one cloud at a time, reduce each to a [`Scan`] as it is
//! read and call [`discover_scans`].

mod cues;
mod discover;
mod labels;
mod model;
mod object;
mod params;
mod published;
mod repeats;
mod scan;
mod units;

pub use discover::{Discovery, discover, discover_labeled, discover_scans};
pub use labels::Label;
pub use model::Model;
pub use objdisc_classes::{Candidate, Method, Tree};
pub use object::{Object, PointLabel, point_labels};
pub use params::Params;
pub use scan::{Scan, Summary};
pub use units::check_units;
