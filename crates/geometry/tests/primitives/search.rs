use objdisc_geometry::vector::distance_squared;
use objdisc_geometry::{NearestSearch, Point, RadiusSearch, is_finite, spacing};
use rstar::RTree;
use rstar::primitives::GeomWithData;

use crate::clouds::{assorted, lattice, scatter, sheet, spoil};

/// rstar cannot take the stray points, which no ordinary query is near.
fn oracle(points: &[Point]) -> RTree<GeomWithData<Point, u32>> {
    let ordinary = points.iter().zip(0..).filter(|(point, _)| point.iter().all(|v| v.abs() < 1e6));
    RTree::bulk_load(ordinary.map(|(&point, index)| GeomWithData::new(point, index)).collect())
}

fn sorted(indices: impl Iterator<Item = u32>) -> Vec<u32> {
    let mut indices: Vec<_> = indices.collect();
    indices.sort_unstable();
    indices
}

#[test]
fn radius_search_agrees_with_rstar() {
    for points in assorted() {
        let tree = oracle(&points);
        for radius in [0.03, 0.3, 5.0] {
            let search = RadiusSearch::new(&points, radius).unwrap();
            for query in scatter(30, [1.2, 1.2, 0.3], 9) {
                let expected = tree.locate_within_distance(query, radius * radius);
                let found = search.within(query).map(|neighbor| neighbor.index);
                assert_eq!(sorted(found), sorted(expected.map(|entry| entry.data)));
            }
        }
    }
}

#[test]
fn radius_search_works_among_stray_points() {
    let points = [[1e30, 0.0, 0.0], [1e30, 0.01, 0.0], [1.1e30, 0.0, 0.0], [0.0; 3]];
    let search = RadiusSearch::new(&points, 0.02).unwrap();
    assert_eq!(sorted(search.within(points[0]).map(|neighbor| neighbor.index)), [0, 1]);
    assert_eq!(search.within([f32::NAN; 3]).count(), 0);
}

#[test]
fn nearest_search_agrees_with_rstar() {
    for points in assorted() {
        let (tree, search) = (oracle(&points), NearestSearch::new(&points).unwrap());
        for (query, count) in scatter(30, [1.2; 3], 9).into_iter().zip([0, 1, 5, 40].repeat(8)) {
            let count = count.min(tree.size());
            let expected = tree.nearest_neighbor_iter_with_distance_2(query).take(count);
            let found = search.nearest(query, count);
            let distances: Vec<_> = found.iter().map(|n| n.distance_squared).collect();
            assert_eq!(distances, expected.map(|(_, distance)| distance).collect::<Vec<_>>());
            for neighbor in found {
                let distance = distance_squared(points[neighbor.index as usize], query);
                assert_eq!(distance, neighbor.distance_squared);
            }
        }
    }
}

#[test]
fn asking_for_too_many_neighbors_gives_every_finite_point() {
    let points = spoil(sheet(100, 1));
    let found = NearestSearch::new(&points).unwrap().nearest([0.0; 3], usize::MAX);
    let finite = (0..100).filter(|&index| is_finite(&points[index as usize]));
    assert_eq!(sorted(found.iter().map(|neighbor| neighbor.index)), sorted(finite));
}

#[test]
fn spacing_is_the_median_distance_to_another_position() {
    for (points, tolerance) in [(spoil(sheet(200, 2)), 0.0), (spoil(sheet(3000, 3)), 0.15)] {
        let nearest = |&point: &Point| {
            let distances = points.iter().map(|&other| distance_squared(point, other));
            distances.filter(|&distance| distance > 0.0).fold(f32::INFINITY, f32::min).sqrt()
        };
        let mut all: Vec<_> = points.iter().filter(|point| is_finite(point)).map(nearest).collect();
        all.sort_by(f32::total_cmp);
        assert!((spacing(&points).unwrap() / all[all.len() / 2] - 1.0).abs() <= tolerance);
    }
    assert_eq!(spacing(&lattice(100, 0.25, 0.0).repeat(3)), Some(0.25));
    assert_eq!(spacing(&[[1.0; 3], [1.0; 3], [f32::NAN; 3]]), None);
}
