//! Whole pages, as text and in a browser.

mod browser;

use objdisc::geometry::Point;
use objdisc::sim::{Kind, RoomParams, RoomScan, Sensor, TurntableParams, scan_room, turntable};
use objdisc::{Axis, Cloud};
use serde_json::{Value, json};

use super::*;

const HOSTILE: &str = "</script><!--<script>'\"><img src=x onerror=hacked=1>&amp;{{ 7*7 }}\u{2028}";

/// A room with two objects of each kind, and the indices of each one's points.
fn scanned() -> (RoomScan, Vec<Vec<u32>>) {
    let sensor = Sensor { pan_step: 0.4, tilt_step: 0.4, ..Sensor::default() };
    let scan = scan_room(&RoomParams { kinds: Kind::ALL.repeat(2), sensor, seed: 0 }).unwrap();
    let indices_of = |object| {
        let own = (0..).zip(&scan.object_of).filter(|(_, of)| **of == Some(object));
        own.map(|(index, _)| index).collect()
    };
    let segments = (0..10).map(indices_of).collect();
    (scan, segments)
}

/// One room, in classes that are right but for the last, unknown object. The first is doubtful.
fn room() -> Report {
    let (scan, segments) = scanned();
    let (file, up) = ("room.pcd".to_owned(), Some(Axis::Z.direction()));
    let object = |segment: usize| {
        let mixture: Vec<_> =
            (0..5).map(|class| if class == segment % 5 { 0.8 } else { 0.05 }).collect();
        Object {
            file: file.clone(),
            segment: Some(segment),
            class: (segment < 9).then_some(segment % 5),
            confidence: if segment == 0 { 0.3 } else { 0.9 },
            descriptor: [&mixture[..], &[segment as f32 / 50.0]].concat(),
            mixture,
            truth: Some(scan.kinds[segment].to_string()),
            picture: Picture::of_segment(&scan.cloud, &segments[segment], up),
        }
    };
    Report {
        title: "A room".to_owned(),
        notes: Vec::new(),
        settings: vec![("up".to_owned(), "z".to_owned())],
        dropped: vec![Dropped {
            count: 12_345,
            what: "points".to_owned(),
            why: "ground".to_owned(),
        }],
        class_names: vec![None; 5],
        candidates: (2..9)
            .map(|classes| Candidate { classes, score: -(classes.abs_diff(5) as f32) })
            .collect(),
        objects: (0..10).map(object).collect(),
        scenes: vec![Scene::new(
            file.clone(),
            &scan.cloud,
            up,
            segments.iter().map(Vec::as_slice).enumerate(),
        )],
        ..Report::default()
    }
}

/// [`room`] as a map, with every object seen from three places.
fn mapped_room() -> Report {
    let ((scan, segments), report) = (scanned(), room());
    let instance = |(segment, indices): (usize, Vec<u32>)| {
        let center = scan.cloud.to_world(scan.cloud.points()[indices[0] as usize]);
        let picture = |frame| {
            if frame == 1 { Picture::default() } else { report.objects[segment].picture.clone() }
        };
        let sightings =
            (0..3).map(|frame| Sighting { frame, segment, center, picture: picture(frame) });
        Instance {
            number: 100 + segment,
            indices,
            moving: segment == 4,
            gone: segment == 5,
            sightings: sightings.collect(),
        }
    };
    let instances = segments.into_iter().enumerate().map(instance).collect();
    let frames = (0..3)
        .map(|step| Frame { file: format!("{step}.pcd"), position: [f64::from(step), 0.0, 1.0] });
    let map = Map { cloud: scan.cloud, up: None, frames: frames.collect(), instances };
    Report { map: Some(map), scenes: Vec::new(), ..report }
}

/// Many copies of [`room`], each under another name.
fn rooms(count: usize, name: &str) -> Report {
    let (one, mut all) = (room(), room());
    let file = |copy| format!("{name}{copy}.pcd");
    let objects = (0..count).flat_map(|copy| {
        one.objects.iter().map(move |object| Object { file: file(copy), ..object.clone() })
    });
    all.objects = objects.collect();
    all.scenes = (0..count).map(|copy| one.scenes[0].clone().renamed(file(copy))).collect();
    all
}

fn views(count: usize) -> Report {
    let views = turntable(&TurntableParams { views_each: 2, ..Default::default() }).unwrap();
    let objects = views.iter().map(|labeled| Object {
        file: format!("{}.png", labeled.category),
        class: Some(labeled.object),
        confidence: 1.0,
        descriptor: vec![labeled.object as f32],
        picture: Picture::of_view(&labeled.view),
        ..Object::default()
    });
    let objects: Vec<_> = objects.collect();
    Report { objects: objects.into_iter().cycle().take(count).collect(), ..Report::default() }
}

/// Clouds, numbers and labels with nothing to show or no finite value.
fn degenerate() -> Report {
    let line = (0..500).map(|step| [step as f32, 0.0, 0.0]);
    let clouds: [Vec<Point>; 6] = [
        vec![],
        vec![[f32::NAN; 3]],
        vec![[1.0; 3]; 100_000],
        line.clone().collect(),
        line.chain([[1e30; 3]]).collect(),
        vec![[f32::MAX; 3], [f32::MIN; 3]],
    ];
    let mut report = Report::default();
    for (index, cloud) in clouds.map(Cloud::from).iter().enumerate() {
        let (file, up) = (index.to_string(), Some([index as f32; 3]));
        report.scenes.push(Scene::new(
            file.clone(),
            cloud,
            up,
            [(0, &[0, 1, u32::MAX][..]), (1, &[])],
        ));
        report.objects.push(Object {
            file,
            segment: Some(0),
            class: Some(usize::MAX),
            confidence: f32::NAN,
            mixture: vec![f32::NAN, 7.0],
            descriptor: [vec![], vec![f32::NAN], vec![0.0]][index % 3].clone(),
            truth: Some(String::new()),
            picture: Picture::of_segment(cloud, &Vec::from_iter(0..cloud.len() as u32), up),
        });
    }
    report.candidates = [f32::NAN, 1.0].map(|score| Candidate { classes: 1, score }).to_vec();
    report
}

fn data(page: &str, name: &str) -> Value {
    let (_, rest) = page.split_once(&format!("id=\"data-{name}\">")).unwrap();
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
}

#[test]
fn the_page_refers_to_nothing_outside_itself() {
    let page = render(&room()).unwrap();
    for outside in ["http:", "https:", " src=", "url(", "@import", "fetch("] {
        assert!(!page.contains(outside), "{outside}");
    }
}

#[test]
fn a_scene_is_tied_to_its_objects() {
    let page = render(&rooms(3, "room")).unwrap();
    let (objects, scene) = (data(&page, "objects"), &data(&page, "scenes")[1]);
    assert_eq!(scene["segments"].as_array().unwrap().len(), 10);
    for (number, segment) in scene["segments"].as_array().unwrap().iter().enumerate() {
        let object = &objects[segment["object"].as_u64().unwrap() as usize];
        let file = &data(&page, "files")[object["file"].as_u64().unwrap() as usize];
        assert_eq!((file, &object["segment"]), (&json!("room1.pcd"), &json!(number)));
        assert_eq!(object["class"], segment["class"]);
    }
}

#[test]
fn ten_thousand_views_keep_their_pictures_under_20_mb() {
    let page = render(&views(10_000)).unwrap();
    assert!(page.len() < 20_000_000, "{}", page.len());
    let pictures = data(&page, "pictures");
    assert!((0..10_000).all(|index| pictures[index]["jpeg"].is_string()));
}

#[test]
fn a_sampled_page_says_so_and_keeps_every_question_and_label() {
    let name = "<".repeat(300);
    let labels = (0..20_000).step_by(7).map(|place| (place, "box".to_owned())).collect();
    let page =
        render(&Report { questions: (0..200).collect(), labels, ..rooms(2000, &name) }).unwrap();
    assert!(page.len() < 20_000_000, "{}", page.len());
    assert!(page.contains("of the 20,000 objects") && page.contains("200 of the 2,000 scenes"));
    assert!(page.contains("20,000 labelled objects"));
    let labeling = data(&page, "labeling");
    assert_eq!(
        ["questions", "given"].map(|list| labeling[list].as_array().unwrap().len()),
        [200, 2858]
    );
    assert_eq!(
        data(&page, "files")[labeling["given"][0][0].as_u64().unwrap() as usize],
        format!("{name}0.pcd")
    );
}

#[test]
fn a_long_walk_stays_under_20_mb() {
    let mut report = mapped_room();
    let map = report.map.as_mut().unwrap();
    map.instances.iter_mut().for_each(|it| it.sightings = [&it.sightings[..]; 20].concat());
    map.instances = [&map.instances[..]; 100].concat();
    report.objects = [&report.objects[..]; 100].concat();
    let page = render(&report).unwrap();
    assert!(page.len() < 20_000_000, "{}", page.len());
    assert_eq!(data(&page, "map")["instances"][999]["seen"], 60);
}

#[test]
fn a_saved_model_that_knows_nothing_is_named() {
    let mut report = Report { model: Some("street.objdisc".to_owned()), ..room() };
    assert!(report.cautions().is_empty());
    report.objects.iter_mut().for_each(|object| object.class = None);
    assert!(render(&report).unwrap().contains("The model street.objdisc knows 0 of 10 objects"));
}
