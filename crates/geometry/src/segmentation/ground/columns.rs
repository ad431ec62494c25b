//! The lowest surface in each cell of the plan.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*};
use fearless_simd_macros::simd;

use super::plan::Plan;
use crate::Point;
use crate::lanes::{Block, LANES};
use crate::segmentation::scale::Scale;
use crate::vector::sub;

/// The depth of the lowest layer of a column, in voxels.
const FOOT: f32 = 0.7;

/// The heights above the lowest point, in voxels, that are empty over open ground.
const HEADROOM: Range<f32> = 1.8..6.0;

/// The number of the column in a cell that holds no point.
pub(super) const EMPTY: u32 = u32::MAX;

/// The points of one cell.
#[derive(Clone, Copy, Debug)]
pub(super) struct Column {
    pub cell: u32,
    /// The mean of the lowest points.
    pub foot: Point,
    /// The number of those.
    pub points: f32,
    /// The root of a voxel's size there: far ground is seen less well, but far objects are no taller.
    pub size: f32,
    /// Whether there is free space above the foot, as there is above the ground.
    pub open: bool,
}

pub(super) struct Columns {
    pub plan: Plan,
    /// In the order of their cells.
    pub list: Vec<Column>,
    /// For each cell, its place in the list.
    pub of_cell: Vec<u32>,
}

impl Columns {
    pub fn new(points: &[Point], scale: &Scale) -> Self {
        let plan = Plan::over(points, scale);
        let cells = dispatch!(Level::new(), simd => cells_of(simd, &plan, points));
        let mut lowest = vec![f32::INFINITY; plan.len()];
        for (&cell, point) in cells.iter().zip(points) {
            lowest[cell as usize] = lowest[cell as usize].min(point[2]);
        }
        let (mut list, mut of_cell) = (Vec::new(), vec![EMPTY; plan.len()]);
        for (cell, _) in (0..).zip(&lowest).filter(|(_, lowest)| lowest.is_finite()) {
            of_cell[cell as usize] = list.len() as u32;
            list.push(Column { cell, foot: [0.0; 3], points: 0.0, size: 1.0, open: true });
        }
        for (&cell, &point) in cells.iter().zip(points) {
            let column = &mut list[of_cell[cell as usize] as usize];
            let height = (point[2] - lowest[cell as usize]) / scale.size(point).sqrt();
            let is_foot = f32::from(height < FOOT);
            column.foot = std::array::from_fn(|axis| column.foot[axis] + is_foot * point[axis]);
            column.points += is_foot;
            column.open &= !HEADROOM.contains(&height);
        }
        for column in &mut list {
            column.foot = column.foot.map(|sum| sum / column.points);
            column.size = scale.size(column.foot).sqrt();
        }
        Self { plan, list, of_cell }
    }

    /// The columns in some cells.
    #[inline(always)]
    pub fn within<'a>(&'a self, cells: &'a [usize]) -> impl Iterator<Item = usize> + 'a {
        cells.iter().map(|&cell| self.of_cell[cell]).filter(|&at| at != EMPTY).map(|at| at as usize)
    }

    /// The slope of the plane through a column's foot that best fits the `chosen` ones around it.
    pub fn slope(&self, at: usize, chosen: &[bool]) -> [f32; 2] {
        let column = &self.list[at];
        // This much of a pull towards level settles the slope across a lone line of columns.
        let ridge = 4.0 * column.size * column.size;
        let ([mut xx, mut yy], [mut xy, mut xz, mut yz]) = ([ridge; 2], [0.0; 3]);
        for other in
            self.within(&self.plan.around(column.cell as usize)).filter(|&other| chosen[other])
        {
            let [x, y, z] = sub(self.list[other].foot, column.foot);
            [xx, yy, xy, xz, yz] = [xx + x * x, yy + y * y, xy + x * y, xz + x * z, yz + y * z];
        }
        let determinant = xx * yy - xy * xy;
        [(xz * yy - yz * xy) / determinant, (yz * xx - xz * xy) / determinant]
    }

    /// For each cell, about the nearest of the `chosen` columns, by a sweep each way over the grid.
    pub fn nearest(&self, chosen: &[bool]) -> Vec<u32> {
        // Each cell holds the squared length of the step to its nearest column, the step, and it.
        let mut nearest = vec![(f32::INFINITY, [f32::INFINITY; 2], EMPTY); self.plan.len()];
        for (at, column) in (0..).zip(&self.list).filter(|(at, _)| chosen[*at as usize]) {
            nearest[column.cell as usize] = (0.0, [0.0; 2], at);
        }
        const STEPS: [[f32; 2]; 8] =
            [[-1., -1.], [0., -1.], [1., -1.], [-1., 0.], [1., 0.], [-1., 1.], [0., 1.], [1., 1.]];
        let mut look = |cell: usize, sides: Range<usize>| {
            let mut best = nearest[cell];
            if best.0 == 0.0 {
                return;
            }
            let around = self.plan.around(cell);
            for side in sides {
                let (_, [x, y], at) = nearest[around[side]];
                let step = [x + STEPS[side][0], y + STEPS[side][1]];
                let length = step[0] * step[0] + step[1] * step[1];
                if length < best.0 {
                    best = (length, step, at);
                }
            }
            nearest[cell] = best;
        };
        let Plan { columns, rows, .. } = self.plan;
        let inner = |row: usize| row * columns + 1..(row + 1) * columns - 1;
        for row in 1..rows - 1 {
            inner(row).for_each(|cell| look(cell, 0..4));
            inner(row).rev().for_each(|cell| look(cell, 4..5));
        }
        for row in (1..rows - 1).rev() {
            inner(row).rev().for_each(|cell| look(cell, 4..8));
            inner(row).for_each(|cell| look(cell, 3..4));
        }
        nearest.into_iter().map(|(.., at)| at).collect()
    }
}

#[simd]
pub(super) fn cells_of<S: Simd>(simd: S, plan: &Plan, points: &[Point]) -> Vec<u32> {
    let mut cells = Vec::with_capacity(points.len() + LANES);
    for block in points.chunks(LANES) {
        let [x, y, _] = Block::new(block.iter().copied()).load(simd);
        cells.extend(plan.cells(simd, x, y));
    }
    cells.truncate(points.len());
    cells
}
