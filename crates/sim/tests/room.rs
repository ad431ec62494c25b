//! The laser and its rooms, through the public API.

use objdisc_geometry::{Point, is_finite};
use objdisc_sim::{
    CorpusParams, Kind, MAX_ROOM_OBJECTS, RoomParams, RoomScan, Sensor, scan_corpus, scan_lineup,
    scan_room,
};

fn coarse() -> Sensor {
    Sensor { pan_step: 0.8, tilt_step: 0.8, ..Sensor::default() }
}

fn scan(sensor: Sensor, seed: u64) -> RoomScan {
    scan_room(&RoomParams { sensor, seed, ..RoomParams::default() }).unwrap()
}

fn indices_of(scan: &RoomScan, object: Option<u32>) -> Vec<u32> {
    (0..).zip(&scan.object_of).filter(|(_, of)| **of == object).map(|(index, _)| index).collect()
}

fn distance(a: &Point, b: &Point) -> f32 {
    a.iter().zip(b).map(|(a, b)| (a - b).powi(2)).sum::<f32>().sqrt()
}

#[test]
fn corpora_have_the_published_sizes_and_show_every_object() {
    for (params, scans, objects) in
        [(CorpusParams::paper_a(), 12, 31), (CorpusParams::paper_b(), 39, 82)]
    {
        let corpus = scan_corpus(&params).unwrap();
        let cut: Vec<_> = corpus.iter().flat_map(RoomScan::cut_out).collect();
        assert_eq!((corpus.len(), cut.len()), (scans, objects));
        assert!(cut.iter().all(|object| object.cloud.len() >= 50));
        for kind in &params.kinds {
            let count = cut.iter().filter(|object| object.kind == *kind).count();
            assert!(count.abs_diff(objects / params.kinds.len()) <= 1);
        }
    }
}

#[test]
fn objects_stand_apart_from_each_other_and_from_the_walls() {
    for seed in 0..5 {
        let scan = scan(Sensor { noise: 0.0, ..coarse() }, seed);
        let points = scan.cloud.points().iter().zip(&scan.object_of);
        let above: Vec<_> = points.filter(|(point, _)| point[2] > 1e-4).collect();
        for (point, object) in above.iter().filter(|(_, object)| object.is_some()).step_by(11) {
            let others = above.iter().filter(|(_, other)| other != object);
            assert!(others.into_iter().all(|(other, _)| distance(point, other) > 0.299));
        }
    }
}

#[test]
fn a_lineup_leaves_the_room_visible_between_its_objects() {
    for seed in 0..10 {
        let scan =
            scan_lineup(&RoomParams { sensor: coarse(), seed, ..Default::default() }).unwrap();
        let width = scan.cloud.grid().unwrap().width;
        let columns =
            |object| indices_of(&scan, Some(object)).into_iter().map(|at| at as usize % width);
        for object in 0..4 {
            assert!(columns(object).max().unwrap() + 1 < columns(object + 1).min().unwrap());
        }
    }
}

#[test]
fn people_are_as_tall_as_people() {
    let params = RoomParams { kinds: vec![Kind::Person; 4], ..RoomParams::default() };
    for person in scan_room(&params).unwrap().cut_out() {
        let top = person.cloud.points().iter().map(|point| point[2]).fold(0.0, f32::max);
        assert!((1.45..2.0).contains(&top), "{top}");
    }
}

#[test]
fn noise_and_dropout_are_as_asked() {
    let empty = |noise, dropout| {
        let sensor = Sensor { noise, dropout, ..coarse() };
        scan_room(&RoomParams { kinds: vec![], sensor, seed: 3 }).unwrap().cloud
    };
    let (exact, noisy) = (empty(0.0, 0.0), empty(0.02, 0.25));
    let pairs = exact.points().iter().zip(noisy.points()).filter(|(_, point)| is_finite(point));
    let squares: Vec<_> = pairs.map(|(a, b)| distance(a, b).powi(2)).collect();
    assert!((squares.len() as f32 / exact.len() as f32 - 0.75).abs() < 0.02);
    assert!(((squares.iter().sum::<f32>() / squares.len() as f32).sqrt() - 0.02).abs() < 0.001);
}

#[test]
fn one_seed_gives_one_scan_at_any_thread_count() {
    let bits = |threads, seed| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let RoomScan { cloud, object_of, .. } = pool.install(|| scan(coarse(), seed));
        (cloud.points().iter().map(|point| point.map(f32::to_bits)).collect::<Vec<_>>(), object_of)
    };
    assert_eq!(bits(1, 0), bits(8, 0));
    assert_ne!(bits(1, 0), bits(1, 1));
}

#[test]
fn a_segment_matches_the_object_that_it_mostly_is() {
    let scan = scan(coarse(), 0);
    let indices = |object| indices_of(&scan, object);
    let person = indices(Some(2));
    assert_eq!(scan.object_matching(&person[..person.len() * 3 / 5]), Some(2));
    assert_eq!(scan.object_matching(&person[..person.len() * 2 / 5]), None);
    assert_eq!(scan.object_matching(&[person, indices(None)].concat()), None);
    assert_eq!(scan.object_matching(&[u32::MAX]), None);
}

#[test]
fn the_fullest_room_fits_any_field_of_view() {
    for pan_range in [10.0, 150.0, 360.0] {
        let sensor = Sensor { pan_range, pan_step: 2.0, tilt_step: 2.0, ..coarse() };
        let kinds = Kind::ALL.repeat(MAX_ROOM_OBJECTS / 5);
        let scan = scan_room(&RoomParams { kinds, sensor, seed: 0 }).unwrap();
        assert!(scan.object_of.iter().any(Option::is_some));
    }
}

#[test]
fn bad_parameters_are_named() {
    let refusal = |change: fn(&mut CorpusParams)| {
        let mut params = CorpusParams::default();
        change(&mut params);
        scan_corpus(&params).unwrap_err().to_string()
    };
    assert_eq!(refusal(|p| p.sensor.pan_step = 0.0), "pan_step is 0, but must be from 0.001 to 10");
    assert!(refusal(|p| p.sensor.noise = f32::NAN).starts_with("noise is NaN"));
    assert!(refusal(|p| p.sensor.height = -1.0).starts_with("height is -1"));
    assert!(refusal(|p| p.sensor.tilt_max = -60.0).starts_with("tilt_max is -60"));
    assert!(refusal(|p| p.sensor.tilt_step = 0.001).contains("rays"));
    assert!(refusal(|p| p.scans = 0).starts_with("scans is 0"));
    assert!(refusal(|p| p.objects = usize::MAX).starts_with("objects is"));
    assert!(refusal(|p| p.kinds.clear()).starts_with("kinds is empty"));
    assert!(scan_room(&RoomParams { kinds: vec![Kind::Box; 201], ..Default::default() }).is_err());
}
