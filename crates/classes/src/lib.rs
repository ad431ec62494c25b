#![doc = include_str!("../README.md")]

mod catalogue;
mod class_id;
mod cues;
mod descriptors;
mod error;
mod grouping;
mod labels;
mod ranking;
mod sample;
mod square;
mod topics;
mod tree;

pub use catalogue::{Catalogue, CatalogueV1, FOUNDERS, MAX_CLASSES, Recognition};
pub use class_id::ClassId;
pub use cues::{Contrast, fill_missing};
pub use descriptors::Descriptors;
pub use error::Error;
pub use grouping::{
    Candidate, GroupParams, Grouping, MAX_GROUPS, Method, group, group_with_progress,
};
pub use labels::{Label, MAX_QUESTIONS};
pub use objdisc_manifold::Progress;
pub use topics::{Priors, TopicParams, topics_from_scratch, topics_of_classes, word_shares};
pub use tree::Tree;
