//! What the pipeline says of each segment.

use objdisc_classes::ClassId;
use objdisc_geometry::OrientedBox;

use super::Scan;

/// A segment of a scan, and what it is taken for.
#[derive(Clone, Debug, PartialEq)]
pub struct Object {
    /// The index of its cloud.
    pub scan: usize,
    /// Its number within that cloud.
    pub segment: usize,
    /// `None` for a kind that the model has not seen, or for a scrap that is no object.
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

/// Every segment as an object, given a verdict for each that is no scrap.
pub(super) fn objects(scans: &[Scan], verdicts: Vec<Verdict>) -> Vec<Object> {
    let mut verdicts = verdicts.into_iter();
    let mut objects = Vec::new();
    for (scan, Scan { segments, .. }) in scans.iter().enumerate() {
        for (segment, reduced) in segments.iter().enumerate() {
            let Verdict { class, confidence, mixture, key_topics, descriptor } =
                reduced.subject().and_then(|_| verdicts.next()).unwrap_or_default();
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
