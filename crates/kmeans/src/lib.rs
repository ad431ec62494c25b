#![doc = include_str!("../README.md")]

mod centers;
mod error;
mod items;
mod lloyd;
mod nearest;
mod seeding;
mod tile;

pub use centers::Centers;
pub use error::Error;
pub use lloyd::{Fit, MAX_RESTARTS, Params, fit, fit_with_progress};
