//! Neighbour graphs, growing and the clustering of points, through the public API.

mod degenerate;
mod graph;
mod growing;
mod points;
mod scene;
