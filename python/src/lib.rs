//! The native part of the Python package. It converts arrays, calls the libraries and converts back.
//!
//! Doc comments on exported items are their Python docstrings, and `_native.pyi` holds their types.

mod arrays;
mod choices;
mod cloud;
mod clusterers;
mod errors;
mod geometry;
mod jobs;
mod map;
mod models;
mod pickling;
mod reading;
mod recording;
mod results;
mod scans;
mod topics;
mod transport;
mod views;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        cloud::Cloud,
        clusterers::{kmeans, linkage, manifolds, nearest_centers},
        geometry::{normals, segment, spin_images},
        jobs::set_threads,
        map::Map,
        reading::{read, read_view, simulate_rooms},
        recording::Recording,
        scans::{Model, discover},
        topics::{Topics, lda},
        transport::{Cemd, emd},
        views::{View, ViewModel, discover_views},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
