use std::path::Path;

use objdisc_classes::{Catalogue, CatalogueV1, ClassId, Descriptors, Label, Recognition, Tree};
use objdisc_geometry::View;
use objdisc_manifold::Whitening;
use objdisc_signature::{Completion, Recipe};
use serde::{Deserialize, Serialize};

use super::described::{describe, signatures};
use super::group::Groups;
use super::{Described, Params};
use crate::progress::{map_with_progress, report, stage};
use crate::{Error, Pipeline, Progress, UNWATCHED, model_file};

/// What one view is taken for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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

/// The model as format 1 of the file holds it.
#[derive(Deserialize)]
struct ModelV1 {
    params: Params,
    completion: Completion,
    whitening: Option<Whitening>,
    catalogue: CatalogueV1,
}

impl From<ModelV1> for Model {
    fn from(ModelV1 { params, completion, whitening, catalogue }: ModelV1) -> Self {
        Self { params, completion, whitening, catalogue: catalogue.into() }
    }
}

impl Model {
    /// The model of completed signatures, and their descriptors and classes.
    pub(super) fn fit(
        params: Params,
        completion: Completion,
        rows: Vec<f32>,
        groups: &Groups,
        labels: &[Label],
    ) -> Result<(Self, Vec<f32>, Vec<ClassId>), Error> {
        let width = params.recipe().width();
        let whiten = |classes: &[ClassId]| -> Result<_, Error> {
            let classes: Vec<_> = classes.iter().map(|class| class.0).collect();
            let is_standard = params.recipe() == Recipe::Standard;
            let whitening = is_standard
                .then(|| Whitening::within_clusters(&rows, width, &classes))
                .transpose()?;
            Ok((whitened(whitening.as_ref(), rows.clone())?, whitening))
        };
        let mut classes: Vec<_> = groups.labels.iter().copied().map(ClassId).collect();
        let (mut descriptors, mut whitening) = whiten(&classes)?;
        if !labels.is_empty() {
            let views = Descriptors::new(&descriptors, width)?;
            classes = views.follow_labels(&classes, labels, groups.tree.as_ref())?;
            // What varies within a named class now counts for less.
            (descriptors, whitening) = whiten(&classes)?;
        }
        let known: Vec<_> = classes.iter().copied().map(Some).collect();
        let catalogue =
            Catalogue::with_labels(&Descriptors::new(&descriptors, width)?, &known, labels)?;
        Ok((Self { params, completion, whitening, catalogue }, descriptors, classes))
    }

    /// Recognises the object in a view, which need not have the same images as those of discovery.
    ///
    /// # Errors
    /// If its mask is empty.
    pub fn classify(&self, view: &View) -> Result<Object, Error> {
        let descriptor = self.descriptors(&[Described::new(view, &self.params)?])?;
        Ok(object(self.catalogue.recognize(&descriptor)?, &descriptor))
    }

    /// As [`classify`](Self::classify), for views described under [`params`](Self::params).
    ///
    /// # Errors
    /// If they were described otherwise, or `progress` breaks.
    pub fn classify_described(
        &self,
        views: &[Described],
        progress: Progress,
    ) -> Result<Vec<Object>, Error> {
        recognize(&self.catalogue, &self.descriptors(views)?, progress)
    }

    /// Learns from new views, and says what each is taken for afterwards. Known classes keep their
    /// numbers, and unknown views become a class once enough of them agree.
    ///
    /// # Errors
    /// If a view's mask is empty. The model is then unchanged.
    pub fn learn(&mut self, views: &[View]) -> Result<Vec<Object>, Error> {
        self.learn_described(&describe(views, &self.params)?, UNWATCHED)
    }

    /// As [`learn`](Self::learn), for views described under [`params`](Self::params). If it fails
    /// or is cancelled, the model is as it was.
    ///
    /// # Errors
    /// If they were described otherwise, or `progress` breaks.
    pub fn learn_described(
        &mut self,
        views: &[Described],
        progress: Progress,
    ) -> Result<Vec<Object>, Error> {
        self.learn_labeled(views, &[], progress)
    }

    /// As [`learn_described`](Self::learn_described), with labels for any few views. They name,
    /// merge and split classes as [`Catalogue::learn_labeled`] says, and are remembered for good.
    ///
    /// # Errors
    /// As [`learn_described`](Self::learn_described), or if a label points at no view, is empty or
    /// contradicts another.
    pub fn learn_labeled(
        &mut self,
        views: &[Described],
        labels: &[Label],
        progress: Progress,
    ) -> Result<Vec<Object>, Error> {
        let (descriptors, width) = (self.descriptors(views)?, self.catalogue.width());
        report(progress, 0.1)?;
        let mut catalogue = self.catalogue.clone();
        catalogue.learn_labeled(&Descriptors::new(&descriptors, width)?, labels)?;
        let mut objects = recognize(&catalogue, &descriptors, &stage(progress, 0.6..1.0))?;
        report(progress, 1.0)?;
        self.catalogue = catalogue;
        self.impose(&mut objects, labels);
        Ok(objects)
    }

    /// The places in `objects` of up to 200 that are most worth labelling, the first most of all.
    /// Any first few cover the most ground, given the labels that the model has already.
    ///
    /// # Errors
    /// If the objects come from another model.
    pub fn questions(&self, objects: &[Object]) -> Result<Vec<usize>, Error> {
        self.questions_in(objects, None)
    }

    pub(super) fn questions_in(
        &self,
        objects: &[Object],
        tree: Option<&Tree>,
    ) -> Result<Vec<usize>, Error> {
        let rows = objects.iter().map(|object| &object.descriptor[..]);
        let rows = Descriptors::from_rows(rows, self.catalogue.width())?;
        let classes: Vec<_> = objects.iter().map(|object| object.class).collect();
        Ok(self.catalogue.questions(&rows, &classes, tree)?)
    }

    /// Makes the labelled objects certain.
    pub(super) fn impose(&self, objects: &mut [Object], labels: &[Label]) {
        for Label { object, name } in labels {
            (objects[*object].class, objects[*object].confidence) =
                (self.catalogue.find(name), 1.0);
        }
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
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        model_file::save(path.as_ref(), Pipeline::Views, self)
    }

    /// Reads and checks a saved model.
    ///
    /// # Errors
    /// If the file cannot be read, is damaged, or is no model of views.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        model_file::load::<ModelV1, _>(path.as_ref(), Pipeline::Views, Self::validate)
    }

    /// Checks a model that was decoded by other means than [`load`](Self::load).
    ///
    /// # Errors
    /// If its parts do not agree.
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

fn recognize(
    catalogue: &Catalogue,
    descriptors: &[f32],
    progress: Progress,
) -> Result<Vec<Object>, Error> {
    let rows: Vec<&[f32]> = descriptors.chunks_exact(catalogue.width()).collect();
    map_with_progress(&rows, |row| Ok(object(catalogue.recognize(row)?, row)), progress)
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
