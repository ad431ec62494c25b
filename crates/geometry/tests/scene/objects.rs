//! What comes apart, and what stays whole.

use objdisc_geometry::{Cloud, SceneParams, Viewpoint};

use crate::stage::{Stage, checked};

fn table() -> Stage {
    let mut stage = Stage::new(0.003);
    stage.floor(0.4);
    stage.sensor = Some([0.0, -0.7, 0.7]);
    stage
}

#[test]
fn stacked_boxes_part_at_their_seam() {
    let mut stage = table();
    let stack = [
        stage.cuboid([0.0; 3], [0.24, 0.18, 0.06]),
        stage.cuboid([0.0, 0.0, 0.06], [0.1, 0.08, 0.12]),
    ];
    stage.assert_objects(&stage.segment(), &stack);
    stage.sensor = None;
    stage.assert_objects(&stage.segment(), &stack);
}

#[test]
fn a_chair_does_not_part_at_its_seam() {
    let mut stage = Stage::new(0.015);
    stage.floor(2.0);
    let chair = stage.stool([1.0, 0.0], 0.22, 0.45).start
        ..stage.sheet([1.22, -0.22, 0.45], [1.22, 0.22, 0.9]).end;
    stage.sensor = Some([-2.5, 0.0, 1.3]);
    stage.assert_objects(&stage.segment(), &[chair]);
}

#[test]
fn the_halves_of_a_pot_join_but_two_pots_do_not() {
    let mut stage = table();
    let pots = [-0.11, 0.11].map(|x| {
        let mut half = |turns| stage.tube([x, 0.0, 0.0], 0.09, 0.1, turns);
        half(0.07..0.43).start..half(0.57..0.93).end
    });
    stage.assert_objects(&stage.segment(), &pots);
}

#[test]
fn people_a_hand_apart_come_apart() {
    let mut stage = Stage::new(0.025);
    stage.floor(3.0);
    let people = [-0.52, 0.0, 0.52].map(|y| stage.person(1.0, y));
    stage.assert_objects(&stage.segment(), &people);
}

#[test]
fn a_board_parts_from_the_post_that_it_leans_on() {
    let mut stage = Stage::new(0.12);
    stage.floor(10.0);
    stage.step = 0.05;
    let things = [
        stage.tube([5.0, 0.0, 0.0], 0.08, 3.2, 0.0..1.0),
        stage.sheet([4.85, -0.9, 0.2], [4.85, 0.9, 1.1]),
    ];
    stage.assert_objects(&stage.segment(), &things);
}

#[test]
fn the_gap_is_wide_where_the_scan_is_sparse_and_narrow_where_it_is_dense() {
    let mut stage = Stage::new(0.12);
    stage.floor(12.0);
    stage.step = 0.05;
    let near = [-0.8, 0.8].map(|y| stage.cuboid([3.0, y, 0.0], [1.1, 1.1, 1.5]));
    stage.step = 0.6;
    let far = stage.cuboid([-9.0, 0.0, 0.0], [3.0, 3.0, 3.0]);
    let scene = stage.segment();
    assert!(scene.gap < 0.5);
    stage.assert_objects(&scene, &[near[0].clone(), near[1].clone(), far]);
}

#[test]
fn given_lengths_are_used_and_reported() {
    let mut stage = table();
    let [a, b] = [-0.06, 0.06].map(|x| stage.cuboid([x, 0.0, 0.0], [0.08, 0.08, 0.1]));
    stage.assert_objects(&stage.segment(), &[a.clone(), b.clone()]);
    let params = SceneParams { gap: Some(0.1), plane_tolerance: Some(0.02), ..Default::default() };
    let scene = checked(&stage.cloud(), &params);
    assert_eq!((scene.gap, scene.plane_tolerance), (0.1, 0.02));
    stage.assert_objects(&scene, std::slice::from_ref(&(a.start..b.end)));
    assert!(scene.segments[0].indices.iter().all(|&at| stage.points[at as usize][2] > 0.019));
}

#[test]
fn a_tiny_piece_is_counted_and_a_huge_one_is_kept() {
    let mut stage = table();
    let huge = stage.tube([0.0; 3], 0.15, 0.3, 0.0..1.0);
    let crumb = stage.sheet([0.3, 0.3, 0.1], [0.31, 0.31, 0.1]);
    let scene = stage.segment();
    stage.assert_objects(&scene, &[huge]);
    assert_eq!(scene.dropped.small, crumb.len());
}

#[test]
fn unit_place_heading_and_threads_change_nothing() {
    let mut stage = table();
    let objects = [
        stage.cuboid([0.1, 0.0, 0.0], [0.2, 0.15, 0.06]),
        stage.cuboid([0.1, 0.0, 0.06], [0.1, 0.06, 0.1]),
        stage.tube([-0.2, 0.1, 0.0], 0.04, 0.2, 0.0..1.0),
    ];
    let moves: [fn([f64; 3]) -> [f64; 3]; 3] = [
        |point| point.map(|value| value * 1000.0),
        |[x, y, z]| [x + 500_000.0, y + 4_900_000.0, z + 80.0],
        |[x, y, z]| [0.8 * x - 0.6 * y, 0.6 * x + 0.8 * y, z],
    ];
    for to in moves {
        let cloud = Cloud::from(stage.cloud().positions().map(to).collect::<Vec<_>>());
        let cloud = cloud.with_viewpoint(Viewpoint::at(to(stage.sensor.unwrap())));
        stage.assert_objects(&checked(&cloud, &SceneParams::default()), &objects);
    }
    let [one, eight] = [1, 8].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| stage.segment())
    });
    assert_eq!(one, eight);
}
