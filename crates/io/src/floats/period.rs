//! Whether bare floats have the layout that they are read with.
//!
//! With the right number of floats to a point, a value is more like the one a point later than
//! like one at any other offset, since only that one measures the same thing. Likeness is taken
//! between ranks, so that no unit or outlier matters.

use objdisc_geometry::vector::{dot, unit};

/// The neighbouring points that are sampled together. Half as many are in step under a
/// layout that is two, three or four times as wide.
pub(super) const RUN_POINTS: usize = 24;

/// The widest layout that is tried instead.
const WIDEST: usize = 16;

/// No unit gives coordinates outside these sizes, but other types of number read as floats do.
const PLAUSIBLE_SIZES: std::ops::Range<f32> = 1e-30..1e10;

/// Checks `sample`, which holds runs of [`RUN_POINTS`] points of `width` floats. A width that the
/// user `stated` is refused only where no sensor could give such data.
pub(super) fn check(sample: &[f32], width: usize, stated: bool) -> Result<(), String> {
    check_sizes(sample, width)?;
    let whole_runs = &sample[..sample.len() - sample.len() % (RUN_POINTS * width)];
    if whole_runs.is_empty() {
        return Ok(());
    }
    let by_value = ranks(whole_runs);
    // Columns that share their middle may still differ in their spread.
    let by_size = ranks(&whole_runs.iter().map(|value| value.abs()).collect::<Vec<_>>());
    // What chance alone could give, on top of a small margin.
    let margin = 1.05 + 4.0 / (whole_runs.len() as f32).sqrt();
    let better = |ranks: &[f32]| better_period(ranks, width, margin);
    if let Some(other) = better(&by_value).or_else(|| better(&by_size)) {
        return Err(format!("the numbers repeat every {other} floats, not every {width}"));
    }
    if !stated && !is_swept(whole_runs, width) && alternates(&by_value, width, margin * margin) {
        return Err("each point is unlike the next, as if a point had more floats".into());
    }
    // In a shuffled round object all three axes are alike, and only this is left to tell by.
    let fourth = whole_runs.iter().skip(3).step_by(width);
    let negative = fourth.clone().filter(|&&value| value < 0.0).count() as f32;
    if !stated && (0.2..0.8).contains(&(negative / fourth.count() as f32)) {
        return Err("the fourth float has both signs, as a coordinate has and no intensity".into());
    }
    Ok(())
}

/// Multiples of `width` are no rivals, since a lidar's lasers take turns.
fn better_period(ranks: &[f32], width: usize, margin: f32) -> Option<usize> {
    let step = |lag| mean_step(ranks, RUN_POINTS * width, lag);
    let others = (3..=WIDEST).filter(|other| other % width != 0).map(|other| (other, step(other)));
    let (other, least) = others.min_by(|a, b| a.1.total_cmp(&b.1))?;
    (step(width) > margin * least).then_some(other)
}

fn check_sizes(sample: &[f32], width: usize) -> Result<(), String> {
    // Zeros, infinities and the greatest float all mark missing returns.
    let is_odd = |value: &f32| {
        value.abs() > 0.0 && value.abs() < f32::MAX && !PLAUSIBLE_SIZES.contains(&value.abs())
    };
    let points = sample.chunks_exact(width);
    let odd: Vec<_> = points.filter_map(|point| point[..3].iter().find(|it| is_odd(it))).collect();
    if odd.len() * 20 > sample.len() / width {
        return Err(format!(
            "coordinates such as {:e} show that these are no 32-bit floats",
            odd[0]
        ));
    }
    Ok(())
}

/// Equal values share a rank, so that they do not differ.
fn ranks(values: &[f32]) -> Vec<f32> {
    let mut order: Vec<(f32, usize)> = values.iter().copied().zip(0..).collect();
    order.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let (mut ranks, mut below) = (vec![0.0; values.len()], 0);
    for equal in order.chunk_by(|a, b| a.0.to_bits() == b.0.to_bits()) {
        equal.iter().for_each(|&(_, at)| ranks[at] = below as f32 + equal.len() as f32 / 2.0);
        below += equal.len();
    }
    ranks
}

/// The mean difference between ranks that lie `lag` apart in a run.
fn mean_step(ranks: &[f32], run: usize, lag: usize) -> f32 {
    let steps = |run: &[f32]| run.iter().zip(&run[lag..]).map(|(a, b)| (a - b).abs()).sum::<f32>();
    ranks.chunks_exact(run).map(steps).sum::<f32>() / (ranks.len() / run * (run - lag)) as f32
}

/// Whether most points lie in about the direction of the one before, as a sensor's returns do even
/// when its lasers take turns.
fn is_swept(sample: &[f32], width: usize) -> bool {
    const COSINE: f32 = 0.9;
    let points = sample.chunks_exact(width);
    let directions: Vec<_> = points.filter_map(|it| unit([it[0], it[1], it[2]])).collect();
    let alike = directions.windows(2).filter(|pair| dot(pair[0], pair[1]) > COSINE);
    2 * alike.count() > directions.len()
}

/// Whether neighbouring points differ more than far ones on most axes, which they do when each
/// holds another part of a wider point.
fn alternates(ranks: &[f32], width: usize, margin: f32) -> bool {
    let runs = ranks.len() / (RUN_POINTS * width);
    // The half run keeps far points out of step with any usual number of lasers.
    let far = runs / 2 * RUN_POINTS + RUN_POINTS / 2;
    let step = |axis: usize, lag: usize| {
        let column = ranks[axis..].iter().step_by(width);
        let steps = column.clone().zip(column.skip(lag)).map(|(a, b)| (a - b).abs());
        steps.sum::<f32>() / (ranks.len() / width - lag) as f32
    };
    runs > 2 && (0..3).filter(|&axis| step(axis, 1) > margin * step(axis, far)).count() >= 2
}
