//! Whole-scan segmentation on scenes that are built here.

mod background;
mod degenerate;
mod objects;
mod stage;
