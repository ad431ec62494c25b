//! Joins items of many dimensions, or under the caller's distance, by how densely their neighbours link them.

use std::collections::{BTreeMap, BinaryHeap};

use crate::items::Items;
use crate::joining::{Candidate, Joining, Link, Sets};
use crate::progress::Stage;
use crate::{Error, NeighborGraph};

/// The degree of the graph that `join` is given.
pub(crate) const NEIGHBORS: usize = 12;

/// Joins two or more items. `_clusters` is the number asked for, which is at most the number of items.
pub(crate) fn join(
    items: &Items,
    graph: &NeighborGraph,
    _clusters: Option<usize>,
    stage: Stage,
) -> Result<Joining, Error> {
    let mut sets = Sets::new(items.count);
    let mut links = join_linked(graph, &mut sets);
    stage.report(0.5)?;
    let pieces: Vec<usize> = (0..items.count).filter(|&item| sets.root(item) == item).collect();
    let top = links.last().map_or(0.0, |link| link.2) + 1.0;
    links.extend(spanning_links(items, &pieces).into_iter().map(|(a, b, _)| (a, b, top)));
    let gap =
        |clusters: usize| links[items.count - clusters].2 - links[items.count - clusters - 1].2;
    let candidates =
        (2..items.count / 4).map(|clusters| Candidate { clusters, score: gap(clusters) }).collect();
    Ok(Joining { fragments: (0..items.count).collect(), links, candidates })
}

/// Average linkage over the graph's edges, each weighted by its rank.
fn join_linked(graph: &NeighborGraph, sets: &mut Sets) -> Vec<Link> {
    let mut weights = vec![BTreeMap::<usize, f32>::new(); graph.items()];
    for item in 0..graph.items() {
        for (rank, neighbor) in graph.neighbors(item).iter().enumerate() {
            for (from, to) in [(item, neighbor.index as usize), (neighbor.index as usize, item)] {
                *weights[from].entry(to).or_default() += 0.5 / (rank + 1).pow(2) as f32;
            }
        }
    }
    let mut sizes = vec![1.0_f32; graph.items()];
    let edges = weights
        .iter()
        .enumerate()
        .flat_map(|(a, row)| row.range(a..).map(move |(&b, w)| (w.to_bits(), a, b)));
    let mut heap: BinaryHeap<_> = edges.collect();
    let mut links = Vec::new();
    while let Some((promised, a, b)) = heap.pop() {
        let (a, b) = (sets.root(a), sets.root(b));
        let Some(density) = weights[a].get(&b).map(|weight| weight / (sizes[a] * sizes[b])) else {
            continue;
        };
        if density.to_bits() < promised {
            heap.push((density.to_bits(), a, b));
            continue;
        }
        let (kept, absorbed) = if sizes[a] >= sizes[b] { (a, b) } else { (b, a) };
        sets.join(kept, absorbed);
        sizes[kept] += sizes[absorbed];
        for (other, weight) in std::mem::take(&mut weights[absorbed]) {
            weights[other].remove(&absorbed);
            if other != kept {
                *weights[other].entry(kept).or_default() += weight;
                *weights[kept].entry(other).or_default() += weight;
            }
        }
        links.push((a, b, -f32::from_bits(promised).ln().min(0.0)));
    }
    links
}

/// The minimum spanning tree of one item from each piece of the graph, shortest link first.
fn spanning_links(items: &Items, pieces: &[usize]) -> Vec<Link> {
    let mut outside: Vec<Link> = pieces[1..]
        .iter()
        .map(|&piece| (pieces[0], piece, items.distance(pieces[0], piece)))
        .collect();
    let mut links = Vec::new();
    while let Some(nearest) =
        (0..outside.len()).min_by(|&a, &b| outside[a].2.total_cmp(&outside[b].2))
    {
        let link = outside.swap_remove(nearest);
        for other in &mut outside {
            let distance = items.distance(link.1, other.1);
            if distance < other.2 {
                *other = (link.1, other.1, distance);
            }
        }
        links.push(link);
    }
    links.sort_by(|a, b| a.2.total_cmp(&b.2));
    links
}
