use std::sync::atomic::{AtomicUsize, Ordering};

use objdisc_manifold::{
    Cemd, Distance, EXACT_ITEMS, Error, NeighborGraph, neighbor_graph, neighbor_graph_by,
};

use crate::scene::Scene;

fn l1(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| (a - b).abs()).sum()
}

fn l2(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| (a - b).powi(2)).sum::<f32>().sqrt()
}

/// The share of every `step`th item's neighbours that are among its truly nearest, by sorting all
/// distances.
fn naive_recall(graph: &NeighborGraph, step: usize, distance: impl Fn(usize, usize) -> f32) -> f32 {
    let items = (0..graph.items()).step_by(step);
    let right = |item: usize| {
        let mut all: Vec<f32> = (0..graph.items())
            .filter(|&other| other != item)
            .map(|other| distance(item, other))
            .collect();
        all.sort_by(f32::total_cmp);
        let found = graph.neighbors(item);
        assert!(
            found
                .windows(2)
                .all(|pair| pair[0].distance <= pair[1].distance && pair[0].index != pair[1].index)
        );
        for near in found {
            assert_ne!(near.index as usize, item);
            approx::assert_relative_eq!(
                near.distance,
                distance(item, near.index as usize),
                max_relative = 1e-4
            );
        }
        found.iter().filter(|near| near.distance <= all[found.len() - 1] * 1.0001).count()
    };
    items.clone().map(right).sum::<usize>() as f32 / (items.len() * graph.degree()) as f32
}

#[test]
fn small_graphs_are_exact_at_every_width() {
    let scene = Scene::new(0).with(300, 1.0, |_, _| [0.0; 24]);
    for width in [1, 3, 6, 24] {
        let values = &scene.values()[..300 * width];
        let row = |item: usize| &values[item * width..][..width];
        for (distance, naive) in
            [(Distance::L1, l1 as fn(&[f32], &[f32]) -> f32), (Distance::L2, l2)]
        {
            let graph = neighbor_graph(values, width, distance, 7, 0).unwrap();
            assert_eq!(
                (graph.recall(), naive_recall(&graph, 1, |a, b| naive(row(a), row(b)))),
                (1.0, 1.0)
            );
        }
    }
}

#[test]
fn a_large_graph_measures_few_pairs_and_reports_its_recall() {
    let count = 2 * EXACT_ITEMS;
    let scene = Scene::new(1).with(count, 1.0, |_, _| [0.0; 16]);
    let distance = |a: usize, b: usize| l2(&scene.points[a], &scene.points[b]);
    let calls = AtomicUsize::new(0);
    let counted = |a, b| {
        calls.fetch_add(1, Ordering::Relaxed);
        distance(a, b)
    };
    let graph = neighbor_graph_by(count, counted, 10, 0).unwrap();
    let recall = naive_recall(&graph, 50, distance);
    assert!(
        recall > 0.85 && (recall - graph.recall()).abs() < 0.05,
        "{recall} against {}",
        graph.recall()
    );
    assert!(calls.into_inner() < count * count / 4);
}

#[test]
fn cemd_ranks_the_shortlist() {
    let scene = Scene::new(2).with(15, 1.0, |_, _| [10.0; 12]);
    let cemd = Cemd::fit(scene.values(), 12).unwrap();
    let graph = neighbor_graph(scene.values(), 12, Distance::Cemd, 7, 0).unwrap();
    assert_eq!(
        naive_recall(&graph, 1, |a, b| cemd
            .greedy(&scene.points[a.min(b)], &scene.points[a.max(b)])
            .unwrap()),
        1.0
    );
}

#[test]
fn few_items_have_all_the_others_as_neighbors() {
    let graph = neighbor_graph(&[0.0, 1.0, 3.0], 1, Distance::L2, 10, 0).unwrap();
    assert_eq!((graph.degree(), graph.neighbors(2)[0].index, graph.neighbors(3).len()), (2, 1, 0));
}

#[test]
fn a_faulty_distance_is_named() {
    let result = neighbor_graph_by(50, |a, b| if (a, b) == (3, 7) { -1.0 } else { 1.0 }, 5, 0);
    assert_eq!(result, Err(Error::Distance { items: (3, 7), value: -1.0 }));
}
