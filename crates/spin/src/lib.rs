#![doc = include_str!("../README.md")]

mod discrete;
mod error;
mod images;

pub use discrete::{DiscreteVocabulary, MAX_LEVELS};
pub use error::Error;
pub use images::{
    Center, ImageParams, Images, Kind, MAX_IMAGE_VALUES, MAX_RASTER_SIDE, Raster, spin_images,
    spin_images_at,
};
