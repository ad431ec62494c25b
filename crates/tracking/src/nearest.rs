//! Nearest neighbours between two small sets, for which building a tree costs more than it saves.

use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use fearless_simd_macros::simd;
use objdisc_geometry::Point;

use crate::bounds::{around, grown, inside};

const LANES: usize = 16;
/// Queries that share one list of candidates. Thinned points come in spatial order.
const RUN: usize = 8 * LANES;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Match {
    pub index: usize,
    pub distance: f32,
}

/// For each query, the nearest target that is closer than `reach`.
pub(crate) fn nearest_within(
    queries: &[Point],
    targets: &[Point],
    reach: f32,
) -> Vec<Option<Match>> {
    let mut matches = Vec::with_capacity(queries.len());
    let mut candidates = Vec::with_capacity(targets.len());
    let level = Level::new();
    for run in queries.chunks(RUN) {
        let region = grown(&around(run.iter().copied()), reach);
        inside(&region, targets, &mut candidates);
        for block in run.chunks(LANES) {
            let (squares, places) =
                dispatch!(level, simd => search(simd, block, targets, &candidates));
            matches.extend((0..block.len()).map(|lane| {
                let distance = squares[lane].sqrt();
                (distance < reach)
                    .then(|| Match { index: candidates[places[lane] as usize], distance })
            }));
        }
    }
    matches
}

/// Each query's least squared distance, and the place among `candidates` at which it is found.
#[simd]
fn search<S: Simd>(
    simd: S,
    block: &[Point],
    targets: &[Point],
    candidates: &[usize],
) -> ([f32; LANES], [f32; LANES]) {
    let mut columns = [[0.0; LANES]; 3];
    for (lane, point) in block.iter().enumerate() {
        (0..3).for_each(|axis| columns[axis][lane] = point[axis]);
    }
    let x = f32x16::simd_from(simd, columns[0]);
    let y = f32x16::simd_from(simd, columns[1]);
    let z = f32x16::simd_from(simd, columns[2]);
    let mut least = f32x16::splat(simd, f32::INFINITY);
    let (mut best, mut place) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, 0.0));
    for &candidate in candidates {
        let target = targets[candidate];
        let (dx, dy, dz) = (x - target[0], y - target[1], z - target[2]);
        let square = dx * dx + dy * dy + dz * dz;
        let nearer = square.simd_lt(least);
        (least, best) = (nearer.select(square, least), nearer.select(place, best));
        place += 1.0;
    }
    (least.into(), best.into())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bounds::distance;

    #[test]
    fn it_agrees_with_a_plain_search() {
        let point = |at: usize| [0.618_f32, 0.414, 0.732].map(|step| (at as f32 * step).fract());
        let queries: Vec<_> = (0..301).map(point).collect();
        let targets: Vec<_> = (1000..1077).map(point).collect();
        for reach in [0.05, 0.2, f32::MAX] {
            let plain = queries.iter().map(|&query| {
                let all = targets.iter().enumerate();
                all.map(|(index, &target)| Match { index, distance: distance(query, target) })
                    .filter(|found| found.distance < reach)
                    .min_by(|a, b| a.distance.total_cmp(&b.distance))
            });
            assert_eq!(nearest_within(&queries, &targets, reach), plain.collect::<Vec<_>>());
        }
    }
}
