//! Clusters points in a few dimensions, whether their manifolds lie apart, touch or cross.
//!
//! ```text
//! sample -> mixture of patches -> contacts between them -> merge tree
//! ```

mod algebra;
mod blobs;
mod contacts;
mod continuity;
mod dissolving;
mod fitting;
mod linking;
mod merging;
mod mixture;
mod moments;
mod necks;
mod owners;
mod sample;
mod shape;
mod span;
mod valley;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use self::algebra::Vector;
use self::mixture::Mixture;
use self::sample::Sample;
use crate::graph::kd_tree::{KdTree, padded};
use crate::joining::Joining;
use crate::progress::Stage;
use crate::rows::{Rows, centered};
use crate::{Error, POINT_WIDTH, Params};

/// Up to this many points, the patches are fitted to all of them.
const FULL_SAMPLE: usize = 5000;
/// Of more points, this share is sampled, within `FULL_SAMPLE` and `MAX_SAMPLE`.
const SAMPLE_ONE_IN: usize = 50;
const MAX_SAMPLE: usize = 100_000;
/// The sample also has this many points for each cluster that is asked for.
const SAMPLE_PER_CLUSTER: usize = 60;
/// Patches need this many points for each cluster, and for each neighbour of a point.
const MIN_POINTS_EACH: usize = 4;

/// Joins distinct points, unless they span too many dimensions, or are too few to fit a patch to
/// each of the clusters asked for.
pub(crate) fn join(rows: Rows, params: &Params, stage: Stage) -> Result<Option<Joining>, Error> {
    let fewest = params.clusters.unwrap_or(1);
    if rows.count().min(MAX_SAMPLE) < MIN_POINTS_EACH * fewest.max(sample::NEIGHBORS) {
        return Ok(None);
    }
    if rows.width > POINT_WIDTH {
        let Some((values, width)) = span::flattened(rows) else { return Ok(None) };
        return join(Rows { values: &values, width }, params, stage);
    }
    let varies = |&column: &usize| {
        (1..rows.count()).any(|item| rows.row(item)[column] != rows.row(0)[column])
    };
    let columns: Vec<usize> = (0..rows.width).filter(varies).collect();
    let kept: Vec<f32> = rows
        .values
        .chunks(rows.width)
        .flat_map(|row| columns.iter().map(|&column| row[column]))
        .collect();
    let width = columns.len();
    let rows = Rows { values: &centered(&kept, width), width };
    let joining = match width {
        ..=2 => join_points::<2>(&padded(rows), width, fewest, params.seed, stage),
        3 => join_points::<3>(&padded(rows), width, fewest, params.seed, stage),
        _ => join_points::<POINT_WIDTH>(&padded(rows), width, fewest, params.seed, stage),
    }?;
    Ok((joining.links.len() + 1 >= fewest).then_some(joining))
}

fn join_points<const D: usize>(
    points: &[Vector<D>],
    width: usize,
    fewest: usize,
    seed: u64,
    stage: Stage,
) -> Result<Joining, Error> {
    let size = (points.len() / SAMPLE_ONE_IN)
        .max(SAMPLE_PER_CLUSTER * fewest)
        .clamp(FULL_SAMPLE, MAX_SAMPLE);
    let chosen = chosen(points, size.min(points.len()), seed);
    let mut sample = Sample::new(chosen.iter().map(|&point| points[point]).collect(), width);
    let mixture = Mixture::fit(&sample, fewest, stage.part(0.1, 0.7))?;
    let owner = owners::smoothed(&sample, &mixture);
    let mut fragments = if chosen.len() < points.len() {
        owners::extended(points, &sample, &mixture, &owner)
    } else {
        vec![0; points.len()]
    };
    chosen.iter().zip(&owner).for_each(|(&point, &patch)| fragments[point] = patch);
    stage.report(0.8)?;

    let patch_of = owners::dealt(&sample, &mixture, &owner);
    let contacts = contacts::contacts(&sample, &mixture.shapes, &patch_of);
    let links = linking::link(&mut sample, &contacts, &patch_of, mixture.shapes.len());
    Ok(Joining { fragments, candidates: linking::candidates(&links), links })
}

/// `size` of the points, one from each equal run of them, in an order that keeps near ones
/// together.
fn chosen<const D: usize>(points: &[Vector<D>], size: usize, seed: u64) -> Vec<usize> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let start = |run: usize| run as u64 * points.len() as u64 / size as u64;
    let chosen: Vec<usize> =
        (0..size).map(|run| rng.random_range(start(run)..start(run + 1)) as usize).collect();
    let tree = KdTree::new(&chosen.iter().map(|&point| points[point]).collect::<Vec<_>>());
    tree.order().map(|at| chosen[at as usize]).collect()
}
