//! Opens pages in headless Chromium, where `probe.js` uses them and says what it saw.

use std::process::Command;

use super::*;

const NAMES: [&str; 3] = ["chromium", "chromium-browser", "google-chrome"];
const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-sync \
    --disable-background-networking --disable-component-update --window-size=1280,900 \
    --virtual-time-budget=60000 --dump-dom";

/// What the probe saw, having met no error. `None` where there is no browser.
fn probe(page: &str) -> Option<Value> {
    let is_installed = |name: &&str| Command::new(name).arg("--version").output().is_ok();
    let Some(name) = NAMES.into_iter().find(is_installed) else {
        // Written directly, as the test harness hides what a passing test prints.
        let note = b"skipped: the report's browser tests need chromium on PATH\n";
        std::io::Write::write_all(&mut std::io::stderr(), note).unwrap();
        return None;
    };
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("report.html");
    std::fs::write(&path, format!("{page}<script>{}</script>", include_str!("probe.js"))).unwrap();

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

#[test]
fn every_part_is_drawn_and_answers_the_pointer() {
    let Some(seen) = probe(&render(&room()).unwrap()) else { return };
    assert_eq!(seen["painted"], json!(["scene", "mixture-bars", "matrix", "tree", "candidates"]));
    let shelves = ["Class 0", "Class 1", "Class 2", "Class 3", "Class 4", "Doubtful", "Unknown"];
    assert_eq!(seen["shelves"], json!(shelves));
    assert_eq!(seen["tiles"], json!([1, 2, 2, 2, 1, 1, 1]));
    assert_eq!(seen["changedScene"], json!(["drag", "wheel", "key", "top"]));
    assert!(seen["details"].as_str().unwrap().contains("room.pcd"));
    assert!(seen["picked"].as_str().unwrap().contains("room.pcd, segment"));
    assert_eq!(seen["foundBySearch"], 4);
    assert_eq!(seen["scores"], json!(["0.900", "0.959", "0.900"]));
    assert_eq!(
        seen["confusion"][0],
        json!(["", "Class 0", "Class 1", "Class 3", "Class 2", "Class 4", "Unknown", "all"])
    );
    assert_eq!(seen["confusion"][5], json!(["swivel chair", "", "", "", "", "1", "1", "2"]));
}

#[test]
fn hostile_names_stay_text() {
    let name = || HOSTILE.to_owned();
    let mut report = Report {
        title: name(),
        notes: vec![name()],
        settings: vec![(name(), name())],
        dropped: vec![Dropped { count: 1, what: name(), why: name() }],
        class_names: vec![Some(name()); 5],
        ..rooms(1, HOSTILE)
    };
    report.objects.iter_mut().for_each(|object| object.truth = Some(name()));
    let page = render(&report).unwrap();
    assert!(!page.contains("<img") && !page.contains("<!--"));

    let Some(seen) = probe(&page) else { return };
    assert_eq!((&seen["hacked"], &seen["images"]), (&json!(false), &json!(0)));
    assert_eq!(seen["title"], HOSTILE);
    assert_eq!(seen["shelves"][0], *text::short_label(HOSTILE));
    assert_eq!(seen["confusion"][1][0], *text::short_label(HOSTILE));
    assert!(
        ["details", "picked"].iter().all(|part| seen[part].as_str().unwrap().contains(HOSTILE))
    );
}

#[test]
fn ten_thousand_objects_in_a_thousand_scenes_make_a_light_page() {
    let page = render(&rooms(1000, "a/rather/long/path/to/the/scans/of/one/day/room")).unwrap();
    assert!(page.len() < 20_000_000, "{}", page.len());
    assert_eq!(data(&page, "objects").as_array().unwrap().len(), 10_000);

    let Some(seen) = probe(&page) else { return };
    assert_eq!(seen["painted"].as_array().unwrap().len(), 5);
    assert!(seen["elements"].as_u64().unwrap() < 2000, "{}", seen["elements"]);
    assert!(seen["addedByMore"].as_u64().unwrap() > 50);
}

#[test]
fn views_show_as_images() {
    let Some(seen) = probe(&render(&views(12)).unwrap()) else { return };
    assert_eq!((&seen["images"], &seen["tiles"]), (&json!(12), &json!([2, 2, 2, 2, 2, 2])));
    assert_eq!(seen["painted"], json!(["matrix", "tree"]));
}

#[test]
fn empty_and_degenerate_reports_open() {
    let pages = [Report::default(), degenerate()].map(|report| render(&report).unwrap());
    assert!(pages[0].contains("No objects were found."));
    for (page, shelves) in pages.iter().zip([0, 1]) {
        let Some(seen) = probe(page) else { return };
        assert_eq!(seen["shelves"].as_array().unwrap().len(), shelves);
    }
}
