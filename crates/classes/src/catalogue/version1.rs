//! The catalogue as format 1 of the model file holds it.

use serde::Deserialize;

use super::Catalogue;
use super::calibration::Limits;
use super::class::{Class, Exemplar};

/// A [`Catalogue`] that release 0.1 serialised. Converted, it gives the same answers as it did.
#[derive(Clone, Debug, Deserialize)]
pub struct CatalogueV1 {
    width: usize,
    classes: Vec<ClassV1>,
    limits: Limits,
    unknown: Vec<Vec<f32>>,
}

#[derive(Clone, Debug, Deserialize)]
struct ClassV1 {
    exemplars: Vec<Vec<f32>>,
    mean: Vec<f32>,
    spread: f32,
    name: Vec<char>,
}

impl From<CatalogueV1> for Catalogue {
    fn from(CatalogueV1 { width, classes, limits, unknown }: CatalogueV1) -> Self {
        let class = |ClassV1 { exemplars, mean, spread, name }| {
            let exemplar = |descriptor| Exemplar { descriptor, spread, labeled: false };
            Class { exemplars: exemplars.into_iter().map(exemplar).collect(), mean, name }
        };
        let classes = classes.into_iter().map(class).collect();
        Self { width, resolution: 0.0, classes, limits, unknown }
    }
}
