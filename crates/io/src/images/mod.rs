//! PNG and JPEG: depth images as clouds, and pictures as views.

pub(crate) mod depth;
pub(crate) mod picture;
pub(crate) mod view;

pub use view::read_view;
