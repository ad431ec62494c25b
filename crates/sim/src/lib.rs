#![doc = include_str!("../README.md")]

mod error;
mod furnished;
mod random;
mod room;
mod shape;
mod solid;
mod table;
mod turntable;
mod walk;

pub use error::Error;
pub use furnished::{FurnishedParams, FurnishedScan, MAX_STATIONS, Place, Scanner, scan_furnished};
pub use room::{
    CorpusParams, Kind, LabeledCloud, MAX_ROOM_OBJECTS, RoomParams, RoomScan, Sensor, scan_corpus,
    scan_lineup, scan_room,
};
pub use table::{MAX_PILES, TableParams, TableScan, scan_table};
pub use turntable::{Category, LabeledView, TurntableParams, turntable};
pub use walk::{Walk, WalkFrame, WalkParams};

/// The most laser beams or pixels that one call may simulate.
pub const MAX_RAYS: usize = 1 << 28;

type Vector = nalgebra::Vector3<f64>;
