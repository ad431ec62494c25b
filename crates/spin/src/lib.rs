#![doc = include_str!("../README.md")]

mod appearance;
mod bins;
mod describe;
mod discrete;
mod error;
mod images;
mod published;
mod sample;

pub use appearance::{PALETTE_WIDTH, intensity_quantiles, palette};
pub use describe::{DescribeParams, Describer, Description, Layout, Part, Subject};
pub use discrete::{DiscreteVocabulary, MAX_LEVELS};
pub use error::Error;
pub use images::{
    Center, ImageParams, Images, Kind, MAX_IMAGE_VALUES, MAX_RASTER_SIDE, Raster, spin_images,
    spin_images_at, spin_images_with_progress,
};
pub use published::PublishedDescriber;
pub use sample::{MAX_SAMPLE_POINTS, Sample};
