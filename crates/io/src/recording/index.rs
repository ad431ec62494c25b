//! One pass over a recording, which notes where its frames are and keeps its cameras and poses.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::container::{Location, Message};
use super::files::unpack_message;
use super::images::Image;
use super::messages::{self, Camera, Kind};
use super::transforms::Samples;
use super::wire::{Encoding, Wire};
use crate::error::{Fault, quote};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Content {
    Cloud,
    Depth,
    Color,
}

/// A cloud or image that can be fetched.
#[derive(Clone, Debug)]
pub(super) struct Entry {
    pub time: f64,
    pub frame: Arc<str>,
    pub file: usize,
    pub location: Location,
    pub kind: Kind,
    pub encoding: Encoding,
}

#[derive(Debug, Default)]
pub(super) struct Topic {
    pub type_name: String,
    pub messages: usize,
    pub content: Option<Content>,
    pub entries: Vec<Entry>,
    /// Each calibration with the time from which it holds.
    pub cameras: Vec<(f64, Camera)>,
    pub odometry: Option<(String, Samples)>,
    /// What was wrong with the first message that could not be read.
    pub fault: Option<String>,
}

#[derive(Debug, Default)]
pub(super) struct Index {
    pub topics: BTreeMap<String, Topic>,
    /// By child frame.
    pub transforms: BTreeMap<String, Samples>,
    /// The times at which the first and last messages were recorded.
    pub span: Option<[f64; 2]>,
}

impl Index {
    /// A topic that cannot be read is noted rather than refused, as it may not be needed.
    pub fn add(&mut self, file: usize, message: &Message) {
        let (channel, logged) = (message.channel, message.logged);
        self.span = Some(
            self.span.map_or([logged; 2], |[first, last]| [first.min(logged), last.max(logged)]),
        );
        if !self.topics.contains_key(&channel.topic) {
            let topic = Topic { type_name: channel.type_name.clone(), ..Topic::default() };
            self.topics.insert(channel.topic.clone(), topic);
        }
        let Some(topic) = self.topics.get_mut(&channel.topic) else { return };
        topic.messages += 1;
        let Some((kind, encoding)) = Kind::of_type(&channel.type_name).zip(channel.encoding) else {
            return;
        };
        let read = with_wire(message.bytes, encoding, |wire| match kind {
            Kind::Transforms => add_transforms(&mut self.transforms, wire, message),
            Kind::Odometry => topic.add_odometry(wire, logged),
            _ => topic.add_reading(wire, file, message, (kind, encoding)),
        });
        if let Err(Fault::Invalid(_, problem)) = read {
            topic.content = topic.content.or((kind == Kind::Cloud).then_some(Content::Cloud));
            topic.fault.get_or_insert(format!(
                "message {} of {}: {problem}",
                topic.messages,
                quote(&channel.topic)
            ));
        }
    }
}

pub(super) fn with_wire<T>(
    bytes: &[u8],
    encoding: Encoding,
    read: impl FnOnce(&mut Wire) -> Result<T, Fault>,
) -> Result<T, Fault> {
    let unpacked = if encoding == Encoding::Cdr { unpack_message(bytes)? } else { None };
    read(&mut Wire::message(unpacked.as_deref().unwrap_or(bytes), encoding)?)
}

/// Some publishers leave the stamp at zero.
fn time_of(stamp: f64, logged: f64) -> f64 {
    if stamp == 0.0 { logged } else { stamp }
}

fn add_transforms(
    transforms: &mut BTreeMap<String, Samples>,
    wire: &mut Wire,
    message: &Message,
) -> Result<(), Fault> {
    let is_static = message.channel.topic.ends_with("tf_static");
    for _ in 0..wire.u32()? {
        let transform = messages::transform(wire)?;
        let samples = transforms.entry(transform.child.to_owned()).or_default();
        samples.add(&transform, time_of(transform.header.stamp, message.logged), is_static);
    }
    Ok(())
}

impl Topic {
    fn add_odometry(&mut self, wire: &mut Wire, logged: f64) -> Result<(), Fault> {
        let transform = messages::transform(wire)?;
        let (_, samples) =
            self.odometry.get_or_insert_with(|| (transform.child.to_owned(), Samples::default()));
        samples.add(&transform, time_of(transform.header.stamp, logged), false);
        Ok(())
    }

    fn add_reading(
        &mut self,
        wire: &mut Wire,
        file: usize,
        message: &Message,
        (kind, encoding): (Kind, Encoding),
    ) -> Result<(), Fault> {
        let header = messages::header(wire)?;
        let time = time_of(header.stamp, message.logged);
        let content = match kind {
            Kind::CameraInfo => {
                let camera = messages::camera(wire)?;
                if self.cameras.last().is_none_or(|(_, last)| *last != camera) {
                    self.cameras.push((time, camera));
                }
                return Ok(());
            }
            Kind::Cloud => Content::Cloud,
            _ => match Image::parse(wire, kind)? {
                image if image.is_depth(&message.channel.topic) => Content::Depth,
                image if image.is_color() => Content::Color,
                _ => return Ok(()),
            },
        };
        self.content.get_or_insert(content);
        let last = self.entries.last().map(|entry| entry.frame.clone());
        let frame =
            last.filter(|last| **last == *header.frame).unwrap_or_else(|| header.frame.into());
        self.entries.push(Entry { time, frame, file, location: message.location, kind, encoding });
        Ok(())
    }
}
