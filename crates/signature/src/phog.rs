//! The Pyramid Histogram of Oriented Gradients of Bosch, Zisserman and Muñoz (2007).

use objdisc_geometry::View;

use crate::Error;
use crate::angle::turns;
use crate::patch::Patch;
use crate::raster::{Raster, SIDE};
use crate::silhouette::Silhouette;
use crate::statistics::{normalize, shares};

/// The length of a PHOG: 12 orientations in each of 1 + 4 + 16 cells.
pub const PHOG_BINS: usize = (1 + 4 + 16) * ORIENTATIONS;

pub(crate) const ORIENTATIONS: usize = 12;
/// Cells along a side at the finest level.
const FINEST: usize = 4;

/// The PHOG of the object in a view: gradient strength by direction, in the whole square around
/// the object, then in its quarters, then in its sixteenths.
///
/// Cells go row by row. Directions go round the full circle from "lighter to the right" through
/// "lighter below". The background counts as black, and a view with no colour as a white
/// silhouette. The bins sum to 1, or are all zero if the object is black too.
///
/// # Errors
/// If the view has no colour, or its mask is empty.
pub fn phog(view: &View) -> Result<Vec<f32>, Error> {
    Ok(patch_phog(&Patch::new(&Silhouette::of(view)?, view.colors())))
}

pub(crate) fn patch_phog(patch: &Patch) -> Vec<f32> {
    let image = patch.lightness().zip(&patch.coverage, |lightness, coverage| lightness * coverage);
    let finest = oriented_gradients(&image, FINEST);
    let mut pyramid = Vec::with_capacity(PHOG_BINS);
    for cells in [1, 2, FINEST] {
        let mut level = vec![0.0; cells * cells * ORIENTATIONS];
        for (bin, votes) in finest.iter().enumerate() {
            let (cell, orientation) = (bin / ORIENTATIONS, bin % ORIENTATIONS);
            let [row, column] = [cell / FINEST, cell % FINEST].map(|at| at * cells / FINEST);
            level[(row * cells + column) * ORIENTATIONS + orientation] += votes;
        }
        pyramid.append(&mut level);
    }
    normalize(&mut pyramid);
    pyramid
}

/// Gradient strength by cell and direction, each vote shared among the nearest of both.
pub(crate) fn oriented_gradients(image: &Raster, cells: usize) -> Vec<f32> {
    let nearest_cells: [_; SIDE] = std::array::from_fn(|at| {
        let place = (at as f32 + 0.5) / SIDE as f32 * cells as f32 - 0.5;
        shares(place / (cells - 1) as f32, cells)
    });
    let mut votes = vec![0.0; cells * cells * ORIENTATIONS];
    for pixel in 0..SIDE * SIDE {
        let [right, down] = image.gradient(pixel);
        let strength = (right * right + down * down).sqrt();
        // Flat regions differ only by rounding.
        if strength < 1e-4 {
            continue;
        }
        let angle = turns(down, right);
        let directions = shares(if angle < 0.0 { angle + 1.0 } else { angle }, ORIENTATIONS + 1);
        for (row, row_share) in nearest_cells[pixel / SIDE] {
            for (column, column_share) in nearest_cells[pixel % SIDE] {
                for (direction, share) in directions {
                    let bin = (row * cells + column) * ORIENTATIONS + direction % ORIENTATIONS;
                    votes[bin] += strength * row_share * column_share * share;
                }
            }
        }
    }
    votes
}
