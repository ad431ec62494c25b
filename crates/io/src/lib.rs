#![doc = include_str!("../README.md")]

mod atomic;
mod builder;
mod depth;
mod error;
mod find;
mod floats;
#[cfg(feature = "las")]
mod las;
mod limits;
mod pcd;
mod picture;
mod ply;
mod point_cloud2;
mod read;
mod scalar;
mod source;
mod text;
mod view;
mod write;

pub use atomic::write_atomically;
pub use depth::DepthCamera;
pub use error::{Error, Place};
pub use find::{find_clouds, find_clouds_with, find_views};
pub use limits::{MAX_COLUMNS, MAX_LINE_BYTES, MAX_PIPE_BYTES, MAX_PIXELS, MAX_POINTS};
pub use pcd::write_pcd;
pub use ply::write_ply;
pub use point_cloud2::{PointCloud2, PointField};
pub use read::{CloudFile, ReadOptions, read, read_bytes, read_with};
pub use text::{Table, read_records, read_table};
pub use view::read_view;
