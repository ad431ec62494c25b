//! How the published method answers to its parameters, on cut-out objects.

use objdisc::spin::{ImageParams, Kind, Raster};
use objdisc_benches::Result;
use objdisc_benches::table::{header, mean, row};

use crate::sets::{self, CORPUS_B, Set};
use crate::words::{Documents, Segments};

const SUPPORTS: [f32; 5] = [0.1, 0.2, 0.3, 0.4, 0.5];
/// Every other one of the paper's eleven.
const LEVELS: [usize; 6] = [2, 4, 9, 19, 42, 94];
const PRIORS: [f32; 5] = [0.01, 0.1, 0.8, 3.0, 10.0];

/// The values of `--paper`, at which whatever is not swept stays.
const PRIOR: f32 = 0.1;
const USUAL_LEVELS: usize = 5;

/// The corpus whose grids are printed is simulated three times; every other set is run once.
fn segments(set: Set) -> Result<Vec<Segments>> {
    let seeds = if set.name() == CORPUS_B.name() { 0..3 } else { 0..1 };
    seeds.map(|seed| Segments::new(&set.cut_out(seed)?, seed)).collect()
}

/// Figures 8 and 9: angular against standard images, and LDA against the hierarchy, over support
/// and levels.
pub fn images() -> Result<()> {
    header(&[
        "Data",
        "LDA, standard",
        "LDA, angular",
        "Hierarchy, angular",
        "Angular : standard",
        "LDA : hierarchy",
    ]);
    let mut of_corpus_b = Vec::new();
    for set in sets::available() {
        let runs = segments(set)?.iter().map(image_grid).collect::<Result<Vec<_>>>()?;
        let grids = [0, 1, 2].map(|method| mean_grid(runs.iter().map(|run| &run[method][..])));
        let [standard, angular, hierarchy] = &grids;
        let ahead_of = |other: &[f64]| {
            let wins = angular.iter().zip(other).filter(|(ours, theirs)| ours > theirs).count();
            let losses = angular.iter().zip(other).filter(|(ours, theirs)| ours < theirs).count();
            format!("{wins} : {losses}")
        };
        let summaries = grids.iter().map(|grid| mean_and_best(grid));
        row(set.name(), summaries.chain([ahead_of(standard), ahead_of(hierarchy)]));
        if set.name() == CORPUS_B.name() {
            of_corpus_b = grids.to_vec();
        }
    }
    for (method, grid) in
        ["LDA, standard", "LDA, angular", "Hierarchy, angular"].iter().zip(of_corpus_b)
    {
        let supports = SUPPORTS.map(|support| format!("{support} m"));
        print_grid(&format!("{method}: support \\ levels"), &supports, &LEVELS, &grid);
    }
    Ok(())
}

/// The accuracy in each cell of LDA on standard images, LDA on angular ones, and the hierarchy.
fn image_grid(segments: &Segments) -> Result<[Vec<f64>; 3]> {
    let [mut standard, mut angular, mut hierarchy] = [const { Vec::new() }; 3];
    for support in SUPPORTS {
        let images =
            |kind| segments.images(&ImageParams { support, kind, ..ImageParams::default() });
        let (counts, angles) = (images(Kind::Standard)?, images(Kind::Angular)?);
        for levels in LEVELS {
            standard.push(segments.lda(&Documents::new(&counts, levels)?, PRIOR, PRIOR)?);
            let documents = Documents::new(&angles, levels)?;
            angular.push(segments.lda(&documents, PRIOR, PRIOR)?);
            hierarchy.push(segments.hierarchy(&documents)?);
        }
    }
    Ok([standard, angular, hierarchy])
}

/// The third parameter of the images, which the paper varies but does not plot.
pub fn rasters() -> Result<()> {
    header(&["Data", "2 × 2", "3 × 3", "4 × 4", "5 × 5", "7 × 7"]);
    for set in sets::available() {
        let runs = segments(set)?;
        let cell = |side| {
            let params = ImageParams {
                raster: Raster { rows: side, columns: side },
                ..ImageParams::default()
            };
            let run = |segments: &Segments| {
                segments.lda(
                    &Documents::new(&segments.images(&params)?, USUAL_LEVELS)?,
                    PRIOR,
                    PRIOR,
                )
            };
            Ok(format!("{:.2}", mean(runs.iter().map(run).collect::<Result<Vec<_>>>()?)))
        };
        row(set.name(), [2, 3, 4, 5, 7].map(cell).into_iter().collect::<Result<Vec<_>>>()?);
    }
    Ok(())
}

/// The Dirichlet priors.
pub fn priors() -> Result<()> {
    header(&["Data", "Both priors under 1", "Either over 1"]);
    let pairs = PRIORS.map(|alpha| PRIORS.map(|beta| (alpha, beta))).concat();
    let mut of_corpus_b = Vec::new();
    for set in sets::available() {
        let grid = |segments: &Segments| -> Result<Vec<f64>> {
            let documents =
                Documents::new(&segments.images(&ImageParams::default())?, USUAL_LEVELS)?;
            pairs.iter().map(|&(alpha, beta)| segments.lda(&documents, alpha, beta)).collect()
        };
        let runs = segments(set)?.iter().map(grid).collect::<Result<Vec<_>>>()?;
        let grid = mean_grid(runs.iter().map(Vec::as_slice));
        let summary = |small: bool| {
            let cells = grid
                .iter()
                .zip(&pairs)
                .filter(|(_, (alpha, beta))| (alpha.max(*beta) < 1.0) == small);
            mean_and_best(&cells.map(|(&accuracy, _)| accuracy).collect::<Vec<_>>())
        };
        row(set.name(), [summary(true), summary(false)]);
        if set.name() == CORPUS_B.name() {
            of_corpus_b = grid;
        }
    }
    print_grid("alpha \\ beta", &PRIORS, &PRIORS, &of_corpus_b);
    Ok(())
}

fn mean_grid<'a>(runs: impl Iterator<Item = &'a [f64]>) -> Vec<f64> {
    let runs: Vec<_> = runs.collect();
    (0..runs[0].len()).map(|cell| mean(runs.iter().map(|run| run[cell]))).collect()
}

fn mean_and_best(cells: &[f64]) -> String {
    format!("{:.2} ({:.2})", mean(cells.iter().copied()), cells.iter().copied().fold(0.0, f64::max))
}

fn print_grid(title: &str, rows: &[impl ToString], columns: &[impl ToString], cells: &[f64]) {
    let names: Vec<_> = columns.iter().map(ToString::to_string).collect();
    println!();
    header(&[title].into_iter().chain(names.iter().map(String::as_str)).collect::<Vec<_>>());
    for (name, cells) in rows.iter().zip(cells.chunks(columns.len())) {
        row(&name.to_string(), cells.iter().map(|accuracy| format!("{accuracy:.2}")));
    }
}
