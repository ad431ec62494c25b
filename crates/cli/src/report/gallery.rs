//! The order in which objects are shown: class by class, the most typical first.

use std::borrow::Cow;
use std::collections::BTreeMap;

use objdisc::geometry::Rgb;
use objdisc::hierarchy::l1;
use serde::Serialize;

use super::sample::of_each_group;
use super::text::{percent, short_label, short_path};
use super::{Object, Report, class_color};

/// Past this many objects, the page holds a sample of each class.
const MAX_LISTED: usize = 12_000;
/// An object with less confidence than this is shown apart from its class.
const SURE: f32 = 0.5;
/// The heaviest topics of a mixture that are shown.
const MAX_TOPICS: usize = 6;

pub(super) struct Gallery<'a> {
    pub classes: Vec<Class>,
    pub unknown: Class,
    pub doubtful: usize,
    /// Class by class with the unknown last.
    pub listed: Vec<&'a Object>,
}

#[derive(Serialize)]
pub(super) struct Class {
    pub id: Option<usize>,
    name: String,
    color: Rgb,
    count: usize,
}

/// An object as the page reads it. Shares are percentages.
#[derive(Serialize)]
pub(super) struct Entry<'a> {
    file: Cow<'a, str>,
    segment: Option<usize>,
    class: Option<usize>,
    confidence: u8,
    doubtful: bool,
    mixture: Vec<(usize, u8)>,
    truth: Option<Cow<'a, str>>,
}

impl<'a> Gallery<'a> {
    pub fn new(report: &'a Report) -> Self {
        let named = (0..report.class_names.len()).map(|class| (Some(class), Vec::new()));
        let mut members: BTreeMap<_, Vec<_>> = named.collect();
        for object in &report.objects {
            members.entry(object.class).or_default().push(object);
        }
        let unknown = members.remove(&None).unwrap_or_default();
        members.values_mut().for_each(|members| sort_by_typicality(members));
        let groups: Vec<_> = members.values().chain([&unknown]).map(Vec::as_slice).collect();
        Self {
            classes: members.iter().map(|(&id, own)| Class::new(id, own.len(), report)).collect(),
            unknown: Class::new(None, unknown.len(), report),
            doubtful: report.objects.iter().filter(|object| is_doubtful(object)).count(),
            listed: of_each_group(&groups, MAX_LISTED),
        }
    }

    pub fn entries(&self) -> Vec<Entry<'a>> {
        let entry = |&object: &&'a Object| Entry {
            file: short_path(&object.file),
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

impl Class {
    fn new(id: Option<usize>, count: usize, report: &Report) -> Self {
        let name = match id.map(|id| (id, report.class_names.get(id))) {
            Some((_, Some(Some(name)))) => short_label(name).into_owned(),
            Some((id, _)) => format!("Class {id}"),
            None => "Unknown".to_owned(),
        };
        Self { id, name, color: class_color(id), count }
    }
}

fn is_doubtful(object: &Object) -> bool {
    object.class.is_some() && object.confidence < SURE
}

/// Nearest to the members' mean descriptor first.
fn sort_by_typicality(members: &mut [&Object]) {
    let mut mean = vec![0.0; members.first().map_or(0, |first| first.descriptor.len())];
    let weight = (members.len() as f32).recip();
    for member in members.iter() {
        mean.iter_mut().zip(&member.descriptor).for_each(|(mean, value)| *mean += value * weight);
    }
    // The bits of a distance, which is never negative, sort as it does.
    members.sort_by_cached_key(|member| l1(&member.descriptor, &mean).to_bits());
}

fn heaviest(mixture: &[f32]) -> Vec<(usize, u8)> {
    let shares = mixture.iter().map(|&share| percent(share)).enumerate();
    let mut topics: Vec<_> = shares.filter(|&(_, share)| share > 0).collect();
    topics.sort_by_key(|&(_, share)| std::cmp::Reverse(share));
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
            gallery.classes.iter().map(|class| (&*class.name, class.count)).collect();
        assert_eq!(classes, [("Class 0", 1), ("chair", 0), ("Class 2", 3)]);
        assert_eq!((gallery.unknown.count, gallery.doubtful), (1, 4));
    }
}
