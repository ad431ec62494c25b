//! Chooses the topic of the frames, and the topics that go with a depth image.

use std::collections::BTreeMap;

use super::index::{Content, Topic};
use super::messages::{Camera, frame_name};
use crate::error::{Fault, refuse};

type Topics = BTreeMap<String, Topic>;

/// The most names in a message.
const LISTED: usize = 60;

pub(super) fn listed(names: impl Iterator<Item = String>) -> String {
    let mut names: Vec<_> = names.take(LISTED + 1).collect();
    if let Some(last) = names.get_mut(LISTED) {
        *last = "and more".into();
    }
    if names.is_empty() { "none".into() } else { names.join(", ") }
}

fn described<'a>(topics: impl Iterator<Item = (&'a String, &'a Topic)>) -> String {
    let mut topics: Vec<_> = topics.collect();
    topics.sort_by_key(|(_, topic)| topic.content.is_none());
    let describe =
        |(name, topic): (&String, &Topic)| format!("{name:.200} ({:.100})", topic.type_name);
    listed(topics.into_iter().map(describe)).replace(char::is_control, "\u{fffd}")
}

/// The topic that is named, or else the only one of clouds or depth images.
pub(super) fn choose(topics: &Topics, named: Option<&str>) -> Result<String, Fault> {
    let usable =
        topics.iter().filter(|(_, it)| matches!(it.content, Some(Content::Cloud | Content::Depth)));
    let wanted = usable
        .clone()
        .filter(|(name, _)| named.is_none_or(|named| frame_name(named) == frame_name(name)));
    match (&wanted.collect::<Vec<_>>()[..], named) {
        ([(name, _)], _) | ([(name, _), ..], Some(_)) => Ok((*name).clone()),
        ([], Some(named)) => refuse!(
            "there are no clouds or depth images on {named}. The topics are: {}",
            described(topics.iter())
        ),
        ([], None) => refuse!(
            "no topic has PointCloud2 messages or depth images. The topics are: {}",
            described(topics.iter())
        ),
        _ => refuse!(
            "several topics have clouds or depth images, so one must be named with --topic: {}",
            described(usable)
        ),
    }
}

fn shared_parts(a: &str, b: &str) -> usize {
    frame_name(a).split('/').zip(frame_name(b).split('/')).take_while(|(a, b)| a == b).count()
}

/// The calibrations on the topic whose name is most like an image topic's, unless another image
/// topic's name is more like it still. The last resort is a recording's only calibration.
pub(super) fn cameras_of<'a>(topics: &'a Topics, images: &str) -> Option<&'a [(f64, Camera)]> {
    let all = topics.iter().filter(|(_, topic)| !topic.cameras.is_empty());
    let (name, best) = all
        .clone()
        .max_by_key(|(name, _)| (shared_parts(name, images), std::cmp::Reverse(name.len())))?;
    let others =
        topics.iter().filter(|(_, it)| matches!(it.content, Some(Content::Depth | Content::Color)));
    let frame = |topic: &Topic| topic.entries.first().map(|entry| entry.frame.clone());
    let mut rivals =
        others.filter(|(other, _)| shared_parts(name, other) > shared_parts(name, images));
    // Images in one frame are registered to each other, and share a calibration.
    rivals
        .all(|(_, rival)| frame(rival) == topics.get(images).and_then(frame))
        .then_some(&best.cameras[..])
}

/// A topic of colour images that are registered to the depth images: in their frame, and with
/// their calibration if it has one.
pub(super) fn color_for(topics: &Topics, depth: &str) -> Option<String> {
    let frame = &topics.get(depth)?.entries.first()?.frame;
    let calibration = |name: &str| Some(cameras_of(topics, name)?.first()?.1.raw);
    let registered = topics.iter().filter(|(name, topic)| {
        topic.content == Some(Content::Color)
            && topic.entries.first().is_some_and(|entry| entry.frame == *frame)
            && calibration(name).is_none_or(|own| Some(own) == calibration(depth))
    });
    let is_color =
        |name: &str| ["color", "rgb"].iter().any(|word| name.to_lowercase().contains(word));
    registered
        .max_by_key(|(name, _)| (is_color(name), shared_parts(name, depth)))
        .map(|(name, _)| name.clone())
}
