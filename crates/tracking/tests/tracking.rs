//! Balls before a wall, seen by a ray-cast sensor and cut by a segmenter that the tests control.

use objdisc_geometry::Cloud;
use objdisc_geometry::nalgebra::{Isometry3, Vector3};
use objdisc_tracking::{Error, Frame, InstanceId, PoseFault, Sighting, Tracker, check_poses};

/// Its x, y and radius.
type Ball = [f32; 3];

const LEFT: Ball = [4.0, 0.45, 0.4];
const RIGHT: Ball = [4.0, -0.45, 0.4];

/// The cloud of a sensor at `y` that faces a wall at x = 6, and each ball's points.
fn scan(y: f32, balls: &[Ball]) -> (Cloud, Vec<Vec<u32>>) {
    let (mut points, mut segments) = (Vec::new(), vec![Vec::new(); balls.len()]);
    for index in 0..160 * 50 {
        let [across, up] = [(index % 160) as f32 - 80.0, (index / 160) as f32 - 25.0];
        let ray = Vector3::new(1.0, across * 0.008, up * 0.008).normalize();
        let hit = |(at, &[x, side, radius]): (usize, &Ball)| {
            let center = Vector3::new(x, side - y, 0.0);
            let half_chord =
                (ray.dot(&center).powi(2) - center.norm_squared() + radius * radius).sqrt();
            (half_chord > 0.0).then_some((ray.dot(&center) - half_chord, at))
        };
        let nearest = balls.iter().enumerate().filter_map(hit).min_by(|a, b| a.0.total_cmp(&b.0));
        nearest.iter().for_each(|&(_, ball)| segments[ball].push(index));
        points.push(<[f32; 3]>::from(ray * nearest.map_or(6.0 / ray.x, |hit| hit.0)));
    }
    (points.into(), segments)
}

fn frame(cloud: &Cloud, y: f32, number: u64) -> Frame<'_> {
    Frame { cloud, pose: Isometry3::translation(0.0, y.into(), 0.0), time: number as f64 * 0.1 }
}

fn feed(tracker: &mut Tracker, cloud: &Cloud, y: f32, segments: &[Vec<u32>]) -> Vec<Sighting> {
    tracker.update(&frame(cloud, y, tracker.frames()), segments).unwrap().sightings
}

/// Shows the balls for some frames, each as its own segment. Returns the last frame's numbers.
fn show(tracker: &mut Tracker, frames: usize, y: f32, balls: &[Ball]) -> Vec<u32> {
    let (cloud, segments) = scan(y, balls);
    let last = (0..frames).map(|_| feed(tracker, &cloud, y, &segments)).last();
    last.unwrap().iter().map(|sighting| sighting.instance.0).collect()
}

fn sorted(mut indices: Vec<u32>) -> Vec<u32> {
    indices.sort_unstable();
    indices
}

#[test]
fn a_number_lasts_out_of_view_behind_another_object_and_through_drift() {
    let mut tracker = Tracker::default();
    assert_eq!(show(&mut tracker, 4, 0.0, &[LEFT]), [0]);
    assert_eq!(show(&mut tracker, 150, 20.0, &[LEFT]), []);
    assert_eq!(show(&mut tracker, 10, 0.0, &[LEFT, [2.0, 0.2, 0.4]]), [1]);
    assert!(!tracker.track(InstanceId(0)).unwrap().is_gone());
    let (cloud, segments) = scan(1.0, &[LEFT]);
    assert_eq!(feed(&mut tracker, &cloud, 1.06, &segments)[0].instance.0, 0);
    assert!(!tracker.track(InstanceId(0)).unwrap().is_moving());
}

#[test]
fn a_few_frames_that_join_two_objects_do_not_merge_them() {
    let mut tracker = Tracker::default();
    show(&mut tracker, 6, 0.0, &[LEFT, RIGHT]);
    let (cloud, segments) = scan(0.0, &[LEFT, RIGHT]);
    for _ in 0..3 {
        let seen = feed(&mut tracker, &cloud, 0.0, &[sorted(segments.concat())]);
        assert_eq!(seen.into_iter().map(|it| it.indices).collect::<Vec<_>>(), segments);
    }
}

#[test]
fn the_majority_of_frames_corrects_the_first_and_relabels_it() {
    let (cloud, apart) = scan(0.0, &[LEFT, RIGHT]);
    let joined = vec![sorted(apart.concat())];
    for (wrong, right) in [(&joined, &apart), (&apart, &joined)] {
        let mut tracker = Tracker::default();
        let first = feed(&mut tracker, &cloud, 0.0, wrong);
        (0..9).for_each(|_| _ = feed(&mut tracker, &cloud, 0.0, right));
        assert_eq!(tracker.objects().count(), right.len());
        let relabeled = tracker.relabel(&frame(&cloud, 0.0, 0), &first).unwrap();
        assert!(
            relabeled.len() == right.len()
                && relabeled.iter().all(|it| right.contains(&it.indices))
        );
    }
}

#[test]
fn a_moving_object_has_a_velocity_and_leaves_no_trail() {
    let mut tracker = Tracker::default();
    for step in 0..25 {
        assert_eq!(
            show(&mut tracker, 1, 0.0, &[LEFT, [3.0, 0.1 * step as f32 - 1.3, 0.15]]),
            [0, 1]
        );
    }
    let [standing, moving] = [0, 1].map(|id| tracker.track(InstanceId(id)).unwrap());
    assert!(!standing.is_moving() && moving.is_moving());
    assert!((moving.velocity()[1] - 1.0).abs() < 0.1, "{:?}", moving.velocity());
    assert!(moving.bounds(Some([0.0, 0.0, 1.0])).size[0] < 0.35);
}

#[test]
fn an_object_is_followed_towards_the_sensor_away_from_it_and_at_speed() {
    for ([x, y], [dx, dy]) in
        [([5.0, 0.0], [-0.3, 0.0]), ([2.0, 0.0], [0.3, 0.0]), ([4.5, -2.0], [0.0, 0.45])]
    {
        let mut tracker = Tracker::default();
        for step in (0..10).map(|step| step as f32) {
            assert_eq!(
                show(&mut tracker, 1, 0.0, &[[x + dx * step, y + dy * step, 0.3]]),
                [0],
                "{dx} {dy}"
            );
        }
        let [vx, vy, _] = tracker.track(InstanceId(0)).unwrap().velocity();
        assert!((vx - 10.0 * dx).hypot(vy - 10.0 * dy) < 0.4, "{dx} {dy}: {vx} {vy}");
    }
}

#[test]
fn a_moving_object_that_comes_back_gets_its_number_again() {
    let mut tracker = Tracker::default();
    let ball = |step: usize| [[4.0, 0.1 * step as f32 - 0.5, 0.3]];
    (0..12).for_each(|step| _ = show(&mut tracker, 1, 0.0, &ball(step)));
    show(&mut tracker, 40, 0.0, &[]);
    assert!(tracker.track(InstanceId(0)).unwrap().is_gone());
    (0..12).rev().for_each(|step| _ = show(&mut tracker, 1, 0.0, &ball(step)));
    assert_eq!(
        tracker.objects().map(|it| (it.id().0, it.is_gone())).collect::<Vec<_>>(),
        [(0, false)]
    );
}

#[test]
fn an_object_is_gone_once_its_place_is_seen_empty_and_can_come_back() {
    let mut tracker = Tracker::default();
    let gone = |tracker: &Tracker| tracker.objects().map(|it| it.is_gone()).collect::<Vec<_>>();
    show(&mut tracker, 5, 0.0, &[LEFT, RIGHT]);
    show(&mut tracker, 5, 0.0, &[LEFT]);
    assert_eq!(gone(&tracker), [false, true]);
    assert_eq!(show(&mut tracker, 1, 0.0, &[LEFT, RIGHT]), [0, 1]);
    assert_eq!(gone(&tracker), [false, false]);
}

#[test]
fn a_piece_of_wall_that_is_rarely_a_segment_is_no_object() {
    let (mut tracker, (cloud, _)) = (Tracker::default(), scan(0.0, &[]));
    let piece: Vec<_> = (0..8000).filter(|index| index % 160 < 20).collect();
    for number in 0..60 {
        feed(
            &mut tracker,
            &cloud,
            0.0,
            if number % 10 == 0 { std::slice::from_ref(&piece) } else { &[] },
        );
    }
    assert_eq!(tracker.objects().count(), 0);
}

#[test]
fn map_coordinates_and_another_unit_change_nothing() {
    let (cloud, segments) = scan(0.0, &[LEFT]);
    let bounds = |cloud: &Cloud, pose| {
        let mut tracker = Tracker::default();
        (0..3).for_each(|at| {
            _ = tracker.update(&Frame { cloud, pose, time: at.into() }, &segments).unwrap()
        });
        tracker.objects().next().unwrap().bounds(Some([0.0, 0.0, 1.0]))
    };
    let plain = bounds(&cloud, Isometry3::identity());
    let far = bounds(&cloud, Isometry3::translation(5e6, 0.0, 0.0));
    assert!(far.size == plain.size && (far.center[0] - 5e6 - plain.center[0]).abs() < 1e-6);
    let scaled: Cloud = cloud.points().iter().map(|point| point.map(|at| at * 1024.0)).collect();
    assert_eq!(bounds(&scaled, Isometry3::identity()).size, plain.size.map(|size| size * 1024.0));
}

#[test]
fn bad_frames_are_refused_and_degenerate_ones_pass() {
    let mut tracker = Tracker::default();
    let cloud = Cloud::from(vec![[0.0_f32; 3], [f32::NAN; 3], [f32::MAX; 3], [1e-30; 3]]);
    let good = frame(&cloud, 0.0, 0);
    assert_eq!(tracker.update(&good, &[[4]]), Err(Error::Index { index: 4, points: 4 }));
    assert_eq!(tracker.update(&frame(&cloud, f32::NAN, 0), &[[0]]), Err(Error::Pose));
    assert!(matches!(
        tracker.update(&Frame { time: f64::NAN, ..good }, &[[0]]),
        Err(Error::Time(_))
    ));
    assert_eq!(tracker.frames(), 0);
    for segments in [vec![vec![], vec![1], vec![2]], vec![vec![0], vec![3]], vec![vec![0, 1, 2, 3]]]
    {
        tracker.update(&good, &segments).unwrap();
    }
    tracker.update(&frame(&Cloud::default(), 0.0, 0), &[[]]).unwrap();
    tracker.validate().unwrap();
}

#[test]
fn the_usual_mistakes_in_poses_are_named() {
    let balls = [LEFT, [3.0, -0.5, 0.4], [4.5, 1.6, 0.5]];
    let clouds = [0.0, 0.5].map(|y| scan(y, &balls).0);
    let check = |y: f32| check_poses(&[[frame(&clouds[0], 0.0, 0), frame(&clouds[1], y, 1)]]);
    assert_eq!(check(0.5), Ok(()));
    assert_eq!(check(-0.5), Err(Error::Misfit(PoseFault::Inverse)));
    assert_eq!(check(500.0), Err(Error::Misfit(PoseFault::Unit(0.001))));
}
