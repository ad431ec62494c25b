use std::fs;
use std::path::{Path, PathBuf};

use objdisc_io::{Error, Recording, RecordingOptions, is_recording};
use tempfile::TempDir;

use crate::writer::Bag;

const FILES: [&str; 7] = [
    "plain.bag",
    "lz4.bag",
    "bz2.bag",
    "mcap/mcap.mcap",
    "mcap_zstd/mcap_zstd.mcap",
    "sqlite/sqlite.db3",
    "sqlite_zstd/sqlite_zstd.db3",
];

fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/recordings/samples").join(name)
}

fn open(path: &Path, topic: &str) -> Result<Recording, Error> {
    Recording::open(path, &RecordingOptions { topic: Some(topic.into()), ..Default::default() })
}

#[test]
fn every_container_gives_the_same_frames_and_poses() {
    for name in FILES.into_iter().chain(["mcap", "sqlite"]) {
        assert!(is_recording(&sample(name)));
        let [lidar, camera] = ["/points", "depth/image"].map(|it| open(&sample(name), it).unwrap());
        assert_eq!((lidar.frames(), camera.frames(), lidar.cuts()), (3, 3, &[][..]), "{name}");
        let placement = lidar.placement(None).unwrap().unwrap();
        assert_eq!(placement.frame, "map");
        for frame in 0..3 {
            let cloud = lidar.read(frame).unwrap().cloud;
            assert_eq!(cloud.points(), [[frame as f32, 1.0, 2.0], [3.0, 4.0, 5.0]], "{name}");
            let place = placement.poses[frame].unwrap().translation;
            assert!(
                (place.x - frame as f64 - 0.5).abs() < 1e-4 && place.z == 1.0,
                "{name}: {place}"
            );

            let (cloud, depth) =
                (camera.read(frame).unwrap().cloud, (2000 + frame) as f32 / 1000.0);
            assert!(cloud.points()[0][0].is_nan());
            assert_eq!(cloud.points()[1], [depth / 2.0, 0.0, depth], "{name}");
            assert_eq!(cloud.colors().unwrap(), [[2, 1, 0], [5, 4, 3]], "{name}");
        }
    }
}

#[test]
fn an_unclear_topic_is_refused_with_a_list() {
    let several = Recording::open(sample("mcap"), &RecordingOptions::default());
    let several = several.unwrap_err().to_string();
    assert!(
        several.contains("/points (sensor_msgs/msg/PointCloud2)")
            && several.contains("/depth/image")
    );
    assert!(
        open(&sample("lz4.bag"), "/tf").unwrap_err().to_string().contains("/depth/camera_info")
    );
    let none = Bag::default().odometry(1.0, 0.0).open().unwrap_err().to_string();
    assert!(none.contains("no topic has") && none.contains("/odom (nav_msgs/Odometry)"), "{none}");
}

#[test]
fn a_file_that_is_cut_short_gives_its_whole_messages() {
    let folder = TempDir::new().unwrap();
    for name in ["plain.bag", "mcap/mcap.mcap"] {
        let whole = fs::read(sample(name)).unwrap();
        let last_points = [2.0_f32, 1.0, 2.0].map(f32::to_le_bytes).concat();
        let cut = whole.windows(12).position(|bytes| bytes == last_points).unwrap();
        let path = folder.path().join(Path::new(name).file_name().unwrap());
        fs::write(&path, &whole[..cut]).unwrap();
        let recording = open(&path, "/points").unwrap();
        assert_eq!(recording.frames(), 2);
        assert_eq!(recording.read(1).unwrap().cloud.points()[0], [1.0, 1.0, 2.0]);
        assert!(
            recording.cuts()[0].to_string().contains(&format!("ends at byte {cut}, 0.20 s into"))
        );
    }
}

#[test]
fn the_parts_of_a_split_bag_are_one_recording_even_without_metadata() {
    let folder = TempDir::new().unwrap();
    for part in [10, 9] {
        Bag::default()
            .cloud(part.into(), "lidar")
            .save(&folder.path().join(format!("run_{part}.bag")));
    }
    assert!(is_recording(folder.path()));
    let recording = open(folder.path(), "/points").unwrap();
    assert_eq!([recording.time(0), recording.time(1)], [9.0, 10.0]);
    fs::write(folder.path().join("other.bag"), "").unwrap();
    assert!(!is_recording(folder.path()));
}

#[test]
fn damage_gives_frames_or_an_error_that_names_the_file() {
    let folder = TempDir::new().unwrap();
    let read_all = |path: &Path, topic| {
        let recording = open(path, topic)?;
        recording.placement(None)?;
        (0..recording.frames()).try_for_each(|frame| recording.read(frame).map(drop))
    };
    for name in FILES {
        let (whole, mut refused) = (fs::read(sample(name)).unwrap(), 0);
        let path = folder.path().join(Path::new(name).file_name().unwrap());
        let used: Vec<_> =
            (0..whole.len()).filter(|&at| !matches!(whole[at], 0 | b' ' | b'a'..=b'z')).collect();
        for (trial, &at) in used.iter().step_by(used.len() / 60).enumerate() {
            let mut bytes = whole.clone();
            match trial % 3 {
                0 => bytes.truncate(at),
                1 => bytes[at] ^= 0x41,
                _ => bytes[at..].iter_mut().take(4).for_each(|byte| *byte = 0xff),
            }
            fs::write(&path, bytes).unwrap();
            if let Err(error) = read_all(&path, ["/points", "/depth/image"][trial % 2]) {
                assert!(error.to_string().starts_with(path.to_str().unwrap()), "{error}");
                refused += 1;
            }
        }
        assert!(refused > 0, "{name}");
    }
}
