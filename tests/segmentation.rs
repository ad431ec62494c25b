//! Whole-scan segmentation on simulated and real scans.

use objdisc::geometry::{Scene, SceneParams, Segment, segment};
use objdisc::{Axis, Cloud, io};
use objdisc_benches::found::{self, Found};
use objdisc_tests::shared_data;

fn unlabeled(name: &str) -> Option<(Cloud, Scene)> {
    let cloud = io::read(shared_data(&format!("scans/unlabelled/{name}"))?).unwrap();
    let scene = segment(&cloud, &SceneParams::default()).unwrap();
    Some((cloud, scene))
}

/// The length of a segment along a direction, without its outermost hundredths.
fn length(cloud: &Cloud, segment: &Segment, along: [f32; 3]) -> f32 {
    let position = |&at: &u32| objdisc::geometry::vector::dot(cloud.points()[at as usize], along);
    let mut positions: Vec<_> = segment.indices.iter().map(position).collect();
    positions.sort_by(f32::total_cmp);
    let margin = positions.len() / 100;
    positions[positions.len() - 1 - margin] - positions[margin]
}

#[test]
fn furniture_and_people_come_out_whole_from_any_laser() {
    for (name, sensor) in found::sensors() {
        let score = Found::of(&found::rooms(sensor, 1000..1006).unwrap(), None, 0).unwrap();
        assert!(
            score.found >= 0.95 && score.whole >= 0.85 && score.extra < 1.0,
            "{name}: {score:?}"
        );
    }
}

#[test]
fn heaps_on_a_table_come_apart() {
    let score = Found::of(&found::crowded_tables(8).unwrap(), None, 0).unwrap();
    assert!(score.found >= 0.9 && score.extra < 1.0, "{score:?}");
}

#[test]
fn the_objects_of_real_streets_are_found() {
    let Some(_) = shared_data("scans/streets") else { return };
    let score = Found::of(&found::streets().unwrap(), Some(Axis::NegZ), 0).unwrap();
    assert!(score.found >= 0.93 && score.segments <= 100.0, "{score:?}");
}

#[test]
fn the_objects_on_real_tables_are_found() {
    let Some(_) = shared_data("scans/tables") else { return };
    let score = Found::of(&found::tables().unwrap(), None, 0).unwrap();
    assert!(score.found >= 0.97 && score.segments <= 10.0, "{score:?}");
}

#[test]
fn three_bottles_on_a_floor_are_three_segments() {
    let Some((cloud, scene)) = unlabeled("milk_cartoon_all_small_clorox.pcd") else { return };
    assert_eq!(scene.segments.len(), 3);
    for segment in &scene.segments {
        assert!((0.17..0.3).contains(&length(&cloud, segment, scene.up.unwrap())));
        assert!(length(&cloud, segment, [1.0, 0.0, 0.0]) < 0.16 && !segment.scrap);
    }
}

#[test]
fn five_people_shoulder_to_shoulder_are_five_segments() {
    let Some((cloud, scene)) = unlabeled("five_people.pcd") else { return };
    for person in &scene.segments[..5] {
        assert!((1.35..2.0).contains(&length(&cloud, person, scene.up.unwrap())));
        assert!((0.3..0.75).contains(&length(&cloud, person, [1.0, 0.0, 0.0])) && !person.scrap);
    }
    assert!(3 * scene.segments[5].indices.len() < scene.segments[4].indices.len());
}

#[test]
fn a_real_room_loses_its_floor_walls_and_ceiling() {
    let Some((_, scene)) = unlabeled("room_scan1.pcd") else { return };
    assert!(scene.up.unwrap()[2] > 0.99);
    let dropped = scene.dropped;
    assert!(dropped.ground.min(dropped.walls).min(dropped.ceiling) > 10_000, "{dropped:?}");
}
