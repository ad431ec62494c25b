#![doc = include_str!("../README.md")]

mod agreement;
mod confusion;
mod error;
mod knn;

pub use agreement::{Agreement, agreement};
pub use confusion::{Confusion, MAX_CELLS};
pub use error::Error;
pub use knn::{knn_classify, knn_vote};
