//! Writes small ROS 1 bags, for the cases that the samples do not hold.

use std::path::Path;

use objdisc_io::{Error, Recording, RecordingOptions};
use tempfile::TempDir;

pub fn counted(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    [&(bytes.as_ref().len() as u32).to_le_bytes(), bytes.as_ref()].concat()
}

fn words(values: &[u32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn doubles(values: &[f64]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn fields(fields: &[(&str, &[u8])]) -> Vec<u8> {
    let field = |(name, value): &(&str, &[u8])| counted([name.as_bytes(), b"=", value].concat());
    counted(fields.iter().flat_map(field).collect::<Vec<_>>())
}

fn header(time: f64, frame: &str) -> Vec<u8> {
    [words(&[0, time as u32, (time.fract() * 1e9) as u32]), counted(frame)].concat()
}

/// A pose at `x`, turned about z by `yaw`.
fn transform(time: f64, [parent, child]: [&str; 2], x: f64, yaw: f64) -> Vec<u8> {
    let (sin, cos) = (yaw / 2.0).sin_cos();
    [header(time, parent), counted(child), doubles(&[x, 0.0, 0.0, 0.0, 0.0, sin, cos])].concat()
}

#[derive(Default)]
pub struct Bag {
    records: Vec<u8>,
}

impl Bag {
    /// Each message declares its topic anew.
    pub fn add(&mut self, topic: &str, kind: &str, body: &[Vec<u8>]) -> &mut Self {
        let id = ("conn", &[0; 4][..]);
        self.records.extend(fields(&[("op", &[7]), id, ("topic", topic.as_bytes())]));
        self.records.extend(fields(&[("type", kind.as_bytes())]));
        self.records.extend(fields(&[("op", &[2]), id, ("time", &[0; 8])]));
        self.records.extend(counted(body.concat()));
        self
    }

    /// One point, at x = 1.
    pub fn cloud(&mut self, time: f64, frame: &str) -> &mut Self {
        let field = |(name, at)| [counted(name), words(&[at]), vec![7], words(&[1])].concat();
        let layout = [("x", 0), ("y", 4), ("z", 8)].map(field).concat();
        let point = counted(words(&[1.0_f32.to_bits(), 0, 0]));
        let body =
            [header(time, frame), words(&[1, 1, 3]), layout, vec![0], words(&[12, 12]), point];
        self.add("/points", "sensor_msgs/PointCloud2", &body)
    }

    pub fn tf(&mut self, topic: &str, time: f64, frames: [&str; 2], x: f64, yaw: f64) -> &mut Self {
        self.add(topic, "tf2_msgs/TFMessage", &[words(&[1]), transform(time, frames, x, yaw)])
    }

    pub fn odometry(&mut self, time: f64, x: f64) -> &mut Self {
        self.add("/odom", "nav_msgs/Odometry", &[transform(time, ["odom", "base"], x, 0.0)])
    }

    /// An image of one pixel.
    pub fn image(
        &mut self,
        topic: &str,
        time: f64,
        encoding: &str,
        big_endian: bool,
        pixel: &[u8],
    ) -> &mut Self {
        let step = [vec![big_endian.into()], words(&[pixel.len() as u32])].concat();
        let body =
            [header(time, "camera"), words(&[1, 1]), counted(encoding), step, counted(pixel)];
        self.add(topic, "sensor_msgs/Image", &body)
    }

    pub fn compressed(&mut self, topic: &str, format: &str, data: &[u8]) -> &mut Self {
        let body = [header(1.0, "camera"), counted(format), counted(data)];
        self.add(topic, "sensor_msgs/CompressedImage", &body)
    }

    pub fn camera(&mut self, topic: &str, focal: f64) -> &mut Self {
        let k = doubles(&[focal, 0.0, 0.0, 0.0, focal, 0.0, 0.0, 0.0, 1.0]);
        let body =
            [header(1.0, "camera"), words(&[1, 1, 0, 0]), k, doubles(&[0.0; 21]), words(&[0; 6])];
        self.add(topic, "sensor_msgs/CameraInfo", &body)
    }

    pub fn save(&self, path: &Path) {
        let start = fields(&[("op", &[3]), ("index_pos", &1_u64.to_le_bytes())]);
        std::fs::write(path, [b"#ROSBAG V2.0\n", &start[..], &[0; 4], &self.records].concat())
            .unwrap();
    }

    pub fn open(&self) -> Result<(Recording, TempDir), Error> {
        let folder = TempDir::new().unwrap();
        self.save(&folder.path().join("run.bag"));
        Ok((Recording::open(folder.path().join("run.bag"), &RecordingOptions::default())?, folder))
    }
}
