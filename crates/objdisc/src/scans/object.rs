//! What the pipeline says of each segment.

use objdisc_classes::ClassId;
use objdisc_geometry::OrientedBox;
use serde::{Deserialize, Serialize};

use super::Scan;

/// A segment of a scan, and what it is taken for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Object {
    /// The index of its cloud.
    pub scan: usize,
    /// Its number within that cloud.
    pub segment: usize,
    /// `None` for a kind that the model has not seen, or for a scrap that is no object:
    /// [`is_unknown`](Self::is_unknown) and [`is_scrap`](Self::is_scrap) tell which.
    pub class: Option<ClassId>,
    /// From 0 to 1: how likely it is to belong to its class, or if it has none, to the nearest.
    pub confidence: f32,
    /// The share of each topic in it; topic `t` is class `t`. Empty for a scrap.
    pub mixture: Vec<f32>,
    /// The box around it, upright if up is known.
    pub bounds: OrientedBox,
    /// The mean of its points, in the caller's coordinates.
    pub centroid: [f64; 3],
    /// Its points' indices in the cloud, ascending.
    pub indices: Vec<u32>,
    /// The topic of each of those points.
    pub topics: Vec<Option<u16>>,
    /// A vector whose L1 distance from another object's says how unlike they are. Empty for a
    /// scrap.
    pub descriptor: Vec<f32>,
}

impl Object {
    /// Whether it is too small or too broken to be described. It has a class only if it was
    /// labelled.
    pub fn is_scrap(&self) -> bool {
        self.descriptor.is_empty()
    }

    /// Whether it is an object, but of no kind that the model knows.
    pub fn is_unknown(&self) -> bool {
        self.class.is_none() && !self.is_scrap()
    }
}

/// What one point of a cloud is part of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PointLabel {
    /// As [`Object::segment`]; `None` for the background.
    pub segment: Option<u32>,
    /// That segment's class.
    pub class: Option<ClassId>,
    /// The point's own topic.
    pub topic: Option<u16>,
}

/// The label of each of a cloud's `points`, given the objects of that one cloud. Points beyond
/// that number are passed over.
pub fn point_labels<'a>(
    points: usize,
    objects: impl IntoIterator<Item = &'a Object>,
) -> Vec<PointLabel> {
    let mut labels = vec![PointLabel::default(); points];
    for Object { segment, class, indices, topics, .. } in objects {
        for (&index, &topic) in indices.iter().zip(topics) {
            if let Some(label) = labels.get_mut(index as usize) {
                *label = PointLabel { segment: Some(*segment as u32), class: *class, topic };
            }
        }
    }
    labels
}

/// The part of an [`Object`] that comes from a model. The default is a scrap's.
#[derive(Default)]
pub(super) struct Verdict {
    pub class: Option<ClassId>,
    pub confidence: f32,
    pub mixture: Vec<f32>,
    /// The topic at each key point of the segment's sample.
    pub key_topics: Vec<Option<u16>>,
    pub descriptor: Vec<f32>,
}

impl Verdict {
    /// As published, a segment's class is its heaviest topic, and its mixture serves as its descriptor.
    pub fn of_topics(topics: &objdisc_lda::Model, words: &[Option<u32>]) -> Self {
        let words: Vec<_> = words.iter().map(|word| word.unwrap_or(u32::MAX)).collect();
        let found = topics.infer(&words);
        let heaviest = found.mixture.iter().enumerate().max_by(|a, b| a.1.total_cmp(b.1));
        let heaviest = heaviest.filter(|_| found.unseen_share < 1.0);
        Self {
            class: heaviest.map(|(topic, _)| ClassId(topic)),
            confidence: heaviest.map_or(0.0, |(_, &share)| share),
            descriptor: found.mixture.clone(),
            mixture: found.mixture,
            key_topics: found.topics,
        }
    }
}

/// Every segment as an object, given a verdict for each that is no scrap.
pub(super) fn objects(scans: &[Scan], verdicts: Vec<Verdict>) -> Vec<Object> {
    let mut verdicts = verdicts.into_iter();
    let mut objects = Vec::new();
    for (scan, Scan { segments, .. }) in scans.iter().enumerate() {
        for (segment, reduced) in segments.iter().enumerate() {
            let Verdict { class, confidence, mixture, key_topics, descriptor } =
                reduced.sample.as_ref().and_then(|_| verdicts.next()).unwrap_or_default();
            let mut topics: Vec<_> =
                reduced.keys.iter().map(|&key| key_topics[usize::from(key)]).collect();
            topics.resize(reduced.indices.len(), None);
            objects.push(Object {
                scan,
                segment,
                class,
                confidence,
                mixture,
                bounds: reduced.bounds,
                centroid: reduced.centroid,
                indices: reduced.indices.clone(),
                topics,
                descriptor,
            });
        }
    }
    objects
}
