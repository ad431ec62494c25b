//! Linkage against the naive algorithm, and the properties of cuts.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use approx::assert_relative_eq;
use objdisc_hierarchy::{
    Dendrogram, Error, Linkage, MAX_ITEMS, Metric, Params, cluster, cluster_by,
    cluster_with_progress, l1,
};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const LINKAGES: [Linkage; 3] = [Linkage::Single, Linkage::Complete, Linkage::Average];

/// Merges the nearest two clusters again and again, measuring every pair afresh.
fn naive_links(rows: &[&[f32]], linkage: Linkage) -> Vec<(usize, usize, f32)> {
    let between = |a: &[usize], b: &[usize]| {
        let distances = a.iter().flat_map(|&i| b.iter().map(move |&j| l1(rows[i], rows[j])));
        match linkage {
            Linkage::Single => distances.fold(f32::MAX, f32::min),
            Linkage::Complete => distances.fold(0.0, f32::max),
            Linkage::Average => distances.sum::<f32>() / (a.len() * b.len()) as f32,
        }
    };
    let mut clusters: Vec<Vec<usize>> = (0..rows.len()).map(|item| vec![item]).collect();
    let mut links = Vec::new();
    while clusters.len() > 1 {
        let pairs = (0..clusters.len()).flat_map(|b| (0..b).map(move |a| (a, b)));
        let measured = pairs.map(|(a, b)| (a, b, between(&clusters[a], &clusters[b])));
        let (a, b, height) = measured.min_by(|x, y| x.2.total_cmp(&y.2)).unwrap();
        links.push((clusters[a][0], clusters[b][0], height));
        let absorbed = clusters.remove(b);
        clusters[a].extend(absorbed);
    }
    links
}

#[test]
fn linkage_matches_the_naive_algorithm() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for linkage in LINKAGES {
        for items in 1..45 {
            let values: Vec<f32> = (0..items * 3).map(|_| rng.random()).collect();
            let tree = cluster(&values, 3, &Params { metric: Metric::L1, linkage }).unwrap();
            let expected = Dendrogram::from_links(
                items,
                naive_links(&Vec::from_iter(values.chunks(3)), linkage),
            )
            .unwrap();
            assert_eq!(tree.validate(), Ok(()));
            for (merge, expected) in tree.merges().iter().zip(expected.merges()) {
                assert_eq!(
                    (merge.left, merge.right, merge.size),
                    (expected.left, expected.right, expected.size)
                );
                assert_relative_eq!(merge.height, expected.height, max_relative = 1e-5);
            }
        }
    }
}

#[test]
fn linkage_matches_kodama_whether_mutual_neighbors_are_many_or_few() {
    let mut rng = ChaCha8Rng::seed_from_u64(4);
    let methods = [kodama::Method::Single, kodama::Method::Complete, kodama::Method::Average];
    for (linkage, method) in LINKAGES.into_iter().zip(methods) {
        // The more that each item's own remoteness counts, the more items share one nearest
        // neighbour.
        for hubs in [0.0, 1.0, 100.0] {
            let remoteness: Vec<f32> = (0..300).map(|_| hubs * rng.random::<f32>()).collect();
            let points: Vec<[f32; 3]> = (0..300).map(|_| rng.random()).collect();
            let distance =
                |i: usize, j: usize| remoteness[i] + remoteness[j] + l1(&points[i], &points[j]);
            let mut triangle: Vec<f32> =
                (0..300).flat_map(|i| (i + 1..300).map(move |j| distance(i, j))).collect();
            let expected = kodama::linkage(&mut triangle, 300, method);
            for (merge, step) in
                cluster_by(300, linkage, distance).unwrap().merges().iter().zip(expected.steps())
            {
                assert_eq!((merge.left, merge.right), (step.cluster1, step.cluster2));
                assert_relative_eq!(merge.height, step.dissimilarity, max_relative = 1e-5);
            }
        }
    }
}

#[test]
fn with_ties_every_cut_has_exactly_its_clusters_each_one_run_of_the_leaves() {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    for linkage in LINKAGES {
        for levels in [1, 2, 5] {
            let values: Vec<f32> =
                (0..120).map(|_| rng.random_range(0..levels) as f32 * 0.1).collect();
            let tree = cluster(&values, 2, &Params { metric: Metric::L2, linkage }).unwrap();
            let order = tree.leaf_order();
            assert!(order.len() == 60 && BTreeSet::from_iter(order.clone()).into_iter().eq(0..60));
            for clusters in 1..=60 {
                let labels = tree.cut(clusters).unwrap();
                assert_eq!(order.chunk_by(|&a, &b| labels[a] == labels[b]).count(), clusters);
                assert!(BTreeSet::from_iter(labels).into_iter().eq(0..clusters));
            }
        }
    }
}

#[test]
fn many_items_link_alike_by_rows_by_function_and_on_any_threads() {
    let mut rng = ChaCha8Rng::seed_from_u64(3);
    let values: Vec<f32> = (0..1100).map(|_| rng.random()).collect();
    let expected = cluster_by(1100, Linkage::Average, |i, j| (values[i] - values[j]).abs());
    for threads in [1, 2, 8] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        assert_eq!(
            pool.install(|| cluster(
                &values,
                1,
                &Params { metric: Metric::L1, ..Params::default() }
            )),
            expected
        );
    }
}

#[test]
fn a_very_deep_tree_is_cut_and_ordered() {
    let items = 200_000;
    let tree = Dendrogram::from_links(items, (1..items).map(|item| (0, item, 1.0))).unwrap();
    assert_eq!(tree.cut(2).unwrap()[items - 2..], [0, 1]);
    assert_eq!(tree.leaf_order().len(), items);
}

#[test]
fn no_items_and_a_far_outlier_are_handled() {
    let empty = cluster(&[], 3, &Params::default()).unwrap();
    assert_eq!(
        (empty.leaf_order(), empty.cut(1)),
        (vec![], Err(Error::Clusters { clusters: 1, items: 0 }))
    );
    let tree =
        cluster(&[0.0, 1e30, 0.1, 5.0], 1, &Params { metric: Metric::L2, ..Params::default() })
            .unwrap();
    assert_eq!(tree.cut(3).unwrap(), [0, 1, 0, 2]);
}

#[test]
fn bad_items_are_named() {
    let refusal = |values: &[f32], width| cluster(values, width, &Params::default()).unwrap_err();
    assert_eq!(refusal(&[1.0; 3], 2), Error::Shape { values: 3, width: 2 });
    assert_eq!(refusal(&[], 0), Error::Shape { values: 0, width: 0 });
    assert_eq!(refusal(&[1.0, 0.0], 1), Error::EmptyHistogram(1));
    assert_eq!(refusal(&vec![1.0; MAX_ITEMS + 1], 1), Error::TooManyItems(MAX_ITEMS + 1));
    for value in [-1.0, f32::NAN, f32::INFINITY] {
        assert!(matches!(
            refusal(&[1.0, 1.0, value, 1.0], 2),
            Error::Value { item: 1, column: 0, .. }
        ));
        let linked =
            cluster_by(5, Linkage::Average, |i, j| if (i, j) == (1, 3) { value } else { 1.0 });
        assert!(matches!(linked, Err(Error::Distance { first: 1, second: 3, .. })));
    }
    assert_eq!(
        cluster_with_progress(&[1.0; 2], 1, &Params::default(), &|_| ControlFlow::Break(())),
        Err(Error::Cancelled)
    );
}

#[test]
fn links_that_make_no_tree_are_refused() {
    assert_eq!(
        Dendrogram::from_links(3, [(0, 1, 1.0)]),
        Err(Error::MergeCount { merges: 1, items: 3 })
    );
    for link in [(1, 0, 1.0), (0, 3, 1.0), (0, 2, f32::NAN)] {
        assert!(matches!(
            Dendrogram::from_links(3, [(0, 1, 1.0), link]),
            Err(Error::Merge { index: 1, .. })
        ));
    }
}

#[test]
fn a_saved_tree_comes_back_and_a_damaged_one_is_noticed() {
    let tree = Dendrogram::from_links(3, [(0, 1, 1.0), (1, 2, 2.0)]).unwrap();
    let saved = serde_json::to_value(&tree).unwrap();
    assert_eq!(serde_json::from_value::<Dendrogram>(saved.clone()).unwrap(), tree);
    for (field, value) in
        [("/items", 4), ("/merges/1/left", 0), ("/merges/0/right", 3), ("/merges/1/size", 9)]
    {
        let mut damaged = saved.clone();
        *damaged.pointer_mut(field).unwrap() = value.into();
        assert!(serde_json::from_value::<Dendrogram>(damaged).unwrap().validate().is_err());
    }
}
