//! Joins items of many dimensions, or under the caller's distance: first by how densely their
//! neighbours link them, then by what each looks most like outside its own cluster.

mod count;
mod forest;
mod lookalikes;
mod seams;
mod ward;
mod weights;

use crate::items::{FARTHEST, Items};
use crate::joining::{Joining, Sets, renumbered};
use crate::progress::Stage;
use crate::rows::Rows;
use crate::{Error, Neighbor, NeighborGraph};
use count::Twins;
use forest::{Edge, Forest};
use ward::Means;

/// The most neighbours that an item votes for.
const NEIGHBORS: usize = 30;
/// Two clusters are parts of one thing if their links have at least this conductance: the share of
/// one's votes that go to the other, plus the reverse.
const KNIT: f32 = 0.08;
/// A neighbour this many times as far as the one before it lies across a gap.
const GAP: f32 = 1.1;
/// On a curve, chance leaves this many mean steps between one neighbour and the next.
const CHANCE_STEPS: f32 = 6.0;
/// The nearest few neighbours are too irregular to show a gap.
const BEFORE_ANY_GAP: usize = 3;
/// The items that stand for a cluster: enough to match pose with pose among instances, and fewer to
/// place the pieces of a graph.
const POSES: usize = 64;
const SAMPLES: usize = 16;
/// Two clusters are one instance if their whitened means are this near, against the spread of all.
const TWIN: f32 = 0.45;
/// With fewer instances than this to a cluster, it is instances that are asked for, and not kinds.
const INSTANCES_IN_A_KIND: f32 = 2.5;

/// The degree of the graph that [`join`] is given. A small set has small clusters.
pub(crate) fn degree(items: usize) -> usize {
    items.isqrt().clamp(BEFORE_ANY_GAP + 1, NEIGHBORS)
}

/// Joins two or more items. `clusters` is the number asked for, which is at most their number.
///
/// With `kinds`, which describes the same items in full, `items` are whitened rows, and links are
/// followed only while they knit one instance together. Otherwise they are followed to their end.
pub(crate) fn join(
    items: &Items,
    kinds: Option<&Items>,
    graph: &NeighborGraph,
    clusters: Option<usize>,
    stage: Stage,
) -> Result<Joining, Error> {
    let mut forest = Forest::new(fragments(graph, clusters.unwrap_or(1)));
    let weights = forest.weights(edges(graph));
    let mut twins = Twins::default();
    if let (Some(kinds), Some((whitened, _))) = (kinds, items.rows) {
        forest.join(weights.clone(), KNIT);
        twins = join_twins(&mut forest, whitened, clusters);
        join_alike(&mut forest, kinds, POSES, stage)?;
    } else {
        forest.join(weights.clone(), 0.0);
        join_alike(&mut forest, items, SAMPLES, stage)?;
    }
    let (fragments, mut links) = forest.into_tree();
    let mut gains = seams::gains(&fragments, &links, weights.clone());
    twins.overrule(&mut gains);
    if clusters.is_none() {
        if let (Some(_), Some((whitened, _))) = (kinds, items.rows) {
            let usual = lookalikes::usual_size(&fragments, &count::kept(&links, &gains));
            lookalikes::favor_parting(whitened, (&fragments, &links), weights, usual, &mut gains);
        }
        (links, gains) = count::weakest_last(&links, &gains);
    }
    Ok(Joining { fragments, links, candidates: count::candidates(&gains) })
}

/// Joins the parts of each instance that links left apart.
fn join_twins(forest: &mut Forest, whitened: Rows, clusters: Option<usize>) -> Twins {
    let mut means = Means::of(forest, whitened);
    let twins = Twins { first: forest.joins(), distances: means.join(forest, TWIN, 1) };
    let instances = forest.clusters() as f32;
    if let Some(clusters) = clusters.filter(|&asked| instances < INSTANCES_IN_A_KIND * asked as f32)
    {
        means.join(forest, f32::INFINITY, clusters);
    }
    twins
}

/// Growing with one branch: each item lies with its nearest. Items stay alone instead if that
/// leaves fewer than `fewest` fragments.
fn fragments(graph: &NeighborGraph, fewest: usize) -> Vec<usize> {
    let mut sets = Sets::new(graph.items());
    for item in 0..graph.items() {
        if let Some(nearest) = graph.neighbors(item).first() {
            sets.join(nearest.index as usize, item);
        }
    }
    let roots: Vec<usize> = (0..graph.items()).map(|item| sets.root(item)).collect();
    let grown = renumbered(&roots);
    if grown.contains(&(fewest - 1)) { grown } else { (0..graph.items()).collect() }
}

fn edges(graph: &NeighborGraph) -> impl Iterator<Item = Edge> + '_ {
    (0..graph.items()).flat_map(|from| {
        votes(graph.neighbors(from)).map(move |(to, weight)| Edge { from, to, weight })
    })
}

/// Shares one vote among neighbours by the inverse of their rank, which means the same in dense and
/// sparse regions. Votes fade across a gap, or a cluster with fewer items than the graph's degree
/// would always seem tied to the next.
fn votes(neighbors: &[Neighbor]) -> impl Iterator<Item = (usize, f32)> + '_ {
    let weights = neighbors.iter().enumerate().scan(1.0, |trust, (rank, to)| {
        if rank >= BEFORE_ANY_GAP {
            // Along a curve, distance grows with rank, and by an uneven step.
            let expected = neighbors[rank - 1].distance * GAP.max(1.0 + CHANCE_STEPS / rank as f32);
            if to.distance > expected {
                // The floor keeps every link above zero.
                *trust = f32::max(*trust * (expected / to.distance).powi(8), 1e-6);
            }
        }
        Some((to.index as usize, *trust / (rank + 1) as f32))
    });
    let total: f32 = weights.clone().map(|(_, weight)| weight).sum();
    weights.map(move |(to, weight)| (to, weight / total))
}

/// Joins all that is left. Items vote for their nearest in other clusters, so two clusters are
/// alike when each pose of one has its match in the other, which their means would not show.
fn join_alike(forest: &mut Forest, items: &Items, most: usize, stage: Stage) -> Result<(), Error> {
    let mut done = 0.0;
    while forest.clusters() > 1 {
        // Each round at least halves the clusters.
        let round = stage.part(done, 0.3 * done + 0.7);
        done = 0.3 * done + 0.7;
        let delegates = forest.delegates(most);
        let apart = |a: usize, b: usize| delegates[a].cluster != delegates[b].cluster;
        let distance = |a: usize, b: usize| {
            // Capped, so that even the farthest stranger comes before a fellow member.
            let measure =
                || items.distance(delegates[a].item, delegates[b].item).min(0.5 * FARTHEST);
            if apart(a, b) { measure() } else { FARTHEST }
        };
        let graph = Items::under(delegates.len(), distance, |delegates| {
            NeighborGraph::build(delegates, NEIGHBORS, 0, round)
        })?;
        let edges = delegates.iter().enumerate().flat_map(|(at, from)| {
            let neighbors = graph.neighbors(at);
            let strangers = neighbors.partition_point(|to| apart(at, to.index as usize));
            let delegates = &delegates;
            votes(&neighbors[..strangers]).map(move |(to, vote)| Edge {
                from: from.item,
                to: delegates[to].item,
                weight: vote * from.stands_for,
            })
        });
        let weights = forest.weights(edges);
        forest.join(weights, 0.0);
    }
    Ok(())
}
