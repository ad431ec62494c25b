use std::path::Path;

use objdisc_classes::{Catalogue, ClassId, Recognition};
use objdisc_geometry::View;
use objdisc_manifold::Whitening;
use objdisc_signature::{Completion, Recipe};
use serde::{Deserialize, Serialize};

use super::described::{describe, signatures};
use super::{Described, Params};
use crate::progress::{map_with_progress, report};
use crate::{Error, Pipeline, Progress, UNWATCHED, model_file};

/// What one view is taken for.
#[derive(Clone, Debug, PartialEq)]
pub struct Object {
    /// `None` for a kind of object that the model has not seen.
    pub class: Option<ClassId>,
    /// From 0 to 1: how likely the view is to belong to its class, or to the nearest if it has
    /// none.
    pub confidence: f32,
    /// The L1 distance between two of these, from one model, says how unlike the views are.
    pub descriptor: Vec<f32>,
}

/// The classes that discovery found, ready to be recognised in new views.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Model {
    params: Params,
    completion: Completion,
    /// From signature to descriptor. The published signature is its own descriptor.
    whitening: Option<Whitening>,
    catalogue: Catalogue,
}

impl Model {
    /// The model of completed signatures with their classes, and their descriptors.
    pub(super) fn fit(
        params: Params,
        completion: Completion,
        rows: Vec<f32>,
        labels: &[usize],
    ) -> Result<(Self, Vec<f32>), Error> {
        let width = params.recipe().width();
        let whitening = match params.recipe() {
            Recipe::Standard => Some(Whitening::within_clusters(&rows, width, labels)?),
            Recipe::Published => None,
        };
        let descriptors = whitened(whitening.as_ref(), rows)?;
        let classes: Vec<_> = labels.iter().map(|&label| Some(ClassId(label))).collect();
        let catalogue = Catalogue::new(&descriptors, width, &classes)?;
        Ok((Self { params, completion, whitening, catalogue }, descriptors))
    }

    /// Recognises the object in a view, which need not have the same images as those of discovery.
    pub fn classify(&self, view: &View) -> Result<Object, Error> {
        let descriptor = self.descriptors(&[Described::new(view, &self.params)?])?;
        Ok(object(self.catalogue.recognize(&descriptor)?, &descriptor))
    }

    /// As [`classify`](Self::classify), for views described under [`params`](Self::params).
    pub fn classify_described(
        &self,
        views: &[Described],
        progress: Progress,
    ) -> Result<Vec<Object>, Error> {
        let descriptors = self.descriptors(views)?;
        let rows: Vec<&[f32]> = descriptors.chunks_exact(self.catalogue.width()).collect();
        map_with_progress(&rows, |row| Ok(object(self.catalogue.recognize(row)?, row)), progress)
    }

    /// Learns from new views, and says what each is taken for afterwards. Known classes keep their
    /// numbers, and unknown views become a class once enough of them agree.
    pub fn learn(&mut self, views: &[View]) -> Result<Vec<Object>, Error> {
        self.learn_described(&describe(views, &self.params)?, UNWATCHED)
    }

    /// As [`learn`](Self::learn), for views described under [`params`](Self::params). If it fails
    /// or is cancelled, the model is as it was.
    pub fn learn_described(
        &mut self,
        views: &[Described],
        progress: Progress,
    ) -> Result<Vec<Object>, Error> {
        let descriptors = self.descriptors(views)?;
        report(progress, 0.1)?;
        let mut catalogue = self.catalogue.clone();
        let found = catalogue.learn(&descriptors)?;
        report(progress, 1.0)?;
        self.catalogue = catalogue;
        let rows = descriptors.chunks_exact(self.catalogue.width());
        Ok(found.into_iter().zip(rows).map(|(found, row)| object(found, row)).collect())
    }

    /// The settings of the discovery that made it.
    pub fn params(&self) -> &Params {
        &self.params
    }

    /// Its classes and their names.
    pub fn catalogue(&self) -> &Catalogue {
        &self.catalogue
    }

    /// For naming classes.
    pub fn catalogue_mut(&mut self) -> &mut Catalogue {
        &mut self.catalogue
    }

    /// Writes the model whole, or leaves the file as it was.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        model_file::save(path.as_ref(), Pipeline::Views, self)
    }

    /// Reads and checks a saved model.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        model_file::load(path.as_ref(), Pipeline::Views, Self::validate)
    }

    /// Checks a model that was decoded by other means than [`load`](Self::load).
    pub fn validate(&self) -> Result<(), Error> {
        self.params.validate()?;
        self.completion.validate()?;
        self.catalogue.validate()?;
        self.whitening.iter().try_for_each(Whitening::validate)?;
        let recipe = self.params.recipe();
        let whitened_width = (recipe == Recipe::Standard).then_some(recipe.width());
        let agree = self.completion.recipe() == recipe
            && self.catalogue.width() == recipe.width()
            && self.whitening.as_ref().map(Whitening::width) == whitened_width;
        if agree { Ok(()) } else { Err(Error::Settings("its parts are for different signatures")) }
    }

    fn descriptors(&self, views: &[Described]) -> Result<Vec<f32>, Error> {
        whitened(self.whitening.as_ref(), self.completion.complete(&signatures(views))?)
    }
}

fn whitened(whitening: Option<&Whitening>, rows: Vec<f32>) -> Result<Vec<f32>, Error> {
    Ok(match whitening {
        Some(whitening) => whitening.apply(&rows)?,
        None => rows,
    })
}

fn object(found: Recognition, descriptor: &[f32]) -> Object {
    Object { class: found.class, confidence: found.confidence, descriptor: descriptor.to_vec() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::{TurntableParams, turntable};

    #[test]
    fn a_model_that_has_lost_its_whitening_is_refused() {
        let params = TurntableParams { objects: 2, views_each: 4, ..Default::default() };
        let views: Vec<_> = turntable(&params).unwrap().into_iter().map(|shot| shot.view).collect();
        let model = crate::views::discover(&views, &Params::default()).unwrap().model;
        assert!(model.validate().is_ok());
        assert!(Model { whitening: None, ..model }.validate().is_err());
    }
}
