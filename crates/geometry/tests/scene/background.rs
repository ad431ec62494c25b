//! What is taken off, and what is left alone.

use std::ops::Range;

use objdisc_geometry::vector::dot;
use objdisc_geometry::{Axis, SceneParams};

use crate::stage::{Stage, checked};

/// A closed room with a box, a person, and a table and a stool of one height.
fn room() -> (Stage, Vec<Range<usize>>) {
    let mut stage = Stage::new(0.04);
    stage.floor(3.0);
    stage.sides([-3.0, -3.0, 0.0], [3.0, 3.0, 2.6]);
    stage.sheet([-3.0, -3.0, 2.6], [3.0, 3.0, 2.6]);
    stage.step = 0.02;
    let objects = vec![
        stage.cuboid([1.5, 1.5, 0.0], [0.8, 0.6, 0.6]),
        stage.person(-1.5, 1.5),
        stage.stool([-1.2, -1.4], 0.5, 0.6),
        stage.stool([1.2, -1.4], 0.25, 0.6),
    ];
    (stage, objects)
}

#[test]
fn no_plane_swallows_a_table_a_seat_and_a_box_of_one_height() {
    let (mut stage, objects) = room();
    for sensor in [None, Some([0.0, 0.0, 1.2])] {
        stage.sensor = sensor;
        let scene = stage.segment();
        stage.assert_objects(&scene, &objects);
        // The floor and the ceiling have 22,500 points each, and the walls 39,000.
        assert!(scene.dropped.ground > 22_000 && scene.dropped.ceiling > 22_000);
        assert!(scene.dropped.walls > 36_000);
    }
}

#[test]
fn up_is_found_whichever_axis_it_is() {
    for turns in 0..3 {
        for sign in [1.0, -1.0] {
            let (mut stage, objects) = room();
            let turn = |point: &mut [f32; 3]| {
                point[2] *= sign;
                point.rotate_right(turns);
            };
            stage.points.iter_mut().for_each(turn);
            let mut up = [0.0, 0.0, 1.0];
            turn(&mut up);
            let scene = stage.segment();
            assert!(dot(scene.up.unwrap(), up) > 0.999, "{up:?} came out as {:?}", scene.up);
            stage.assert_objects(&scene, &objects);
        }
    }
}

#[test]
fn a_given_up_decides_which_plane_is_the_ground() {
    let (stage, _) = room();
    let scene =
        checked(&stage.cloud(), &SceneParams { up: Some(Axis::NegX), ..Default::default() });
    assert_eq!(scene.up, Some([-1.0, 0.0, 0.0]));
}

#[test]
fn a_box_that_fills_much_of_the_scan_keeps_its_faces() {
    let mut stage = Stage::new(0.004);
    stage.floor(0.4);
    let carton = stage.cuboid([0.0, 0.2, 0.0], [0.4, 0.25, 0.2]);
    stage.sensor = Some([0.0, -0.9, 0.7]);
    let scene = stage.segment();
    stage.assert_objects(&scene, &[carton]);
    assert_eq!((scene.dropped.walls, scene.dropped.ceiling), (0, 0));
}

#[test]
fn the_ground_is_followed_over_a_kerb_and_up_a_slope() {
    let level = |x: f32, y: f32| 0.08 * (x - 5.0).max(0.0) + if y > 6.0 { 0.15 } else { 0.0 };
    let mut stage = Stage::new(0.15);
    stage.surface([40.0, 24.0], |u, v| {
        let (x, y) = (40.0 * u - 20.0, 24.0 * v - 12.0);
        [x, y, level(x, y)]
    });
    stage.step = 0.08;
    let objects = [[-8.0, 0.0], [16.0, 0.0], [-3.0, 9.0], [17.0, 9.0]]
        .map(|[x, y]| stage.cuboid([x, y, level(x, y)], [2.0, 2.0, 1.6]));
    let scene = stage.segment();
    stage.assert_objects(&scene, &objects);
    assert!(scene.segments.iter().all(|segment| segment.clearance < 0.4));
}

#[test]
fn a_table_that_is_seen_with_its_floor_is_an_object_and_so_is_each_thing_on_it() {
    let mut stage = Stage::new(0.025);
    stage.floor(2.0);
    stage.step = 0.005;
    let table = stage.sheet([-0.3, -0.3, 0.75], [0.3, 0.3, 0.75]);
    let [left, right] = [-0.12, 0.12].map(|x| stage.cuboid([x, 0.0, 0.75], [0.1, 0.1, 0.15]));
    stage.sensor = Some([0.0, -0.7, 1.4]);
    let scene = stage.segment();
    stage.assert_objects(&scene, &[table, left, right]);
    assert!(scene.segments.iter().all(|segment| (segment.clearance - 0.75).abs() < 0.05));
}

#[test]
fn what_floats_has_its_clearance_and_what_hangs_is_a_scrap() {
    let (mut stage, _) = room();
    let balloon = stage.tube([0.0, 1.0, 1.2], 0.15, 0.3, 0.0..1.0);
    let lamp = stage.tube([0.0, -0.5, 2.0], 0.15, 0.55, 0.0..1.0);
    let scene = stage.segment();
    let balloon = stage.found(&scene, &balloon);
    assert!(!balloon.scrap && (balloon.clearance - 1.2).abs() < 0.05);
    assert!(stage.found(&scene, &lamp).scrap);
}
