//! Finds the floors of a building, so that each storey can be taken apart alone.

use super::frame::Frame;
use super::survey::Survey;
use crate::vector::frame_around;
use crate::{Point, quantile};

const SAMPLE: usize = 40_000;

const BINS: usize = 512;

/// A floor or its ceiling has this many times the points of a usual layer of the storey below.
const SLAB: f32 = 3.5;

/// The plan is divided into this many squares each way.
const SIDE: usize = 16;

/// A bit for each square of the plan that holds a point.
#[derive(Clone, Copy, Default)]
struct Footprint([u16; SIDE]);

impl Footprint {
    fn of(layers: &[Layer]) -> Self {
        let row = |row: usize| layers.iter().fold(0, |bits, layer| bits | layer.footprint.0[row]);
        Self(std::array::from_fn(row))
    }

    /// Whether it has most of the other's squares.
    fn covers(self, other: Self) -> bool {
        let shared = self.0.iter().zip(other.0).map(|(a, b)| (a & b).count_ones()).sum::<u32>();
        4 * shared > 3 * other.0.iter().map(|row| row.count_ones()).sum::<u32>()
    }
}

#[derive(Clone, Copy, Default)]
struct Layer {
    points: u32,
    footprint: Footprint,
}

/// The indices of the points of each storey, if there are several.
pub(super) fn split(points: &[Point], survey: &Survey, up: Point) -> Option<Vec<Vec<u32>>> {
    let frame = Frame::new(survey.middle, frame_around(up), survey.spread);
    let sample = survey.returns.sample(points, SAMPLE).into_iter().map(|point| frame.apply(point));
    let cuts = Some(cuts(&sample.collect::<Vec<_>>())).filter(|cuts| !cuts.is_empty())?;
    let mut storeys = vec![Vec::new(); cuts.len() + 1];
    for (index, &point) in (0..).zip(points) {
        storeys[cuts.partition_point(|&cut| cut < frame.apply(point)[2])].push(index);
    }
    Some(storeys)
}

/// The heights that part the storeys of a `sample` with z up, ascending.
///
/// A floor is a large level surface that lies over one storey, and under all of a storey's worth more.
fn cuts(sample: &[Point]) -> Vec<f32> {
    let end = |share| {
        [0, 1, 2].map(|axis| quantile(sample.iter().map(|point| point[axis]), share).unwrap_or(0.0))
    };
    let (low, high) = (end(0.002), end(0.998));
    let mut layers = [Layer::default(); BINS];
    for point in sample {
        let bin = |axis: usize, bins: usize| {
            (((point[axis] - low[axis]) / (high[axis] - low[axis]) * bins as f32) as usize)
                .min(bins - 1)
        };
        let layer = &mut layers[bin(2, BINS)];
        layer.points += 1;
        layer.footprint.0[bin(1, SIDE)] |= 1 << bin(0, SIDE);
    }
    let slab = |at: usize| &layers[at.saturating_sub(1)..BINS.min(at + 2)];
    let count = |at| slab(at).iter().map(|layer| layer.points as f32).sum();
    let counts: Vec<_> = (0..BINS).map(count).collect();
    let levels = levels(&counts);
    // A table is a large level too, but stands less high than the free space over it.
    let least_storey =
        levels.windows(2).map(|pair| (pair[1] - pair[0]) * 2 / 3).fold(32, usize::max);
    let (mut below, mut cuts) = (0, Vec::new());
    for (rank, &level) in levels.iter().enumerate() {
        let storey = level - below;
        let is_ceiling = levels.get(rank + 1).is_some_and(|next| 5 * (next - level) < storey);
        // The slab is this floor and the ceiling under it, of which either may be mostly hidden.
        let ceiling = level.saturating_sub(storey / 8 + 1);
        let ceiling = levels[..rank].last().map_or(ceiling, |&under| ceiling.max(under));
        let own = Footprint::of(&layers[ceiling..BINS.min(level + 2)]);
        let usual = quantile(counts[below.min(ceiling)..ceiling].iter().copied(), 0.5);
        let under = Footprint::of(&layers[..ceiling]);
        if !is_ceiling
            && usual.is_some_and(|usual| counts[level].max(counts[ceiling]) > SLAB * usual)
            && storey >= least_storey
            && 2 * (BINS - level) > storey
            && under.covers(own)
            && own.covers(under)
            && own.covers(Footprint::of(&layers[level..]))
        {
            cuts.push(
                low[2] + (high[2] - low[2]) * ((ceiling + level) as f32 / 2.0 + 0.5) / BINS as f32,
            );
            below = level;
        }
    }
    cuts
}

/// The high and sharp peaks of a histogram of heights.
fn levels(counts: &[f32]) -> Vec<usize> {
    let [usual, most] =
        [0.4, 1.0].map(|share| quantile(counts.iter().copied(), share).unwrap_or(0.0));
    let is_peak = |&at: &usize| {
        counts[at] > (2.0 * usual).max(0.1 * most)
            && counts[at.saturating_sub(2)..at].iter().all(|&other| other < counts[at])
            && counts[at..BINS.min(at + 3)].iter().all(|&other| other <= counts[at])
    };
    (0..BINS).filter(is_peak).collect()
}
