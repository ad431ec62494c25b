//! The similarity matrix and the merge tree of a sample of the objects.

use objdisc::hierarchy::{Linkage, cluster_by, l1};
use serde::Serialize;

use super::sample::of_each_group;
use super::text::base64;
use super::{Error, Object};

/// At this size a cell is still two pixels wide.
const MAX_COMPARED: usize = 240;

#[derive(Serialize)]
pub(super) struct Likeness {
    /// Places in the gallery's list, class by class.
    objects: Vec<usize>,
    /// A byte for each pair, row by row: the distance in 255ths of `farthest`.
    distances: String,
    /// The distance that all but a twentieth of the pairs are within.
    farthest: f32,
    /// Two nodes and their distance. The objects are the first nodes, and each merge adds one.
    merges: Vec<(usize, usize, f32)>,
}

impl Likeness {
    /// `None` unless two objects have descriptors that can be compared.
    pub fn of_sample(listed: &[&Object]) -> Result<Option<Self>, Error> {
        let descriptor = |place: usize| &listed[place].descriptor[..];
        let width = (0..listed.len()).map(|place| descriptor(place).len()).fold(1, usize::max);
        let usable = |&place: &usize| {
            descriptor(place).len() == width
                && descriptor(place).iter().all(|value| value.is_finite())
        };
        let places: Vec<_> = (0..listed.len()).filter(usable).collect();
        let classes: Vec<_> =
            places.chunk_by(|&a, &b| listed[a].class == listed[b].class).collect();
        let objects = of_each_group(&classes, MAX_COMPARED);
        let count = objects.len();
        if count < 2 {
            return Ok(None);
        }

        let row = |&a: &usize| objects.iter().map(move |&b| l1(descriptor(a), descriptor(b)));
        let distances: Vec<_> = objects.iter().flat_map(row).collect();
        let tree = cluster_by(count, Linkage::Average, |a, b| distances[a * count + b])?;
        let farthest =
            *distances.clone().select_nth_unstable_by(count * count * 19 / 20, f32::total_cmp).1;
        let bytes: Vec<_> =
            distances.iter().map(|distance| (distance / farthest * 255.0) as u8).collect();
        let merges =
            tree.merges().iter().map(|merge| (merge.left, merge.right, merge.height)).collect();
        Ok(Some(Self { objects, distances: base64(&bytes), farthest, merges }))
    }

    pub fn len(&self) -> usize {
        self.objects.len()
    }
}
