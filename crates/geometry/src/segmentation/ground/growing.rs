//! Decides which columns are ground: smooth regions with nothing under them, and what continues
//! those.

use super::columns::{Column, Columns, EMPTY};
use crate::sets::DisjointSets;
use crate::{Point, Principal, quantile};

/// The largest regions are tried as seeds, up to this many.
const SEEDS: usize = 24;

/// Whether each column is ground. `sample` is an even sample of the scan.
pub(super) fn grow(columns: &Columns, sample: &[Point], is_map: bool) -> Vec<bool> {
    let regions = regions(columns, 0.25);
    let mut ground = vec![false; columns.list.len()];
    let mut least = 8.0_f32 as usize;
    for region in regions.iter().take(SEEDS) {
        if region.len() >= least && is_lowest(columns, region, sample) {
            least = least.max((region.len() as f32 * 0.2) as usize);
            region.iter().for_each(|&column| ground[column as usize] = true);
        }
    }
    let slope = 0.05;
    for _ in 0..2.0_f32 as usize {
        if is_map {
            creep(columns, &mut ground);
        }
        let nearest = columns.nearest(&ground);
        let continues = |&&at: &&u32| {
            let column = &columns.list[at as usize];
            let known = nearest[column.cell as usize];
            known != EMPTY && {
                let (rise, run) = step(column, &columns.list[known as usize]);
                rise < 1.0 * column.size + slope * run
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
fn creep(columns: &Columns, ground: &mut [bool]) {
    let mut front: std::collections::VecDeque<_> =
        (0..ground.len()).filter(|&at| ground[at]).collect();
    while let Some(at) = front.pop_front() {
        let (column, mut slope) = (&columns.list[at], None);
        for other in columns.within(&columns.plan.around(column.cell as usize)) {
            if !ground[other] {
                let slope = *slope.get_or_insert_with(|| columns.slope(at, ground));
                let [x, y, z] = crate::vector::sub(columns.list[other].foot, column.foot);
                let steepness = slope[0].hypot(slope[1]);
                if (z - slope[0] * x - slope[1] * y).abs() < (0.5 + 1.0 * steepness) * column.size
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
    let [x, y, z] = crate::vector::sub(a.foot, b.foot);
    (z.abs(), (x * x + y * y).sqrt())
}

/// The sets of open columns that no step parts, largest first.
fn regions(columns: &Columns, slope: f32) -> Vec<Vec<u32>> {
    let mut sets = DisjointSets::new(columns.list.len());
    for (at, column) in columns.list.iter().enumerate().filter(|(_, column)| column.open) {
        for other in columns.within(&columns.plan.around(column.cell as usize)[..4]) {
            let (rise, run) = step(column, &columns.list[other]);
            if columns.list[other].open && rise < 0.3 * column.size + slope * run {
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
    regions.sort_by_key(|region| std::cmp::Reverse(region.len()));
    regions
}

/// Whether little lies well below a region. A table is raised by much of its width; a road is not.
fn is_lowest(columns: &Columns, region: &[u32], sample: &[Point]) -> bool {
    let feet =
        region.iter().step_by(region.len() / 256 + 1).map(|&at| columns.list[at as usize].foot);
    let Some(Principal { mean, variances, .. }) = Principal::of(feet.clone()) else { return false };
    let bottom = quantile(feet.map(|foot| foot[2]), 0.05).unwrap_or(0.0)
        - 2.0 * columns.list[region[0] as usize].size;
    let width = (12.0 * variances[0].max(variances[1])).sqrt() as f32;
    let is_under = |point: &&Point| {
        let distance = ((point[0] - mean[0]).powi(2) + (point[1] - mean[1]).powi(2)).sqrt();
        point[2] < bottom - 0.08 * distance.max(width)
    };
    let under = sample.iter().filter(is_under).count() as f32 / sample.len() as f32;
    under < 0.02
}
