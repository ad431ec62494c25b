//! A map of a simulated walk, and its file.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use objdisc::map::{Map, Object, Params, Seen};
use objdisc::sim::{Walk, WalkParams};
use objdisc::{ClassId, Error, ModelFault, UNWATCHED, scans};

fn walk(people: usize, chair_fetched_at: Option<f64>) -> Walk {
    Walk::new(&WalkParams { rooms: 1, people, chair_fetched_at, ..WalkParams::default() }).unwrap()
}

fn observe(map: &mut Map, walk: &Walk, frames: Range<usize>) -> Vec<Vec<Seen>> {
    let frames = frames.map(|at| walk.frame(at));
    frames.map(|frame| map.observe(&frame.cloud, frame.pose, frame.time).unwrap()).collect()
}

fn objects_at(map: &Map, [x, y, _]: [f64; 3]) -> Vec<Object> {
    let is_there = |it: &Object| (it.bounds.center[0] - x).hypot(it.bounds.center[1] - y) < 0.3;
    // The middle of a piece of wall that turns a corner may lie there too.
    map.objects().filter(is_there).filter(|it| it.bounds.size[2] < 2.2).collect()
}

#[test]
fn each_thing_is_one_object_with_a_steady_class() {
    let (walk, mut map) = (walk(1, None), Map::new(Params::default()));
    let frames = observe(&mut map, &walk, 0..60);
    assert_eq!(map.up(), Some([0.0, 0.0, 1.0]));
    let places: Vec<_> = walk.places(map.time()).into_iter().flatten().collect();
    for (at, &place) in places.iter().enumerate() {
        let [object] = &objects_at(&map, place)[..] else { panic!("object {at} is not one") };
        assert!(object.class.is_some() && object.sightings > 40 && !object.gone, "{object:?}");
        assert_eq!(object.moving, at == 6);
    }
    let speed = objects_at(&map, places[6])[0].velocity[0].abs();
    assert!((0.8..1.2).contains(&speed), "{speed}");

    let mut classes = BTreeMap::<_, BTreeSet<_>>::new();
    for seen in frames.iter().flatten() {
        classes.entry(seen.instance).or_default().extend(seen.class);
    }
    assert!(classes.values().all(|classes| classes.len() <= 2), "{classes:?}");
}

#[test]
fn a_chair_that_is_carried_off_is_gone() {
    let (walk, mut map) = (walk(0, Some(0.0)), Map::new(Params::default()));
    let place = walk.places(0.0)[0].unwrap();
    observe(&mut map, &walk, 0..20);
    let chair = objects_at(&map, place)[0].instance;
    observe(&mut map, &walk, 20..100);
    assert!(objects_at(&map, place).iter().all(|object| object.gone));
    let chair = map.current_instance(chair).unwrap();
    assert!(map.objects().find(|object| object.instance == chair).unwrap().gone);
}

#[test]
fn one_seed_gives_one_map_at_any_thread_count() {
    let run = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| observe(&mut Map::new(Params::default()), &walk(1, None), 0..12))
    };
    let frames = run(1);
    assert!(frames[11].iter().any(|seen| seen.class.is_some()));
    assert_eq!(frames, run(3));
}

#[test]
fn a_saved_map_goes_on_with_its_numbers_and_names() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("office.objdisc");
    let (walk, mut map) = (walk(0, None), Map::new(Params::default()));
    map.save(&path).unwrap();
    let no_classes = scans::Model::load(&path);
    assert!(matches!(no_classes, Err(Error::ModelFile { fault: ModelFault::NoClasses, .. })));

    observe(&mut map, &walk, 0..12);
    map.find_classes(UNWATCHED).unwrap();
    map.set_name(ClassId(0), "seat").unwrap();
    map.save(&path).unwrap();
    assert_eq!(Some(&scans::Model::load(&path).unwrap()), map.model());
    let mut loaded = Map::load(&path).unwrap();
    assert!(loaded.objects().eq(map.objects()));

    // The second run's clock starts again.
    observe(&mut loaded, &walk, 0..12);
    loaded.find_classes(UNWATCHED).unwrap();
    for place in walk.places(0.0).into_iter().flatten() {
        let [before, after] = [&map, &loaded].map(|map| objects_at(map, place).remove(0));
        assert_eq!((before.instance, before.class), (after.instance, after.class));
        assert!(after.sightings > before.sightings && after.last_seen > before.last_seen);
    }
    assert_eq!(loaded.model().unwrap().catalogue().name(ClassId(0)).as_deref(), Some("seat"));
}

#[test]
fn a_model_gives_classes_from_the_first_frame() {
    let walk = walk(0, None);
    let clouds: Vec<_> = [0, 15, 30].map(|at| walk.frame(at).cloud).into();
    let model = scans::discover(&clouds, &Params::default()).unwrap().model;
    let seen = observe(&mut Map::with_model(model), &walk, 1..2).remove(0);
    assert!(seen.iter().filter(|seen| seen.class.is_some()).count() >= 4, "{seen:?}");
}

#[test]
fn a_map_of_format_2_opens_whole_and_goes_on() {
    let fixture = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/v2/map");
    let mut map = Map::load(fixture.join("model.objdisc")).unwrap();
    let rows = objdisc::io::read_records(fixture.join("expected.csv")).unwrap();
    assert_eq!(map.objects().count(), rows.len() - 1);
    for (object, row) in map.objects().zip(&rows[1..]) {
        let Object { instance, class, sightings, moving, bounds, .. } = object;
        let class = class.map_or("unknown".into(), |class| class.to_string());
        assert_eq!(
            [instance.to_string(), class, sightings.to_string(), moving.to_string()],
            row[..4]
        );
        let is_near = |axis: usize| {
            (bounds.center[axis] - row[4 + axis].parse::<f64>().unwrap()).abs() < 0.05
        };
        assert!((0..3).all(is_near), "{row:?}");
    }
    assert_eq!(map.model().unwrap().catalogue().name(ClassId(0)).as_deref(), Some("first"));

    let seen = observe(&mut map, &walk(1, None), 12..13).remove(0);
    let is_known = |seen: &&Seen| rows.iter().any(|row| row[0] == seen.instance.to_string());
    assert!(seen.iter().filter(is_known).count() >= 6, "{seen:?}");
    map.find_classes(UNWATCHED).unwrap();
}
