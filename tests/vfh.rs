//! The VFH against a naive oracle, and that oracle against PCL.

use std::f64::consts::PI;

use objdisc::geometry::{Normal, Point};
use objdisc::io::{ReadOptions, read_with};
use objdisc::signature::{Error, VFH_BINS, vfh};
use objdisc_tests::shared_data;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

type Vector = [f64; 3];

#[derive(Clone, Copy, PartialEq)]
enum Variant {
    Published,
    /// With the four departures of PCL 1.13.
    Pcl,
}

fn dot(a: Vector, b: Vector) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn cross(a: Vector, b: Vector) -> Vector {
    [(1, 2), (2, 0), (0, 1)].map(|(i, j)| a[i] * b[j] - a[j] * b[i])
}

fn unit(a: Vector) -> Vector {
    a.map(|along| along / dot(a, a).sqrt())
}

/// The votes in each bin, for a viewpoint at the origin.
fn oracle(points: &[Point], normals: &[Point], variant: Variant) -> Vec<f32> {
    let pcl = variant == Variant::Pcl;
    let mean = |all: &[Point]| {
        [0, 1, 2]
            .map(|axis| all.iter().map(|at| f64::from(at[axis])).sum::<f64>() / all.len() as f64)
    };
    let center = mean(points);
    let center_normal = if pcl { mean(normals) } else { unit(mean(normals)) };
    let sight = center.map(|along| -along / (dot(center, center) + f64::from(pcl)).sqrt());
    let offset = |point: &Point| [0, 1, 2].map(|axis| f64::from(point[axis]) - center[axis]);
    let reach = points.iter().map(|at| dot(offset(at), offset(at)).sqrt()).fold(0.0, f64::max);
    let cosine_range = if pcl { PI } else { 1.0 };

    let mut votes = vec![0.0; VFH_BINS];
    for (point, normal) in points.iter().zip(normals) {
        let (line, normal) = (unit(offset(point)), normal.map(f64::from));
        let (e, u, m) = if dot(normal, line).abs() > dot(center_normal, line).abs() {
            (line.map(|along| -along), normal, center_normal)
        } else {
            (line, center_normal, normal)
        };
        let v = unit(cross(e, u));
        let mut vote = |first: usize, bins: usize, value: f64, range: f64| {
            votes[first + (((value / range + 1.0) / 2.0 * bins as f64) as usize).min(bins - 1)] +=
                1.0;
        };
        vote(0, 45, dot(cross(u, v), m).atan2(dot(u, m)), PI);
        vote(45, 45, dot(v, m), cosine_range);
        vote(90, 45, dot(u, e), cosine_range);
        if !pcl {
            vote(135, 45, 2.0 * dot(offset(point), line) - reach, reach);
        }
        vote(180, 128, dot(normal, sight), 1.0);
    }
    votes
}

fn defined(normals: &[Point]) -> Vec<Option<Normal>> {
    normals.iter().map(|&direction| Some(Normal { direction, curvature: 0.0 })).collect()
}

/// Rounding may carry a few of the votes over the edge of a bin.
fn assert_matches_oracle(points: &[Point], normals: &[Point]) {
    let ours = vfh(points, &defined(normals), [0.0; 3]).unwrap();
    let expected = oracle(points, normals, Variant::Published);
    let moved: f32 = ours
        .iter()
        .zip(expected)
        .map(|(share, votes)| (share * points.len() as f32 - votes).abs())
        .sum();
    assert!(moved / 2.0 < 0.01 + (points.len() / 500) as f32, "{moved} of {} points", points.len());
}

fn random_cloud(count: usize) -> (Vec<Point>, Vec<Point>) {
    let mut random = ChaCha8Rng::seed_from_u64(count as u64);
    let mut around = |z: f64| [0.0, 0.0, z].map(|along| along + random.random_range(-1.0..1.0));
    let narrow = |vector: Vector| vector.map(|along| along as f32);
    (0..count).map(|_| (narrow(around(3.0)), narrow(unit(around(-0.5))))).unzip()
}

#[test]
fn random_clouds_match_the_oracle() {
    for count in [3, 63, 64, 65, 400, 5000] {
        let (points, normals) = random_cloud(count);
        assert_matches_oracle(&points, &normals);
    }
}

#[test]
fn the_oracle_gives_pcl_s_values_once_it_departs_as_pcl_does() {
    let Some(cloud) = shared_data("formats/pcd/pcl_bun0.pcd") else { return };
    let Some(reference) = shared_data("reference/bun0_vfh_pcl1.13.pcd") else { return };
    let keep = ["normal_x", "normal_y", "normal_z"].map(String::from).to_vec();
    let file = read_with(cloud, &ReadOptions { keep, ..Default::default() }).unwrap();
    let points = file.cloud.points();
    let normals: Vec<Point> =
        (0..points.len()).map(|at| [0, 1, 2].map(|axis| file.kept[axis][at] as f32)).collect();
    let text = std::fs::read_to_string(reference).unwrap();
    let values = text.split("DATA ascii").nth(1).unwrap().split_whitespace();
    let theirs: Vec<f32> = values.map(|value| value.parse().unwrap()).collect();

    assert_eq!(theirs.len(), VFH_BINS);
    for (bin, votes) in oracle(points, &normals, Variant::Pcl).into_iter().enumerate() {
        let voters = if bin < 180 { points.len() - 1 } else { points.len() };
        assert!((100.0 * votes / voters as f32 - theirs[bin]).abs() < 1e-3, "bin {bin}");
    }
    assert_matches_oracle(points, &normals);
}

#[test]
fn points_with_undefined_normals_are_left_out_and_too_few_is_an_error() {
    let (mut points, normals) = random_cloud(100);
    let expected = vfh(&points[3..], &defined(&normals[3..]), [0.0; 3]).unwrap();
    let mut normals = defined(&normals);
    normals[0] = None;
    normals[1] = Some(Normal { direction: [f32::NAN; 3], curvature: 0.0 });
    points[2] = [f32::NAN; 3];
    assert_eq!(vfh(&points, &normals, [0.0; 3]).unwrap(), expected);

    let too_few = vfh(&points[..5], &normals[..5], [0.0; 3]);
    assert_eq!(too_few, Err(Error::TooFewNormals { found: 2, needed: 3 }));
    assert!(vfh(&points, &normals[1..], [0.0; 3]).is_err());
    assert!(vfh(&points, &normals, [f32::NAN; 3]).is_err());
}

#[test]
fn degenerate_clouds_still_fill_every_block() {
    let line: Vec<Point> = (0..100).map(|step| [0.0, 0.0, step as f32]).collect();
    let far = [&line[1..], &[[1e30, -3e38, 3e38]]].concat();
    for points in [vec![[1.0; 3]; 100], vec![[0.0; 3]; 100], line, far] {
        let opposed: Vec<Point> = (0..100).map(|at| [0.0, 0.0, [1.0, -1.0][at % 2]]).collect();
        let found = vfh(&points, &defined(&opposed), [0.0; 3]).unwrap();
        for block in [0..45, 45..90, 90..135, 135..180, 180..308] {
            assert!((found[block].iter().sum::<f32>() - 1.0).abs() < 1e-5);
        }
    }
}
