#![doc = include_str!("../README.md")]

mod catalogue;
mod error;

pub use catalogue::{Catalogue, ClassId, MAX_CLASSES, Recognition};
pub use error::Error;
