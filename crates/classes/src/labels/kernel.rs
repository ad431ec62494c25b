//! How likely two objects are to share a label: the covariance of a Gaussian process.

use objdisc_hierarchy::{Dendrogram, Merge};
use rayon::prelude::*;

use crate::ranking::Ranking;
use crate::sample::Sample;
use crate::square::{BLOCK, Square};
use crate::tree::{link, spans};
use crate::{ClassId, Error, Tree};

/// The variance of a label that no other object explains.
pub(super) const NOISE: f32 = 0.05;
/// The edges from each object along which labels diffuse.
const NEIGHBORS: usize = 12;
/// The lengths of the walks that are compared.
const WALKS: [usize; 3] = [4, 8, 16];
/// The weight of plain distance, against 1 each for diffusion and the tree.
const DISTANCE_WEIGHT: f32 = 3.0;
/// And that of sharing a class.
const CLASS_WEIGHT: f32 = 0.5;

/// The members of a sample as the leaves of a tree hold them.
pub(super) fn tree_of(
    sample: &Sample,
    ranking: &Ranking,
    given: Option<&Tree>,
) -> Result<Tree, Error> {
    let Some(tree) = given else {
        let dendrogram = link(&ranking.similarities(), None)?;
        return Ok(Tree { dendrogram, leaves: (0..ranking.objects()).collect() });
    };
    tree.check(sample.member_of.len())?;
    Ok(Tree { dendrogram: tree.dendrogram.clone(), leaves: sample.select(&tree.leaves) })
}

/// The sum of four likenesses. Diffusion follows a kind along its neighbours, the tree reaches
/// across the gaps between them, distance settles the borders, and a class holds together.
pub(super) fn covariance(ranking: &Ranking, tree: &Tree, classes: &[Option<ClassId>]) -> Square {
    let mut sum = diffusion(ranking);
    add_shared_branches(&mut sum, &tree.dendrogram, &tree.leaves);
    let mean = ranking.distances.mean().max(f32::MIN_POSITIVE);
    sum.par_rows_mut().enumerate().for_each(|(at, row)| {
        for ((sum, distance), class) in row.iter_mut().zip(ranking.distances.row(at)).zip(classes) {
            *sum += CLASS_WEIGHT * f32::from(class.is_some() && *class == classes[at]);
            *sum += DISTANCE_WEIGHT * (-(distance / mean).min(30.0)).exp();
        }
    });
    sum
}

/// The mean over [`WALKS`] of the correlation between where lazy walks from two objects end.
fn diffusion(ranking: &Ranking) -> Square {
    let (size, edges) = (ranking.objects(), edges(ranking));
    let mut ends = WALKS.map(|_| vec![0.0; size * size]);
    let [short, middle, long] = ends.each_mut().map(|ends| ends.par_chunks_mut(BLOCK * size));
    (short, middle, long).into_par_iter().enumerate().for_each(|(block, (short, middle, long))| {
        let start = |at: usize| std::array::from_fn(|lane| f32::from(at == block * BLOCK + lane));
        let mut heat: Vec<[f32; BLOCK]> = (0..size).map(start).collect();
        let mut taken = 0;
        for (steps, rows) in WALKS.into_iter().zip([short, middle, long]) {
            heat = (taken..steps).fold(heat, |heat, _| step(&edges, &heat));
            taken = steps;
            for (lane, row) in rows.chunks_mut(size).enumerate() {
                row.iter_mut().zip(&heat).for_each(|(value, heat)| *value = heat[lane]);
            }
        }
    });
    let scales = ends
        .each_ref()
        .map(|ends| (0..size).map(|at| ends[at * size + at].sqrt().recip()).collect::<Vec<_>>());
    Square::from_rows(size, |at, row| {
        for (ends, scales) in ends.iter().zip(&scales) {
            let own = scales[at] / WALKS.len() as f32;
            for ((sum, end), other) in row.iter_mut().zip(&ends[at * size..]).zip(scales) {
                *sum += own * end * other;
            }
        }
    })
}

type Edges = Vec<Vec<(usize, f32)>>;

/// Symmetric edges to the nearest, normalised by the degrees at both ends.
fn edges(ranking: &Ranking) -> Edges {
    let mut edges = vec![Vec::new(); ranking.objects()];
    for from in 0..ranking.objects() {
        for (rank, to) in (1..=NEIGHBORS).zip(ranking.neighbors(from)) {
            let weight = (rank as f32 + 4.0).powi(-2);
            edges[from].push((to, weight));
            edges[to].push((from, weight));
        }
    }
    let degrees: Vec<f32> = edges.iter().map(|own| own.iter().map(|edge| edge.1).sum()).collect();
    for (own, degree) in edges.iter_mut().zip(&degrees) {
        own.iter_mut().for_each(|(to, weight)| *weight /= (degree * degrees[*to]).sqrt());
    }
    edges
}

fn step(edges: &Edges, heat: &[[f32; BLOCK]]) -> Vec<[f32; BLOCK]> {
    let gather = |(edges, &own): (&Vec<(usize, f32)>, &[f32; BLOCK])| {
        let add = |sum: [f32; BLOCK], &(from, weight): &(usize, f32)| {
            std::array::from_fn(|lane| sum[lane] + weight * heat[from][lane])
        };
        // Subnormal numbers make every product slow.
        edges.iter().fold(own, add).map(|sum| if sum > 1e-12 { 0.5 * sum } else { 0.0 })
    };
    edges.iter().zip(heat).map(gather).collect()
}

/// Adds from 0 to 1 for two objects, by how small the least branch is that holds them both.
fn add_shared_branches(sum: &mut Square, dendrogram: &Dendrogram, leaves: &[usize]) {
    let (_, spans) = spans(dendrogram);
    let mut objects: Vec<usize> = (0..leaves.len()).collect();
    objects.sort_by_key(|&object| spans[leaves[object]].start);
    let before = |place| objects.partition_point(|&object| spans[leaves[object]].start < place);
    let under = |node: usize| &objects[before(spans[node].start)..before(spans[node].end)];
    let mut add = |one: usize, other: usize, both: usize| {
        let likeness = 1.0 - (under(both).len() as f32).ln() / (leaves.len().max(2) as f32).ln();
        for &a in under(one) {
            under(other).iter().for_each(|&b| sum.values[a * sum.size + b] += likeness);
        }
    };
    (0..dendrogram.items()).for_each(|leaf| add(leaf, leaf, leaf));
    for (node, &Merge { left, right, .. }) in (dendrogram.items()..).zip(dendrogram.merges()) {
        add(left, right, node);
        add(right, left, node);
    }
}
