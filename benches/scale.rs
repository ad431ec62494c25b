//! Time and peak memory of each command, from files to results, at a usual size and ten times it.
//!
//! `cargo bench --bench scale [-- cloud segments scans views table]`. It needs GNU `time`, and
//! 3 GB of room for simulated inputs.

use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use objdisc::sim::{self, Kind, RoomParams, RoomScan, Sensor, TurntableParams};
use objdisc::{Cloud, View, io};
use objdisc_benches::{Result, build_command_line, manifolds, run_sections, table};
use rayon::prelude::*;

fn main() -> Result<()> {
    run_sections(&[
        ("cloud", || {
            let reads = ["info in/a.pcd", "info in/a.ply", "info in/a.xyz"];
            compare(
                "points",
                1_000_000,
                cloud,
                &[&reads[..], &["segment in/a.pcd --out a"]].concat(),
            )
        }),
        ("segments", || {
            let commands = with_model("discover in --segmented --up z", " --segmented");
            compare("objects", 2_000, segments, &commands)
        }),
        ("scans", || compare("scans", 100, scans, &with_model("discover in", ""))),
        ("views", || compare("views", 5_000, views, &with_model("views in", ""))),
        ("table", || compare("rows", 100_000, points, &["cluster in/a.xyz"])),
    ])
}

fn with_model(discover: &str, options: &str) -> [String; 3] {
    let apply = |command| format!("{command} a/model.objdisc in{options} --out b");
    [format!("{discover} --out a"), apply("classify"), apply("learn")]
}

/// Runs each command on `usual` of something and on ten times as many, which `make` writes.
fn compare(
    unit: &str,
    usual: usize,
    make: fn(&Path, usize) -> Result<()>,
    commands: &[impl AsRef<str>],
) -> Result<()> {
    let objdisc = build_command_line(env!("CARGO_TARGET_TMPDIR"))?;
    let at_size = |size| -> Result<Vec<(f64, f64)>> {
        let folder = tempfile::tempdir()?;
        fs::create_dir(folder.path().join("in"))?;
        make(&folder.path().join("in"), size)?;
        commands.iter().map(|line| measure(&objdisc, line.as_ref(), folder.path())).collect()
    };
    let (small, large) = (at_size(usual)?, at_size(10 * usual)?);
    let sizes = [usual, 10 * usual].map(|size| format!("{size} {unit}"));
    table::header(&["Command", &sizes[0], &sizes[1], "Growth"]);
    for ((line, small), large) in commands.iter().zip(small).zip(large) {
        let cells = [small, large]
            .map(|(seconds, kilobytes)| format!("{seconds:.2} s, {:.0} MB", kilobytes / 1024.0));
        let growth = format!("{:.1}×", large.0 / small.0);
        table::row(&format!("`{}`", line.as_ref()), cells.into_iter().chain([growth]));
    }
    Ok(())
}

/// Seconds and peak kilobytes.
fn measure(objdisc: &Path, line: &str, folder: &Path) -> Result<(f64, f64)> {
    let mut time = Command::new("time");
    time.args(["--format", "%M"]).arg(objdisc).args(line.split(' '));
    let start = std::time::Instant::now();
    let output = time.current_dir(folder).stdout(Stdio::null()).output()?;
    let (seconds, said) = (start.elapsed().as_secs_f64(), String::from_utf8(output.stderr)?);
    match said.lines().last() {
        Some(peak) if output.status.success() => Ok((seconds, peak.parse()?)),
        _ => Err(format!("objdisc {line}: {said}").into()),
    }
}

fn room(sensor: Sensor, seed: usize) -> Result<RoomScan> {
    Ok(sim::scan_room(&RoomParams { kinds: Kind::ALL.to_vec(), sensor, seed: seed as u64 })?)
}

fn cloud(folder: &Path, points: usize) -> Result<()> {
    let usual = Sensor::default();
    let step = (usual.pan_range * (usual.tilt_max - usual.tilt_min) / points as f32).sqrt();
    let cloud: Cloud = room(Sensor { pan_step: step, tilt_step: step, ..usual }, 0)?.cloud;
    io::write_pcd(folder.join("a.pcd"), &cloud, &[])?;
    io::write_ply(folder.join("a.ply"), &cloud, &[])?;
    write_xyz(folder, cloud.points())
}

fn points(folder: &Path, rows: usize) -> Result<()> {
    write_xyz(folder, manifolds::surfaces(rows).as_chunks().0)
}

fn write_xyz(folder: &Path, points: &[[f32; 3]]) -> Result<()> {
    let mut text = String::new();
    points.iter().try_for_each(|[x, y, z]| writeln!(text, "{x} {y} {z}"))?;
    Ok(fs::write(folder.join("a.xyz"), text)?)
}

fn segments(folder: &Path, objects: usize) -> Result<()> {
    let sensor = Sensor { pan_step: 1.0, tilt_step: 1.0, ..Sensor::default() };
    (0..objects / Kind::ALL.len()).into_par_iter().try_for_each(|seed| {
        for (at, object) in room(sensor, seed)?.cut_out().iter().enumerate() {
            io::write_pcd(folder.join(format!("{seed}-{at}.pcd")), &object.cloud, &[])?;
        }
        Ok(())
    })
}

fn scans(folder: &Path, scans: usize) -> Result<()> {
    let sensor = Sensor { pan_step: 0.7, tilt_step: 0.7, ..Sensor::default() };
    (0..scans).into_par_iter().try_for_each(|seed| {
        Ok(io::write_pcd(folder.join(format!("{seed}.pcd")), &room(sensor, seed)?.cloud, &[])?)
    })
}

fn views(folder: &Path, views: usize) -> Result<()> {
    let batch = TurntableParams {
        objects: 10,
        views_each: 125,
        elevations: vec![30.0, 45.0, 60.0],
        ..TurntableParams::default()
    };
    for seed in 0..(views / (batch.objects * batch.views_each)) as u64 {
        let shots = sim::turntable(&TurntableParams { seed, ..batch.clone() })?;
        let save = |(at, shot): (usize, &sim::LabeledView)| {
            write_png(&folder.join(format!("{seed}-{at}.png")), &shot.view)
        };
        shots.par_iter().enumerate().try_for_each(save)?;
    }
    Ok(())
}

fn write_png(path: &Path, view: &View) -> Result<()> {
    let (colors, mask) = view.colors().zip(view.mask()).ok_or("the view lacks an image")?;
    let pixel =
        |(&[red, green, blue], &on): (&[u8; 3], &bool)| [red, green, blue, 255 * u8::from(on)];
    let bytes: Vec<_> = colors.iter().zip(mask).flat_map(pixel).collect();
    let (width, height) = (view.grid().width as u32, view.grid().height as u32);
    Ok(image::save_buffer(path, &bytes, width, height, image::ColorType::Rgba8)?)
}
