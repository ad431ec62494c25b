//! The ground: a surface that may slope, step, be mostly hidden, or be absent.

mod columns;
mod growing;
mod plan;

use fearless_simd::{Level, dispatch, f32x16, prelude::*};

use self::columns::{Columns, EMPTY};
use self::plan::Plan;
use super::scale::Scale;
use crate::Point;
use crate::lanes::{LANES, Lanes};
use crate::vector::sub;

/// The ground within one cell of the plan.
#[derive(Clone, Copy, Debug, Default)]
struct Tile {
    /// The height at (x, y) is `slope[0] * x + slope[1] * y + offset`.
    slope: [f32; 2],
    offset: f32,
    /// How far above that a point is still ground.
    tolerance: f32,
}

pub(super) struct Ground {
    plan: Plan,
    tiles: Vec<Tile>,
}

impl Ground {
    /// The ground among some `points`, of which `sample` is an even sample. `None` if there is none.
    pub fn find(
        points: &[Point],
        sample: &[Point],
        scale: &Scale,
        tolerance: Option<f32>,
    ) -> Option<Self> {
        let columns = Columns::new(points, scale);
        let ground = growing::grow(&columns, sample, !scale.has_sensor());
        Self::fit(&columns, &ground, tolerance)
    }

    /// The surface through points that are all known to be ground.
    pub fn through(points: &[Point], scale: &Scale) -> Option<Self> {
        let columns = Columns::new(points, scale);
        Self::fit(&columns, &vec![true; columns.list.len()], None)
    }

    fn fit(columns: &Columns, ground: &[bool], tolerance: Option<f32>) -> Option<Self> {
        if !ground.contains(&true) {
            return None;
        }
        let own: Vec<_> = (0..ground.len())
            .map(|at| if ground[at] { Tile::through(columns, ground, at) } else { Tile::default() })
            .collect();
        let tile = |(&nearest, &here): (&u32, &u32)| {
            let Some(known) = columns.list.get(nearest as usize) else { return Tile::default() };
            let mut tile = own[nearest as usize];
            if nearest != here {
                // A slope is not carried far, and the foot of an object is left to the object.
                let at = columns.list.get(here as usize).unwrap_or(known);
                let [x, y, _] = sub(at.foot, known.foot);
                let carried = (5.0 * known.size / (x * x + y * y).sqrt()).min(1.0);
                let offset = known.foot[2] + carried * (tile.slope[0] * x + tile.slope[1] * y);
                let slope = if carried == 1.0 && here != EMPTY { tile.slope } else { [0.0; 2] };
                tile = Tile {
                    slope,
                    offset: offset - slope[0] * at.foot[0] - slope[1] * at.foot[1],
                    tolerance: 0.5 * at.size,
                };
            }
            if let Some(column) = columns.list.get(here as usize) {
                // A cell may straddle a kerb, whose upper side is ground too.
                let around = columns.plan.around(column.cell as usize);
                let feet = columns
                    .within(&around)
                    .filter(|&other| ground[other] && columns.list[other].open)
                    .map(|other| columns.list[other].foot);
                let rises =
                    feet.map(|[x, y, z]| z - x * tile.slope[0] - y * tile.slope[1] - tile.offset);
                let kerb = rises
                    .filter(|&rise| rise < 2.5 * column.size)
                    .fold(f32::NEG_INFINITY, f32::max);
                tile.tolerance = tile.tolerance.max(kerb + 0.5 * column.size);
            }
            Tile { tolerance: tolerance.unwrap_or(tile.tolerance), ..tile }
        };
        let tiles = columns.nearest(ground).iter().zip(&columns.of_cell).map(tile).collect();
        Some(Self { plan: columns.plan, tiles })
    }

    /// The height above the ground of the point in each lane, and the tolerance there.
    #[inline(always)]
    pub fn heights<S: Simd>(&self, simd: S, [x, y, z]: Lanes<S>) -> [f32x16<S>; 2] {
        let mut parts = [[0.0; LANES]; 4];
        for (lane, cell) in self.plan.cells(simd, x, y).into_iter().enumerate() {
            let Tile { slope, offset, tolerance } = self.tiles[cell as usize];
            [parts[0][lane], parts[1][lane], parts[2][lane], parts[3][lane]] =
                [slope[0], slope[1], offset, tolerance];
        }
        let load = |part: usize| f32x16::simd_from(simd, parts[part]);
        [z - x * load(0) - y * load(1) - load(2), load(3)]
    }

    /// The height of each point above the ground.
    pub fn heights_of(&self, points: &[Point]) -> Vec<f32> {
        let cells = dispatch!(Level::new(), simd => columns::cells_of(simd, &self.plan, points));
        let height = |(&[x, y, z], cell): (&Point, u32)| {
            let Tile { slope, offset, .. } = self.tiles[cell as usize];
            z - x * slope[0] - y * slope[1] - offset
        };
        points.iter().zip(cells).map(height).collect()
    }
}

impl Tile {
    /// The plane through the foot of a column that is ground.
    fn through(columns: &Columns, ground: &[bool], at: usize) -> Self {
        let column = &columns.list[at];
        let (slope, [x, y, z]) = (columns.slope(at, ground), column.foot);
        let tolerance = if column.open { 1.2 } else { 0.2 + 1.0 * slope[0].hypot(slope[1]) };
        Self { slope, offset: z - slope[0] * x - slope[1] * y, tolerance: tolerance * column.size }
    }
}
