#![doc = include_str!("../README.md")]
// The formats share their plumbing, of which a build with only some of them needs only a part.
#![cfg_attr(
    not(all(feature = "bin", feature = "images", feature = "pcd", feature = "ply")),
    allow(dead_code, unused_imports, unused_variables)
)]

#[cfg(feature = "files")]
mod atomic;
mod builder;
mod colors;
#[cfg(feature = "e57")]
mod e57;
mod error;
#[cfg(feature = "files")]
mod find;
#[cfg(feature = "bin")]
mod floats;
mod format;
#[cfg(feature = "images")]
mod images;
#[cfg(all(feature = "pcd", feature = "ply"))]
mod labeled;
#[cfg(feature = "las")]
mod las;
mod limits;
#[cfg(feature = "npy")]
mod npy;
mod options;
#[cfg(feature = "pcd")]
mod pcd;
#[cfg(feature = "ply")]
mod ply;
mod point_cloud2;
#[cfg(feature = "text")]
mod poses;
mod read;
#[cfg(feature = "recordings")]
mod recording;
mod scalar;
mod source;
mod table;
#[cfg(feature = "text")]
mod text;
mod unnamed;
#[cfg(feature = "files")]
mod write;

#[cfg(feature = "files")]
pub use atomic::write_atomically;
pub use error::{Error, Place};
#[cfg(all(feature = "files", feature = "images"))]
pub use find::find_views;
#[cfg(feature = "files")]
pub use find::{find_clouds, find_clouds_with, find_passed_over};
#[cfg(feature = "images")]
pub use images::read_view;
#[cfg(all(feature = "pcd", feature = "ply"))]
pub use labeled::write_labeled;
#[cfg(feature = "las")]
pub use las::write_las;
pub use limits::{MAX_COLUMNS, MAX_LINE_BYTES, MAX_PIPE_BYTES, MAX_PIXELS, MAX_POINTS};
pub use options::{CloudFile, DepthCamera, ReadOptions};
#[cfg(feature = "pcd")]
pub use pcd::write_pcd;
#[cfg(feature = "ply")]
pub use ply::write_ply;
pub use point_cloud2::{PointCloud2, PointField};
#[cfg(feature = "text")]
pub use poses::{Poses, Trajectory, pose_from_matrix, read_poses};
#[cfg(feature = "text")]
pub use read::read_table;
pub use read::{read, read_bytes, read_with};
#[cfg(feature = "recordings")]
pub use recording::{Cut, MAX_CHUNK_BYTES, Placement, Recording, RecordingOptions, is_recording};
pub use table::Table;
#[cfg(feature = "text")]
pub use text::read_records;
