use objdisc_geometry::vector::dot;
use objdisc_geometry::{PlaneFit, PlaneParams, Point, fit_plane};

use crate::clouds::{lattice, moved, on_map, scatter, spoil};

const UP: Point = [0.0, 0.0, 1.0];

fn within(tolerance: f32) -> PlaneParams {
    PlaneParams { tolerance: Some(tolerance), ..PlaneParams::default() }
}

fn fit(points: &[Point], params: &PlaneParams) -> PlaneFit {
    fit_plane(points, params).unwrap().unwrap()
}

/// A floor of 3,000 points, a wall of 6,000, and clutter.
fn room() -> Vec<Point> {
    let floor = scatter(3000, [2.0, 2.0, 0.008], 1);
    let wall = moved(scatter(6000, [0.008, 2.0, 1.0], 2), [2.0, 0.0, 1.1]);
    [floor, wall, moved(scatter(11_000, [1.9, 1.9, 1.0], 3), [0.0, 0.0, 1.1])].concat()
}

#[test]
fn every_seed_finds_the_largest_plane_and_exactly_its_inliers() {
    let points = spoil(room());
    let on_wall = points.iter().filter(|p| (p[0] - 2.0).abs() <= 0.01 && (p[1] + p[2]).is_finite());
    let on_wall = on_wall.count();
    for seed in 0..10 {
        let found = fit(&points, &PlaneParams { seed, ..within(0.01) });
        assert!(found.plane.normal[0] > 0.9999 && found.inliers.len() * 100 >= on_wall * 99);
        let near = |&index: &u32| found.plane.distance(points[index as usize]).abs() <= 0.01;
        assert_eq!(found.inliers, (0..points.len() as u32).filter(near).collect::<Vec<_>>());
    }
}

#[test]
fn an_axis_picks_the_floor_over_a_larger_wall() {
    for max_tilt in [0.0, 0.2] {
        let found =
            fit(&room(), &PlaneParams { axis: Some([0.0, 0.0, -3.0]), max_tilt, ..within(0.01) });
        assert!(dot(found.plane.normal, UP) < -0.9999);
        assert!(found.inliers.iter().filter(|&&index| index < 3000).count() > 2950);
    }
}

#[test]
fn a_gap_keeps_a_table_apart_from_a_seat_and_a_stripe_of_wall() {
    let table = lattice(50, 0.02, 0.7);
    let seat = moved(lattice(20, 0.02, 0.7), [1.5, 0.0, 0.0]);
    let wall = lattice(100, 0.02, -0.02).into_iter().map(|[x, y, z]| [x, z, y]).collect();
    let points = [table, seat, wall].concat();
    let level = PlaneParams { axis: Some(UP), ..within(0.01) };
    assert_eq!(fit(&points, &level).inliers.len(), 2500 + 400 + 100);
    let top = fit(&points, &PlaneParams { gap: Some(0.05), ..level }).inliers;
    assert!(top.len() >= 2400 && top.iter().all(|&index| index < 2500));
}

#[test]
fn the_default_tolerance_follows_the_unit() {
    let metres = room();
    let scaled: Vec<_> = metres.iter().map(|point| point.map(|value| value * 1024.0)).collect();
    let params = PlaneParams::default();
    assert_eq!(fit(&metres, &params).inliers, fit(&scaled, &params).inliers);
}

#[test]
fn map_coordinates_give_the_same_plane() {
    let (here, there) = (fit(&room(), &within(0.02)), fit(on_map(&room()).points(), &within(0.02)));
    assert!(dot(here.plane.normal, there.plane.normal) > 0.9999);
    assert!(here.inliers.len().abs_diff(there.inliers.len()) < 10);
}
