//! A map of objects, from the frames of a moving sensor.
//!
//! ```text
//! cloud + pose -> segments -> instances in a map -> descriptions -> classes
//! ```
//!
//! ```
//! use objdisc::geometry::nalgebra::Isometry3;
//! use objdisc::map::{Map, Params};
//! use objdisc::sim::{Kind, RoomParams, scan_room};
//!
//! let room = scan_room(&RoomParams { kinds: vec![Kind::Box; 3], ..Default::default() })?;
//! let mut map = Map::new(Params::default());
//! for frame in 0..5 {
//!     for seen in map.observe(&room.cloud, Isometry3::identity(), 0.1 * f64::from(frame))? {
//!         println!("object {} has {} points", seen.instance, seen.indices.len());
//!     }
//! }
//! assert!(map.objects().all(|object| object.sightings == 5));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod appearance;
mod ceiling;
mod classes;
mod file;
mod frames;
mod learning;
mod object;
mod state;
mod up;
mod view;

pub use classes::{Classes, Label};
pub use objdisc_tracking::{Frame, InstanceId, Sighting};
pub use object::{Object, Seen};
pub use state::Map;

pub use crate::scans::Params;
