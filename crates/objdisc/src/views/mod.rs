//! Objects from camera views: colour, depth and mask → signature → neighbours → instances → kinds.
//!
//! ```
//! use objdisc::sim::{TurntableParams, turntable};
//! use objdisc::views::{Params, discover};
//!
//! let shots = turntable(&TurntableParams { objects: 3, views_each: 24, ..Default::default() })?;
//! let views: Vec<_> = shots.into_iter().map(|shot| shot.view).collect();
//!
//! let found = discover(&views, &Params { classes: Some(3), ..Params::default() })?;
//! assert_eq!(found.model.classify(&views[0])?.class, found.objects[0].class);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod described;
mod discover;
mod group;
mod model;
mod params;

pub use described::Described;
pub use discover::{Discovery, discover, discover_described, discover_labeled};
pub use model::{Model, Object};
pub use objdisc_classes::{Candidate, Label, Tree};
pub use objdisc_manifold::Distance;
pub use params::{Method, Params};
