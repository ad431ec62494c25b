use std::collections::HashMap;

use objdisc::Cloud;
use objdisc::geometry::{Point, is_finite, voxel_thin};
use serde::Serialize;

use super::gallery::Gallery;
use super::points::{self, Bounds, Upright};
use super::sample::{evenly, fair_shares, scattered};
use super::{Object, Report, text};

const MAX_POINTS: usize = 40_000;
const MAX_SEGMENTS: usize = 4000;
/// More scenes than this would each get too few points to be recognised.
const MAX_SHOWN: usize = 200;
/// In all the scenes shown. Each costs bytes beyond its points.
const MAX_SHOWN_SEGMENTS: usize = 40_000;
/// The points that are looked at to draw the ground and walls.
const BACKGROUND_SAMPLE: usize = 80_000;
/// Voxels along the longest side of the ground and walls.
const BACKGROUND_VOXELS: f32 = 130.0;

/// A whole scan, thinned to at most 160 kB, so that its cloud need not be kept.
#[derive(Clone, Debug)]
pub struct Scene {
    file: String,
    size: Point,
    /// The points in no segment. Here and below, any beginning of the codes is an even sample.
    background: Vec<u32>,
    segments: Vec<(usize, Vec<u32>)>,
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
        let sizes: Vec<_> = segments.iter().map(|(_, indices)| indices.len()).collect();
        let shares = segment_shares(&sizes, MAX_POINTS);
        let sampled = segments.iter().zip(&shares).map(|((_, indices), &share)| {
            points::scattered_points(cloud, indices).take(share).collect::<Vec<_>>()
        });
        let mut sampled: Vec<_> = sampled.collect();
        let mut rest = unsegmented(cloud, &segments);
        let upright = Upright::facing(&sampled.concat(), cloud.sensor(), up);
        sampled
            .iter_mut()
            .flatten()
            .chain(&mut rest)
            .for_each(|point| *point = upright.turn(*point));

        let mut all = sampled.concat();
        if !all.is_empty() {
            let top = Bounds::around(&all).high[2];
            rest.retain(|point| point[2] <= top);
        }
        let rest = evened(&rest, MAX_POINTS - all.len());
        all.extend(&rest);
        let bounds = Bounds::around(&all);
        let packed =
            segments.iter().zip(&sampled).map(|((number, _), own)| (*number, bounds.pack(own)));
        Self {
            file,
            size: bounds.size(),
            background: bounds.pack(&rest),
            segments: packed.collect(),
        }
    }

    #[cfg(test)]
    pub(super) fn renamed(self, file: String) -> Self {
        Self { file, ..self }
    }

    fn points(&self) -> usize {
        self.background.len() + self.segments.iter().map(|(_, codes)| codes.len()).sum::<usize>()
    }

    fn encode(&self, budget: usize, ties: &Ties) -> Encoded {
        let sizes: Vec<_> = self.segments.iter().map(|(_, codes)| codes.len()).collect();
        let shares = segment_shares(&sizes, budget);
        let background = self.background.len().min(budget - shares.iter().sum::<usize>());
        let kept = || self.segments.iter().zip(&shares).filter(|&(_, &share)| share > 0);
        let codes = kept().flat_map(|((_, codes), &share)| &codes[..share]);
        let segment = |((number, _), &count): (&(usize, _), _)| {
            let (class, object) = ties.get(&(&self.file, *number)).copied().unwrap_or_default();
            Segment { count, class, object }
        };
        Encoded {
            file: text::short_path(&self.file).into_owned(),
            size: self.size,
            points: points::encode(self.background[..background].iter().chain(codes)),
            background,
            segments: kept().map(segment).collect(),
        }
    }
}

/// Segments may take three fifths of a scene's points.
fn segment_shares(sizes: &[usize], budget: usize) -> Vec<usize> {
    fair_shares(sizes, budget * 3 / 5)
}

fn unsegmented(cloud: &Cloud, segments: &[(usize, &[u32])]) -> Vec<Point> {
    let mut free = vec![true; cloud.len()];
    for &index in segments.iter().flat_map(|(_, indices)| *indices) {
        free.get_mut(index as usize).into_iter().for_each(|free| *free = false);
    }
    let sample = evenly(cloud.len(), BACKGROUND_SAMPLE).filter(|&index| free[index]);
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

/// A scene as the page reads it: the background's points, then each segment's.
#[derive(Serialize)]
pub(super) struct Encoded {
    file: String,
    size: Point,
    points: String,
    background: usize,
    segments: Vec<Segment>,
}

#[derive(Serialize)]
struct Segment {
    count: usize,
    class: Option<usize>,
    /// Its place in the gallery's list.
    object: Option<usize>,
}

/// From a file and segment number to the class and the place in the gallery's list.
type Ties<'a> = HashMap<(&'a String, usize), (Option<usize>, Option<usize>)>;

/// The report's scenes, or an even sample of them, thinned so that their points fit in `bytes`.
pub(super) fn shown(report: &Report, gallery: &Gallery, bytes: usize) -> Vec<Encoded> {
    fn tie(object: &Object, place: Option<usize>) -> Option<<Ties<'_> as IntoIterator>::Item> {
        Some(((&object.file, object.segment?), (object.class, place)))
    }
    let all = report.objects.iter().filter_map(|object| tie(object, None));
    let listed =
        gallery.listed.iter().zip(0..).filter_map(|(object, place)| tie(object, Some(place)));
    let ties: Ties = all.chain(listed).collect();

    let most_segments = report.scenes.iter().map(|scene| scene.segments.len()).fold(1, usize::max);
    let count = MAX_SHOWN.min(MAX_SHOWN_SEGMENTS / most_segments);
    let scenes: Vec<_> = evenly(report.scenes.len(), count).map(|at| &report.scenes[at]).collect();
    // A scene that is nearly all segments needs a larger budget than its points to keep them all.
    let wanted: Vec<_> = scenes.iter().map(|scene| scene.points() * 2).collect();
    let budgets = fair_shares(&wanted, points::points_in(bytes));
    scenes.iter().zip(budgets).map(|(scene, budget)| scene.encode(budget, &ties)).collect()
}
