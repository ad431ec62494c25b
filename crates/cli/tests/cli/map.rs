use std::collections::BTreeSet;
use std::path::Path;

use objdisc::geometry::nalgebra::Isometry3;
use objdisc::io::{self, ReadOptions};
use objdisc::sim::{Walk, WalkParams};

use crate::Desk;

const FRAMES: usize = 12;

/// With the frames of a walk in `walk/`, numbered without padding. Returns their poses too.
fn with_walk() -> (Desk, Vec<Isometry3<f64>>) {
    let desk = Desk::new();
    let walk = Walk::new(&WalkParams { rooms: 1, people: 0, ..WalkParams::default() }).unwrap();
    let write = |at: usize| {
        let frame = walk.frame(3 * at);
        io::write_pcd(desk.path(&format!("walk/{at}.pcd")), &frame.cloud, &[]).unwrap();
        frame.pose
    };
    let poses: Vec<_> = (0..FRAMES).map(write).collect();
    desk.write("poses.txt", tum(poses.iter().copied()));
    (desk, poses)
}

fn tum(poses: impl Iterator<Item = Isometry3<f64>>) -> String {
    let line = |(at, pose): (usize, Isometry3<f64>)| {
        let (place, turn) = (pose.translation, pose.rotation);
        let numbers = [0.3 * at as f64, place.x, place.y, place.z, turn.i, turn.j, turn.k, turn.w];
        numbers.map(|number| format!("{number:.6}")).join(" ") + "\n"
    };
    poses.enumerate().map(line).collect()
}

#[test]
fn the_tables_and_clouds_of_a_map_agree() {
    let (desk, _) = with_walk();
    desk.says(
        "map walk --poses poses.txt --classes 2 --clouds --out out",
        "in 12 frames: 2 classes",
    );
    let header = "instance,class,confidence,sightings,moving,x,y,z,length,width,height,yaw,name";
    assert!(desk.text("out/map.csv").starts_with(header));
    let instances = BTreeSet::from_iter(desk.column("out/map.csv", "instance"));
    assert!((6..=8).contains(&instances.len()), "{instances:?}");
    assert_eq!(BTreeSet::from_iter(desk.column("out/objects.csv", "instance")), instances);

    let field = |file: &str, name: &str| {
        let options = ReadOptions { keep: vec![name.into()], ..ReadOptions::default() };
        io::read_with(desk.path(file), &options).unwrap().kept.remove(0)
    };
    assert_eq!(
        BTreeSet::from_iter(field("out/map.pcd", "instance").iter().map(f64::to_string)),
        instances
    );
    let [of_segment, of_instance] =
        ["segment", "instance"].map(|it| field("out/clouds/10.pcd", it));
    let [files, segments, numbers, points] =
        ["file", "segment", "instance", "points"].map(|it| desk.column("out/objects.csv", it));
    let rows: Vec<_> = (0..files.len()).filter(|&row| files[row] == "walk/10.pcd").collect();
    assert!(rows.len() >= 5);
    for row in rows {
        let own = (segments[row].parse().unwrap(), numbers[row].parse().unwrap());
        let count = of_segment.iter().zip(&of_instance).filter(|&(&a, &b)| (a, b) == own).count();
        assert_eq!(count.to_string(), points[row]);
    }
}

#[test]
fn a_map_is_a_model_that_can_be_named_used_and_continued() {
    let (desk, _) = with_walk();
    desk.ok("map walk --poses poses.txt --out out");
    let [instances, sightings] = ["instance", "sightings"].map(|it| desk.column("out/map.csv", it));
    desk.ok("name out/model.objdisc 0 seat");
    desk.ok("classify out/model.objdisc walk/0.pcd --out seen");
    assert!(desk.column("seen/objects.csv", "name").contains(&"seat".into()));

    desk.ok("map walk --poses poses.txt --model out/model.objdisc --out out");
    assert_eq!(desk.column("out/map.csv", "instance")[..5], instances[..5]);
    assert_ne!(desk.column("out/map.csv", "sightings")[0], sightings[0]);
    assert!(desk.column("out/map.csv", "name").contains(&"seat".into()));
    desk.says("learn out/model.objdisc walk/0.pcd --out out", "Kept the earlier");
}

#[test]
fn poses_that_do_not_fit_are_refused() {
    let (desk, poses) = with_walk();
    let scaled = |pose: &Isometry3<f64>| {
        Isometry3::from_parts((pose.translation.vector * 1000.0).into(), pose.rotation)
    };
    for (text, cause) in [
        (tum(poses.iter().copied().skip(1)), "has 11 poses for 12 frames"),
        (tum(poses.iter().map(Isometry3::inverse)), "their inverses do"),
        (tum(poses.iter().map(scaled)), "another unit"),
    ] {
        desk.write("wrong.txt", text);
        desk.refuses(1, "map walk --poses wrong.txt --out out", cause);
    }
    assert!(!desk.path("out/map.csv").exists());
}

#[test]
fn every_command_on_scans_takes_a_recording() {
    let desk = Desk::new();
    let sample =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../io/tests/recordings/samples/lz4.bag");
    desk.write("run.bag", std::fs::read(sample).unwrap());
    desk.refuses(1, "map run.bag --out out", "/depth/image (sensor_msgs/Image), /points");
    let (facts, _) = desk.expect(0, "info run.bag --topic /points --frame map --json");
    assert!(facts.contains(r#""messages":3"#) && facts.contains(r#""topic":"/points""#), "{facts}");
    desk.says("map run.bag --topic /points --out out", "0 objects in 3 frames");
    desk.ok("segment run.bag --topic /points --out cut");
    assert!(desk.path("cut/clouds/000002.pcd").exists());
    desk.refuses(1, "discover run.bag --topic /points --frame moon --out found", "The frames are");
}

#[test]
fn real_recordings_read_as_another_reader_found() {
    let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data");
    let bags = std::env::var_os("OBJDISC_DATA").map_or(data, Into::into).join("bags");
    let Ok(table) = std::fs::read_to_string(bags.join("expected.tsv")) else {
        assert!(std::env::var_os("CI").is_none(), "the evaluation data has no recordings");
        return eprintln!("skipped: the evaluation data has no recordings");
    };
    for row in table.lines().skip(1).map(|line| line.split('\t').collect::<Vec<_>>()) {
        let mut command = Desk::new().command(crate::OBJDISC);
        let output = command.current_dir(&bags).args(["info", row[0], "--json"]).output().unwrap();
        if row[4] == "-" {
            assert!(String::from_utf8_lossy(&output.stderr).contains("The topics are: /"));
            continue;
        }
        let facts: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(facts["topic"], row[4]);
        assert_eq!(["messages", "points", "finite"].map(|key| facts[key].to_string()), row[5..8]);
        for (axis, expected) in row[8].split(' ').enumerate() {
            let found = facts["centroid"][axis].as_f64().unwrap();
            assert!((found - expected.parse::<f64>().unwrap()).abs() < 1e-3, "{}", row[0]);
        }
    }
}

#[test]
fn answers_to_its_questions_name_a_maps_objects() {
    let (desk, _) = with_walk();
    desk.ok("map walk --poses poses.txt --out out");
    let [files, segments] = ["file", "segment"].map(|it| desk.column("out/questions.csv", it));
    let answer = |at: usize, name: &str| format!("{},{},{name}\n", files[at], segments[at]);
    desk.write(
        "labels.csv",
        format!("file,segment,label\n{}{}", answer(0, "this"), answer(1, "that")),
    );
    desk.ok("map walk --poses poses.txt --labels labels.csv --out out");
    for (at, name) in ["this", "that"].into_iter().enumerate() {
        let start = format!("{},{},", files[at], segments[at]);
        let table = desk.text("out/objects.csv");
        assert!(table.lines().any(|row| row.starts_with(&start) && row.contains(name)), "{table}");
    }
}
