//! The fitted model: classification, learning and its file.

use std::path::Path;

use objdisc_classes::{Catalogue, ClassId, topics_of_classes};
use objdisc_geometry::{Cloud, quantile};
use objdisc_lda::Inference;
use objdisc_spin::{Describer, Description, PublishedDescriber, Subject};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::object::{Verdict, objects};
use super::scan::{reduce_all, subjects};
use super::{Object, Params, Scan, published};
use crate::progress::{map_with_progress, report, stage};
use crate::{Error, Pipeline, Progress, UNWATCHED, model_file};

/// Sizes that are this many times off are in another unit. An inch is a 39th of a metre.
const OTHER_UNIT: f32 = 30.0;

/// The classes that were discovered, and all that is needed to recognise them in new scans.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Model {
    pub(super) params: Params,
    pub(super) words: Words,
    pub(super) topics: objdisc_lda::Model,
    pub(super) catalogue: Catalogue,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Words {
    Learnt(Box<Describer>),
    Published(PublishedDescriber),
}

impl Model {
    /// The objects in one cloud, which is segmented as the model's own were.
    pub fn classify(&self, cloud: &Cloud) -> Result<Vec<Object>, Error> {
        // Entering the pool once is quicker than waking it for each step.
        rayon::scope(|_| self.classify_scans(&[Scan::new(cloud, &self.params)?], UNWATCHED))
    }

    /// The objects in clouds that are already reduced. None affects the result for another.
    pub fn classify_scans(&self, scans: &[Scan], progress: Progress) -> Result<Vec<Object>, Error> {
        let classify = |subject: &Subject| match &self.words {
            Words::Learnt(describer) => {
                let description = describer.describe(subject)?;
                let found = self.catalogue.recognize(&description.descriptor)?;
                Ok(self.verdict(description, found.class, found.confidence))
            }
            Words::Published(describer) => {
                Ok(published::verdict(&self.topics, &describer.words(subject.sample)?))
            }
        };
        Ok(objects(scans, map_with_progress(&subjects(scans, &self.params)?, classify, progress)?))
    }

    /// Learns from more clouds without the earlier ones, and returns their objects.
    ///
    /// Known classes keep their numbers. Objects of an unknown kind are remembered, and become a
    /// new class once enough of them agree. Clouds in [another unit](Self::check_unit) are refused.
    /// After an error the model is unchanged.
    pub fn learn(&mut self, clouds: &[Cloud]) -> Result<Vec<Object>, Error> {
        self.learn_scans(&reduce_all(clouds, &self.params)?, UNWATCHED)
    }

    /// [`learn`](Self::learn) from clouds that are already reduced.
    pub fn learn_scans(
        &mut self,
        scans: &[Scan],
        progress: Progress,
    ) -> Result<Vec<Object>, Error> {
        let Words::Learnt(describer) = &self.words else {
            return Err(Error::Published("cannot go on learning: its words and topics are fixed"));
        };
        self.check_unit(scans)?;
        let subjects = subjects(scans, &self.params)?;
        let descriptions = describe_all(describer, &subjects, &stage(progress, 0.0..0.6))?;
        let mut catalogue = self.catalogue.clone();
        let found = catalogue.learn(&descriptors(&descriptions))?;
        let topics = topics_of(&catalogue, &self.params)?;
        report(progress, 1.0)?;
        (self.catalogue, self.topics) = (catalogue, topics);
        let verdicts = (descriptions.into_par_iter().zip(found))
            .map(|(description, found)| self.verdict(description, found.class, found.confidence));
        Ok(objects(scans, verdicts.collect()))
    }

    /// Gives [`Error::OtherUnit`] if the median object is over 30 times larger or smaller than the
    /// model's was. A model that was given its scale does not know that size, and passes all.
    pub fn check_unit(&self, scans: &[Scan]) -> Result<(), Error> {
        let diameters = subjects(scans, &self.params)?.into_iter().map(|one| one.sample.diameter());
        let ratio = quantile(diameters, 0.5).map_or(1.0, |median| median / self.scale());
        let fits = self.params.scale.is_some() || ratio.max(ratio.recip()) <= OTHER_UNIT;
        fits.then_some(()).ok_or(Error::OtherUnit { ratio })
    }

    pub(super) fn verdict(
        &self,
        Description { words, descriptor }: Description,
        class: Option<ClassId>,
        confidence: f32,
    ) -> Verdict {
        let Inference { mixture, topics, .. } = self.topics.infer(&words);
        Verdict { class, confidence, mixture, key_topics: topics, descriptor }
    }

    /// The settings with which it was made.
    pub fn params(&self) -> &Params {
        &self.params
    }

    /// The size of a typical object, as given or as read from the data.
    pub fn scale(&self) -> f32 {
        match &self.words {
            Words::Learnt(describer) => describer.scale(),
            Words::Published(describer) => describer.scale(),
        }
    }

    /// The widest support of the spin images, as given or as derived from the scale.
    pub fn support(&self) -> f32 {
        match &self.words {
            Words::Learnt(describer) => describer.support(),
            Words::Published(describer) => describer.support(),
        }
    }

    /// The classes and their names.
    pub fn catalogue(&self) -> &Catalogue {
        &self.catalogue
    }

    /// The classes, to name them.
    pub fn catalogue_mut(&mut self) -> &mut Catalogue {
        &mut self.catalogue
    }

    /// Writes the model to `path` whole, or leaves what was there.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        model_file::save(path.as_ref(), Pipeline::Scans, self)
    }

    /// Reads a model that [`save`](Self::save) wrote.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        model_file::load(path.as_ref(), Pipeline::Scans, Self::validate)
    }

    /// Checks the invariants, as is needed after decoding.
    pub fn validate(&self) -> Result<(), Error> {
        self.params.validate()?;
        match &self.words {
            Words::Learnt(describer) => describer.validate()?,
            Words::Published(describer) => describer.validate()?,
        }
        self.topics.validate().map_err(objdisc_classes::Error::from)?;
        self.catalogue.validate()?;
        let agree = self.topics.topics() <= self.catalogue.classes()
            && (self.params.paper || self.catalogue.width() == Describer::WIDTH)
            && self.params.paper == matches!(self.words, Words::Published(_));
        Ok(agree.then_some(()).ok_or(objdisc_classes::Error::InconsistentCatalogue)?)
    }
}

pub(super) fn describe_all(
    describer: &Describer,
    subjects: &[Subject],
    progress: Progress,
) -> Result<Vec<Description>, Error> {
    map_with_progress(subjects, |subject| Ok(describer.describe(subject)?), progress)
}

pub(super) fn descriptors(descriptions: &[Description]) -> Vec<f32> {
    descriptions.iter().flat_map(|description| &description.descriptor).copied().collect()
}

/// Topics are fitted to the objects that the catalogue remembers, so they follow it as it learns.
pub(super) fn topics_of(
    catalogue: &Catalogue,
    params: &Params,
) -> Result<objdisc_lda::Model, Error> {
    let (classes, documents): (Vec<_>, Vec<_>) =
        catalogue.exemplars().map(|(class, row)| (class, Describer::document(row))).unzip();
    let params = params.topics(catalogue.classes(), Describer::WORDS);
    Ok(topics_of_classes(&documents, &classes, &params)?)
}
