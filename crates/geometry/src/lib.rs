#![doc = include_str!("../README.md")]

mod axis;
mod cells;
mod cloud;
mod connected;
mod error;
mod extent;
mod lanes;
mod nearest;
mod normals;
mod oriented_box;
mod plane;
mod principal;
mod quantile;
mod radius;
mod radix;
mod segmentation;
mod sets;
mod spacing;
mod thin;
mod tree;
pub mod vector;
mod view;

pub use axis::Axis;
pub use cloud::{Cloud, Grid, Viewpoint};
pub use connected::connected_segments;
pub use error::Error;
/// The version of nalgebra whose points and poses this crate takes.
pub use nalgebra;
pub use nearest::{NearestSearch, Neighbor};
pub use normals::{MAX_NEAREST, Neighborhood, Normal, NormalParams, normals};
pub use oriented_box::OrientedBox;
pub use plane::{Plane, PlaneFit, PlaneParams, fit_plane};
pub use principal::Principal;
pub use quantile::quantile;
pub use radius::RadiusSearch;
pub use segmentation::{Dropped, Role, Scene, SceneParams, Segment, segment, segment_with_ground};
pub use spacing::{spacing, spread_sample};
pub use thin::{Thinned, voxel_thin};
pub use tree::compact_order;
pub use view::{Depth, Intrinsics, View};

/// A position or direction. Positions are offsets from a [`Cloud`]'s origin.
pub type Point = [f32; 3];

/// The most points that an algorithm takes, as indices are `u32`.
pub const MAX_POINTS: usize = 4_000_000_000;

/// Red, green and blue.
pub type Rgb = [u8; 3];

/// Whether a point takes part in any computation. Sensors mark missing returns with NaN.
#[inline]
pub fn is_finite(point: &Point) -> bool {
    point[0].is_finite() & point[1].is_finite() & point[2].is_finite()
}
