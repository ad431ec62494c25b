//! Object classes from 3D scans.
//!
//! ```text
//! cloud -> segments -> samples -> spin images -> words and size -> classes -> topics
//! ```
//!
//! [`discover`] finds the classes in a set of clouds and returns a [`Model`], which classifies new
//! clouds and goes on learning. To hold one cloud at a time, reduce each to a [`Scan`] as it is
//! read and call [`discover_scans`].

mod discover;
mod model;
mod object;
mod params;
mod published;
mod scan;

pub use discover::{Discovery, discover, discover_scans};
pub use model::Model;
pub use objdisc_classes::{Candidate, Method};
pub use object::Object;
pub use params::Params;
pub use scan::{Scan, Summary};
