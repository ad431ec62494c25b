#![doc = include_str!("../README.md")]

mod association;
mod bounds;
mod division;
mod error;
mod frame;
mod fusion;
mod lifecycle;
mod links;
mod motion;
mod nearest;
mod overlap;
mod patch;
mod pose_check;
mod range_image;
mod reentry;
mod relabel;
mod shape;
mod store;
mod track;
mod tracker;

pub use division::Sighting;
pub use error::Error;
pub use frame::Frame;
pub use pose_check::{PoseFault, check_poses};
pub use track::{InstanceId, Track};
pub use tracker::{Tracker, Update};
