//! Times the Rust calls behind the Python ones, for `calls.py`, which starts it.
//!
//! Its arguments are a scan, a model and a length. For each call's name on standard input, it makes
//! that call once and prints the seconds. Like Python, it starts from points that the caller keeps.

use std::hint::black_box;
use std::time::Instant;

use anyhow::{Context, Result, bail};
use objdisc::geometry::nalgebra::Isometry3;
use objdisc::geometry::{NormalParams, SceneParams, normals, segment};
use objdisc::map::Map;
use objdisc::scans::Model;
use objdisc::spin::{ImageParams, spin_images};
use objdisc::{Cloud, io};

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [scan, model, support] = arguments.first_chunk().context("run calls.py instead")?;
    let (points, model) = (io::read(scan)?.points().to_vec(), Model::load(model)?);
    let cloud = || Cloud::from(&points[..]);
    let directions = normals(&points, &NormalParams::default())?;
    let images = ImageParams { support: support.parse()?, ..ImageParams::default() };
    let mut map = Map::with_model(model.clone());

    for call in std::io::stdin().lines() {
        let (call, start) = (call?, Instant::now());
        match call.as_str() {
            "read" => drop(black_box(io::read(scan)?)),
            "segment" => drop(black_box(segment(&cloud(), &SceneParams::default())?)),
            "classify" => drop(black_box(model.classify(&cloud())?)),
            "observe" => drop(black_box(map.observe(&cloud(), Isometry3::identity(), 0.0)?)),
            "normals" => drop(black_box(normals(&points, &NormalParams::default())?)),
            "spin_images" => drop(black_box(spin_images(&points, &directions, &images)?)),
            _ => bail!("there is no call named {call}"),
        }
        println!("{}", start.elapsed().as_secs_f64());
    }
    Ok(())
}
