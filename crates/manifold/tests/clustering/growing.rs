use approx::assert_abs_diff_eq;
use objdisc_manifold::{Branching, Params, Patch, cluster};

use crate::scene::Scene;

fn clusters(values: &[f32], branching: Branching) -> usize {
    cluster(values, 1, &Params { paper: Some(branching), ..Params::default() }).unwrap().clusters
}

#[test]
fn only_dynamic_branching_jumps_a_gap() {
    let values: Vec<f32> = (0..30).chain(38..68).map(|at| at as f32).collect();
    assert!(clusters(&values, Branching::Static { k: 4 }) >= 2);
    assert_eq!(clusters(&values, Branching::Dynamic { k_min: 2, k_max: 21 }), 1);
}

#[test]
fn a_patch_finds_its_dimension_in_few_columns_or_many() {
    let curve = Scene::new(0).with(50, 0.001, |t, _| [t, 2.0 * t, -t]);
    let sheet =
        Scene::new(0).with(20, 0.001, |t, u| std::array::from_fn::<_, 40, _>(|at| [t, u][at % 2]));
    assert_eq!(Patch::fit(curve.values(), 3).unwrap().dimension(), 1);
    assert_eq!(Patch::fit(sheet.values(), 40).unwrap().dimension(), 2);
    assert_eq!(Patch::fit(&[1.0; 12], 3).unwrap().dimension(), 0);
    assert!(Patch::fit(&[], 3).is_err());
}

#[test]
fn continuity_follows_the_formulas() {
    // The patch is twice as wide along x as along y, so a step along y counts double.
    let patch = Patch::fit(
        [[2.0, 0.0, 0.0], [-2.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, -1.0, 0.0]].as_flattened(),
        3,
    )
    .unwrap();
    let continuity = patch.continuity(&[1.0, -2.0, 3.0]).unwrap();
    assert_abs_diff_eq!(continuity.scaled_projected_distance, 5.0, epsilon = 1e-5);
    assert_abs_diff_eq!(continuity.embedding_error, 3.0, epsilon = 1e-5);
    assert_abs_diff_eq!(continuity.score(0.25), 3.5, epsilon = 1e-5);
    assert_eq!(patch.continuity(&[1.0]), None);
}
