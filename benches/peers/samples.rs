//! Real vectors and histograms, for the rows that cluster or compare them. Each is made once.

use std::sync::OnceLock;

use objdisc::geometry::{Neighborhood, normals};
use objdisc::io::{find_clouds, find_views, read, read_view};
use objdisc::signature::{Recipe, Signature};
use objdisc::spin::{ImageParams, Kind, Raster, spin_images};
use objdisc_benches::data_dir;
use rayon::prelude::*;
use serde_json::Value;

use crate::clouds::facing_origin;
use crate::race::Result;

/// A named matrix.
pub struct Sample {
    pub name: String,
    pub values: Vec<f32>,
    pub width: usize,
}

impl Sample {
    pub fn new(name: &str, values: Vec<f32>, width: usize) -> Self {
        Self { name: format!("{name} ({} x {width})", values.len() / width), values, width }
    }

    pub fn rows(&self) -> std::slice::ChunksExact<'_, f32> {
        self.values.chunks_exact(self.width)
    }

    pub fn json(&self) -> Value {
        self.rows().collect()
    }
}

fn once<T>(cell: &'static OnceLock<T>, make: impl FnOnce() -> Result<T>) -> Result<&'static T> {
    match cell.get() {
        Some(made) => Ok(made),
        None => make().map(|made| cell.get_or_init(|| made)),
    }
}

/// The published signatures of each set of views.
pub fn signatures() -> Result<&'static Vec<Sample>> {
    static MADE: OnceLock<Vec<Sample>> = OnceLock::new();
    let of_set = |set: &str| {
        let files = find_views(&[data_dir().join("views").join(set)], None)?;
        let describe =
            |file| Ok(Signature::new(&read_view(file)?, Recipe::Published)?.values().to_vec());
        let rows: Vec<_> = files.par_iter().map(describe).collect::<Result<_>>()?;
        Ok(Sample::new(set, rows.concat(), Recipe::Published.width()))
    };
    once(&MADE, || ["washington", "coil20", "eth80"].into_iter().map(of_set).collect())
}

/// The bins of each of [`spin_images_by_object`].
pub const IMAGE_WIDTH: usize = 66;

/// For each street object, the spin images of its points.
pub fn spin_images_by_object() -> Result<&'static Vec<Vec<f32>>> {
    static MADE: OnceLock<Vec<Vec<f32>>> = OnceLock::new();
    let params = ImageParams {
        support: 1.0,
        raster: Raster::of_width(5),
        kind: Kind::Standard,
        support_cosine: 0.0,
    };
    let describe = |file| {
        let cloud = read(file)?;
        let normals = normals(cloud.points(), &facing_origin(Neighborhood::Nearest(20)))?;
        Ok(spin_images(cloud.points(), &normals, &params)?
            .iter()
            .flatten()
            .flatten()
            .copied()
            .collect())
    };
    once(&MADE, || {
        find_clouds(&[data_dir().join("objects/sydney")], None)?
            .into_par_iter()
            .map(describe)
            .collect()
    })
}

/// Every eighth of those images.
pub fn some_spin_images() -> Result<Sample> {
    let images = spin_images_by_object()?.iter().flat_map(|images| images.chunks(IMAGE_WIDTH));
    Ok(Sample::new("spin images", images.step_by(8).flatten().copied().collect(), IMAGE_WIDTH))
}
