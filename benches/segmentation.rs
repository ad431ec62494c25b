//! Objects found by whole-scan segmentation, and its speed. Prints the tables of
//! docs/segmentation.md.

use std::time::Instant;

use objdisc::geometry::{SceneParams, segment};
use objdisc::sim::{RoomParams, TableParams, scan_room, scan_table};
use objdisc::{Axis, Cloud, io};
use objdisc_benches::found::{self, Found};
use objdisc_benches::table::{header, least_cell, mean, mean_cell, row};
use objdisc_benches::{LabeledScans, Result, data_dir, run_sections};

const SEEDS: u64 = 5;

fn main() -> Result<()> {
    run_sections(&[("real", real), ("simulated", simulated), ("time", time), ("scale", scale)])
}

fn scores_header() {
    header(&["Scans", "Found", "Worst seed", "Whole", "Segments a scan", "Extra"]);
}

fn scores(name: &str, scans: &LabeledScans, up: Option<Axis>) -> Result<()> {
    let runs = (0..SEEDS).map(|seed| Found::of(scans, up, seed)).collect::<Result<Vec<_>>>()?;
    let each = |figure: fn(&Found) -> f64| runs.iter().map(figure);
    let shares = [
        mean_cell(each(|run| run.found)),
        least_cell(each(|run| run.found)),
        mean_cell(each(|run| run.whole)),
    ];
    let counts = [mean(each(|run| run.segments)), mean(each(|run| run.extra))];
    row(name, shares.into_iter().chain(counts.map(|count| format!("{count:.1}"))));
    Ok(())
}

fn real() -> Result<()> {
    scores_header();
    let streets = found::streets()?;
    variants("streets", &streets, Some(Axis::NegZ))?;
    scores("streets, up not given", &streets, None)?;
    variants("tables", &found::tables()?, None)
}

/// The scans as they are, in another unit, elsewhere, turned, and with the sensor far off.
fn variants(name: &str, scans: &LabeledScans, up: Option<Axis>) -> Result<()> {
    let to_map = |[x, y, z]: [f64; 3]| [x + 500_000.0, y + 4_900_000.0, z + 80.0];
    let turn = |[x, y, z]: [f64; 3]| match scans.up {
        Axis::NegY => [0.8 * x - 0.6 * z, y, 0.6 * x + 0.8 * z],
        _ => [0.8 * x - 0.6 * y, 0.6 * x + 0.8 * y, z],
    };
    scores(name, scans, up)?;
    scores(
        &format!("{name}, in millimetres"),
        &scans.moved(|at| at.map(|value| value * 1e3))?,
        up,
    )?;
    scores(&format!("{name}, turned"), &scans.moved(turn)?, up)?;
    let mut on_map = scans.moved(to_map)?;
    scores(&format!("{name}, in UTM"), &on_map, up)?;
    for cloud in &mut on_map.clouds {
        *cloud = cloud.positions().collect::<Vec<_>>().into();
    }
    scores(&format!("{name}, in UTM, no viewpoint or grid"), &on_map, up)
}

fn simulated() -> Result<()> {
    scores_header();
    scores("crowded tables", &found::crowded_tables(24)?, None)?;
    for ((name, sensor), first) in found::sensors().into_iter().zip((0..).step_by(100)) {
        scores(&format!("rooms, {name}"), &found::rooms(sensor, first..first + 10)?, None)?;
    }
    Ok(())
}

/// The median over the clouds of the least of `repeats` times, in milliseconds.
fn timed(name: &str, clouds: &[Cloud], repeats: usize) -> Result<()> {
    let mut cells = vec![(clouds.iter().map(Cloud::len).sum::<usize>() / clouds.len()).to_string()];
    for threads in [1, 2] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
        let mut times = vec![f64::INFINITY; clouds.len()];
        for (cloud, least) in clouds.iter().zip(&mut times) {
            for _ in 0..repeats {
                let start = Instant::now();
                pool.install(|| segment(cloud, &SceneParams::default()))?;
                *least = least.min(start.elapsed().as_secs_f64() * 1e3);
            }
        }
        times.sort_by(f64::total_cmp);
        cells.push(format!("{:.1}", times[times.len() / 2]));
    }
    row(name, cells);
    Ok(())
}

fn time_header() {
    header(&["Scan", "Points", "One thread, ms", "Two threads, ms"]);
}

fn time() -> Result<()> {
    time_header();
    timed("tables", &found::tables()?.clouds, 10)?;
    timed("streets", &found::streets()?.clouds, 10)?;
    for path in io::find_clouds(&[data_dir().join("scans/unlabelled")], None)? {
        timed(&path.file_stem().unwrap_or_default().to_string_lossy(), &[io::read(&path)?], 20)?;
    }
    timed("simulated crowded table", &[scan_table(&TableParams { piles: 5, seed: 0 })?.cloud], 20)
}

/// One room scanned ever more finely, and ever more rooms side by side.
fn scale() -> Result<()> {
    time_header();
    for step in [0.357, 0.113, 0.0357] {
        let mut params = RoomParams::default();
        (params.sensor.pan_step, params.sensor.tilt_step) = (step, step);
        timed("one room", &[scan_room(&params)?.cloud], 3)?;
    }
    let room = scan_room(&RoomParams::default())?.cloud;
    let inner = room.points().iter().filter(|[x, y, z]| x.hypot(*y) < 5.0 && *z < 2.0);
    for copies in [10_usize, 100] {
        let (side, one) = (copies.isqrt(), inner.clone().copied().cycle().take(100_000));
        let place = |at: usize| [at % side, at / side].map(|steps| 12.0 * steps as f32);
        let copy = |[dx, dy]: [f32; 2]| one.clone().map(move |[x, y, z]| [x + dx, y + dy, z]);
        timed(
            "a map of many rooms",
            &[(0..copies).map(place).flat_map(copy).collect::<Vec<_>>().into()],
            3,
        )?;
    }
    Ok(())
}
