//! The user's labels for segments.

use objdisc_classes::{self as classes, Catalogue};

use super::scan::Sighting;
use super::{Object, Scan};
use crate::Error;

/// A user's name for one object.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    /// As [`Object::scan`].
    pub scan: usize,
    /// As [`Object::segment`]: 0 for an object that was already cut out.
    pub segment: usize,
    /// What it is.
    pub name: String,
}

/// The place among all segments of the one that each label points at.
fn places(scans: &[Scan], labels: &[Label]) -> Vec<Option<usize>> {
    let mut starts = vec![0];
    scans.iter().for_each(|scan| starts.push(starts[starts.len() - 1] + scan.segments.len()));
    let place = |&Label { scan, segment, .. }: &Label| {
        (segment < scans.get(scan)?.segments.len()).then(|| starts[scan] + segment)
    };
    labels.iter().map(place).collect()
}

/// Checks all labels, and returns those of the `sightings`. The others are on scraps.
pub(super) fn of_sightings(
    scans: &[Scan],
    sightings: &[Sighting],
    labels: &[Label],
) -> Result<Vec<classes::Label>, Error> {
    let at = |object, label: &Label| classes::Label { object, name: label.name.clone() };
    let of_segments = places(scans, labels).into_iter().zip(labels);
    let of_segments = of_segments.map(|(place, label)| at(place.unwrap_or(usize::MAX), label));
    let segments = scans.iter().map(|scan| scan.segments.len()).sum();
    classes::Label::check(&of_segments.collect::<Vec<_>>(), segments)?;
    let find = |label: &Label| {
        let key = |sighting: &Sighting| (sighting.scan, sighting.segment);
        Some(at(sightings.binary_search_by_key(&(label.scan, label.segment), key).ok()?, label))
    };
    Ok(labels.iter().filter_map(find).collect())
}

/// Gives every label a class, even one that only scraps have.
pub(super) fn add_classes(catalogue: &mut Catalogue, labels: &[Label]) -> Result<(), Error> {
    Ok(labels.iter().try_for_each(|label| catalogue.class_named(&label.name).map(drop))?)
}

/// Makes the labelled among all the scans' `objects` certain, scraps too.
pub(super) fn impose(
    objects: &mut [Object],
    scans: &[Scan],
    labels: &[Label],
    catalogue: &Catalogue,
) {
    for (place, label) in places(scans, labels).into_iter().zip(labels) {
        if let Some(object) = place.map(|place| &mut objects[place]) {
            (object.class, object.confidence) = (catalogue.find(&label.name), 1.0);
        }
    }
}
