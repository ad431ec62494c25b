//! Opens pages in headless Chromium, where a script uses them and says what it saw.

use std::process::Command;

use super::*;

const NAMES: [&str; 3] = ["chromium", "chromium-browser", "google-chrome"];
const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-sync \
    --disable-background-networking --disable-component-update --window-size=1280,900 \
    --virtual-time-budget=60000 --dump-dom";

const READING: &str = include_str!("reading.js");
const STEERING: &str = include_str!("steering.js");
const LABELING: &str = include_str!("labeling.js");

/// What a visit saw, having met no error. `None` where there is no browser.
fn probe(page: &str, visit: &str) -> Option<Value> {
    let is_installed = |name: &&str| Command::new(name).arg("--version").output().is_ok();
    let Some(name) = NAMES.into_iter().find(is_installed) else {
        // Written directly, as the test harness hides what a passing test prints.
        let note = b"skipped: the report's browser tests need chromium on PATH\n";
        std::io::Write::write_all(&mut std::io::stderr(), note).unwrap();
        return None;
    };
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("report.html");
    std::fs::write(&path, format!("{page}<script>{}{visit}</script>", include_str!("probe.js")))
        .unwrap();

    let mut browser = Command::new(name);
    browser.args(FLAGS.split(' ')).arg(format!("--user-data-dir={}", folder.path().display()));
    // Chromium refuses to start its sandbox as root.
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::uid(&path.metadata().unwrap()) == 0 {
        browser.arg("--no-sandbox");
    }
    let output = browser.arg(&path).output().unwrap();
    let text = String::from_utf8_lossy(&output.stdout);
    let found = text.split("@@").nth(1);
    let found = found.unwrap_or_else(|| panic!("{}", String::from_utf8_lossy(&output.stderr)));
    let seen: Value = serde_json::from_str(found).unwrap();
    assert_eq!(seen["errors"], json!([]));
    Some(seen)
}

fn contains(text: &Value, part: &str) -> bool {
    text.as_str().unwrap().contains(part)
}

/// The distance between two places, in shares of the canvas.
fn gap(a: &Value, b: &Value) -> f64 {
    let along = |axis: usize| a[axis].as_f64().unwrap() - b[axis].as_f64().unwrap();
    along(0).hypot(along(1))
}

#[test]
fn every_part_is_drawn_and_answers_the_pointer() {
    let mut report = room();
    report.class_names[1] = Some("seat".to_owned());
    report.class_names.push(None);
    report.objects[8].truth = Some("stool".to_owned());
    let Some(seen) = probe(&render(&report).unwrap(), READING) else { return };
    assert_eq!(seen["painted"], json!(["scene", "mixture-bars", "matrix", "tree", "candidates"]));
    let shelves = ["Class 0", "1 · seat", "Class 2", "Class 3", "Class 4", "Doubtful", "Unknown"];
    assert_eq!(seen["shelves"], json!(shelves));
    assert_eq!(seen["tiles"], json!([2, 2, 2, 2, 1, 1, 1]));
    assert_eq!(
        (&seen["notes"][0][0], &seen["notes"][0][1]),
        (&json!("2 objects"), &json!("1 of them doubtful"))
    );
    assert_eq!(seen["emptyClasses"], "Classes with no object here: Class 5.");
    assert_eq!(seen["key"][1], "1 · seat");
    assert_eq!(seen["scenes"], json!(["1 of 1: room.pcd"]));

    assert!(
        contains(&seen["details"], "room.pcd") && contains(&seen["picked"], "room.pcd, segment")
    );
    assert_eq!(seen["openAfterClicks"], json!([true, false]));
    let tips = [
        ("matrix", "distance"),
        ("tree", "groups"),
        ("candidates", "2 classes: score -3"),
        ("confusion", "2 of the 2"),
    ];
    for (chart, value) in tips {
        assert!(contains(&seen["tips"][chart], value), "{}", seen["tips"]);
    }
    assert_eq!(seen["found"][1]["tiles"], 2);
    assert!(contains(&seen["found"][1]["notes"][1], "50% stool"));
}

#[test]
fn the_scores_and_a_class_s_shares_are_those_of_all_objects() {
    let mut report = room();
    report.objects[0].class = Some(4);
    let Some(seen) = probe(&render(&report).unwrap(), READING) else { return };
    assert_eq!(seen["scores"][0], "0.800");
    assert_eq!(
        seen["confusion"][0],
        json!(["", "Class 0", "Class 1", "Class 3", "Class 2", "Class 4", "Unknown", "all"])
    );
    assert_eq!(seen["confusion"][5], json!(["swivel chair", "", "", "", "", "1", "1", "2"]));
    assert_eq!(seen["found"][0]["tiles"], 4);
}

#[test]
fn the_scene_is_steered_by_pointer_touch_and_keys() {
    let Some(seen) = probe(&render(&room()).unwrap(), STEERING) else { return };
    assert_eq!(seen["changedScene"], json!(["drag", "pinch", "key", "pan", "top"]));
    assert_eq!(seen["tookShortcut"], false);
    assert!(seen["tags"]["shown"].as_u64().unwrap() > 3 && seen["tags"]["covered"] == 0);
    let turned = &seen["beforeAndAfterTurning"];
    assert!(gap(&turned[0], &turned[1]) < 0.15, "{turned}");
    assert!(gap(&seen["located"]["at"], &json!([0.5, 0.5])) < 0.1, "{}", seen["located"]);
    assert_eq!(seen["located"]["status"], "room.pcd, segment 4: Class 4");
    assert_eq!(seen["openedByKeys"], "room.pcd, segment 5: Class 0");
}

#[test]
fn a_map_shows_the_path_and_the_sightings_of_a_chosen_object() {
    let Some(seen) = probe(&render(&mapped_room()).unwrap(), STEERING) else { return };
    assert!(seen["path"][0].is_f64());
    assert_eq!(seen["located"]["status"], "instance 104: Class 4");
    assert_eq!(seen["sightings"]["pictures"], json!(["frame 0", "frame 2"]));
    assert_eq!(seen["sightings"]["listed"][1], "frame 1: 1.pcd, segment 4");
    assert!(seen["sightings"]["from"][0].is_f64());
}

#[test]
fn labels_outlast_a_reload_and_are_saved_as_a_table() {
    let mut report = Report {
        questions: vec![2, 3, 8],
        labels: [(0, "box".to_owned())].into(),
        next_command: "objdisc discover".to_owned(),
        ..rooms(1, "-")
    };
    report.class_names[0] = Some("box".to_owned());
    let Some(seen) = probe(&render(&report).unwrap(), LABELING) else { return };
    let shelves = json!([
        ["0 · crate", 2],
        ["1 · seat", 3],
        ["Class 2", 1],
        ["Class 3", 1],
        ["Class 4", 2],
        ["=1+1, \"ü\"", 1],
        ["Doubtful", 1]
    ]);
    assert_eq!(seen["shelves"], shelves);
    assert_eq!(
        (&seen["question"], &seen["command"]),
        (&json!("Question 2 of 3"), &json!("objdisc discover"))
    );
    assert!(
        contains(&seen["status"][0], "8 changes not saved")
            && !contains(&seen["status"][1], "not saved")
    );

    let table = seen["table"].as_str().unwrap();
    let rows = table.strip_prefix("\u{feff}file,segment,label\r\n").unwrap().lines();
    let mut rows: Vec<_> = rows.map(|row| row.strip_prefix("./-0.pcd,").unwrap()).collect();
    rows.sort_unstable();
    let formula = r#"2,"'=1+1, ""ü""""#;
    assert_eq!(
        rows,
        ["0,crate", "1,seat", formula, "4,class 4", "5,crate", "6,seat", "8,seat", "9,class 4"]
    );
}

#[test]
fn hostile_names_stay_text() {
    let name = || HOSTILE.to_owned();
    let mut report = Report {
        title: name(),
        model: Some(name()),
        next_command: name(),
        questions: vec![1],
        labels: [(0, name())].into(),
        notes: vec![name()],
        settings: vec![(name(), name())],
        dropped: vec![Dropped { count: 1, what: name(), why: name() }],
        class_names: vec![Some(name()); 5],
        ..rooms(1, HOSTILE)
    };
    report.objects.iter_mut().for_each(|object| object.truth = Some(name()));
    let page = render(&report).unwrap();
    assert!(!page.contains("<img") && !page.contains("<!--"));

    let Some(seen) = probe(&page, READING) else { return };
    assert_eq!((&seen["hacked"], &seen["images"]), (&json!(false), &json!(0)));
    assert_eq!(seen["title"], HOSTILE);
    assert_eq!(seen["shelves"][0], format!("0 · {HOSTILE}"));
    assert_eq!(seen["confusion"][1][0], *text::short_label(HOSTILE));
    assert!(contains(&seen["details"], HOSTILE) && contains(&seen["picked"], HOSTILE));
}

#[test]
fn more_objects_than_fit_make_a_light_page_that_counts_them_all() {
    let report = Report {
        questions: vec![12_995],
        ..rooms(1300, "a/rather/long/path/to/the/scans/of/one/day/room")
    };
    let page = render(&report).unwrap();
    assert!(page.len() < 20_000_000, "{}", page.len());

    let Some(seen) = probe(&page, READING) else { return };
    assert!(seen["elements"].as_u64().unwrap() < 2000, "{}", seen["elements"]);
    assert!(seen["addedByMore"].as_u64().unwrap() > 50);
    assert_eq!(seen["notes"][1][0], "2,600 objects, 2,350 of them in this page");
    assert_eq!(seen["scenes"][1], "2 of 200: room6.pcd");
}

#[test]
fn views_show_as_images() {
    let Some(seen) = probe(&render(&views(12)).unwrap(), READING) else { return };
    assert_eq!((&seen["images"], &seen["tiles"]), (&json!(12), &json!([2, 2, 2, 2, 2, 2])));
    assert_eq!(seen["painted"], json!(["matrix", "tree"]));
    assert_eq!(seen["notes"][0][0], "2 views");
}

#[test]
fn empty_and_degenerate_reports_open() {
    let pages = [
        Report::default(),
        Report { map: Some(Map::default()), ..Report::default() },
        degenerate(),
    ]
    .map(|report| render(&report).unwrap());
    assert!(pages[0].contains("No objects were found."));
    for (page, shelves) in pages.iter().zip([0, 0, 1]) {
        let Some(seen) = probe(page, READING) else { return };
        assert_eq!(seen["shelves"].as_array().unwrap().len(), shelves);
    }
}
