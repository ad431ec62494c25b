//! A robot's frames: from a recording to clouds, and from a cloud to tracked objects.

use std::time::Instant;

use objdisc::geometry::is_finite;
use objdisc::io::{self, Recording, RecordingOptions};
use objdisc::map::Map;
use objdisc::{Cloud, scans};
use objdisc_benches::data_dir;
use serde_json::json;

use crate::race::{Race, Result, Row, check, time};
use crate::worker::Peers;

pub const ROWS: &[Row] = &[
    Row { work: "read a recording", run: recording },
    Row {
        work: "lidar frame to tracked objects, against the ground alone",
        run: |peers| drive(peers, false),
    },
    Row {
        work: "lidar frame to tracked objects, against ground and clusters",
        run: |peers| drive(peers, true),
    },
];

/// How often the drive is run through, each time into a new map.
const DRIVES: usize = 5;

const FRAME_SECONDS: f64 = 0.1;

fn recording(peers: &mut Peers) -> Result<Vec<Race>> {
    let race = |(name, topic): (&str, &str)| {
        let path = data_dir().join("bags").join(name);
        let ours = time(|| {
            let recording = Recording::open(&path, &RecordingOptions::default())?;
            (0..recording.frames())
                .map(|frame| recording.read(frame))
                .collect::<std::result::Result<Vec<_>, _>>()
        })?;
        let points: usize = ours.value.iter().map(|file| file.cloud.len()).sum();
        let theirs =
            peers.call::<usize>("frames.recording", &json!({ "path": path, "topic": topic }))?;
        let agreement =
            check(points == theirs.value, format!("{points} and {} points", theirs.value))?;
        let (input, peer) = (name.to_owned(), "rosbags");
        Ok(Race { input, peer, ours: ours.seconds, theirs: theirs.seconds, agreement })
    };
    [("luminar.bag", "/luminar_pointcloud"), ("vlp16_room", "/velodyne_points")]
        .into_iter()
        .map(race)
        .collect()
}

/// The median frame. objdisc segments, classifies and tracks; the peer does less.
fn drive(peers: &mut Peers, clusters: bool) -> Result<Vec<Race>> {
    let paths = io::find_clouds(&[data_dir().join("scans/drive07")], None)?;
    let clouds: Vec<Cloud> = paths.iter().map(io::read).collect::<std::result::Result<_, _>>()?;
    let poses = io::read_poses(data_dir().join("scans/drive07.poses.txt"))?.poses;
    let model = scans::discover(&clouds, &scans::Params::default())?.model;
    let (mut times, mut seen) = (Vec::new(), 0);
    for _ in 0..DRIVES {
        let mut map = Map::with_model(model.clone());
        for (frame, (cloud, pose)) in clouds.iter().zip(&poses).enumerate() {
            let start = Instant::now();
            seen += map.observe(cloud, *pose, frame as f64 * FRAME_SECONDS)?.len();
            times.push(start.elapsed().as_secs_f64());
        }
    }
    times.sort_by(f64::total_cmp);
    let arguments = json!({ "paths": paths, "runs": times.len(), "clusters": clusters });
    let theirs = peers.call::<f64>("frames.drive", &arguments)?;
    let points = clouds[0].points().iter().filter(|point| is_finite(point)).count();
    let (objects, found) = (seen / times.len(), theirs.value);
    let (peer, what) = match clusters {
        true => ("Patchwork++ + Open3D", "segments"),
        false => ("Patchwork++", "points of ground"),
    };
    let evidence = format!("{objects} objects, and {found:.0} {what}, a frame");
    let agreement = check(objects > 0 && found > 0.0, evidence)?;
    let (input, ours) = (format!("KITTI ({points} points)"), times[times.len() / 2]);
    Ok(vec![Race { input, peer, ours, theirs: theirs.seconds, agreement }])
}
