//! What each part of the default adds: the accuracy without it.

use objdisc::classes::{GroupParams, TopicParams, group, topics_from_scratch};
use objdisc::eval::agreement;
use objdisc::geometry::{SceneParams, segment};
use objdisc::scans::discover;
use objdisc::sim::Sensor;
use objdisc::spin::{DescribeParams, Describer, Description, Part, Sample, Subject};
use objdisc::{UNWATCHED, kmeans};
use objdisc_benches::LabeledScans;

use crate::corpus::{self, OBJECT_SETS};
use crate::{Result, SEEDS};
use objdisc_benches::table::{header, mean_cell, row};

type Grouper = fn(&[Description], usize, u64) -> Result<Vec<usize>>;

pub fn run() -> Result<()> {
    header(&[&["Change"], &OBJECT_SETS[..], &["rooms", "streets"]].concat());
    let mut sets = corpus::object_sets()?;
    sets.extend([corpus::rooms(Sensor::default(), 0)?, corpus::streets()?]);
    let sets = sets.iter().map(Segments::of).collect::<Result<Vec<_>>>()?;
    let changes: [(&str, Option<Part>, Grouper); 10] = [
        ("none", None, spectral),
        ("no spin images about the normals", Some(Part::NormalImages), spectral),
        ("no upright spin image", Some(Part::UprightImage), spectral),
        ("no patch shape", Some(Part::Patch), spectral),
        ("no place in the segment", Some(Part::Place), spectral),
        ("no size", Some(Part::Size), spectral),
        ("height not from the ground", Some(Part::Ground), spectral),
        ("no words", None, size_alone),
        ("k-means for the spectral cut", None, k_means),
        ("LDA from a random start for the spectral cut", None, plain_lda),
    ];
    for (name, without, grouper) in changes {
        let cell = |set: &Segments| {
            let scores = SEEDS.map(|seed| set.accuracy(without, grouper, seed));
            Ok(mean_cell(scores.collect::<Result<Vec<_>>>()?))
        };
        row(name, sets.iter().map(cell).collect::<Result<Vec<_>>>()?);
    }
    Ok(())
}

/// The segments that discovery gives a class, ready to be described in other ways.
struct Segments {
    samples: Vec<(Sample, Option<[f32; 3]>, f32)>,
    /// Each true object's label, and its place among the samples if it was found.
    labels: Vec<String>,
    places: Vec<Option<usize>>,
    classes: usize,
}

impl Segments {
    fn of(set: &LabeledScans) -> Result<Self> {
        let mut objects = discover(&set.clouds, &set.params(0))?.objects;
        objects.retain(|object| object.class.is_some());
        let scene = |cloud| segment(cloud, &SceneParams { up: Some(set.up), ..Default::default() });
        let whole = set.clouds.iter().filter(|_| !set.segmented);
        let scenes = whole.map(|cloud| Ok(scene(cloud)?)).collect::<Result<Vec<_>>>()?;
        let mut samples = Vec::new();
        for object in &objects {
            let cloud = set.clouds[object.scan].points();
            let points: Vec<_> = object.indices.iter().map(|&at| cloud[at as usize]).collect();
            let sample = Sample::new(&points, Describer::SAMPLE_POINTS).ok_or("no sample")?;
            let scene = scenes.get(object.scan);
            let up = scene.map_or(Some(set.up.direction()), |scene| scene.up);
            samples.push((
                sample,
                up,
                scene.map_or(0.0, |scene| scene.segments[object.segment].clearance),
            ));
        }
        let matches = set.matches(&objects).into_iter();
        let (labels, places) = matches
            .map(|(label, found)| {
                (label.to_owned(), found.and_then(|at| objects.element_offset(at)))
            })
            .unzip();
        Ok(Self { samples, labels, places, classes: set.labels().len() })
    }

    fn accuracy(&self, without: Option<Part>, grouper: Grouper, seed: u64) -> Result<f64> {
        let subjects: Vec<_> = (self.samples.iter())
            .map(|(sample, up, clearance)| Subject { sample, up: *up, clearance: *clearance })
            .collect();
        let params = DescribeParams { without, seed, ..DescribeParams::default() };
        let describer = Describer::fit(&subjects, &params)?;
        let described = subjects.iter().map(|subject| Ok(describer.describe(subject)?));
        let classes = grouper(&described.collect::<Result<Vec<_>>>()?, self.classes, seed)?;
        let found: Vec<_> = self.places.iter().map(|place| place.map(|at| classes[at])).collect();
        Ok(agreement(&self.labels, &found)?.accuracy)
    }
}

/// The descriptors, each from column `first` on.
fn rows(described: &[Description], first: usize) -> Vec<f32> {
    described.iter().flat_map(|each| &each.descriptor[first..]).copied().collect()
}

fn cut(described: &[Description], first: usize, classes: usize, seed: u64) -> Result<Vec<usize>> {
    let params = GroupParams { classes: Some(classes), seed, ..GroupParams::default() };
    let found = group(&rows(described, first), Describer::WIDTH - first, &params)?;
    Ok(found.classes.iter().map(|class| class.0).collect())
}

fn spectral(described: &[Description], classes: usize, seed: u64) -> Result<Vec<usize>> {
    cut(described, 0, classes, seed)
}

fn size_alone(described: &[Description], classes: usize, seed: u64) -> Result<Vec<usize>> {
    cut(described, Describer::WORDS, classes, seed)
}

fn k_means(described: &[Description], clusters: usize, seed: u64) -> Result<Vec<usize>> {
    let params = kmeans::Params { clusters, seed, ..kmeans::Params::default() };
    Ok(kmeans::fit(&rows(described, 0), Describer::WIDTH, &params)?.labels)
}

fn plain_lda(described: &[Description], classes: usize, seed: u64) -> Result<Vec<usize>> {
    let documents: Vec<_> = described.iter().map(|each| &each.words).collect();
    let params = TopicParams { classes, vocabulary: Describer::WORDS, alpha: 0.1, beta: 0.1, seed };
    let topics = topics_from_scratch(&documents, &params, UNWATCHED)?;
    let heaviest = |words: &&Vec<u32>| {
        let mixture = topics.infer(words).mixture;
        (0..classes).max_by(|&a, &b| mixture[a].total_cmp(&mixture[b])).unwrap_or(0)
    };
    Ok(documents.iter().map(heaviest).collect())
}
