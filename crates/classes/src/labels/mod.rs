//! A few labels from the user: which objects to ask about, and how the others follow.

mod answers;
mod kernel;
mod propagation;
mod questions;

pub(crate) use answers::Answers;
pub use answers::Label;
pub(crate) use propagation::propagate;
pub use questions::MAX_QUESTIONS;
pub(crate) use questions::questions;
