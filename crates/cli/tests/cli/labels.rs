//! Questions, and the labels that answer them.

use objdisc::sim::Kind;
use objdisc::{Cloud, io};

use crate::{Desk, room};

/// With four balloons and then four people, cut out, in `objects/`.
fn desk() -> Desk {
    let desk = Desk::new();
    for (at, kind) in [[Kind::Balloon; 4], [Kind::Person; 4]].concat().into_iter().enumerate() {
        let room = room(&[kind], at as u64);
        let points = room.cloud.points().iter().zip(&room.object_of);
        let object: Cloud = points.filter(|(_, of)| **of == Some(0)).map(|(at, _)| *at).collect();
        io::write_pcd(desk.path(&format!("objects/{at}.pcd")), &object, &[]).unwrap();
    }
    desk
}

const DISCOVER: &str = "discover objects --segmented --up z --classes 2 --out out";

#[test]
fn questions_that_are_filled_in_where_they_lie_name_the_classes_and_are_kept() {
    let desk = desk();
    desk.ok(DISCOVER);
    assert!(desk.text("out/questions.csv").starts_with("file,label\n"));
    let answer = |file: &String| {
        format!("{file},{}\n", if **file < *"objects/4" { "ball" } else { "'=man" })
    };
    let answers: String =
        desk.column("out/questions.csv", "file")[..2].iter().map(answer).collect();
    desk.write("out/questions.csv", format!("file,label\n{answers}"));

    desk.ok(&format!("{DISCOVER} --labels out/questions.csv"));
    assert_eq!(desk.column("out/objects.csv", "name"), [["ball"; 4], ["'=man"; 4]].concat());
    assert!(desk.text("out/questions.previous.csv").ends_with(&answers));
    assert_eq!(desk.column("out/questions.csv", "label"), [""; 6]);
}

#[test]
fn learn_takes_labels_as_a_spreadsheet_saves_them() {
    let desk = desk();
    desk.ok(DISCOVER);
    desk.write("a.csv", "\u{feff}My labels\r\nFile;Label\r\n;\r\n1.pcd;ball\r\n2.pcd;\r\n");
    desk.write("b.csv", "file,label\n6.pcd,man\n");
    desk.ok("learn out/model.objdisc objects --segmented --labels a.csv --labels b.csv --out next");
    assert_eq!(desk.column("next/objects.csv", "name"), [["ball"; 4], ["man"; 4]].concat());
}

#[test]
fn a_bad_label_is_refused_by_its_row() {
    let desk = desk();
    for (rows, cause) in [
        ("0.pcd,a\n9.pcd,b", "row 3: '9.pcd' is not one of the inputs"),
        ("0.pcd,a\n1.pcd,a\n0.pcd,b", "row 4: 0.pcd is both 'a' and 'b', after l.csv, row 2"),
        ("0.pcd,Unknown", "row 2: the label"),
        ("0.pcd,", "`label` column is empty"),
    ] {
        desk.write("l.csv", format!("file,label\n{rows}\n"));
        desk.refuses(1, &format!("{DISCOVER} --labels l.csv"), cause);
    }
    let desk = Desk::with_rooms();
    desk.write("l.csv", "file,segment,label\n0.pcd,999,a\n");
    desk.refuses(1, "discover rooms --labels l.csv --out out", "row 2: 0.pcd has no object");
}

#[test]
fn a_file_in_another_unit_is_named_by_every_command() {
    let desk = desk();
    desk.ok(DISCOVER);
    let metres = io::read(desk.path("objects/2.pcd")).unwrap();
    let millimetres: Cloud = metres.points().iter().map(|at| at.map(|value| value * 1e3)).collect();
    io::write_pcd(desk.path("objects/2.pcd"), &millimetres, &[]).unwrap();
    for command in ["discover", "classify out/model.objdisc", "learn out/model.objdisc"] {
        desk.refuses(1, &format!("{command} objects --segmented --out next"), "2.pcd: its objects");
    }
}
