//! Input and options that differ from those of the model.

use objdisc::sim::Kind;
use objdisc::{Cloud, io};

use crate::{Desk, room};

/// Saves the objects of four rooms as files, with every length times `unit`.
fn cut_out(desk: &Desk, folder: &str, kinds: &[Kind], unit: f32) {
    for (at, object) in (0..4).flat_map(|seed| room(kinds, seed).cut_out()).enumerate() {
        let points = object.cloud.points().iter().map(|point| point.map(|length| length * unit));
        let cloud = Cloud::from(points.collect::<Vec<_>>());
        io::write_pcd(desk.path(&format!("{folder}/{at}.pcd")), &cloud, &[]).unwrap();
    }
}

/// With rooms, their kinds of object in `objects/`, and a model of those in `cut/`.
fn desk(options: &str) -> Desk {
    let desk = Desk::with_rooms();
    cut_out(&desk, "objects", &[Kind::Balloon, Kind::Person], 1.0);
    desk.ok(&format!("discover objects --segmented {options} --out cut"));
    desk
}

#[test]
fn a_forgotten_segmented_is_refused_but_whole_scans_are_not() {
    let desk = desk("--up z");
    // Flat objects are all taken for ground.
    let board: Vec<_> =
        (0..900).map(|at| [at % 30, at / 30, 0].map(|at| at as f32 / 30.0)).collect();
    io::write_pcd(desk.path("boards/0.pcd"), &Cloud::from(board.clone()), &[]).unwrap();
    for command in ["classify", "learn"] {
        let line = format!("{command} cut/model.objdisc");
        desk.refuses(1, &format!("{line} boards --out out"), "add --segmented");
        desk.says(&format!("{line} rooms --out out"), "model is of cut-out objects");
    }
    let floor: Vec<_> = board.iter().map(|point| point.map(|length| length * 20.0)).collect();
    io::write_pcd(desk.path("floor.pcd"), &Cloud::from(floor), &[]).unwrap();
    desk.says("classify cut/model.objdisc floor.pcd --out out", "1 of 1 file gave no object");
}

#[test]
fn whole_rooms_are_not_learnt_as_objects_but_a_new_kind_is() {
    let desk = Desk::with_rooms();
    desk.ok("discover rooms --classes 2 --out out");
    desk.refuses(1, "learn out/model.objdisc rooms --segmented --out out", "drop --segmented");
    cut_out(&desk, "chairs", &[Kind::Chair], 1.0);
    desk.says("learn out/model.objdisc chairs --segmented --out out", "model is of whole scans");
}

#[test]
fn files_and_folders_that_give_nothing_are_mentioned() {
    let desk = Desk::with_rooms();
    desk.write("bare/a.xyz", "1 2 3\n");
    desk.write("bare/b.xyz", "");
    desk.write("none/notes.md", "");
    let said = desk.ok("discover rooms/0.pcd bare ./bare none --classes 2 --out out");
    assert!(said.contains("2 of 3 files gave no object. Add --segmented"), "{said}");
    assert!(said.contains("no point clouds in none") && !said.contains("bare"), "{said}");
    assert!(desk.text("out/report.html").contains("2 of 3 files gave no object"));
}

#[test]
fn another_unit_is_refused_and_another_up_is_mentioned() {
    let desk = desk("--up z");
    cut_out(&desk, "mm", &[Kind::Person], 1000.0);
    let classify = "classify cut/model.objdisc --segmented --out out";
    assert!(!desk.ok(&format!("{classify} objects --up z")).contains("note"));
    desk.refuses(1, &format!("{classify} mm"), "times larger");
    desk.refuses(1, "learn cut/model.objdisc mm --segmented --out out", "times larger");
    desk.says(&format!("{classify} objects --up y"), "the model's was z");
}

#[test]
fn options_without_effect_are_mentioned() {
    let desk = desk("--classes 2");
    let classify = "classify cut/model.objdisc objects --segmented --out out";
    desk.says(&format!("{classify} --gap 1"), "--gap has no effect");
    desk.says(&format!("{classify} --up z"), "--up has no effect");
    assert!(desk.text("out/report.html").contains("Up</th><td>not used"));
}
