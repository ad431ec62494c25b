//! The sets of cut-out objects, and tables with a column for each.

use std::collections::BTreeSet;
use std::ops::Range;

use objdisc::eval::agreement;
use objdisc::scans::{Discovery, Object, Params, Scan, discover_scans};
use objdisc::{Axis, Cloud, UNWATCHED, io};
use objdisc_benches::table::{header, mean, row};
use objdisc_benches::{Result, data_dir};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

pub const SEEDS: Range<u64> = 0..5;

const SETS: [(&str, Option<Axis>); 9] = [
    ("sydney", Some(Axis::NegZ)),
    ("dales", Some(Axis::Z)),
    ("tableware", Some(Axis::NegY)),
    ("kitti", Some(Axis::Z)),
    ("traffic", Some(Axis::Z)),
    ("osd", None),
    ("restaurant", Some(Axis::Z)),
    ("modelnet10", Some(Axis::Z)),
    ("shapes", None),
];

/// Cut-out objects and their true labels.
#[derive(Clone)]
pub struct Set {
    pub clouds: Vec<Cloud>,
    pub scans: Vec<Scan>,
    pub labels: Vec<String>,
    /// The defaults, with the set's up.
    pub params: Params,
}

impl Set {
    pub fn new(clouds: Vec<Cloud>, labels: Vec<String>, up: Option<Axis>) -> Result<Self> {
        let params = Params { up, segmented: true, ..Params::default() };
        let scans = clouds.par_iter().map(|cloud| Ok(Scan::new(cloud, &params)?));
        Ok(Self { scans: scans.collect::<Result<_>>()?, clouds, labels, params })
    }

    pub fn read(name: &str, up: Option<Axis>) -> Result<Self> {
        let folder = data_dir().join("objects").join(name);
        let records = io::read_records(folder.with_extension("labels.csv"))?;
        let clouds = records[1..].par_iter().map(|record| Ok(io::read(folder.join(&record[0]))?));
        let labels = records[1..].iter().map(|record| record[1].clone());
        Self::new(clouds.collect::<Result<_>>()?, labels.collect(), up)
    }

    pub fn all() -> Result<Vec<Self>> {
        SETS.iter().map(|&(name, up)| Self::read(name, up)).collect()
    }

    pub fn kinds(&self) -> Vec<&str> {
        self.labels.iter().map(String::as_str).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// Some of the objects, without their clouds.
    pub fn select(&self, objects: impl IntoIterator<Item = usize>) -> Self {
        let pick = |at: usize| (self.scans[at].clone(), self.labels[at].clone());
        let (scans, labels) = objects.into_iter().map(pick).unzip();
        Self { clouds: Vec::new(), scans, labels, params: self.params }
    }

    pub fn filter(&self, keep: impl Fn(usize, &str) -> bool) -> Self {
        self.select((0..self.labels.len()).filter(|&at| keep(at, &self.labels[at])))
    }

    /// Deals the objects of each kind in random order to `N` hands.
    pub fn deal<const N: usize>(&self, seed: u64) -> [Self; N] {
        let mut order = shuffled(self.labels.len(), seed);
        order.sort_by_key(|&object| &self.labels[object]);
        std::array::from_fn(|hand| self.select(order.iter().copied().skip(hand).step_by(N)))
    }

    /// Discovery with the true number of classes, or with none.
    pub fn discover(&self, given: bool, seed: u64) -> Result<Discovery> {
        let classes = given.then(|| self.kinds().len());
        Ok(discover_scans(&self.scans, &Params { classes, seed, ..self.params }, UNWATCHED)?)
    }

    pub fn accuracy(&self, objects: &[Object]) -> Result<f64> {
        let classes: Vec<_> = objects.iter().map(|object| Some(object.class?.0)).collect();
        Ok(agreement(&self.labels, &classes)?.accuracy)
    }
}

pub fn shuffled(count: usize, seed: u64) -> Vec<usize> {
    let mut order: Vec<usize> = (0..count).collect();
    order.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
    order
}

/// The same cloud with its points in this order, each moved by `to`.
pub fn rebuilt(
    cloud: &Cloud,
    order: &[usize],
    mut to: impl FnMut([f64; 3]) -> [f64; 3],
) -> Result<Cloud> {
    fn pick<T: Copy>(values: &[T], order: &[usize]) -> Vec<T> {
        order.iter().map(|&at| values[at]).collect()
    }
    let mut rebuilt: Cloud =
        order.iter().map(|&at| to(cloud.to_world(cloud.points()[at]))).collect();
    if let Some(colors) = cloud.colors() {
        rebuilt = rebuilt.with_colors(pick(colors, order))?;
    }
    if let Some(intensities) = cloud.intensities() {
        rebuilt = rebuilt.with_intensities(pick(intensities, order))?;
    }
    Ok(rebuilt)
}

pub fn header_of_sets(first: &str) {
    header(&[&[first][..], &SETS.map(|set| set.0), &["mean"]].concat());
}

/// A score for each set, and their mean.
pub fn row_of_sets(name: &str, scores: &[f64]) {
    let cells = scores.iter().map(|score| format!("{score:.2}"));
    row(name, cells.chain([format!("{:.3}", mean(scores.iter().copied()))]));
}

pub fn least(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().fold(f64::INFINITY, f64::min)
}

/// "3", or "3 to 5".
pub fn range(counts: impl Iterator<Item = usize> + Clone) -> String {
    match (counts.clone().min().unwrap_or(0), counts.max().unwrap_or(0)) {
        (least, most) if least == most => least.to_string(),
        (least, most) => format!("{least} to {most}"),
    }
}
