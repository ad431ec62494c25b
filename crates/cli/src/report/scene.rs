//! Whole scans, thinned for the page.

use std::collections::HashMap;

use objdisc::Cloud;
use objdisc::geometry::{Point, is_finite, voxel_thin};
use serde::Serialize;

use super::Report;
use super::gallery::Gallery;
use super::points::{self, Bounds, Packed, Upright};
use super::sample::{evenly, fair_shares, scattered};
use super::text;

const MAX_POINTS: usize = 40_000;
const MAX_SEGMENTS: usize = 4000;
/// More scenes than this would each get too few points to be recognised.
const MAX_SHOWN: usize = 200;
/// In all the scenes shown.
const MAX_SHOWN_SEGMENTS: usize = 24_000;
/// The most that a segment takes beside its points.
const SEGMENT_BYTES: usize = 48 + points::bytes_of(Packed::HEADER);
/// Voxels along the longest side of the ground and walls.
const BACKGROUND_VOXELS: f32 = 130.0;

/// A whole scan, thinned to about 160 kB, so that its cloud need not be kept.
#[derive(Clone, Debug)]
pub struct Scene {
    file: String,
    pub(super) upright: Upright,
    /// The points in no segment.
    background: Packed,
    /// Each has a box of its own, so that a small or far one keeps its shape.
    segments: Vec<(usize, Packed)>,
}

impl Scene {
    /// From a scan and each segment's number and point indices. Without `up`, z is up.
    ///
    /// Walls are cut off above the highest segment, so that neither they nor a ceiling hide it.
    pub fn new<'a>(
        file: String,
        cloud: &Cloud,
        up: Option<Point>,
        segments: impl IntoIterator<Item = (usize, &'a [u32])>,
    ) -> Self {
        let segments: Vec<_> = segments.into_iter().take(MAX_SEGMENTS).collect();
        Self { file, ..Self::thinned(cloud, up, &segments, MAX_POINTS) }
    }

    /// A scene of at most `budget` points, which is of no file.
    pub(super) fn thinned(
        cloud: &Cloud,
        up: Option<Point>,
        segments: &[(usize, &[u32])],
        budget: usize,
    ) -> Self {
        let sizes: Vec<_> = segments.iter().map(|(_, indices)| indices.len()).collect();
        let shares = segment_shares(&sizes, budget);
        let sampled = segments.iter().zip(&shares).map(|((_, indices), &share)| {
            points::scattered_points(cloud, indices).take(share).collect::<Vec<_>>()
        });
        let mut sampled: Vec<_> = sampled.collect();
        let mut rest = unsegmented(cloud, segments, 2 * budget);
        let upright = Upright::facing(&sampled.concat(), cloud.sensor(), up);
        for point in sampled.iter_mut().flatten().chain(&mut rest) {
            *point = upright.turn(*point);
        }

        let all = sampled.concat();
        if !all.is_empty() {
            let top = Bounds::around(&all).high[2];
            rest.retain(|point| point[2] <= top);
        }
        let packed =
            segments.iter().zip(&sampled).map(|((number, _), own)| (*number, Packed::new(own)));
        Self {
            file: String::new(),
            upright,
            background: Packed::new(&evened(&rest, budget - all.len())),
            segments: packed.collect(),
        }
    }

    #[cfg(test)]
    pub(super) fn renamed(self, file: String) -> Self {
        Self { file, ..self }
    }

    /// What it takes in the page at its best. One that is nearly all segments needs a larger budget
    /// than its points to keep them all.
    fn bytes(&self) -> usize {
        let points: usize = self.segments.iter().map(|(_, packed)| packed.len()).sum();
        self.segments.len() * SEGMENT_BYTES + 2 * points::bytes_of(points + self.background.len())
    }

    /// Thinned to fit in `bytes`. `tie` tells what a segment is from its number.
    pub(super) fn encode(&self, bytes: usize, tie: impl Fn(usize) -> Tie) -> Encoded {
        let budget = points::points_in(bytes.saturating_sub(self.segments.len() * SEGMENT_BYTES));
        let sizes: Vec<_> = self.segments.iter().map(|(_, packed)| packed.len()).collect();
        let shares = segment_shares(&sizes, budget);
        let kept = self.segments.iter().zip(&shares).filter(|&(_, &share)| share > 0);
        let segments = kept.map(|((number, packed), &share)| Segment {
            points: packed.encode(share),
            tie: tie(*number),
        });
        Encoded {
            file: text::short_path(&self.file).into_owned(),
            background: self.background.encode(budget - shares.iter().sum::<usize>()),
            segments: segments.collect(),
        }
    }
}

/// Segments may take three fifths of a scene's points.
fn segment_shares(sizes: &[usize], budget: usize) -> Vec<usize> {
    fair_shares(sizes, budget * 3 / 5)
}

fn unsegmented(cloud: &Cloud, segments: &[(usize, &[u32])], looked_at: usize) -> Vec<Point> {
    let mut free = vec![true; cloud.len()];
    for &index in segments.iter().flat_map(|(_, indices)| *indices) {
        free.get_mut(index as usize).into_iter().for_each(|free| *free = false);
    }
    let sample = evenly(cloud.len(), looked_at).filter(|&index| free[index]);
    sample.map(|index| cloud.points()[index]).filter(is_finite).collect()
}

/// At most `count` points of even density. A scan's own crowd at the sensor's feet.
fn evened(points: &[Point], count: usize) -> Vec<Point> {
    let longest = Bounds::around(points).size().into_iter().fold(0.0, f32::max);
    // Thinning refuses only a size of zero here, and a single spot is not worth drawing.
    let thin = |voxels| voxel_thin(points, longest / voxels).map_or(Vec::new(), |thin| thin.points);
    let mut thinned = thin(BACKGROUND_VOXELS);
    if thinned.len() < count / 3 {
        // A street fills few of its box's voxels. A surface's count grows with their square.
        let finer = (count as f32 / thinned.len().max(1) as f32).sqrt();
        thinned = thin(BACKGROUND_VOXELS * finer);
    }
    scattered(thinned.len()).take(count).map(|index| thinned[index]).collect()
}

/// A scene as the page reads it.
#[derive(Serialize)]
pub(super) struct Encoded {
    file: String,
    background: String,
    segments: Vec<Segment>,
}

#[derive(Serialize)]
struct Segment {
    points: String,
    #[serde(flatten)]
    tie: Tie,
}

/// What a segment is.
#[derive(Clone, Copy, Default, Serialize)]
pub(super) struct Tie {
    pub class: Option<usize>,
    /// Its place in the gallery's list.
    pub object: Option<usize>,
}

/// The report's scenes, or an even sample of them, thinned to fit in `bytes`.
pub(super) fn shown(report: &Report, gallery: &Gallery, bytes: usize) -> Vec<Encoded> {
    let ties = report.objects.iter().zip(&gallery.place_of).filter_map(|(object, &place)| {
        Some(((&object.file, object.segment?), Tie { class: object.class, object: place }))
    });
    let ties: HashMap<_, _> = ties.collect();

    let most_segments = report.scenes.iter().map(|scene| scene.segments.len()).fold(1, usize::max);
    let count = MAX_SHOWN.min(MAX_SHOWN_SEGMENTS / most_segments);
    let scenes: Vec<_> = evenly(report.scenes.len(), count).map(|at| &report.scenes[at]).collect();
    let wanted: Vec<_> = scenes.iter().map(|scene| scene.bytes()).collect();
    let encode = |(scene, bytes): (&&Scene, usize)| {
        scene.encode(bytes, |number| ties.get(&(&scene.file, number)).copied().unwrap_or_default())
    };
    scenes.iter().zip(fair_shares(&wanted, bytes)).map(encode).collect()
}
