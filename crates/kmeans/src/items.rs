//! The items of a fit.

use rayon::prelude::*;

use crate::nearest::Search;
use crate::tile::{Lanes, TILE, middle, squared_distance, transpose};

/// Items, both as rows and as tiles.
pub(crate) struct Items<'a> {
    values: &'a [f32],
    pub width: usize,
    pub origin: Vec<f32>,
    pub tiles: Vec<Lanes>,
}

impl<'a> Items<'a> {
    pub(crate) fn new(values: &'a [f32], width: usize) -> Self {
        let origin = middle(values, width);
        let mut tiles = vec![Lanes::default(); (values.len() / width).div_ceil(TILE) * width];
        let pairs = tiles.par_chunks_mut(width).zip(values.par_chunks(TILE * width));
        pairs.for_each(|(tile, rows)| transpose(rows, &origin, tile));
        Self { values, width, origin, tiles }
    }

    pub(crate) fn count(&self) -> usize {
        self.values.len() / self.width
    }

    pub(crate) fn row(&self, item: usize) -> &[f32] {
        &self.values[item * self.width..][..self.width]
    }

    /// How many tiles are worth a task, when each is compared with `centers` centres.
    pub(crate) fn tiles_a_task(&self, centers: usize) -> usize {
        (1usize << 15).div_ceil(centers * self.width)
    }

    /// Labels each item with its nearest centre. Returns those that moved, in order, with their old
    /// labels.
    pub(crate) fn relabel(&self, centers: &[f32], labels: &mut [usize]) -> Vec<(usize, usize)> {
        let (search, width) = (Search::new(centers, &self.origin), self.width);
        let share = TILE * self.tiles_a_task(centers.len() / width);
        let task = |(task, labels): (usize, &mut [usize])| {
            let mut moves = Vec::new();
            for (first, labels) in (task * share..).step_by(TILE).zip(labels.chunks_mut(TILE)) {
                let tile = &self.tiles[first / TILE * width..][..width];
                let found = search.nearest(
                    centers,
                    tile,
                    &self.values[first * width..][..labels.len() * width],
                );
                for ((item, label), nearest) in (first..).zip(labels).zip(found) {
                    if *label != nearest as usize {
                        moves.push((item, std::mem::replace(label, nearest as usize)));
                    }
                }
            }
            moves
        };
        labels.par_chunks_mut(share).enumerate().map(task).collect::<Vec<_>>().concat()
    }

    pub(crate) fn squared_distances(&self, centers: &[f32], labels: &[usize]) -> Vec<f64> {
        let distance = |(row, label): (&[f32], &usize)| {
            squared_distance(row, &centers[label * self.width..][..self.width])
        };
        self.values.par_chunks(self.width).zip(labels).map(distance).collect()
    }
}
