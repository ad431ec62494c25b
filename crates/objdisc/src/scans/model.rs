//! The fitted model: classification, learning and its file.

use std::path::Path;

use objdisc_classes::{
    Catalogue, CatalogueV1, ClassId, Descriptors, Method, fill_missing, topics_of_classes,
};
use objdisc_geometry::Cloud;
use objdisc_lda::Inference;
use objdisc_spin::{Describer, Description, PublishedDescriber};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::cues::Weights;
use super::labels::{self, Label};
use super::object::{Object, Verdict, objects};
use super::params::Params;
use super::repeats::Repeats;
use super::scan::{Scan, Sighting, reduce_all, sightings};
use super::units;
use crate::progress::{map_with_progress, report, stage};
use crate::{Error, Pipeline, Progress, UNWATCHED, model_file};

/// The classes that were discovered, and all that is needed to recognise them in new scans.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Model {
    pub(super) params: Params,
    pub(super) words: Words,
    pub(super) weights: Weights,
    pub(super) topics: objdisc_lda::Model,
    pub(super) catalogue: Catalogue,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Words {
    Learnt(Box<Describer>),
    Published(PublishedDescriber),
}

/// The model as format 1 of the file holds it.
#[derive(Deserialize)]
struct ModelV1 {
    params: Params,
    words: Words,
    topics: objdisc_lda::Model,
    catalogue: CatalogueV1,
}

impl From<ModelV1> for Model {
    fn from(ModelV1 { mut params, words, topics, catalogue }: ModelV1) -> Self {
        // In format 1 this stood for the default, which was LDA only in the published method.
        if params.method == Method::Lda && !params.paper {
            params.method = Method::default();
        }
        Self {
            params,
            words,
            weights: Weights::WORDS_AND_SIZE,
            topics,
            catalogue: catalogue.into(),
        }
    }
}

impl Model {
    /// The objects in one cloud, which is segmented as the model's own were. The cloud need not
    /// have the colours or intensities that those had.
    ///
    /// # Errors
    /// If the cloud cannot be segmented.
    pub fn classify(&self, cloud: &Cloud) -> Result<Vec<Object>, Error> {
        // Entering the pool once is quicker than waking it for each step.
        rayon::scope(|_| self.classify_scans(&[Scan::new(cloud, &self.params)?], UNWATCHED))
    }

    /// The objects in clouds that are already reduced. None affects the result for another.
    ///
    /// # Errors
    /// If the scans and the model differ in [`Params::paper`], or `progress` breaks.
    pub fn classify_scans(&self, scans: &[Scan], progress: Progress) -> Result<Vec<Object>, Error> {
        let classify = |sighting: &Sighting| match &self.words {
            Words::Learnt(describer) => {
                let (words, descriptor) = self.describe(describer, sighting)?;
                let found = self.catalogue.recognize(&descriptor)?;
                Ok(self.verdict(&words, descriptor, found.class, found.confidence))
            }
            Words::Published(describer) => {
                Ok(Verdict::of_topics(&self.topics, &describer.words(sighting.subject.sample)?))
            }
        };
        Ok(objects(scans, map_with_progress(&sightings(scans, &self.params)?, classify, progress)?))
    }

    /// Learns from more clouds without the earlier ones, and returns their objects.
    ///
    /// Known classes keep their numbers. Objects of an unknown kind are remembered, and become a
    /// new class once enough of them agree. Seeing an object again changes nothing.
    ///
    /// # Errors
    /// If a cloud is in [another unit](Self::check_unit), or the model is of the published method.
    /// The model is then unchanged.
    pub fn learn(&mut self, clouds: &[Cloud]) -> Result<Vec<Object>, Error> {
        self.learn_scans(&reduce_all(clouds, &self.params)?, UNWATCHED)
    }

    /// [`learn`](Self::learn) from clouds that are already reduced.
    ///
    /// # Errors
    /// As [`learn`](Self::learn), and [`Error::Cancelled`].
    pub fn learn_scans(
        &mut self,
        scans: &[Scan],
        progress: Progress,
    ) -> Result<Vec<Object>, Error> {
        self.learn_labeled(scans, &[], progress)
    }

    /// [`learn_scans`](Self::learn_scans), with labels for any few objects. They name, merge and
    /// split classes as [`Catalogue::learn_labeled`] says, and are remembered for good.
    ///
    /// # Errors
    /// As [`learn_scans`](Self::learn_scans), or if a label points at no segment, is empty or
    /// contradicts another.
    pub fn learn_labeled(
        &mut self,
        scans: &[Scan],
        labels: &[Label],
        progress: Progress,
    ) -> Result<Vec<Object>, Error> {
        let Words::Learnt(describer) = &self.words else {
            return Err(Error::Published("cannot go on learning: its words and topics are fixed"));
        };
        self.check_unit(scans)?;
        let sightings = sightings(scans, &self.params)?;
        let taught = labels::of_sightings(scans, &sightings, labels)?;
        let describe = |sighting: &Sighting| self.describe(describer, sighting);
        let described = map_with_progress(&sightings, describe, &stage(progress, 0.0..0.6))?;
        let (words, rows): (Vec<_>, Vec<_>) = described.into_iter().unzip();
        let repeats =
            Repeats::by_place(&sightings).confirmed(&rows, self.weights.resolution(), &taught);

        let mut catalogue = self.catalogue.clone();
        let distinct =
            self.weights.descriptors(repeats.distinct(&rows))?.with_clutter(!self.params.segmented);
        catalogue.learn_labeled(&distinct, &repeats.labels(&taught))?;
        labels::add_classes(&mut catalogue, labels)?;
        let topics = topics_of(&catalogue, &self.params)?;
        let found =
            rows.par_iter().map(|row| catalogue.recognize(row)).collect::<Result<Vec<_>, _>>()?;
        report(progress, 1.0)?;
        (self.catalogue, self.topics) = (catalogue, topics);

        let verdicts = (words, rows, found).into_par_iter();
        let verdicts = verdicts
            .map(|(words, row, found)| self.verdict(&words, row, found.class, found.confidence));
        let mut objects = objects(scans, verdicts.collect());
        labels::impose(&mut objects, scans, labels, &self.catalogue);
        Ok(objects)
    }

    /// The places in `objects` of up to 200 that are most worth labelling, the first most of all.
    /// Any first few cover the most ground, given the labels that the model has already.
    ///
    /// # Errors
    /// If the objects come from another model.
    pub fn questions(&self, objects: &[Object]) -> Result<Vec<usize>, Error> {
        let places: Vec<_> = (0..objects.len()).filter(|&at| !objects[at].is_scrap()).collect();
        let rows = places.iter().map(|&at| &objects[at].descriptor[..]);
        let rows = Descriptors::from_rows(rows, self.catalogue.width())?;
        let rows = rows.with_clutter(!self.params.segmented);
        let classes: Vec<_> = places.iter().map(|&at| objects[at].class).collect();
        let questions = self.catalogue.questions(&rows, &classes, None)?;
        Ok(questions.into_iter().map(|question| places[question]).collect())
    }

    /// Checks that scans have the model's unit of length. A model that was given its scale does not
    /// know the size of its objects, and passes all.
    ///
    /// # Errors
    /// [`Error::OtherUnit`] if the objects of all scans are over 30 times larger or smaller than
    /// the model's were, and [`Error::MixedUnits`] if those of some are.
    pub fn check_unit(&self, scans: &[Scan]) -> Result<(), Error> {
        self.params.scale.map_or_else(|| units::check_against(scans, self.scale()), |_| Ok(()))
    }

    /// What the segment lacks is borrowed from the most similar objects that are remembered.
    fn describe(&self, describer: &Describer, sighting: &Sighting) -> Result<Described, Error> {
        let (words, mut descriptor) = describe(describer, &self.weights, sighting)?;
        fill_missing(&mut descriptor, self.catalogue.exemplars().map(|(_, row)| row));
        Ok((words, descriptor))
    }

    pub(super) fn verdict(
        &self,
        words: &[u32],
        descriptor: Vec<f32>,
        class: Option<ClassId>,
        confidence: f32,
    ) -> Verdict {
        let Inference { mixture, topics, .. } = self.topics.infer(words);
        Verdict { class, confidence, mixture, key_topics: topics, descriptor }
    }

    /// As [`Catalogue::renumber`]. The topics follow their classes.
    pub(crate) fn renumber(&mut self, numbers: &[ClassId]) -> Result<(), Error> {
        if !numbers.is_sorted() {
            self.catalogue.renumber(numbers)?;
            self.topics = topics_of(&self.catalogue, &self.params)?;
        }
        Ok(())
    }

    /// Whether colour counts in its classes.
    pub fn uses_color(&self) -> bool {
        self.weights.uses_color()
    }

    /// Whether the intensity of lidar returns does.
    pub fn uses_intensity(&self) -> bool {
        self.weights.uses_intensity()
    }

    /// Whether it describes objects as they stand. If not, [`Params::up`] and a cloud's own up have
    /// no effect on the class of a segment.
    pub fn uses_up(&self) -> bool {
        matches!(&self.words, Words::Learnt(describer) if describer.uses_up())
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
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        model_file::save(path.as_ref(), Pipeline::Scans, self)
    }

    /// Reads a model that [`save`](Self::save) wrote, in this release or an earlier one.
    ///
    /// # Errors
    /// If the file cannot be read, is damaged, or is no model of scans.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        model_file::load::<ModelV1, _>(path.as_ref(), Pipeline::Scans, Self::validate)
    }

    /// Checks the invariants, as is needed after decoding.
    ///
    /// # Errors
    /// If its parts do not agree.
    pub fn validate(&self) -> Result<(), Error> {
        self.params.validate()?;
        match &self.words {
            Words::Learnt(describer) => describer.validate()?,
            Words::Published(describer) => describer.validate()?,
        }
        self.topics.validate()?;
        self.catalogue.validate()?;
        let agree = self.topics.topics() <= self.catalogue.classes()
            && (self.params.paper || self.catalogue.width() == self.weights.width())
            && self.weights.is_sound()
            && self.params.paper == matches!(self.words, Words::Published(_));
        Ok(agree.then_some(()).ok_or(objdisc_classes::Error::InconsistentCatalogue)?)
    }
}

/// A segment's document and its descriptor.
type Described = (Vec<u32>, Vec<f32>);

/// What the segment lacks is NaN.
pub(super) fn describe(
    describer: &Describer,
    weights: &Weights,
    Sighting { subject, appearance, .. }: &Sighting,
) -> Result<Described, Error> {
    let Description { words, descriptor } = describer.describe(subject)?;
    Ok((words, weights.describe(&descriptor, &describer.layout(subject), appearance)))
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
