//! Neighbour graphs, growing and the clustering of points, through the public API.

mod blobs;
mod degenerate;
mod graph;
mod growing;
mod named;
mod points;
mod scene;
