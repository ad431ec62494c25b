#![doc = include_str!("../README.md")]

mod catalogue;
mod error;
mod grouping;
mod topics;

pub use catalogue::{Catalogue, ClassId, FOUNDERS, MAX_CLASSES, Recognition};
pub use error::Error;
pub use grouping::{
    Candidate, GroupParams, Grouping, MAX_GROUPS, Method, group, group_with_progress,
};
pub use topics::{TopicParams, topics_from_scratch, topics_of_classes, word_shares};
