//! The pipeline as Endres et al. published it: discretised spin images and nothing else.

use objdisc_classes::{
    Catalogue, ClassId, Method, group_with_progress, topics_from_scratch, topics_of_classes,
    word_shares,
};
use objdisc_spin::{PublishedDescriber, Subject};
use rayon::prelude::*;

use super::cues::Weights;
use super::model::Words;
use super::object::Verdict;
use super::scan::Sighting;
use super::{Model, Params};
use crate::progress::{map_with_progress, stage};
use crate::{Error, Progress};

pub(super) fn discover(
    sightings: &[Sighting],
    params: &Params,
    progress: Progress,
) -> Result<(Model, Vec<Verdict>), Error> {
    let subjects: Vec<_> = sightings.iter().map(|sighting| sighting.subject).collect();
    let method = if params.method == Method::default() { Method::Lda } else { params.method };
    let params = &Params { method, ..*params };
    let describer = PublishedDescriber::fit(&subjects, &params.description())?;
    let read = |subject: &Subject| Ok(describer.words(subject.sample)?);
    let words = map_with_progress(&subjects, read, &stage(progress, 0.1..0.2))?;
    let documents: Vec<Vec<u32>> =
        words.iter().map(|words| words.iter().flatten().copied().collect()).collect();
    let shape = params.topics(params.classes.unwrap_or(1), describer.size());

    let progress = stage(progress, 0.2..0.9);
    let (topics, classes) = if params.method == Method::Lda {
        (topics_from_scratch(&documents, &shape, &progress)?, Vec::new())
    } else {
        // The L1 distance of two normalised histograms is twice what their intersection lacks of 1.
        let shares = word_shares(&documents, shape.vocabulary)?;
        let found = group_with_progress(&shares, shape.vocabulary, &params.grouping(), &progress)?;
        (topics_of_classes(&documents, &found.classes, &shape)?, found.classes)
    };
    let mut verdicts: Vec<_> =
        words.par_iter().map(|words| Verdict::of_topics(&topics, words)).collect();
    for (verdict, class) in verdicts.iter_mut().zip(classes) {
        (verdict.class, verdict.confidence) = (Some(class), verdict.mixture[class.0]);
    }
    let catalogue = pure_mixtures(shape.classes)?;
    let model = Model {
        params: *params,
        words: Words::Published(describer),
        weights: Weights::WORDS_AND_SIZE,
        topics,
        catalogue,
    };
    Ok((model, verdicts))
}

/// A catalogue with one ideal object for each topic. It only keeps the classes' names.
fn pure_mixtures(classes: usize) -> Result<Catalogue, Error> {
    let identity = (0..classes * classes).map(|cell| f32::from(cell % (classes + 1) == 0));
    let ids: Vec<_> = (0..classes).map(ClassId).map(Some).collect();
    Ok(Catalogue::new(&identity.collect::<Vec<_>>(), classes, &ids)?)
}
