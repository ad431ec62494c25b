#![doc = include_str!("../README.md")]

mod algorithm;
mod cluster;
mod clustering;
mod emd;
mod error;
mod graph;
mod growing;
mod instances;
mod items;
mod joining;
mod likeness;
mod mixture;
mod named;
mod number;
mod params;
mod points;
mod progress;
mod rows;
mod single_linkage;
mod span;
mod whitening;

pub use algorithm::Algorithm;
pub use cluster::{
    cluster, cluster_by, cluster_rows, cluster_table, cluster_table_with_progress,
    cluster_with_progress,
};
pub use clustering::Clustering;
pub use emd::{Cemd, MAX_BINS, emd};
pub use error::Error;
pub use graph::{
    EXACT_ITEMS, MAX_NEIGHBORS, Neighbor, NeighborGraph, POINT_WIDTH, neighbor_graph,
    neighbor_graph_by,
};
pub use growing::{Branching, Continuity, Patch};
pub use instances::cluster_instances;
pub use items::Distance;
pub use joining::Candidate;
pub use named::{graph_linkage, manifold_growing, patch_mixture};
pub use number::Number;
pub use params::Params;
pub use progress::Progress;
pub use rows::MAX_ITEMS;
pub use whitening::{MAX_WHITENED_WIDTH, Whitening};
