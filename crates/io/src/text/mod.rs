//! The one reader of text tables, behind clouds, tables of numbers and tables of words.
//!
//! A `Sample` of the first lines settles the `Dialect` and the `Layout`. `Rows` then parses the
//! rest in parallel, as it does for ASCII PCD and PLY.

mod cloud;
mod dialect;
mod guess;
mod layout;
mod names;
mod number;
mod records;
mod rows;
mod sample;
mod table;

pub(crate) use cloud::{holds_points, read_cloud};
pub(crate) use dialect::Dialect;
pub use records::read_records;
pub(crate) use rows::Rows;
pub(crate) use table::read_table;
