//! Which algorithm runs, and the ways to hand in rows.

use objdisc_manifold::{
    Algorithm, Distance, Error, Params, cluster, cluster_rows, graph_linkage, patch_mixture,
};

use crate::scene::{Scene, line, ring};

#[test]
fn each_algorithm_runs_under_its_name_and_says_so() {
    let scene =
        Scene::new(0).with(3000, 0.01, ring(0.0, 0.0, 1.0)).with(3000, 0.01, ring(5.0, 0.0, 1.0));
    let params = Params { clusters: Some(2), ..Params::default() };
    let runs = [
        (cluster(scene.values(), 2, &params), Algorithm::SingleLinkage),
        (patch_mixture(scene.values(), 2, &params), Algorithm::PatchMixture),
        (graph_linkage(scene.values(), 2, &params), Algorithm::GraphLinkage),
    ];
    for (found, algorithm) in runs {
        let found = found.unwrap();
        assert_eq!((found.algorithm, scene.accuracy(&found.labels)), (algorithm, 1.0));
    }
    let under_l1 = Params { distance: Distance::L1, ..params };
    assert_eq!(patch_mixture(&scene.values()[..200], 2, &under_l1), Err(Error::NoPoints));
}

#[test]
fn single_linkage_does_not_answer_for_manifolds_that_cross() {
    let crossing = Scene::new(1).with(2000, 0.005, line(0.0)).with(2000, 0.005, line(80.0));
    let scene = crossing.with(2000, 0.005, ring(9.0, 0.0, 1.0));
    assert!(scene.accuracy(&scene.cluster(Some(3)).labels) > 0.98);
}

#[test]
fn rows_give_one_result_however_they_are_stored() {
    let scene = Scene::new(2).with(100, 0.01, line(0.0)).with(100, 0.01, line(80.0));
    let (params, expected) = (Params::default(), scene.cluster(None).labels);
    let matrix = nalgebra::DMatrix::from_row_slice(200, 2, scene.values());
    let doubles: Vec<Vec<f64>> = scene.points.iter().map(|it| it.map(f64::from).into()).collect();
    assert_eq!(cluster_rows(matrix.row_iter(), &params).unwrap().labels, expected);
    assert_eq!(cluster_rows(matrix.transpose().column_iter(), &params).unwrap().labels, expected);
    assert_eq!(cluster_rows(&scene.points, &params).unwrap().labels, expected);
    assert_eq!(cluster_rows(&doubles, &params).unwrap().labels, expected);
    let ragged = cluster_rows([vec![1.0, 2.0], vec![3.0]], &params);
    assert_eq!(ragged, Err(Error::Ragged { item: 1, found: 1, width: 2 }));
}
