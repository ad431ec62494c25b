//! The approximate search. Random trees put similar items in the same leaves, which gives a first
//! graph; then, as in nearest-neighbour descent, items try their neighbours' neighbours. It needs
//! nothing but distances.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::{Neighbor, NeighborGraph};
use crate::Error;
use crate::items::Items;
use crate::progress::Stage;
use crate::rows::sort_key;

const TREES: usize = 4;
const MAX_ROUNDS: usize = 8;
/// Shorter lists than this give the descent too few ways on.
const MIN_DEGREE: usize = 16;
/// How many of an item's neighbours, and of the items whose neighbour it is, are introduced to each
/// other.
const CIRCLE: usize = 24;
/// The descent ends when a round changes less than this share of the graph.
const SETTLED: f32 = 0.005;
const RECALL_SAMPLE: usize = 64;

/// An item, and the neighbours that it has so far.
struct Search {
    item: u32,
    list: Vec<Neighbor>,
}

pub(super) fn all_nearest(
    items: &Items,
    degree: usize,
    seed: u64,
    stage: Stage,
) -> Result<Vec<Neighbor>, Error> {
    let length = degree.max(MIN_DEGREE);
    let mut searches: Vec<Search> = (0..items.count as u32)
        .map(|item| Search { item, list: vec![Neighbor::NONE; length] })
        .collect();
    for tree in 0..TREES {
        stage.report(0.4 * tree as f32 / TREES as f32)?;
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        rng.set_stream(tree as u64);
        search_tree(items, &mut searches, rng);
    }
    // The searches stay in the last tree's order, so that consecutive ones read the same rows.
    let mut known = vec![Vec::new(); items.count];
    for round in 0..MAX_ROUNDS {
        stage.report(1.0 - 0.6 / (round + 1) as f32)?;
        let circles = circles(&searches, &known);
        let changes: usize = searches
            .par_chunks_mut(items.count.div_ceil(64))
            .map(|searches| {
                let mut seen_by = vec![u32::MAX; items.count];
                searches
                    .iter_mut()
                    .map(|search| descend(items, search, &circles, &mut seen_by))
                    .sum::<usize>()
            })
            .sum();
        if (changes as f32) < SETTLED * (items.count * length) as f32 {
            break;
        }
        known = circles;
    }
    searches.sort_unstable_by_key(|search| search.item);
    Ok(searches.iter().flat_map(|search| &search.list[..degree]).copied().collect())
}

/// Halves the items by which of two random ones they are nearer to, and measures every pair within
/// a leaf. A leaf holds more items than a list, so every list is full afterwards.
fn search_tree(items: &Items, searches: &mut [Search], mut rng: ChaCha8Rng) {
    if searches.len() <= 3 * searches[0].list.len() {
        for last in 1..searches.len() {
            let (earlier, rest) = searches.split_at_mut(last);
            for other in earlier {
                let distance = items.distance(other.item as usize, rest[0].item as usize);
                Neighbor { index: other.item, distance }.enter(&mut rest[0].list);
                Neighbor { index: rest[0].item, distance }.enter(&mut other.list);
            }
        }
        return;
    }
    let [left, right] =
        [(); 2].map(|()| searches[rng.random_range(0..searches.len() as u32) as usize].item);
    let from = |pivot: u32, item: u32| {
        if pivot == item { 0.0 } else { items.distance(pivot as usize, item as usize) }
    };
    searches.par_sort_by_cached_key(|search| {
        sort_key(from(left, search.item) - from(right, search.item))
    });
    let (near, far) = searches.split_at_mut(searches.len() / 2);
    let far_rng = ChaCha8Rng::from_rng(&mut rng);
    rayon::join(|| search_tree(items, near, rng), || search_tree(items, far, far_rng));
}

/// A member of an item's circle, and whether it joined in the last round.
#[derive(Clone, Copy)]
struct Member {
    item: u32,
    new: bool,
}

/// For each item, the nearest of its neighbours and of the items that have it as one.
fn circles(searches: &[Search], known: &[Vec<Member>]) -> Vec<Vec<Member>> {
    let mut circles = vec![Vec::new(); searches.len()];
    for search in searches {
        for &neighbor in search.list.iter().take(CIRCLE) {
            circles[search.item as usize].push(neighbor);
            circles[neighbor.index as usize].push(Neighbor { index: search.item, ..neighbor });
        }
    }
    let members = |(mut circle, known): (Vec<Neighbor>, &Vec<Member>)| {
        circle.sort_unstable_by_key(|neighbor| neighbor.rank());
        circle.dedup();
        let member = |item| Member { item, new: known.iter().all(|old| old.item != item) };
        circle.iter().take(CIRCLE).map(|neighbor| member(neighbor.index)).collect()
    };
    circles.into_par_iter().zip(known).map(members).collect()
}

/// Tries the items two steps away that no earlier round has tried, and counts those that were near
/// enough to keep.
fn descend(
    items: &Items,
    search: &mut Search,
    circles: &[Vec<Member>],
    seen_by: &mut [u32],
) -> usize {
    let item = search.item;
    seen_by[item as usize] = item;
    search.list.iter().for_each(|neighbor| seen_by[neighbor.index as usize] = item);
    let mut changes = 0;
    for step in &circles[item as usize] {
        let further = circles[step.item as usize].iter().filter(|other| step.new || other.new);
        for other in further.chain(step.new.then_some(step)) {
            if std::mem::replace(&mut seen_by[other.item as usize], item) != item {
                let found = Neighbor {
                    index: other.item,
                    distance: items.distance(item as usize, other.item as usize),
                };
                changes +=
                    usize::from(found.distance < search.list[search.list.len() - 1].distance);
                found.enter_once(&mut search.list);
            }
        }
    }
    changes
}

/// The share of a sample's listed neighbours that are as near as its true nearest ones.
pub(super) fn recall(items: &Items, graph: &NeighborGraph) -> f32 {
    let sample: Vec<usize> =
        (0..RECALL_SAMPLE).map(|at| (2 * at + 1) * items.count / (2 * RECALL_SAMPLE)).collect();
    let right = |sample: &[usize]| {
        let mut lists = vec![Neighbor::NONE; sample.len() * graph.degree];
        for other in 0..items.count {
            for (&item, list) in sample
                .iter()
                .zip(lists.chunks_mut(graph.degree))
                .filter(|(item, _)| **item != other)
            {
                Neighbor { index: other as u32, distance: items.distance(item, other) }
                    .enter_once(list);
            }
        }
        let within = |(&item, truth): (&usize, &[Neighbor])| {
            graph
                .neighbors(item)
                .iter()
                .filter(|found| found.distance <= truth[graph.degree - 1].distance)
                .count()
        };
        sample.iter().zip(lists.chunks(graph.degree)).map(within).sum::<usize>()
    };
    sample.par_chunks(8).map(right).sum::<usize>() as f32 / (RECALL_SAMPLE * graph.degree) as f32
}
