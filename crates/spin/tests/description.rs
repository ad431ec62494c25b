//! Samples and descriptions of whole segments.

use std::f32::consts::TAU;

use approx::assert_relative_eq;
use objdisc_geometry::Point;
use objdisc_geometry::vector::distance_squared;
use objdisc_spin::{DescribeParams, Describer, PublishedDescriber, Sample, Subject};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const UP: Option<Point> = Some([0.0, 0.0, 1.0]);

/// Random points on the side of an upright cone or cylinder.
fn tube([bottom, top]: [f32; 2], height: f32, count: usize, seed: u64) -> Vec<Point> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let point = |_| {
        let (angle, along): (f32, f32) = (rng.random_range(0.0..TAU), rng.random());
        let radius = bottom + (top - bottom) * along;
        [radius * angle.cos(), radius * angle.sin(), height * along]
    };
    (0..count).map(point).collect()
}

fn shapes() -> Vec<Vec<Point>> {
    let shapes = [([0.2, 0.2], 2.0), ([0.8, 0.8], 0.6), ([0.1, 0.7], 1.2), ([0.7, 0.1], 1.2)];
    shapes.map(|(radii, height)| tube(radii, height, 3000, 0)).into()
}

fn sample(points: &[Point]) -> Sample {
    Sample::new(points, Describer::SAMPLE_POINTS).unwrap()
}

fn describer(up: Option<Point>) -> Describer {
    let samples: Vec<_> = shapes().iter().map(|shape| sample(shape)).collect();
    let subjects: Vec<_> =
        samples.iter().map(|sample| Subject { sample, up, clearance: 0.0 }).collect();
    Describer::fit(&subjects, &DescribeParams::default()).unwrap()
}

fn descriptor(describer: &Describer, points: &[Point], clearance: f32) -> Vec<f32> {
    let subject = Subject { sample: &sample(points), up: None, clearance };
    describer.describe(&subject).unwrap().descriptor
}

fn distance(describer: &Describer, a: &[Point], b: &[Point]) -> f32 {
    let [a, b] = [a, b].map(|points| descriptor(describer, points, 0.0));
    a.iter().zip(b).map(|(a, b)| (a - b).abs()).sum()
}

#[test]
fn each_point_of_a_sample_is_the_farthest_from_those_before() {
    let sample = sample(&tube([0.3, 0.5], 1.0, 700, 1));
    let points = sample.points();
    let gap = |point: usize, before: usize| {
        let gaps = points[..before].iter().map(|&other| distance_squared(points[point], other));
        gaps.fold(f32::INFINITY, f32::min)
    };
    assert_eq!(points.len(), Describer::SAMPLE_POINTS);
    for place in 1..points.len() {
        assert!((place..points.len()).all(|later| gap(later, place) <= 1.001 * gap(place, place)));
    }
}

#[test]
fn a_sample_evens_out_the_sensors_density() {
    let upper = tube([0.3; 2], 1.0, 500, 2).into_iter().map(|[x, y, z]| [x, y, z + 1.0]);
    let points: Vec<_> = tube([0.3; 2], 1.0, 2500, 1).into_iter().chain(upper).collect();
    let sample = sample(&points);
    let lowest = sample.points().iter().map(|point| point[2]).fold(0.0, f32::min);
    // The mean of the input is at 0.67, and that of an even cover at 1.
    assert!((0.8..1.0).contains(&(-lowest * sample.diameter())));
}

#[test]
fn nearest_matches_a_plain_search() {
    let points = tube([0.3, 0.5], 1.0, 150, 3);
    let sample = sample(&points);
    assert_eq!(sample.points().len(), points.len());
    let mean = objdisc_geometry::vector::centroid(points.iter().copied()).unwrap();
    for (point, found) in points.iter().zip(sample.nearest(&points, 20)) {
        let point = [0, 1, 2].map(|axis| (point[axis] - mean[axis]) / sample.diameter());
        let gaps: Vec<_> =
            sample.points()[..20].iter().map(|&key| distance_squared(point, key)).collect();
        assert!(gaps.iter().all(|gap| gaps[usize::from(found)] <= 1.001 * gap + 1e-9));
    }
}

#[test]
fn strays_and_missing_returns_leave_the_sample_alone() {
    let clean = tube([0.3; 2], 1.0, 500, 4);
    let spoilt = [&[[1e30; 3], [f32::NAN; 3], [0.0, 0.0, 1.8]], &clean[..]].concat();
    let [clean, spoilt] = [sample(&clean), sample(&spoilt)];
    assert_relative_eq!(spoilt.diameter(), clean.diameter(), max_relative = 0.03);
    assert!(spoilt.points().iter().all(|point| point[2] * spoilt.diameter() < 0.6));
}

#[test]
fn fewer_than_three_distinct_points_have_no_sample() {
    let pair = [[0.0; 3], [1.0; 3]].repeat(50);
    for points in [vec![], vec![[f32::NAN; 3]; 9], vec![[2.0; 3]; 1_000_000], pair] {
        assert_eq!(Sample::new(&points, 100), None);
    }
    assert_eq!(Sample::new(&shapes()[0], 0), None);
}

#[test]
fn a_sparser_turned_scan_of_a_shape_is_nearest_to_that_shape() {
    let (describer, shapes) = (describer(UP), shapes());
    for (index, shape) in shapes.iter().enumerate() {
        let again: Vec<_> = shape[2700..].iter().map(|&[x, y, z]| [9.0 - y, x, z + 5.0]).collect();
        let distances: Vec<_> =
            shapes.iter().map(|other| distance(&describer, &again, other)).collect();
        assert_eq!(distances.iter().filter(|&&other| other <= distances[index]).count(), 1);
    }
}

#[test]
fn only_a_description_with_up_tells_a_shape_from_itself_upside_down() {
    let cone = &shapes()[2];
    let inverted: Vec<_> = cone.iter().map(|&[x, y, z]| [x, -y, -z]).collect();
    assert!(distance(&describer(UP), cone, &inverted) > 0.5);
    assert!(distance(&describer(None), cone, &inverted) < 0.02);
}

#[test]
fn height_is_measured_from_the_ground() {
    let (describer, whole) = (describer(UP), &shapes()[0]);
    let top: Vec<_> = whole.iter().copied().filter(|point| point[2] > 0.8).collect();
    let height = |points, clearance| descriptor(&describer, points, clearance)[Describer::WORDS];
    assert_relative_eq!(height(&top, 0.8), height(whole, 0.0), epsilon = 0.01);
    assert!(height(&top, 0.0) < height(whole, 0.0) - 0.1);
}

#[test]
fn lines_planes_and_extreme_sizes_have_finite_descriptors() {
    let line: Vec<_> = (0..500).map(|at| [at as f32, 0.0, 0.0]).collect();
    let plane: Vec<_> = (0..900).map(|at| [(at % 30) as f32, (at / 30) as f32, 0.0]).collect();
    let sized = |factor: f32| plane.iter().map(|point| point.map(|value| value * factor)).collect();
    for describer in [describer(UP), describer(None)] {
        for points in [line.clone(), line[..3].to_vec(), sized(1.0), sized(1e-30), sized(1e30)] {
            let descriptor = descriptor(&describer, &points, 1.0);
            assert_eq!(descriptor.len(), Describer::WIDTH);
            assert!(descriptor.iter().all(|value| value.is_finite()));
        }
    }
}

#[test]
fn a_descriptor_gives_back_its_document() {
    let subject = Subject { sample: &sample(&shapes()[1]), up: UP, clearance: 0.0 };
    let mut description = describer(UP).describe(&subject).unwrap();
    description.words.sort_unstable();
    assert_eq!(Describer::document(&description.descriptor), description.words);
}

#[test]
fn no_segments_and_bad_lengths_are_refused() {
    let subjects = [Subject { sample: &sample(&shapes()[0]), up: UP, clearance: 0.0 }];
    let default = DescribeParams::default();
    for (subjects, params, cause) in [
        (&subjects[..0], default, "the number of segments is 0"),
        (&subjects[..], DescribeParams { scale: Some(0.0), ..default }, "the scale is 0"),
        (
            &subjects[..],
            DescribeParams { support: Some(f32::NAN), ..default },
            "the support is NaN",
        ),
    ] {
        assert!(Describer::fit(subjects, &params).unwrap_err().to_string().contains(cause));
        assert!(
            PublishedDescriber::fit(subjects, &params).unwrap_err().to_string().contains(cause)
        );
    }
}
