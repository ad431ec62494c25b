//! Discovery among views.

use objdisc::UNWATCHED;
use objdisc::eval::agreement;
use objdisc::views::{Described, Params, discover_described};
use objdisc_benches::Result;
use objdisc_benches::table::{header, mean, row};
use objdisc_benches::views::{Shot, classes, distinct, read_set};
use rayon::prelude::*;

const SETS: [&str; 5] = ["coil20", "coil50", "eth80", "fruits", "washington"];

pub fn described(shots: &[Shot]) -> Result<Vec<Described>> {
    shots.par_iter().map(|shot| Ok(Described::new(&shot.view, &Params::default())?)).collect()
}

/// No seed enters at these sizes.
pub fn defaults() -> Result<()> {
    header(&["Set", "Objects", "Accuracy, K given", "No K", "Classes found"]);
    let mut all = Vec::new();
    for name in SETS {
        let shots = read_set(name)?;
        let (views, truth) =
            (described(&shots)?, Vec::from_iter(shots.iter().map(|shot| &shot.object[..])));
        let run = |count| -> Result<_> {
            let params = Params { classes: count, ..Params::default() };
            Ok(agreement(
                &truth,
                &classes(&discover_described(&views, &params, UNWATCHED)?.objects),
            )?)
        };
        let objects = distinct(truth.iter().copied()).len();
        let (given, chosen) = (run(Some(objects))?, run(None)?);
        let [with, without] = [given.accuracy, chosen.accuracy].map(|score| format!("{score:.2}"));
        row(name, [objects.to_string(), with, without, chosen.clusters.to_string()]);
        all.push([given.accuracy, chosen.accuracy]);
    }
    let [with, without] = [0, 1].map(|at| format!("{:.3}", mean(all.iter().map(|set| set[at]))));
    row("mean", [String::new(), with, without, String::new()]);
    Ok(())
}
