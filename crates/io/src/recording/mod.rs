//! ROS recordings, read without ROS: ROS 1 bags, MCAP and ROS 2's SQLite.

mod bag;
mod container;
mod files;
mod frames;
mod images;
mod index;
mod mcap;
mod messages;
mod placement;
mod sqlite;
mod topics;
mod transforms;
mod wire;

pub use container::MAX_CHUNK_BYTES;
pub use files::is_recording;
pub use frames::{Cut, Recording, RecordingOptions};
pub use placement::Placement;
