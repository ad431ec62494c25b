//! Whole-scan segmentation on simulated and real scans.

use objdisc::geometry::{Role, Scene, SceneParams, Segment, segment, segment_with_ground};
use objdisc::sim::{FurnishedParams, Place, Scanner};
use objdisc::{Axis, Cloud, io};
use objdisc_benches::damage;
use objdisc_benches::found::Found;
use objdisc_benches::marked::{self, Marked};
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

fn furnished(place: Place, scanner: Scanner, stations: usize, seed: u64) -> Marked {
    let params = FurnishedParams { place, scanner, stations, seed };
    marked::furnished(params, seed..seed + 1).unwrap().remove(0)
}

#[track_caller]
fn assert_found(scans: &[Marked], least: f64) -> Found {
    let score = Found::of(scans, 0).unwrap();
    assert!(score.found >= least, "{score:?}");
    score
}

#[test]
fn furniture_and_people_come_out_whole_from_any_laser() {
    for (name, sensor) in marked::sensors() {
        let score = assert_found(&marked::rooms(sensor, 1000..1006).unwrap(), 0.95);
        assert!(score.whole >= 0.75 && score.segments < 2.0 * score.objects, "{name}: {score:?}");
    }
}

#[test]
fn heaps_on_a_table_come_apart() {
    let score = assert_found(&marked::crowded_tables(0..8).unwrap(), 0.85);
    assert!(score.segments < score.objects + 1.0, "{score:?}");
}

#[test]
fn furnished_rooms_come_apart_without_confetti() {
    for scanner in [Scanner::DepthCamera, Scanner::Rings64, Scanner::Livox, Scanner::Dome] {
        let rooms: Vec<_> = (0..4).map(|seed| furnished(Place::Room, scanner, 1, seed)).collect();
        let score = assert_found(&rooms, 0.6);
        assert!(score.segments < 3.0 * score.objects, "{scanner:?}: {score:?}");
    }
    assert_found(&[furnished(Place::Room, Scanner::DepthCamera, 10, 0).thinned().unwrap()], 0.65);
}

#[test]
fn no_street_collapses_when_it_is_cut_turned_or_padded() {
    for seed in 0..3 {
        let street = furnished(Place::Street, Scanner::Rings64, 1, seed);
        for (name, damage) in damage::ALL {
            let score = Found::of(&[damage(&street)], seed).unwrap();
            assert!(score.found >= 0.7, "street {seed}, {name}: {score:?}");
        }
    }
}

#[test]
fn a_raised_road_is_ground() {
    let street = furnished(Place::Street, Scanner::Rings64, 1, 0);
    let raised =
        street.edited(|[x, y, z]| Some([x, y, z - (0.3 * (y.abs() - 6.0)).clamp(0.0, 1.0)]));
    assert_found(std::slice::from_ref(&raised), 0.85);
    let roles = segment(&raised.cloud, &SceneParams::default()).unwrap().roles;
    let on_road = raised.cloud.points().iter().zip(roles).filter(|([_, y, _], _)| y.abs() < 1.0);
    let (ground, other): (Vec<_>, Vec<_>) = on_road.partition(|(_, role)| *role == Role::Ground);
    assert!(ground.len() > 50 * other.len());
}

#[test]
fn a_second_lidar_that_is_out_of_line_adds_few_segments() {
    let street = furnished(Place::Street, Scanner::Rings16, 1, 0);
    let pitched = street.edited(|[x, y, z]| Some([x - 0.035 * z, y, z + 0.035 * x]));
    let alone = assert_found(std::slice::from_ref(&street), 0.8);
    let both = assert_found(&[Marked::joined(&[street, pitched])], 0.6);
    assert!(both.segments < 2.0 * alone.segments, "{alone:?} {both:?}");
}

#[test]
fn a_given_up_holds_for_a_lidar_that_sees_mostly_ceiling() {
    let room = furnished(Place::Room, Scanner::Dome, 1, 0);
    let params = SceneParams { up: Some(Axis::Z), ..SceneParams::default() };
    let scene = segment(&room.cloud, &params).unwrap();
    assert!(scene.up.unwrap()[2] > 0.99 && scene.dropped.ceiling > 5 * scene.dropped.ground);
    let exact = room.cloud.with_up([0.0, 3.0, 4.0]).unwrap();
    assert_eq!(segment(&exact, &params).unwrap().up, Some([0.0, 0.6, 0.8]));
}

#[test]
fn a_long_map_over_hills_keeps_its_objects() {
    let street = furnished(Place::Street, Scanner::Rings16, 6, 0);
    let stretch = |at: usize| {
        let mut part = street.edited(|[x, y, z]| {
            let along = x + 70.0 * at as f64;
            (x.abs() < 35.0).then_some([along + 5e5, y + 5e6, z + 15.0 * (along / 120.0).sin()])
        });
        part.truth.iter_mut().filter(|object| **object > 0).for_each(|object| *object += 100 * at);
        part
    };
    assert_found(&[Marked::joined(&(0..12).map(stretch).collect::<Vec<_>>())], 0.8);
}

#[test]
fn each_storey_has_a_floor_and_objects_of_its_own() {
    let lower = furnished(Place::Room, Scanner::Dome, 5, 0);
    let lower =
        Marked::joined(&[lower, furnished(Place::Room, Scanner::Rings64, 5, 0)]).thinned().unwrap();
    let ceiling = lower.cloud.points().iter().map(|point| point[2]).fold(0.0, f32::max);
    let mut upper = lower.edited(|[x, y, z]| Some([x, y, z + f64::from(ceiling) + 0.25]));
    upper.truth.iter_mut().filter(|object| **object > 0).for_each(|object| *object += 1000);
    let one = assert_found(std::slice::from_ref(&lower), 0.6);
    let building = Marked::joined(&[lower, upper]);
    assert_found(std::slice::from_ref(&building), one.found - 0.15);
    let roles = segment(&building.cloud, &SceneParams::default()).unwrap().roles;
    let floor = |roles: &[Role]| roles.iter().filter(|&&role| role == Role::Ground).count();
    assert!(floor(&roles[roles.len() / 2..]) > floor(&roles[..roles.len() / 2]) / 2);
}

#[test]
fn only_points_in_range_count() {
    let cloud =
        furnished(Place::Street, Scanner::Rings16, 1, 0).cloud.with_range(5.0..=20.0).unwrap();
    let scene = segment(&cloud, &SceneParams::default()).unwrap();
    let mut kept = cloud.points().iter().zip(&scene.roles).filter(|(_, role)| **role != Role::None);
    assert!(kept.all(|(&[x, y, z], _)| (4.999..20.001).contains(&x.hypot(y).hypot(z))));
    assert!(scene.segments.len() > 5);
}

#[test]
fn a_caller_can_give_its_own_ground_or_segments() {
    let Marked { cloud, truth, .. } = furnished(Place::Street, Scanner::Rings16, 1, 0);
    let mask: Vec<_> = truth.iter().map(|&object| object == 0).collect();
    let scene = segment_with_ground(&cloud, &mask, &SceneParams::default()).unwrap();
    assert!(scene.roles.iter().zip(&mask).all(|(&role, &ground)| !ground || role == Role::Ground));
    assert!(scene.segments.len() > 5);
    assert!(segment_with_ground(&cloud, &mask[1..], &SceneParams::default()).is_err());

    let labels: Vec<_> = truth.iter().map(|&object| object as i32 - 1).collect();
    let scene = Scene::from_labels(&cloud, &labels).unwrap();
    let is_one_object = |segment: &Segment| {
        segment.indices.iter().all(|&at| labels[at as usize] == labels[segment.indices[0] as usize])
    };
    assert!(scene.segments.iter().all(is_one_object));
    assert!(scene.labels().iter().zip(&labels).all(|(own, given)| (*own < 0) == (*given < 0)));
}

#[test]
fn the_objects_of_real_scans_are_found() {
    let sets = [
        ("scans/streets", 0.9),
        ("scans/kitti", 0.88),
        ("scans/tables", 0.97),
        ("scans/little_road", 0.85),
        ("frames/nyu", 0.48),
    ];
    for (set, least) in sets {
        let Some(_) = shared_data(set) else { return };
        assert_found(&marked::read(set).unwrap(), least);
    }
}

#[test]
fn the_ground_of_real_streets_and_hills_is_found() {
    let Some(_) = shared_data("scans/terrain") else { return };
    let ground = |set| Found::of(&marked::read(set).unwrap(), 0).unwrap().ground;
    assert!(ground("scans/kitti")[0] >= 0.98 && ground("scans/terrain")[1] <= 0.1);
}

#[test]
fn three_bottles_on_a_floor_are_the_three_largest_segments() {
    let Some((cloud, scene)) = unlabeled("milk_cartoon_all_small_clorox.pcd") else { return };
    assert!(5 * scene.segments[3].indices.len() < scene.segments[2].indices.len());
    for segment in &scene.segments[..3] {
        assert!((0.17..0.3).contains(&length(&cloud, segment, scene.up.unwrap())));
        assert!(length(&cloud, segment, [1.0, 0.0, 0.0]) < 0.16 && !segment.scrap);
    }
}

#[test]
fn five_people_side_by_side_are_the_five_largest_segments() {
    let Some((cloud, scene)) = unlabeled("five_people.pcd") else { return };
    for person in &scene.segments[..5] {
        assert!((1.35..2.0).contains(&length(&cloud, person, scene.up.unwrap())));
        assert!((0.3..0.75).contains(&length(&cloud, person, [1.0, 0.0, 0.0])) && !person.scrap);
    }
}

#[test]
fn a_real_room_loses_its_floor_walls_and_ceiling() {
    let Some((_, scene)) = unlabeled("room_scan1.pcd") else { return };
    assert!(scene.up.unwrap()[2] > 0.99);
    let dropped = scene.dropped;
    assert!(dropped.ground.min(dropped.walls).min(dropped.ceiling) > 10_000, "{dropped:?}");
}
