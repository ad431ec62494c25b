//! The ground: a surface that may slope, step, be mostly hidden, or be absent.

mod columns;
mod growing;
mod plan;
mod tile;

use fearless_simd::{Level, dispatch, f32x16, prelude::*};

use rayon::prelude::*;

use self::columns::Columns;
use self::plan::Plan;
use self::tile::Tile;
use super::scale::Scale;
use crate::Point;
use crate::lanes::{LANES, Lanes};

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
        let own =
            || {
                (0..ground.len())
                    .map(|at| {
                        if ground[at] {
                            Tile::through(columns, ground, at)
                        } else {
                            Tile::default()
                        }
                    })
                    .collect::<Vec<_>>()
            };
        let (own, nearest) = rayon::join(own, || columns.nearest(ground));
        let tile = |(&nearest, &here): (&u32, &u32)| {
            let Some(known) = columns.list.get(nearest as usize) else { return Tile::default() };
            let mut tile = own[nearest as usize];
            match columns.list.get(here as usize) {
                None => tile = Tile::level_with(known),
                Some(column) => {
                    if nearest != here {
                        tile = tile.carried(known, column);
                    }
                    tile.cover_kerb(columns, ground, column);
                }
            }
            Tile { tolerance: tolerance.unwrap_or(tile.tolerance), ..tile }
        };
        let tiles = nearest.par_iter().zip(&columns.of_cell).with_min_len(4096).map(tile).collect();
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
        points
            .iter()
            .zip(cells)
            .map(|(&point, cell)| self.tiles[cell as usize].height(point))
            .collect()
    }
}
