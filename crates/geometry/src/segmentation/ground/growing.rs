//! Decides which columns are ground: smooth regions with nothing under them, and what continues
//! those.

use std::cmp::Reverse;
use std::collections::VecDeque;

use super::columns::{Column, Columns, EMPTY};
use crate::sets::DisjointSets;
use crate::vector::sub;
use crate::{Point, Principal, quantile};

/// The step, in voxels, and the slope that may lie between two columns of one region.
const LINK_STEP: f32 = 0.3;
const LINK_SLOPE: f32 = 0.25;

/// The same between a region and the nearest known ground, across what is hidden.
const GAP_STEP: f32 = 1.0;
const GAP_SLOPE: f32 = 0.05;

/// The fewest columns of a seed, and its least share of the largest one.
const LEAST_SEED: usize = 8;
const SEED_SHARE: f32 = 0.2;

/// A region is raised if this share of a view, or of its surroundings in a map, lies well below it.
const BELOW_IN_VIEW: f32 = 0.02;
const BELOW_IN_MAP: f32 = 0.08;

/// Well below is by this share of its width, or of the distance from it.
const WELL_BELOW: f32 = 0.04;

/// The largest regions are tried as seeds, up to this many.
const SEEDS: usize = 24;

/// Whether each column is ground. `sample` is an even sample of the scan.
pub(super) fn grow(columns: &Columns, sample: &[Point], is_map: bool) -> Vec<bool> {
    let regions = regions(columns);
    let mut ground = vec![false; columns.list.len()];
    let mut least = LEAST_SEED;
    for region in regions.iter().take(SEEDS) {
        if region.len() >= least && is_lowest(columns, region, sample, is_map) {
            least = least.max((region.len() as f32 * SEED_SHARE) as usize);
            region.iter().for_each(|&column| ground[column as usize] = true);
        }
    }
    for _ in 0..if is_map { 3 } else { 1 } {
        if is_map {
            creep(columns, &mut ground);
        }
        let nearest = columns.nearest(&ground);
        let continues = |&&at: &&u32| {
            let column = &columns.list[at as usize];
            let known = nearest[column.cell as usize];
            known != EMPTY && {
                let (rise, run) = step(column, &columns.list[known as usize]);
                rise < GAP_STEP * column.size + GAP_SLOPE * run
            }
        };
        let new = regions.iter().filter(|region| !ground[region[0] as usize]);
        let new: Vec<_> = new
            .filter(|region| {
                region.iter().filter(continues).count() as f32 > 0.5 * region.len() as f32
            })
            .collect();
        if new.is_empty() {
            break;
        }
        new.into_iter().flatten().for_each(|&column| ground[column as usize] = true);
    }
    ground
}

/// Spreads the ground to the columns that continue its slope, however steep or overgrown they are.
///
/// This is for maps, which show hillsides from above. To one sensor, what is steep is an object.
fn creep(columns: &Columns, ground: &mut [bool]) {
    let mut front: VecDeque<_> = (0..ground.len()).filter(|&at| ground[at]).collect();
    while let Some(at) = front.pop_front() {
        let (column, mut slope) = (&columns.list[at], None);
        for other in columns.within(&columns.plan.around(column.cell as usize)) {
            if !ground[other] {
                let slope = *slope.get_or_insert_with(|| columns.slope(at, ground));
                let [x, y, z] = sub(columns.list[other].foot, column.foot);
                let steepness = slope[0].hypot(slope[1]);
                if (z - slope[0] * x - slope[1] * y).abs() < (0.5 + 1.4 * steepness) * column.size
                    && steepness < 1.2
                {
                    ground[other] = true;
                    front.push_back(other);
                }
            }
        }
    }
}

/// The difference in height between the feet of two columns, and their distance in the plan.
#[inline(always)]
fn step(a: &Column, b: &Column) -> (f32, f32) {
    let [x, y, z] = sub(a.foot, b.foot);
    (z.abs(), (x * x + y * y).sqrt())
}

/// The sets of open columns that no step parts, largest first.
fn regions(columns: &Columns) -> Vec<Vec<u32>> {
    let mut sets = DisjointSets::new(columns.list.len());
    for (at, column) in columns.list.iter().enumerate().filter(|(_, column)| column.open) {
        for other in columns.within(&columns.plan.around(column.cell as usize)[..4]) {
            let (rise, run) = step(column, &columns.list[other]);
            if columns.list[other].open && rise < LINK_STEP * column.size + LINK_SLOPE * run {
                sets.join(at, other);
            }
        }
    }
    let (region_of, count) = sets.numbers();
    let mut regions = vec![Vec::new(); count];
    for ((at, column), region) in (0..).zip(&columns.list).zip(region_of) {
        regions[region as usize].extend(column.open.then_some(at));
    }
    regions.retain(|region| !region.is_empty());
    regions.sort_by_key(|region| Reverse(region.len()));
    regions
}

/// Whether little lies well below a region. A table is raised by much of its width; a road is not.
fn is_lowest(columns: &Columns, region: &[u32], sample: &[Point], is_map: bool) -> bool {
    let feet =
        region.iter().step_by(region.len() / 256 + 1).map(|&at| columns.list[at as usize].foot);
    let Some(Principal { mean, variances, .. }) = Principal::of(feet.clone()) else { return false };
    let bottom = quantile(feet.map(|foot| foot[2]), 0.05).unwrap_or(0.0)
        - 2.0 * columns.list[region[0] as usize].size;
    let width = (12.0 * variances[0].max(variances[1])).sqrt() as f32;
    let distance =
        |point: &Point| ((point[0] - mean[0]).powi(2) + (point[1] - mean[1]).powi(2)).sqrt();
    let is_under = |point: &&Point| point[2] < bottom - WELL_BELOW * distance(point).max(width);
    // A map may go downhill far away, so only what is around the region counts.
    let (reach, share) =
        if is_map { (width, BELOW_IN_MAP) } else { (f32::INFINITY, BELOW_IN_VIEW) };
    let around = sample.iter().filter(|point| distance(point) < reach);
    (around.clone().filter(is_under).count() as f32) < share * around.count() as f32
}
