//! The options and results of segmentation.

use objdisc::geometry::Role;
use objdisc::geometry::nalgebra::{Isometry3, Vector3};
use objdisc::io::{self, ReadOptions};
use objdisc::sim::Kind;

use crate::{Desk, room};

/// The distance from zero, the segment and the role of each point of a result.
fn points(desk: &Desk, name: &str) -> Vec<(f32, f64, f64)> {
    let keep = ["segment", "role"].map(String::from).to_vec();
    let file = io::read_with(desk.path(name), &ReadOptions { keep, ..Default::default() }).unwrap();
    let distances = file.cloud.points().iter().map(|&point| Vector3::from(point).norm());
    distances.enumerate().map(|(at, far)| (far, file.kept[0][at], file.kept[1][at])).collect()
}

#[test]
fn every_point_has_a_role_and_every_object_a_box() {
    let desk = Desk::with_rooms();
    desk.ok("discover rooms --classes 2 --out out");
    let points = points(&desk, "out/clouds/0.pcd");
    let is = |role: Role, number: f64| number == f64::from(role as i32);
    assert!(points.iter().all(|&(_, segment, role)| (segment >= 0.0) == is(Role::Object, role)));
    for expected in [Role::Ground, Role::Wall] {
        assert!(points.iter().filter(|point| is(expected, point.2)).count() > 1000);
    }
    let heights = desk.column("out/objects.csv", "height");
    let tallest = heights.iter().map(|cell| cell.parse().unwrap()).fold(0.0, f32::max);
    assert!((1.4..2.1).contains(&tallest), "the tallest person is {tallest} high");
}

#[test]
fn a_given_up_is_believed_without_a_note() {
    let desk = Desk::new();
    let pose = Isometry3::rotation(Vector3::new(2.0, 0.5, 0.0));
    let cloud = room(&[Kind::Person], 0).cloud.transformed(&pose);
    io::write_pcd(desk.path("turned.pcd"), &cloud, &[]).unwrap();
    let [x, y, z] = (pose * Vector3::z() * 9.81).into();
    desk.says(&format!("segment turned.pcd --up {x},{y},{z} --out out"), "into 2 segments");
    assert!(!desk.ok("segment turned.pcd --up z --out out").contains("--up"));
    desk.refuses(2, "segment turned.pcd --up 0,0,0 --out out", "not all zero");
}
