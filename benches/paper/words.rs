//! The published steps one at a time, so that a sweep repeats only those that it changes.

use std::cmp::Ordering;

use objdisc::eval::agreement;
use objdisc::geometry::{Neighborhood, Normal, NormalParams, Point, normals};
use objdisc::hierarchy::{Linkage, cluster_by};
use objdisc::lda;
use objdisc::spin::{DiscreteVocabulary, ImageParams, Images, Sample, spin_images};
use objdisc_benches::{LabeledScans, Result};
use rayon::prelude::*;

/// Fewer points and one chain, against the pipeline's 1,024 and four, keep the sweeps short.
const POINTS: usize = 400;
const CHAINS: usize = 1;

/// Each set is scaled so that its median object is as many metres across as the paper's furniture.
const FURNITURE: f32 = 1.2;
const NORMAL_RADIUS: f32 = 0.1;

/// A set's objects with their normals, in the paper's metres.
pub struct Segments {
    surfaces: Vec<(Vec<Point>, Vec<Option<Normal>>)>,
    labels: Vec<String>,
    classes: usize,
    seed: u64,
}

impl Segments {
    pub fn new(data: &LabeledScans, seed: u64) -> Result<Self> {
        let sample = |cloud: &objdisc::Cloud| {
            Sample::new(cloud.points(), POINTS).ok_or("an object is empty")
        };
        let samples =
            data.clouds.par_iter().map(sample).collect::<std::result::Result<Vec<_>, _>>()?;
        let mut diameters: Vec<_> = samples.iter().map(Sample::diameter).collect();
        let median = *diameters.select_nth_unstable_by(samples.len() / 2, f32::total_cmp).1;
        let surface = |sample: &Sample| {
            let factor = sample.diameter() / median * FURNITURE;
            let points: Vec<_> =
                sample.points().iter().map(|point| point.map(|at| at * factor)).collect();
            let params =
                NormalParams { neighborhood: Neighborhood::Radius(NORMAL_RADIUS), viewpoint: None };
            let normals = normals(&points, &params)?;
            Ok((points, normals))
        };
        Ok(Self {
            surfaces: samples.par_iter().map(surface).collect::<Result<_>>()?,
            labels: crate::methods::labels(data).into_iter().map(str::to_owned).collect(),
            classes: data.labels().len(),
            seed,
        })
    }

    pub fn images(&self, params: &ImageParams) -> Result<Vec<Images>> {
        self.surfaces
            .par_iter()
            .map(|(points, normals)| Ok(spin_images(points, normals, params)?))
            .collect()
    }

    /// The accuracy of giving each segment its heaviest topic.
    pub fn lda(&self, documents: &Documents, alpha: f32, beta: f32) -> Result<f64> {
        let corpus = lda::Corpus::from_words(&documents.words, documents.vocabulary)?;
        let (topics, seed) = (self.classes, self.seed);
        let fit = lda::fit(
            &corpus,
            &lda::Params { topics, alpha, beta, sweeps: None, chains: CHAINS, seed },
        )?;
        let heaviest = |document: &lda::Document| {
            (0..topics).max_by(|&a, &b| document.mixture[a].total_cmp(&document.mixture[b]))
        };
        Ok(agreement(&self.labels, &fit.documents.iter().map(heaviest).collect::<Vec<_>>())?
            .accuracy)
    }

    /// The accuracy of average linkage on the intersection of word histograms.
    pub fn hierarchy(&self, documents: &Documents) -> Result<f64> {
        let histograms: Vec<_> = documents.words.iter().map(|words| histogram(words)).collect();
        let distance =
            |a: usize, b: usize| (1.0 - intersection(&histograms[a], &histograms[b])).max(0.0);
        let found = cluster_by(histograms.len(), Linkage::Average, distance)?.cut(self.classes)?;
        Ok(agreement(&self.labels, &found.into_iter().map(Some).collect::<Vec<_>>())?.accuracy)
    }
}

/// Each segment's discretised images, as words.
pub struct Documents {
    words: Vec<Vec<u32>>,
    vocabulary: usize,
}

impl Documents {
    pub fn new(images: &[Images], levels: usize) -> Result<Self> {
        let vocabulary = DiscreteVocabulary::fit(images, levels)?;
        let words = images
            .par_iter()
            .map(|images| Ok(vocabulary.words(images)?.into_iter().flatten().collect()));
        Ok(Self { words: words.collect::<Result<_>>()?, vocabulary: vocabulary.size() })
    }
}

/// The words that occur, ascending, with their shares. At many levels nearly every word is rare,
/// and dense histograms would be almost all zeros.
fn histogram(words: &[u32]) -> Vec<(u32, f32)> {
    let mut sorted = words.to_vec();
    sorted.sort_unstable();
    sorted.chunk_by(u32::eq).map(|run| (run[0], run.len() as f32 / words.len() as f32)).collect()
}

fn intersection(mut a: &[(u32, f32)], mut b: &[(u32, f32)]) -> f32 {
    let mut shared = 0.0;
    while let (Some(left), Some(right)) = (a.first(), b.first()) {
        let order = left.0.cmp(&right.0);
        shared += if order == Ordering::Equal { left.1.min(right.1) } else { 0.0 };
        (a, b) = (&a[usize::from(order.is_le())..], &b[usize::from(order.is_ge())..]);
    }
    shared
}
