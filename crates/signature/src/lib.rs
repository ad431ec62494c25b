#![doc = include_str!("../README.md")]

mod angle;
mod backdrop;
mod color;
mod completion;
mod error;
mod lighting;
mod outline;
mod part;
mod patch;
mod phog;
mod raster;
mod signature;
mod silhouette;
mod size;
mod statistics;
mod texture;
mod vfh;

pub use color::{RGB_BINS, rgb_histogram};
pub use completion::Completion;
pub use error::Error;
pub use part::{Part, Recipe};
pub use phog::{PHOG_BINS, phog};
pub use signature::Signature;
pub use vfh::{VFH_BINS, vfh, view_vfh};
