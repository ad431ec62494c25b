//! Fixed-radius search in sorted cells.

use std::ops::Range;

use crate::cells::{Cells, Key, key};
use crate::vector::distance_squared;
use crate::{Error, Neighbor, Point, is_finite};

/// Finds the points within one fixed distance of any position.
///
/// Building takes linear time, and memory follows the number of points, not the cloud's extent. A
/// query costs nine binary searches and a look at the points in 27 cubes whose edge is the radius.
/// Non-finite points are never found.
#[derive(Clone, Debug)]
pub struct RadiusSearch {
    cells: Cells,
    keys: Vec<Key>,
    sorted: Vec<Point>,
    radius: f32,
}

impl RadiusSearch {
    /// Indexes a copy of `points`.
    pub fn new(points: &[Point], radius: f32) -> Result<Self, Error> {
        Error::check_distance("the search radius", radius)?;
        Error::check_count(points)?;
        // The margin covers points whose distance only rounds down to the radius.
        let cells = Cells::new(points, f64::from(radius) * (1.0 + 1e-6));
        let sorted = cells.sorted(points);
        Ok(Self { keys: cells.keys(&sorted), cells, sorted, radius })
    }

    /// The points no farther than the radius from `query`, cell by cell.
    #[inline]
    pub fn within(&self, query: Point) -> impl Iterator<Item = Neighbor> + '_ {
        self.candidates(query).into_iter().flatten().filter_map(move |at| {
            let distance_squared = distance_squared(self.sorted[at], query);
            let near = distance_squared <= self.radius * self.radius;
            near.then(|| Neighbor { index: self.cells.order[at], distance_squared })
        })
    }

    /// The runs of `sorted` that hold every point within the radius of `query`, and some beyond it.
    fn candidates(&self, query: Point) -> [Range<usize>; 9] {
        if !is_finite(&query) {
            return Default::default();
        }
        let center = key(self.cells.lattice.cell(query));
        std::array::from_fn(|row| {
            let first = center + key([-1, row as i32 % 3 - 1, row as i32 / 3 - 1]);
            let start = self.keys.partition_point(|&key| key < first);
            let count = self.keys[start..].iter().take_while(|&&key| key <= first + 2).count();
            self.cells.span(start..start + count)
        })
    }
}
