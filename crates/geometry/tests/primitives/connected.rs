use std::cmp::Reverse;

use objdisc_geometry::vector::{distance_squared, unit};
use objdisc_geometry::{Point, connected_segments, is_finite};

use crate::clouds::{assorted, moved, scatter};

/// Floods outwards from each point that has no segment yet.
fn oracle(points: &[Point], gap: f32) -> Vec<Vec<u32>> {
    let point = |index: u32| points[index as usize];
    let mut left: Vec<_> =
        (0..points.len() as u32).rev().filter(|&i| is_finite(&point(i))).collect();
    let mut segments = Vec::new();
    while let Some(seed) = left.pop() {
        let (mut segment, mut done) = (vec![seed], 0);
        while let Some(&from) = segment.get(done) {
            let near = |to: &mut u32| distance_squared(point(from), point(*to)) <= gap * gap;
            segment.extend(left.extract_if(.., near));
            done += 1;
        }
        segment.sort_unstable();
        segments.push(segment);
    }
    segments.sort_by_key(|segment| Reverse(segment.len()));
    segments
}

#[test]
fn segments_agree_with_flooding() {
    for points in assorted() {
        for gap in [0.02, 0.05, 0.13, 0.6] {
            assert_eq!(connected_segments(&points, gap).unwrap(), oracle(&points, gap));
        }
    }
}

#[test]
fn crowded_cells_agree_with_flooding() {
    let mut counts = Vec::new();
    for step in 0..30 {
        let ball = |seed| scatter(400, [1.0; 3], seed).into_iter().filter_map(unit).collect();
        let apart = 6.85 + step as f32 * 0.02;
        let points = [ball(step), moved(ball(step + 50), [0.6 * apart, 0.0, 0.8 * apart])].concat();
        let found = connected_segments(&points, 5.0).unwrap();
        assert_eq!(found, oracle(&points, 5.0));
        counts.push(found.len());
    }
    assert!(counts.contains(&1) && counts.contains(&2));
}

#[test]
fn a_large_cloud_keeps_its_pieces() {
    let piece = |at: u64| moved(scatter(20_000, [0.2, 0.2, 2.0], at), [at as f32 * 0.5, 0.0, 0.0]);
    let points: Vec<_> = (0..10).flat_map(piece).collect();
    let expected: Vec<Vec<u32>> =
        (0..10).map(|at| (at * 20_000..(at + 1) * 20_000).collect()).collect();
    assert_eq!(connected_segments(&points, 0.09).unwrap(), expected);
}

/// A list of each point's neighbours would hold 2 × 10^10 entries here.
#[test]
fn a_dense_cloud_with_a_wide_gap_takes_linear_memory() {
    let slab = scatter(100_000, [0.3, 0.3, 0.01], 1);
    let tilted = |lift: f32| slab.iter().map(move |&[x, y, z]| [x, y, z + lift - x]);
    let points: Vec<_> = tilted(0.0).chain(tilted(1.45)).collect();
    let sizes: Vec<_> = connected_segments(&points, 1.0).unwrap().iter().map(Vec::len).collect();
    assert_eq!(sizes, [100_000; 2]);
}
