//! Recordings in each container, their poses and their images.
#![cfg(feature = "recordings")]

mod containers;
mod images;
mod poses;
mod writer;
