#![doc = include_str!("../README.md")]

mod chain;
mod corpus;
mod error;
mod fit;
mod gibbs;
mod infer;
mod likelihood;
mod model;
mod params;
mod schedule;
mod score;
mod table;
mod uniforms;

pub use corpus::{Corpus, MAX_OCCURRENCES, MAX_REPEATS};
pub use error::Error;
pub use fit::{Document, Fit, fit, fit_from_classes, fit_with_progress};
pub use infer::Inference;
pub use likelihood::TracePoint;
pub use model::Model;
pub use params::{Classes, MAX_CELLS, MAX_CHAINS, MAX_SWEEPS, MAX_TOPICS, Params};
pub use score::{TopicScore, score_topic_counts};
