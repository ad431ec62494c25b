#![doc = include_str!("../README.md")]

mod dendrogram;
mod distance;
mod error;
mod linkage;
mod matrix;
mod merging;
mod metric;

pub use dendrogram::{Dendrogram, Merge};
pub use distance::{chi_squared, intersection, kl_divergence, l1, squared_l2};
pub use error::Error;
pub use linkage::{
    Linkage, MAX_DISTANCE, MAX_ITEMS, Params, cluster, cluster_by, cluster_with_progress,
};
pub use metric::Metric;
