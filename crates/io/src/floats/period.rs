//! Whether bare floats have the layout that they are read with.
//!
//! With the right number of floats to a point, a value is more like the one a point later than
//! like one at any other offset, since only that one measures the same thing. Likeness is taken
//! between ranks, so that no unit or outlier matters.

/// The neighbouring points that are sampled together. Any two such runs are also in step under a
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
    // Columns that share their middle may still differ in their spread.
    let sizes: Vec<f32> = whole_runs.iter().map(|value| value.abs()).collect();
    [whole_runs, &sizes].into_iter().try_for_each(|it| check_period(&ranks(it), width, stated))
}

fn check_period(ranks: &[f32], width: usize, stated: bool) -> Result<(), String> {
    let run = RUN_POINTS * width;
    // What chance alone could give, on top of a small margin.
    let margin = 1.05 + 4.0 / (ranks.len() as f32).sqrt();
    let others = (3..=WIDEST).filter(|other| other % width != 0);
    let steps = others.map(|other| (other, mean_step(ranks, run, other)));
    let best = steps.min_by(|a, b| a.1.total_cmp(&b.1));
    if let Some((other, _)) = best.filter(|best| mean_step(ranks, run, width) > margin * best.1) {
        return Err(format!("the numbers repeat every {other} floats, not every {width}"));
    }
    if !stated && alternates(ranks, width, margin * margin) {
        return Err(format!(
            "each point of {width} floats is unlike the next, as if a point had more floats"
        ));
    }
    Ok(())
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

/// Whether neighbouring points differ more than far ones on most axes, which they do when each
/// holds another part of a wider point. A lidar that takes turns between lasers does so on one.
fn alternates(ranks: &[f32], width: usize, margin: f32) -> bool {
    let far = ranks.len() / (RUN_POINTS * width) / 2 * RUN_POINTS;
    let step = |axis: usize, lag: usize| {
        let column = ranks[axis..].iter().step_by(width);
        let steps = column.clone().zip(column.skip(lag)).map(|(a, b)| (a - b).abs());
        steps.sum::<f32>() / (ranks.len() / width - lag) as f32
    };
    far > 0 && (0..3).filter(|&axis| step(axis, 1) > margin * step(axis, far)).count() >= 2
}
