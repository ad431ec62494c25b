//! Objects that several scans show in the same place, as when the robot stands still.

use std::collections::BTreeSet;

use objdisc_classes::Label;
use objdisc_hierarchy::l1;

use super::scan::Sighting;

/// Two sightings of an unmoved object differ in place and size by at most this share of its size.
const TOLERANCE: f64 = 0.15;
/// And their descriptors by at most this many times the resolution.
const RESOLUTIONS: f32 = 2.5;

/// Which objects repeat an earlier one.
pub(super) struct Repeats {
    /// For each object, the first sighting of it.
    first: Vec<usize>,
}

impl Repeats {
    /// Going by place and size alone. Objects that were cut out have no place to go by.
    pub fn by_place(objects: &[Sighting]) -> Self {
        let mut first: Vec<_> = (0..objects.len()).collect();
        let size = |object: &Sighting| f64::from(object.subject.sample.diameter());
        let unit = objects.first().map_or(1.0, size) / 1024.0;
        // Along a skew line, so that no wall or road lies across it.
        let along = |[x, y, z]: [f64; 3], shift: f64| {
            ((0.48 * x + 0.6 * y + 0.64 * z + shift) / unit) as i64
        };
        let mut firsts = BTreeSet::new();
        for (at, object) in objects.iter().enumerate().filter(|(_, object)| !object.cut_out) {
            let reach = TOLERANCE * size(object);
            let is_same = |other: &Sighting| {
                let squares =
                    (0..3).map(|axis| (object.centroid[axis] - other.centroid[axis]).powi(2));
                other.scan != object.scan
                    && squares.sum::<f64>() <= reach * reach
                    && (size(object) - size(other)).abs() <= reach
            };
            let [low, high] = [-reach, reach].map(|shift| along(object.centroid, shift));
            let near = firsts.range((low, 0)..=(high, usize::MAX)).map(|&(_, other)| other);
            match near.into_iter().find(|&other| is_same(&objects[other])) {
                Some(other) => first[at] = other,
                None => drop(firsts.insert((along(object.centroid, 0.0), at))),
            }
        }
        Self { first }
    }

    /// Keeps only the repeats that also look the same, and that have no label of their own.
    pub fn confirmed(mut self, rows: &[Vec<f32>], resolution: f32, labels: &[Label]) -> Self {
        for (at, first) in self.first.iter_mut().enumerate() {
            if l1(&rows[at], &rows[*first]) > RESOLUTIONS * resolution {
                *first = at;
            }
        }
        labels.iter().for_each(|label| self.first[label.object] = label.object);
        self
    }

    /// No repeats, if fewer than `fewest` objects would be left.
    pub fn leaving(self, fewest: usize) -> Self {
        let all = 0..self.first.len();
        if self.distinct(all.clone()).count() < fewest {
            Self { first: all.collect() }
        } else {
            self
        }
    }

    /// Of an item for each object, those of the first sightings.
    pub fn distinct<T>(&self, items: impl IntoIterator<Item = T>) -> impl Iterator<Item = T> {
        let is_first = self.first.iter().enumerate().map(|(at, &first)| at == first);
        items.into_iter().zip(is_first).filter_map(|(item, is_first)| is_first.then_some(item))
    }

    /// For each object, the place of its first sighting among the distinct ones.
    pub fn places(&self) -> Vec<usize> {
        let mut place_of = vec![0; self.first.len()];
        self.distinct(0..)
            .enumerate()
            .for_each(|(place, object): (_, usize)| place_of[object] = place);
        self.first.iter().map(|&first| place_of[first]).collect()
    }

    /// The same labels, for the distinct objects.
    pub fn labels(&self, labels: &[Label]) -> Vec<Label> {
        let places = self.places();
        labels.iter().map(|label| Label { object: places[label.object], ..label.clone() }).collect()
    }
}
