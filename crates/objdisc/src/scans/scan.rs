//! A cloud reduced to what the later steps need.

use objdisc_geometry::vector::centroid;
use objdisc_geometry::{
    Axis, Cloud, Dropped, OrientedBox, Point, Role, Scene, Segment, is_finite, segment,
};
use objdisc_spin::{Describer, PublishedDescriber, Sample, Subject, intensity_quantiles, palette};
use rayon::prelude::*;

use super::Params;
use super::cues::Appearance;
use crate::Error;

/// A cloud taken apart into segments, each reduced to a small sample.
///
/// It takes a byte for each point, 6 more for each point of a segment and 2.5 kB a segment, so the
/// cloud can be dropped.
#[derive(Clone, Debug)]
pub struct Scan {
    pub(super) segments: Vec<Reduced>,
    roles: Vec<Role>,
    summary: Summary,
    paper: bool,
    cut_out: bool,
}

/// What segmentation made of a cloud.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Summary {
    /// The number of segments, scraps included.
    pub segments: usize,
    /// The unit vector that points up, if it was given or found.
    pub up: Option<Point>,
    /// The plane tolerance that was used; zero for an object that was already cut out.
    pub plane_tolerance: f32,
    /// The gap that was used; zero for an object that was already cut out.
    pub gap: f32,
    /// The points that are in no segment.
    pub dropped: Dropped,
}

/// One segment.
#[derive(Clone, Debug)]
pub(super) struct Reduced {
    pub indices: Vec<u32>,
    pub bounds: OrientedBox,
    pub centroid: [f64; 3],
    /// For each index, the nearest point of the sample at which a word is taken.
    pub keys: Vec<u16>,
    /// `None` for a scrap, which gets no class.
    pub sample: Option<Sample>,
    appearance: Appearance,
    up: Option<Point>,
    clearance: f32,
}

/// A segment that is no scrap, as one scan shows it.
pub(super) struct Sighting<'a> {
    pub scan: usize,
    pub segment: usize,
    pub subject: Subject<'a>,
    pub appearance: &'a Appearance,
    pub centroid: [f64; 3],
    pub cut_out: bool,
}

impl Scan {
    /// Segments and reduces a cloud. For a [`Model`](super::Model), start from its own `params`.
    ///
    /// # Errors
    /// If a setting is out of range, or the cloud cannot be segmented.
    pub fn new(cloud: &Cloud, params: &Params) -> Result<Self, Error> {
        params.validate()?;
        let scene = if params.segmented {
            as_one_object(cloud, params)
        } else {
            segment(cloud, &params.scene())?
        };
        Self::from_scene(cloud, scene, params)
    }

    /// Reduces a cloud that is already taken apart, such as by a segmenter of your own.
    ///
    /// # Errors
    /// If the scene is not one of this cloud, or a setting is out of range.
    pub fn from_scene(cloud: &Cloud, scene: Scene, params: &Params) -> Result<Self, Error> {
        params.validate()?;
        scene.check(cloud)?;
        let Scene { segments, roles, up, plane_tolerance, gap, dropped } = scene;
        let summary = Summary { segments: segments.len(), up, plane_tolerance, gap, dropped };
        let reduce = |segment| Reduced::new(cloud, segment, up, params);
        let segments = segments.into_par_iter().map(reduce).collect();
        Ok(Self { segments, roles, summary, paper: params.paper, cut_out: params.segmented })
    }

    /// What segmentation made of the cloud.
    pub fn summary(&self) -> Summary {
        self.summary
    }

    /// What each point of the cloud is taken for.
    pub fn roles(&self) -> &[Role] {
        &self.roles
    }

    /// The indices in the cloud of each segment's points.
    pub fn segments(&self) -> impl ExactSizeIterator<Item = &[u32]> {
        self.segments.iter().map(|segment| &segment.indices[..])
    }

    /// The size of each segment that is no scrap.
    pub(super) fn diameters(&self) -> impl Iterator<Item = f32> {
        self.segments.iter().filter_map(|segment| Some(segment.sample.as_ref()?.diameter()))
    }
}

pub(super) fn reduce_all(clouds: &[Cloud], params: &Params) -> Result<Vec<Scan>, Error> {
    clouds.par_iter().map(|cloud| Scan::new(cloud, params)).collect()
}

/// The segments that are no scraps, in order.
pub(super) fn sightings<'a>(
    scans: &'a [Scan],
    params: &Params,
) -> Result<Vec<Sighting<'a>>, Error> {
    if scans.iter().any(|scan| scan.paper != params.paper) {
        return Err(Error::Published("must be set alike for the scans and for their model"));
    }
    let of_scan = |(scan, Scan { segments, cut_out, .. }): (usize, &'a Scan)| {
        segments.iter().enumerate().filter_map(move |(segment, reduced)| {
            let &Reduced { ref sample, ref appearance, centroid, up, clearance, .. } = reduced;
            let subject = Subject { sample: sample.as_ref()?, up, clearance };
            Some(Sighting { scan, segment, subject, appearance, centroid, cut_out: *cut_out })
        })
    };
    Ok(scans.iter().enumerate().flat_map(of_scan).collect())
}

fn as_one_object(cloud: &Cloud, params: &Params) -> Scene {
    let zeros_are_missing = zeros_are_missing(cloud);
    let role = |(point, position)| match is_finite(point) {
        true if position != [0.0; 3] || !zeros_are_missing => Role::Object,
        _ => Role::None,
    };
    let roles: Vec<_> = cloud.points().iter().zip(cloud.positions()).map(role).collect();
    let returns = (0..=u32::MAX).zip(&roles).filter(|(_, role)| **role == Role::Object);
    let indices: Vec<u32> = returns.map(|(index, _)| index).collect();
    Scene {
        roles,
        dropped: Dropped { non_finite: cloud.len() - indices.len(), ..Dropped::default() },
        segments: vec![Segment { indices, ..Segment::default() }],
        up: cloud.up().or(params.up.map(Axis::direction)),
        ..Scene::default()
    }
}

/// Many drivers write a missing return as three zeros. A lone such point within the bounds of the
/// others is more likely a vertex of a model.
fn zeros_are_missing(cloud: &Cloud) -> bool {
    let others = || cloud.positions().filter(|&position| position != [0.0; 3]);
    let spans_zero = |axis: usize| {
        others().any(|position| position[axis] <= 0.0)
            && others().any(|position| position[axis] >= 0.0)
    };
    match cloud.len() - others().count() {
        0 => false,
        1 => !(0..3).all(spans_zero),
        _ => true,
    }
}

impl Reduced {
    fn new(cloud: &Cloud, segment: Segment, up: Option<Point>, params: &Params) -> Self {
        let Segment { indices, clearance, scrap, .. } = segment;
        let points: Vec<_> = indices.iter().map(|&index| cloud.points()[index as usize]).collect();
        let (kept, keys) = if params.paper {
            (PublishedDescriber::SAMPLE_POINTS, PublishedDescriber::SAMPLE_POINTS)
        } else {
            (Describer::SAMPLE_POINTS, Describer::KEYS)
        };
        let sample = || {
            let sample = if scrap { None } else { Sample::new(&points, kept) };
            (
                sample.as_ref().map(|sample| sample.nearest(&points, keys)).unwrap_or_default(),
                sample,
            )
        };
        let place = || {
            let centroid = cloud.to_world(centroid(points.iter().copied()).unwrap_or_default());
            let axes = [Axis::X, Axis::Y, Axis::Z].map(Axis::direction);
            let empty = OrientedBox { center: centroid, axes, size: [0.0; 3] };
            (OrientedBox::around(cloud, &indices, up).unwrap_or(empty), centroid)
        };
        let ((keys, sample), (bounds, centroid)) = rayon::join(sample, place);
        let appearance = if scrap { Appearance::default() } else { appearance(cloud, &indices) };
        Self { indices, bounds, centroid, keys, sample, appearance, up, clearance }
    }
}

fn appearance(cloud: &Cloud, indices: &[u32]) -> Appearance {
    fn pick<T: Copy>(values: &[T], indices: &[u32]) -> impl ExactSizeIterator<Item = T> {
        indices.iter().map(|&index| values[index as usize])
    }
    Appearance {
        palette: cloud.colors().and_then(|colors| palette(pick(colors, indices))),
        intensities: cloud.intensities().and_then(|all| intensity_quantiles(pick(all, indices))),
    }
}
