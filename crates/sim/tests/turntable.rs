//! The turntable camera, through the public API.

use objdisc_geometry::{Grid, is_finite};
use objdisc_sim::{Category, LabeledView, TurntableParams, turntable};

fn few() -> TurntableParams {
    TurntableParams { objects: 7, views_each: 6, ..TurntableParams::default() }
}

#[test]
fn every_view_holds_its_whole_object_at_true_size() {
    let views = turntable(&TurntableParams { elevations: vec![0.0, 45.0, 90.0], ..few() }).unwrap();
    assert_eq!(views.len(), 42);
    for (index, LabeledView { view, object, category, camera }) in views.iter().enumerate() {
        assert_eq!((*object, *camera), (index / 6, index % 3));
        assert_eq!(*category, Category::ALL[object % 6]);

        let Grid { width, height } = view.grid();
        let inside = |pixel: usize| {
            (1..width - 1).contains(&(pixel % width)) && (1..height - 1).contains(&(pixel / width))
        };
        assert!(view.mask().unwrap().iter().enumerate().all(|(pixel, &on)| !on || inside(pixel)));

        let points: Vec<_> =
            view.cloud().unwrap().points().iter().copied().filter(is_finite).collect();
        assert!(points.len() > 200);
        assert!(points.iter().all(|[x, y, z]| x.hypot(*y).hypot(z - 0.7) < 0.14));
    }
}

#[test]
fn cameras_differ_in_exposure_only_when_asked() {
    let table_difference = |exposure_spread| {
        let params = TurntableParams { elevations: vec![40.0; 6], exposure_spread, ..few() };
        let views = turntable(&TurntableParams { objects: 1, ..params }).unwrap();
        let corners = || views.iter().map(|labeled| labeled.view.colors().unwrap()[0][1]);
        corners().max().unwrap() - corners().min().unwrap()
    };
    assert!(table_difference(0.0) < 12);
    assert!(table_difference(1.0) > 30);
}

#[test]
fn one_seed_gives_the_same_views_at_any_thread_count_or_number_of_objects() {
    let run = |threads, params| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| turntable(&params)).unwrap()
    };
    let all = run(1, few());
    assert!(run(8, TurntableParams { objects: 3, ..few() }) == all[..18]);
    assert!(run(1, TurntableParams { seed: 1, ..few() }) != all);
}

#[test]
fn bad_parameters_are_named() {
    let refusal = |params| turntable(&params).unwrap_err().to_string();
    assert!(refusal(TurntableParams { elevations: vec![], ..few() }).starts_with("elevations"));
    assert!(refusal(TurntableParams { elevations: vec![f32::NAN], ..few() }).contains("NaN"));
    assert!(refusal(TurntableParams { focal_length: 0.0, ..few() }).starts_with("focal_length"));
    assert!(refusal(TurntableParams { depth_noise: -1.0, ..few() }).starts_with("depth_noise"));
    assert!(refusal(TurntableParams { views_each: 90_000, ..few() }).contains("rays"));
    assert!(turntable(&TurntableParams { objects: 0, ..few() }).unwrap().is_empty());
}
