#![doc = include_str!("../README.md")]

mod axis;
mod cloud;
mod error;
mod view;

pub use axis::Axis;
pub use cloud::{Cloud, Grid, Viewpoint};
pub use error::Error;
pub use view::{Depth, Intrinsics, View};

/// A position or direction. Positions are offsets from a [`Cloud`]'s origin.
pub type Point = [f32; 3];

/// Red, green and blue.
pub type Rgb = [u8; 3];

/// Whether a point takes part in any computation. Sensors mark missing returns with NaN.
#[inline]
pub fn is_finite(point: &Point) -> bool {
    point.iter().all(|value| value.is_finite())
}
