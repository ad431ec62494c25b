use objdisc_geometry::vector::{cross, frame_around, unit};
use objdisc_geometry::{quantile, spread_sample};

#[test]
fn a_quantile_is_that_place_in_the_sorted_values() {
    let values = [3.5, -0.25, f32::INFINITY, -7.0, 0.0, 1e-40, -1e30, 3.5];
    let mut sorted = values;
    sorted.sort_by(f32::total_cmp);
    for (rank, expected) in sorted.into_iter().enumerate() {
        assert_eq!(quantile(values, rank as f32 / 8.0), Some(expected));
    }
    assert_eq!((quantile(values, 1.0), quantile([], 0.5)), (Some(f32::INFINITY), None));
}

#[test]
fn a_spread_sample_is_finite_and_reaches_every_stretch_of_the_cloud() {
    let point = |at: usize| [if at.is_multiple_of(5) { f32::NAN } else { at as f32 }; 3];
    let points: Vec<_> = (0..10_000).map(point).collect();
    let sample = spread_sample(&points, 100);
    assert!(sample.is_sorted() && sample.iter().all(|index| index % 5 != 0));
    assert!((0..10).all(|stretch| sample.iter().any(|index| index / 1000 == stretch)));
    assert_eq!(spread_sample(&points[..7], 100), [1, 2, 3, 4, 6]);
}

#[test]
fn the_frame_around_any_up_is_right_handed() {
    for up in [[1.0, 0.0, 0.0], [0.0, -1.0, 0.0], [0.3, 0.4, -2.0]].map(|up| unit(up).unwrap()) {
        let [east, north, third] = frame_around(up);
        assert_eq!(third, up);
        approx::assert_abs_diff_eq!(&cross(east, north)[..], &up[..], epsilon = 1e-6);
    }
}
