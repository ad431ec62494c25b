//! Time and memory of the view pipeline at the usual size and at ten times it, on simulated views.
//!
//! `cargo bench --bench view_scale [-- usual | large]`

use std::time::{Duration, Instant};

use objdisc::UNWATCHED;
use objdisc::eval::agreement;
use objdisc::sim::{TurntableParams, turntable};
use objdisc::views::{Described, Params, discover_described};
use objdisc_benches::views::classes;
use objdisc_benches::{Result, run_sections, table};
use rayon::prelude::*;

/// Objects are photographed this many at a time, and their images dropped once described.
const BATCH: usize = 10;
const VIEWS_EACH: usize = 125;

fn main() -> Result<()> {
    run_sections(&[("usual", || measure(40)), ("large", || measure(400))])
}

fn measure(objects: usize) -> Result<()> {
    let params = Params { classes: Some(objects), ..Params::default() };
    let (mut views, mut truth, mut describing) = (Vec::new(), Vec::new(), Duration::ZERO);
    for batch in 0..objects / BATCH {
        let shots = turntable(&TurntableParams {
            objects: BATCH,
            views_each: VIEWS_EACH,
            elevations: vec![30.0, 45.0, 60.0],
            seed: batch as u64,
            ..Default::default()
        })?;
        let start = Instant::now();
        let described = shots.par_iter().map(|shot| Described::new(&shot.view, &params));
        views.extend(described.collect::<std::result::Result<Vec<_>, _>>()?);
        describing += start.elapsed();
        truth.extend(shots.iter().map(|shot| (batch, shot.object)));
    }
    let start = Instant::now();
    let found = discover_described(&views, &params, UNWATCHED)?;
    let discovering = start.elapsed();
    found.model.classify_described(&views, UNWATCHED)?;
    let classifying = start.elapsed() - discovering;

    let nmi = agreement(&truth, &classes(&found.objects))?.nmi;
    let seconds =
        [describing, discovering, classifying].map(|time| format!("{:.2} s", time.as_secs_f64()));
    table::header(&["views", "describe", "discover", "classify", "peak memory", "NMI"]);
    let memory = peak_memory().unwrap_or_else(|| "unknown".into());
    table::row(&views.len().to_string(), seconds.into_iter().chain([memory, format!("{nmi:.3}")]));
    Ok(())
}

/// Of the process so far, where Linux tells it.
fn peak_memory() -> Option<String> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    Some(status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.trim().to_owned())
}
