//! Objects found by whole-scan segmentation with nothing set, and its speed.

use std::time::Instant;

use objdisc::Cloud;
use objdisc::geometry::{SceneParams, segment};
use objdisc::sim::{FurnishedParams, Place, RoomParams, Scanner, scan_room};
use objdisc_benches::found::Found;
use objdisc_benches::marked::{self, Marked};
use objdisc_benches::table::{header, least_cell, mean, row};
use objdisc_benches::{Result, damage, run_sections};

const SEEDS: u64 = 5;

const LIDARS: [&str; 8] =
    ["kitti", "drive07", "argoverse", "little_road", "sustech", "dgp", "rellis", "streets"];
const OTHER_SCANS: [&str; 3] = ["terrain", "sunrgbd", "tables"];
const FRAMES: [&str; 8] =
    ["nyu", "kitchen", "desk", "osd", "graspnet_realsense", "graspnet_kinect", "nocs", "ycbv"];

fn main() -> Result<()> {
    run_sections(&[
        ("real", real),
        ("damaged", damaged),
        ("simulated", simulated),
        ("time", time),
        ("scale", scale),
    ])
}

fn scores_header() {
    header(&["Scans", "Found", "Whole", "Known objects", "Segments", "Ground F1", "Ground error"]);
}

/// Shares are those of the worst seed, and counts are the means for a scan.
fn scores(name: &str, scans: &[Marked]) -> Result<()> {
    let runs = (0..SEEDS).map(|seed| Found::of(scans, seed)).collect::<Result<Vec<_>>>()?;
    let each = |figure: fn(&Found) -> f64| runs.iter().map(figure);
    let cells = [
        least_cell(each(|run| run.found)),
        least_cell(each(|run| run.whole)),
        format!("{:.1}", mean(each(|run| run.objects))),
        format!("{:.1}", mean(each(|run| run.segments))),
        least_cell(each(|run| run.ground[0])),
        least_cell(each(|run| -run.ground[1])).replace('-', ""),
    ];
    row(name, cells.map(|cell| cell.replace("inf", "")));
    Ok(())
}

fn real() -> Result<()> {
    scores_header();
    let scans = LIDARS.iter().chain(&OTHER_SCANS).map(|set| format!("scans/{set}"));
    for set in scans.chain(FRAMES.map(|set| format!("frames/{set}"))) {
        scores(&set, &marked::read(&set)?)?;
    }
    for set in ["frames/kitchen", "frames/desk"] {
        scores(&format!("{set}, fused"), &[marked::fused(set)?])?;
    }
    Ok(())
}

/// A scan collapses if it has five objects or more, and under half of them are found.
fn damaged() -> Result<()> {
    header(&["Every lidar scan", "Found", "Scans that collapse"]);
    let sets = LIDARS.iter().map(|set| marked::read(&format!("scans/{set}")));
    let scans = sets.collect::<Result<Vec<_>>>()?.concat();
    for (name, damage) in damage::ALL {
        let runs = scans.iter().map(|scan| Found::of(&[damage(scan)], 0));
        let mut runs = runs.collect::<Result<Vec<_>>>()?;
        runs.retain(|run| run.objects > 0.0);
        let found = mean(runs.iter().map(|run| run.found * run.objects))
            / mean(runs.iter().map(|run| run.objects));
        let collapsed = runs.iter().filter(|run| run.objects >= 5.0 && run.found < 0.5).count();
        row(name, [format!("{found:.3}"), format!("{collapsed} of {}", scans.len())]);
    }
    Ok(())
}

fn simulated() -> Result<()> {
    scores_header();
    scores("crowded tables", &marked::crowded_tables(100..124)?)?;
    for ((name, sensor), first) in marked::sensors().into_iter().zip((100..).step_by(100)) {
        scores(&format!("bare rooms, {name}"), &marked::rooms(sensor, first..first + 10)?)?;
    }
    for scanner in Scanner::ALL {
        let params = FurnishedParams { scanner, ..FurnishedParams::default() };
        scores(&format!("furnished rooms, {scanner:?}"), &marked::furnished(params, 0..10)?)?;
    }
    let fused = marked::furnished(FurnishedParams { stations: 12, ..Default::default() }, 0..5)?;
    scores(
        "furnished rooms, fused",
        &fused.iter().map(Marked::thinned).collect::<Result<Vec<_>>>()?,
    )?;
    for scanner in [Scanner::Rings16, Scanner::Rings64, Scanner::Livox] {
        let params =
            FurnishedParams { place: Place::Street, scanner, ..FurnishedParams::default() };
        scores(&format!("streets, {scanner:?}"), &marked::furnished(params, 0..5)?)?;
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
    for set in ["scans/tables", "frames/nyu", "scans/streets", "scans/kitti"] {
        let clouds: Vec<_> = marked::read(set)?.into_iter().map(|scan| scan.cloud).collect();
        timed(set, &clouds, 10)?;
    }
    Ok(())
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
