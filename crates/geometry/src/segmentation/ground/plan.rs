//! A grid over the plan view, whose cells widen with the distance from the sensor.

use fearless_simd::{f32x16, prelude::*};

use crate::Point;
use crate::extent::Extent;
use crate::segmentation::scale::Scale;

/// The width of a cell near the sensor, in voxels.
const CELL_WIDTH: f32 = 4.0;

/// The radius of the dome, in the ranges at which voxels begin to grow.
const DOME: f32 = 3.0;

/// The grid has at most this many cells for each point, however the points are strewn.
const CELLS_A_POINT: f32 = 4.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Plan {
    /// Draws far places in, as the plane is seen from inside a dome.
    contraction: f32,
    corner: [f32; 2],
    per_unit: f32,
    pub columns: usize,
    pub rows: usize,
}

impl Plan {
    pub fn over(points: &[Point], scale: &Scale) -> Self {
        let contraction = (scale.angle / DOME).powi(2);
        let Extent { low, high } = Extent::of(points.iter().map(|&[x, y, _]| {
            let shrink = (1.0 + contraction * (x * x + y * y)).sqrt().recip();
            [x * shrink, y * shrink, 0.0]
        }));
        let [x, y] = [0, 1].map(|axis| (high[axis] - low[axis]).max(1.0));
        let cells = CELLS_A_POINT * points.len().max(4096) as f32;
        let width = CELL_WIDTH.max((x * y / cells).sqrt()).max(x.max(y) / cells);
        // An empty border gives every cell that holds points eight neighbours.
        let [columns, rows] = [x, y].map(|length| (length / width) as usize + 3);
        let corner = [low[0] - width, low[1] - width];
        Self { contraction, corner, per_unit: width.recip(), columns, rows }
    }

    pub fn len(&self) -> usize {
        self.columns * self.rows
    }

    /// The cell of the place in each lane. One outside the grid has the nearest cell within it.
    #[inline(always)]
    pub fn cells<S: Simd>(&self, simd: S, x: f32x16<S>, y: f32x16<S>) -> [u32; 16] {
        let shrink =
            f32x16::splat(simd, self.per_unit) / ((x * x + y * y) * self.contraction + 1.0).sqrt();
        let column = (x * shrink - self.corner[0] * self.per_unit)
            .max_precise(1.0)
            .min(self.columns as f32 - 2.0);
        let row = (y * shrink - self.corner[1] * self.per_unit)
            .max_precise(1.0)
            .min(self.rows as f32 - 2.0);
        let [column, row]: [fearless_simd::i32x16<S>; 2] = [column.to_int(), row.to_int()];
        (row * self.columns as i32 + column).to_array().map(|cell| cell as u32)
    }

    /// The eight neighbours of a cell that is not on the border: four before it, and four after.
    #[inline(always)]
    pub fn around(&self, cell: usize) -> [usize; 8] {
        let (above, below) = (cell - self.columns, cell + self.columns);
        [above - 1, above, above + 1, cell - 1, cell + 1, below - 1, below, below + 1]
    }
}
