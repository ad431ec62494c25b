//! What a run may replace or remove in `--out`, and what it may not.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::{Desk, OBJDISC};

#[test]
fn results_are_neither_read_back_nor_written_over_each_other() {
    let desk = Desk::with_rooms();
    desk.write("rooms/more/0.PCD", desk.bytes("rooms/1.pcd"));
    desk.write("rooms/notes.md", "not a cloud");
    for out in ["rooms/first", "rooms/first", "rooms/second", "rooms", "rooms"] {
        assert!(desk.ok(&format!("discover rooms --classes 2 --out {out}")).contains("in 4 files"));
    }
    for name in ["0.pcd.pcd", "more/0.PCD.pcd", "1.pcd"] {
        assert!(desk.path(&format!("rooms/first/clouds/{name}")).is_file(), "{name}");
    }
    desk.refuses(1, "segment rooms/first/clouds --out rooms/first", "choose another --out");
}

#[test]
fn an_edited_table_is_never_lost() {
    let desk = Desk::with_rooms();
    desk.ok("discover rooms --classes 2 --out out");
    let labels = "file,segment,label\n0.pcd,0,chair\n";
    desk.write("out/objects.csv", labels);
    desk.refuses(1, "discover rooms --truth ./out/objects.csv --out out", "is an input");
    desk.ok("segment rooms --out out");
    assert_eq!(desk.text("out/objects.csv"), labels);
    desk.says("discover rooms --classes 2 --out out", "objects.previous.csv");
    assert_eq!(desk.text("out/objects.previous.csv"), labels);
}

#[test]
fn the_users_own_clouds_are_neither_replaced_nor_hidden() {
    let desk = Desk::with_rooms();
    let raw = desk.bytes("rooms/0.pcd");
    for name in ["site/clouds/0.pcd", "mine/new.pcd"] {
        desk.write(name, &raw);
    }
    desk.refuses(1, "segment rooms/0.pcd --out site", "a result would replace");
    desk.refuses(1, "demo --out mine", "a result would replace");
    desk.ok("discover rooms/1.pcd --classes 2 --out site");
    desk.ok("discover rooms/2.pcd --classes 2 --out site");
    assert!(desk.bytes("site/clouds/0.pcd") == raw && desk.bytes("mine/new.pcd") == raw);
    desk.says("segment site --out cut", "Cut 1 scan ");
}

#[test]
fn outdated_results_go_but_models_and_inputs_stay() {
    let desk = Desk::with_rooms();
    let present = || {
        let names = ["model.objdisc", "objects.csv", "report.html", "clouds/0.pcd", "clouds/1.pcd"];
        names.map(|name| desk.0.path().join("out").join(name).exists())
    };
    desk.ok("discover rooms --classes 2 --out out");
    desk.says("classify out/model.objdisc out/clouds/1.pcd --segmented --out out", "Removed 3");
    assert_eq!(present(), [true, true, true, false, true]);
    desk.ok("segment rooms/0.pcd --out out");
    assert_eq!(present(), [true, false, false, true, false]);
    desk.ok("segment rooms/1.pcd --out out");
    assert_eq!(present(), [true, false, false, true, true]);
}

#[test]
fn a_replaced_model_is_kept_unless_the_new_one_learnt_from_it() {
    let desk = Desk::with_rooms();
    desk.ok("discover rooms/0.pcd --classes 2 --out out");
    desk.ok("discover rooms/0.pcd --classes 2 --out out");
    desk.ok("learn out/model.objdisc rooms/1.pcd --out out");
    assert!(!desk.path("out/model.previous.objdisc").exists());

    let learnt = desk.bytes("out/model.objdisc");
    desk.says("discover rooms --classes 2 --out out", "model.previous.objdisc");
    let second = desk.bytes("out/model.objdisc");
    desk.ok("learn out/model.previous.objdisc rooms/2.pcd --out out");
    assert!(desk.bytes("out/model.previous.objdisc") == learnt);
    assert!(desk.bytes("out/model.previous-2.objdisc") == second);
}

#[test]
fn an_edit_that_keeps_the_size_makes_a_file_the_users() {
    let desk = Desk::with_rooms();
    desk.ok("discover rooms --classes 2 --out out");
    let edited = desk.text("out/objects.csv").replacen("0.pcd,0,", "0.pcd,9,", 1);
    desk.write("out/objects.csv", &edited);
    desk.says("discover rooms --classes 2 --out out", "objects.previous.csv");
    assert_eq!(desk.text("out/objects.previous.csv"), edited);

    let mut cloud = desk.bytes("out/clouds/1.pcd");
    *cloud.last_mut().unwrap() ^= 1;
    desk.write("out/clouds/1.pcd", cloud);
    desk.refuses(1, "segment rooms --out out", "a result would replace");
}

#[test]
fn results_that_are_listed_by_size_alone_are_still_replaced() {
    let desk = Desk::with_rooms();
    desk.write("out/clouds/0.pcd", "earlier");
    desk.write("out/.objdisc-results", r#"[["clouds/0.pcd",7]]"#);
    desk.ok("segment rooms/0.pcd --out out");
}

#[test]
fn commands_on_one_model_wait_for_each_other() {
    let desk = Desk::with_rooms();
    desk.ok("discover rooms --classes 2 --out out");
    let lock = File::open(desk.path("out/.objdisc-lock")).unwrap();
    lock.lock().unwrap();
    desk.write("out/.objdisc-staging-of-a-killed-command/objects.csv", "");
    let start_waiting = |line: &str| {
        let mut command = desk.command(OBJDISC);
        let mut child = command.args(line.split(' ')).stderr(Stdio::piped()).spawn().unwrap();
        let first = BufReader::new(child.stderr.take().unwrap()).lines().next().unwrap().unwrap();
        assert!(first.starts_with("Waiting"), "{first}");
        child
    };
    let lines = [
        "name out/model.objdisc 0 balloon",
        "learn out/model.objdisc rooms --out ./out",
        "name out/model.objdisc 1 person",
    ];
    let children = lines.map(start_waiting);
    drop(lock);
    assert!(children.into_iter().all(|mut child| child.wait().unwrap().success()));
    let model = String::from_utf8_lossy(&desk.bytes("out/model.objdisc")).into_owned();
    assert!(model.contains("balloon") && model.contains("person"));
    assert!(!desk.0.path().join("out/.objdisc-staging-of-a-killed-command").exists());
}
