//! The order in which objects are shown: class by class, the most typical first.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BTreeMap;

use objdisc::geometry::Rgb;
use objdisc::hierarchy::l1;
use serde::Serialize;

use super::files::Files;
use super::sample::of_each_group;
use super::text::{percent, short_label};
use super::{Object, Report, class_color};

/// Past this many objects, the page holds a sample of each class, and those that it asks about.
const MAX_LISTED: usize = 12_000;
/// An object with less confidence than this is doubtful.
const SURE: f32 = 0.5;
/// The heaviest topics of a mixture that are shown.
const MAX_TOPICS: usize = 6;
/// The commonest true labels of a class that are shown.
const MAX_TRUTHS: usize = 3;

pub(super) struct Gallery<'a> {
    pub classes: Vec<Class<'a>>,
    pub unknown: Class<'a>,
    pub doubtful: usize,
    /// Class by class with the unknown last. Within a class the doubtful come last.
    pub listed: Vec<&'a Object>,
    /// The place of each of those among the report's objects.
    pub origins: Vec<usize>,
    /// For each of the report's objects, its place in the list.
    pub place_of: Vec<Option<usize>>,
}

/// The figures cover all of a class, listed or not.
#[derive(Serialize)]
pub(super) struct Class<'a> {
    pub id: Option<usize>,
    name: Option<&'a str>,
    color: Rgb,
    count: usize,
    /// Its commonest true labels, each with its percentage of the members that have one.
    truths: Vec<(Cow<'a, str>, u8)>,
}

/// An object as the page reads it. Shares are percentages.
#[derive(Serialize)]
pub(super) struct Entry<'a> {
    /// A place in the page's files.
    file: usize,
    segment: Option<usize>,
    class: Option<usize>,
    confidence: u8,
    doubtful: bool,
    mixture: Vec<(usize, u8)>,
    truth: Option<Cow<'a, str>>,
}

impl<'a> Gallery<'a> {
    pub fn new(report: &'a Report) -> Self {
        let objects = &report.objects;
        let named = (0..report.class_names.len()).map(|class| (Some(class), Vec::new()));
        let mut members: BTreeMap<_, Vec<_>> = named.collect();
        for (origin, object) in objects.iter().enumerate() {
            members.entry(object.class).or_default().push(origin);
        }
        let unknown = members.remove(&None).unwrap_or_default();
        members.values_mut().for_each(|members| sort_by_typicality(members, objects));

        let groups: Vec<_> = members.values().chain([&unknown]).map(Vec::as_slice).collect();
        let mut kept = vec![false; objects.len()];
        for &origin in of_each_group(&groups, MAX_LISTED).iter().chain(&report.questions) {
            kept[origin] = true;
        }
        let origins: Vec<_> = groups.concat().into_iter().filter(|&origin| kept[origin]).collect();
        let mut place_of = vec![None; objects.len()];
        for (place, &origin) in origins.iter().enumerate() {
            place_of[origin] = Some(place);
        }
        Self {
            classes: members.iter().map(|(&id, own)| Class::new(id, own, report)).collect(),
            unknown: Class::new(None, &unknown, report),
            doubtful: objects.iter().filter(|object| is_doubtful(object)).count(),
            listed: origins.iter().map(|&origin| &objects[origin]).collect(),
            origins,
            place_of,
        }
    }

    pub fn entries(&self, files: &mut Files<'a>) -> Vec<Entry<'a>> {
        let entry = |&object: &&'a Object| Entry {
            file: files.place_of(&object.file),
            segment: object.segment,
            class: object.class,
            confidence: percent(object.confidence),
            doubtful: is_doubtful(object),
            mixture: heaviest(&object.mixture),
            truth: object.truth.as_deref().map(short_label),
        };
        self.listed.iter().map(entry).collect()
    }
}

impl<'a> Class<'a> {
    fn new(id: Option<usize>, members: &[usize], report: &'a Report) -> Self {
        let name = id.and_then(|id| report.class_names.get(id)?.as_deref());
        let truths = members.iter().filter_map(|&origin| report.objects[origin].truth.as_deref());
        Self { id, name, color: class_color(id), count: members.len(), truths: commonest(truths) }
    }
}

fn commonest<'a>(labels: impl Iterator<Item = &'a str>) -> Vec<(Cow<'a, str>, u8)> {
    let mut counts = BTreeMap::<_, usize>::new();
    labels.for_each(|label| *counts.entry(label).or_default() += 1);
    let total: usize = counts.values().sum();
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|&(_, count)| Reverse(count));
    let share = |(label, count)| (short_label(label), percent(count as f32 / total as f32));
    counts.into_iter().take(MAX_TRUTHS).map(share).collect()
}

fn is_doubtful(object: &Object) -> bool {
    object.class.is_some() && object.confidence < SURE
}

/// Nearest to the members' mean descriptor first, but the doubtful last.
fn sort_by_typicality(members: &mut [usize], objects: &[Object]) {
    let mut mean = vec![0.0; members.first().map_or(0, |&first| objects[first].descriptor.len())];
    let weight = (members.len() as f32).recip();
    for descriptor in members.iter().map(|&member| &objects[member].descriptor) {
        mean.iter_mut().zip(descriptor).for_each(|(mean, value)| *mean += value * weight);
    }
    members.sort_by_cached_key(|&member| {
        // The bits of a distance, which is never negative, sort as it does.
        (is_doubtful(&objects[member]), l1(&objects[member].descriptor, &mean).to_bits())
    });
}

fn heaviest(mixture: &[f32]) -> Vec<(usize, u8)> {
    let shares = mixture.iter().map(|&share| percent(share)).enumerate();
    let mut topics: Vec<_> = shares.filter(|&(_, share)| share > 0).collect();
    topics.sort_by_key(|&(_, share)| Reverse(share));
    topics.truncate(MAX_TOPICS);
    topics
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn classes_come_in_order_with_the_typical_first_and_the_unknown_last() {
        let objects = [(None, 0.0), (Some(2), 9.0), (Some(2), 1.0), (Some(0), 7.0), (Some(2), 4.0)];
        let objects =
            objects.map(|(class, at)| Object { class, descriptor: vec![at], ..Object::default() });
        let class_names = vec![None, Some("chair".to_owned())];
        let report = Report { objects: objects.to_vec(), class_names, ..Report::default() };
        let gallery = Gallery::new(&report);
        let order: Vec<_> = gallery.listed.iter().map(|object| object.descriptor[0]).collect();
        assert_eq!(order, [7.0, 4.0, 1.0, 9.0, 0.0]);
        let classes: Vec<_> =
            gallery.classes.iter().map(|class| (class.name, class.count)).collect();
        assert_eq!(classes, [(None, 1), (Some("chair"), 0), (None, 3)]);
        assert_eq!((gallery.unknown.count, gallery.doubtful), (1, 4));
    }
}
