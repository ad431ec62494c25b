//! The plane of the ground within one cell of the plan.

use super::columns::{Column, Columns};
use crate::Point;
use crate::vector::sub;

/// The tolerance in voxels on open ground, and where something may stand and has to keep its foot.
const LOOSE: f32 = 1.2;
const TIGHT: f32 = 0.5;

/// The highest kerb, and the farthest that a slope is carried into what is hidden, in voxels.
const KERB: f32 = 2.5;
const CARRY: f32 = 5.0;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tile {
    /// The height at (x, y) is `slope[0] * x + slope[1] * y + offset`.
    pub slope: [f32; 2],
    pub offset: f32,
    /// How far above that a point is still ground.
    pub tolerance: f32,
}

impl Tile {
    fn new(slope: [f32; 2], [x, y, z]: Point, tolerance: f32) -> Self {
        Self { slope, offset: z - slope[0] * x - slope[1] * y, tolerance }
    }

    /// The plane through the foot of a column that is `ground`.
    pub fn through(columns: &Columns, ground: &[bool], at: usize) -> Self {
        let (column, slope) = (&columns.list[at], columns.slope(at, ground));
        let tolerance = if column.open { LOOSE } else { 0.2 + slope[0].hypot(slope[1]) };
        Self::new(slope, column.foot, tolerance * column.size)
    }

    pub fn level_with(column: &Column) -> Self {
        Self::new([0.0; 2], column.foot, TIGHT * column.size)
    }

    /// The tile of one column, continued to another that is not ground.
    #[must_use]
    pub fn carried(self, from: &Column, to: &Column) -> Self {
        let [x, y, _] = sub(to.foot, from.foot);
        let share = (CARRY * from.size / (x * x + y * y).sqrt()).min(1.0);
        let height = from.foot[2] + share * (self.slope[0] * x + self.slope[1] * y);
        let slope = if share == 1.0 { self.slope } else { [0.0; 2] };
        Self::new(slope, [to.foot[0], to.foot[1], height], TIGHT * to.size)
    }

    /// Widens the tolerance if the cell straddles a kerb, whose upper side is ground too.
    pub fn cover_kerb(&mut self, columns: &Columns, ground: &[bool], column: &Column) {
        let around = columns.plan.around(column.cell as usize);
        let others = columns.within(&around).filter(|&at| ground[at] && columns.list[at].open);
        let rises = others.map(|at| self.height(columns.list[at].foot));
        let kerb = rises.filter(|&rise| rise < KERB * column.size).fold(f32::MIN, f32::max);
        self.tolerance = self.tolerance.max(kerb + TIGHT * column.size);
    }

    #[inline(always)]
    pub fn height(&self, [x, y, z]: Point) -> f32 {
        z - x * self.slope[0] - y * self.slope[1] - self.offset
    }
}
