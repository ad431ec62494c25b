//! From files to classes, and from a whole scan to classified objects.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use objdisc::eval::agreement;
use objdisc::scans::{self, Params};
use objdisc::{Axis, Cloud, io};
use objdisc_benches::data_dir;
use serde_json::{Value, json};

use crate::race::{Race, Result, Row, check, duration, time};
use crate::worker::{Peers, SCRATCH};

pub const ROWS: &[Row] = &[
    Row { work: "`objdisc discover` against another method, untuned", run: discover },
    Row { work: "whole scan to classified objects, median", run: classify },
];

/// Scans that are timed, going round a set: enough for a 99th percentile, and for a median.
const OUR_RUNS: usize = 200;
const PEER_RUNS: usize = 32;

/// Runs the command as a user would, so its time includes writing the model and the report.
fn discover(peers: &mut Peers) -> Result<Vec<Race>> {
    let (program, out) = (
        objdisc_benches::build_command_line(env!("CARGO_TARGET_TMPDIR"))?,
        Path::new(SCRATCH).join("discovered"),
    );
    let race = |(set, classes, up): (&str, usize, &str)| {
        let folder = data_dir().join("objects").join(set);
        let mut command = Command::new(&program);
        command.arg("discover").arg(&folder).arg("--out").arg(&out);
        command.args(["--segmented", "--classes", &classes.to_string(), "--up", up]);
        command.args(["--threads", &rayon::current_num_threads().to_string()]);
        let ours = time(|| command.output())?;
        if !ours.value.status.success() {
            return Err(String::from_utf8_lossy(&ours.value.stderr).into());
        }
        let truth = by_file(&folder.with_extension("labels.csv"), "label")?;
        let found = by_file(&out.join("objects.csv"), "class")?;
        let found: Vec<_> = truth.keys().map(|file| found.get(file)?.parse().ok()).collect();
        let paths: Vec<_> = truth.keys().map(|file| folder.join(file)).collect();
        let theirs = peers.call::<Vec<Option<usize>>>(
            "pipelines.discover",
            &json!({ "paths": paths, "classes": classes }),
        )?;
        let truth: Vec<_> = truth.values().collect();
        let (a, b) =
            (agreement(&truth, &found)?.accuracy, agreement(&truth, &theirs.value)?.accuracy);
        let agreement = check(a >= b, format!("accuracy {a:.2} and {b:.2}"))?;
        let (input, peer) = (set.to_owned(), "Open3D + tomotopy");
        Ok(Race { input, peer, ours: ours.seconds, theirs: theirs.seconds, agreement })
    };
    [("sydney", 7, "-z"), ("dales", 5, "z"), ("tableware", 12, "-y")]
        .into_iter()
        .map(race)
        .collect()
}

/// One column of a table, by the name of the file that each row is about.
fn by_file(table: &Path, column: &str) -> Result<BTreeMap<String, String>> {
    let rows = csv::Reader::from_path(table)?.into_deserialize::<BTreeMap<String, String>>();
    let entry = |row: BTreeMap<String, String>| {
        let name = Path::new(row.get("file")?).file_name()?.to_str()?;
        Some((name.to_owned(), row.get(column)?.clone()))
    };
    rows.map(|row| Ok(entry(row?).ok_or_else(|| format!("{} has no {column}", table.display()))?))
        .collect()
}

/// Whole scans, and how the peers segment them.
struct Setting {
    name: &'static str,
    input: &'static str,
    up: Option<Axis>,
    peer: &'static str,
    function: &'static str,
    arguments: Value,
}

/// The peers only segment. objdisc also describes, classifies and boxes each segment.
fn classify(peers: &mut Peers) -> Result<Vec<Race>> {
    let settings = [
        Setting {
            name: "table frames",
            input: "scans/tables",
            up: None,
            peer: "Open3D",
            function: "pipelines.segment_indoors",
            arguments: json!({ "voxel": 0.01, "tolerance": 0.01, "gap": 0.02, "planes": 1 }),
        },
        Setting {
            name: "street scans",
            input: "scans/streets",
            up: Some(Axis::NegZ),
            peer: "Patchwork++ + Open3D",
            function: "pipelines.segment_streets",
            arguments: json!({ "voxel": 0.15, "gap": 0.5, "sensor_height": 2.4 }),
        },
        Setting {
            name: "room scan",
            input: "scans/unlabelled/room_scan1.pcd",
            up: Some(Axis::Z),
            peer: "Open3D",
            function: "pipelines.segment_indoors",
            arguments: json!({ "voxel": 0.05, "tolerance": 0.05, "gap": 0.1, "planes": 4 }),
        },
    ];
    settings.into_iter().map(|setting| classify_in(peers, setting)).collect()
}

fn classify_in(peers: &mut Peers, mut setting: Setting) -> Result<Race> {
    let paths = io::find_clouds(&[data_dir().join(setting.input)], None)?;
    let clouds: Vec<Cloud> = paths.iter().map(io::read).collect::<std::result::Result<_, _>>()?;
    let model = scans::discover(&clouds, &Params { up: setting.up, ..Params::default() })?.model;
    let (mut times, mut classified) = (Vec::new(), Vec::new());
    for cloud in clouds.iter().cycle().take(OUR_RUNS) {
        let start = Instant::now();
        let objects = model.classify(cloud)?;
        times.push(start.elapsed().as_secs_f64());
        classified.push(objects.iter().filter(|object| object.class.is_some()).count());
    }
    times.sort_by(f64::total_cmp);
    let objects = classified.iter().sum::<usize>() as f64 / OUR_RUNS as f64;

    (setting.arguments["paths"], setting.arguments["runs"]) = (json!(paths), json!(PEER_RUNS));
    let theirs = peers.call::<f64>(setting.function, &setting.arguments)?;
    let (segments, slowest) = (theirs.value, duration(times[OUR_RUNS * 99 / 100 - 1]));
    let evidence = format!(
        "{objects:.0} objects and {segments:.0} segments a scan; our 99th percentile is {slowest}"
    );
    let agreement = check(objects > segments / 4.0 && segments > objects / 4.0, evidence)?;
    let (input, ours) = (setting.name.to_owned(), times[OUR_RUNS / 2]);
    Ok(Race { input, peer: setting.peer, ours, theirs: theirs.seconds, agreement })
}
