use std::fmt::Write;

use objdisc::io::{self, ReadOptions};
use objdisc::sim::Kind;

use crate::{Desk, room};

#[test]
fn the_demo_leaves_files_that_the_other_commands_take() {
    let desk = Desk::new();
    assert!(desk.ok("demo").contains("accuracy"));
    assert!(desk.text("objdisc-demo/report.html").contains("new.pcd"));
    desk.ok("classify objdisc-demo/model.objdisc objdisc-demo/new.pcd --out seen");
    assert!(desk.column("seen/objects.csv", "class").len() >= 5);
    assert!(!desk.path("seen/model.objdisc").exists());
}

#[test]
fn labeled_clouds_hold_every_point_and_agree_with_the_table() {
    let desk = Desk::with_rooms();
    desk.ok("discover rooms --classes 2 --out out");
    assert!(desk.text("out/objects.csv").starts_with("file,segment,class,confidence,points,x,y,z"));
    let keep = ["segment", "class", "topic"].map(String::from).to_vec();
    let options = ReadOptions { keep, ..ReadOptions::default() };
    let written = io::read_with(desk.path("out/clouds/0.pcd"), &options).unwrap();
    let given = io::read(desk.path("rooms/0.pcd")).unwrap();
    assert_eq!(format!("{:?}", written.cloud.points()), format!("{:?}", given.points()));

    let first: Vec<_> = (0..given.len()).filter(|&at| written.kept[0][at] == 0.0).collect();
    assert_eq!(desk.column("out/objects.csv", "points")[0], first.len().to_string());
    let class: f64 = desk.column("out/objects.csv", "class")[0].parse().unwrap();
    assert!(first.iter().all(|&at| written.kept[1][at] == class && written.kept[2][at] >= 0.0));
}

#[test]
fn one_seed_gives_one_result_at_any_thread_count() {
    let desk = Desk::with_rooms();
    let results = [1, 2, 8].map(|threads| {
        desk.ok(&format!("discover rooms --up=z --seed 3 --threads {threads} --out out"));
        ["objects.csv", "model.objdisc", "report.html", "clouds/1.pcd"]
            .map(|name| desk.bytes(&format!("out/{name}")))
    });
    assert!(results[0] == results[1] && results[0] == results[2]);
}

#[test]
fn learning_adds_a_class_and_keeps_the_names() {
    let desk = Desk::new();
    let mut truth = String::from("Label;File\r\n");
    for (folder, kinds) in [("old", &[Kind::Balloon, Kind::Person][..]), ("new", &[Kind::Chair])] {
        let objects = (0..10).flat_map(|seed| room(kinds, seed).cut_out());
        for (at, object) in objects.enumerate() {
            let name = format!("{folder}/{at}.ply");
            io::write_ply(desk.path(&name), &object.cloud, &[]).unwrap();
            write!(truth, "{};{name}\r\n", object.kind).unwrap();
        }
    }
    desk.write("truth.csv", truth);
    let summary =
        desk.ok("discover old --segmented --up z --classes 2 --truth truth.csv --out out");
    assert!(summary.contains("40 true labels: accuracy 1.000"), "{summary}");
    let before = desk.column("out/objects.csv", "class");

    desk.ok("name out/model.objdisc 0 =1+1");
    desk.ok("learn out/model.objdisc new --segmented --out out");
    let learnt = desk.column("out/objects.csv", "class");
    assert!(learnt.iter().filter(|class| *class == "2").count() >= 18, "{learnt:?}");

    desk.ok("classify out/model.objdisc old --segmented --out seen");
    assert_eq!(desk.column("seen/objects.csv", "class"), before);
    assert!(desk.column("seen/objects.csv", "name").contains(&"'=1+1".to_owned()));
}

#[test]
fn a_file_name_is_never_a_formula() {
    let desk = Desk::with_rooms();
    desk.write("=1+1.pcd", desk.bytes("rooms/0.pcd"));
    desk.ok("discover =1+1.pcd --classes 2 --out out");
    assert_eq!(desk.column("out/objects.csv", "file")[0], "./=1+1.pcd");
}

#[test]
fn the_truth_goes_to_the_file_that_it_names_exactly() {
    let desk = Desk::with_rooms();
    desk.write("0.pcd", desk.bytes("rooms/1.pcd"));
    desk.write("truth.csv", "file,segment,label\n./0.pcd,0,a\nrooms/0.pcd,0,b\n");
    desk.says("discover . --classes 2 --truth truth.csv --out out", "2 true labels");
}
