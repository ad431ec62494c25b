//! Clouds with their true objects, and the score of what the scan pipeline makes of them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use objdisc::eval::{Agreement, agreement};
use objdisc::geometry::Viewpoint;
use objdisc::scans::{Object, Params};
use objdisc::sim::{CorpusParams, scan_corpus};
use objdisc::{Axis, Cloud, io};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use crate::Result;

/// Real objects of fewer points are not scored.
pub(crate) const SMALLEST_OBJECT: usize = 50;

/// An object that is known to be in a cloud.
#[derive(Clone, Debug)]
pub struct TrueObject {
    /// Its class.
    pub label: String,
    /// Its points, ascending.
    pub indices: Vec<u32>,
}

/// Clouds, and the objects that are known to be in each.
#[derive(Clone, Debug)]
pub struct LabeledScans {
    /// The clouds.
    pub clouds: Vec<Cloud>,
    /// The objects of each cloud.
    pub truth: Vec<Vec<TrueObject>>,
    /// Which way is up.
    pub up: Axis,
    /// Whether each cloud is one object.
    pub segmented: bool,
}

impl LabeledScans {
    /// The cut-out objects in `folder`, labelled by `column` of the `.labels.csv` beside it.
    pub fn objects(folder: &Path, column: usize, up: Axis) -> Result<Self> {
        let (mut clouds, mut truth) = (Vec::new(), Vec::new());
        for record in &io::read_records(folder.with_extension("labels.csv"))?[1..] {
            let cloud = io::read(folder.join(&record[0]))?;
            let indices = (0..cloud.len() as u32).collect();
            truth.push(vec![TrueObject { label: record[column].clone(), indices }]);
            clouds.push(cloud);
        }
        Ok(Self { clouds, truth, up, segmented: true })
    }

    /// The whole scans in `folder`, whose `label` field numbers the objects of the `.labels.csv`.
    pub fn scans(folder: &Path, up: Axis) -> Result<Self> {
        let records = io::read_records(folder.with_extension("labels.csv"))?;
        let options = io::ReadOptions { keep: vec!["label".into()], ..Default::default() };
        let (mut clouds, mut truth) = (Vec::new(), Vec::new());
        for path in io::find_clouds(&[folder.to_owned()], None)? {
            let file = io::read_with(&path, &options)?;
            let points_of = members(file.kept[0].iter().map(|&number| Some(number as u32)));
            let listed = records.iter().filter(|row| path.ends_with(&row[0]) && row[2] != "other");
            let objects = listed.filter_map(|row| {
                let indices = points_of.get(&row[1].parse().ok()?)?.clone();
                Some(TrueObject { label: row[2].clone(), indices })
            });
            truth.push(objects.filter(|object| object.indices.len() >= SMALLEST_OBJECT).collect());
            clouds.push(file.cloud);
        }
        Ok(Self { clouds, truth, up, segmented: false })
    }

    /// Whole simulated room scans.
    pub fn rooms(params: &CorpusParams) -> Result<Self> {
        let (mut clouds, mut truth) = (Vec::new(), Vec::new());
        for room in scan_corpus(params)? {
            let objects = members(room.object_of.iter().copied()).into_iter();
            let label = |object: u32| room.kinds[object as usize].name().to_owned();
            let objects = objects.map(|(at, indices)| TrueObject { label: label(at), indices });
            truth.push(objects.collect());
            clouds.push(room.cloud);
        }
        Ok(Self { clouds, truth, up: Axis::Z, segmented: false })
    }

    /// The distinct labels, in order.
    pub fn labels(&self) -> Vec<&str> {
        let labels = self.truth.iter().flatten().map(|object| object.label.as_str());
        labels.collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// The default settings, given only the number of classes and which way is up.
    pub fn params(&self, seed: u64) -> Params {
        let (classes, up) = (Some(self.labels().len()), Some(self.up));
        Params { classes, up, segmented: self.segmented, seed, ..Params::default() }
    }

    /// The clouds for which `keep` holds, given their index and the label of their first object.
    pub fn filter(&self, mut keep: impl FnMut(usize, &str) -> bool) -> Self {
        let label = |at: usize| self.truth[at].first().map_or("", |object| &object.label);
        let kept = (0..self.clouds.len()).filter(|&at| keep(at, label(at)));
        let (clouds, truth) =
            kept.map(|at| (self.clouds[at].clone(), self.truth[at].clone())).unzip();
        Self { clouds, truth, ..*self }
    }

    /// Deals the cut-out objects of each class in random order to `N` hands.
    pub fn deal<const N: usize>(&self, seed: u64) -> [Self; N] {
        let mut order: Vec<usize> = (0..self.clouds.len()).collect();
        order.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
        order.sort_by_key(|&object| &self.truth[object][0].label);
        let mut hand_of = vec![0; order.len()];
        order.into_iter().enumerate().for_each(|(turn, object)| hand_of[object] = turn % N);
        std::array::from_fn(|hand| self.filter(|object, _| hand_of[object] == hand))
    }

    /// The same clouds with every point, and the sensor, at another position.
    pub fn moved(&self, mut to: impl FnMut([f64; 3]) -> [f64; 3]) -> Result<Self> {
        let mut clouds = Vec::new();
        for cloud in &self.clouds {
            let mut moved = Cloud::from(cloud.positions().map(&mut to).collect::<Vec<_>>());
            if let Some(sensor) = cloud.viewpoint() {
                moved = moved.with_viewpoint(Viewpoint::at(to(sensor.position)));
            }
            clouds.push(if let Some(grid) = cloud.grid() { moved.with_grid(grid)? } else { moved });
        }
        Ok(Self { clouds, truth: self.truth.clone(), ..*self })
    }

    /// Each true object's label, and the found object that overlaps it by over half their union.
    ///
    /// The found objects are in order of scan, as the pipeline gives them.
    pub fn matches<'a>(&self, found: &'a [Object]) -> Vec<(&str, Option<&'a Object>)> {
        let scans = self.truth.iter().enumerate();
        let truth = scans.flat_map(|(scan, objects)| objects.iter().map(move |each| (scan, each)));
        let matched = truth.map(|(scan, TrueObject { label, indices })| {
            let overlaps = |object: &&Object| {
                let inside = |index: &&u32| object.indices.binary_search(index).is_ok();
                let shared = indices.iter().filter(inside).count();
                self.segmented || 3 * shared > indices.len() + object.indices.len()
            };
            let from_scan = found[found.partition_point(|object| object.scan < scan)..].iter();
            (label.as_str(), from_scan.take_while(|object| object.scan == scan).find(overlaps))
        });
        matched.collect()
    }

    /// How well the found classes agree with the labels. A missed or unknown object is wrong.
    pub fn score(&self, found: &[Object]) -> Result<Agreement> {
        let class = |object: Option<&Object>| Some(object?.class?.0);
        let pairs = self.matches(found).into_iter().map(|(label, object)| (label, class(object)));
        let (labels, classes): (Vec<_>, Vec<_>) = pairs.unzip();
        Ok(agreement(&labels, &classes)?)
    }
}

/// The points of each object, given the object of each point.
pub(crate) fn members(object_of: impl Iterator<Item = Option<u32>>) -> BTreeMap<u32, Vec<u32>> {
    let mut members = BTreeMap::<_, Vec<_>>::new();
    for (index, object) in (0..).zip(object_of) {
        object.into_iter().for_each(|object| members.entry(object).or_default().push(index));
    }
    members
}
