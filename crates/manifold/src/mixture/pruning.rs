//! Gives up the patches whose points their neighbours could take by reaching a little further. Such
//! a patch forms where manifolds cross, and would bridge them.

use rayon::prelude::*;

use super::merging::{EVENNESS_LOSS, SLACK};
use super::patches::{Mixture, united};
use super::sample::Sample;

/// The most that one point can count against it, in nats, so that an outlier does not keep a patch
/// alive.
const MAX_LOSS: f32 = 10.0;

/// The mixture without such patches. No two neighbours go at once, and at least `fewest` are left.
pub(super) fn prune<const D: usize>(
    sample: &Sample<D>,
    mixture: Mixture<D>,
    fewest: usize,
) -> Mixture<D> {
    let count = mixture.shapes.len();
    let plan = |patch: usize| {
        let mut heirs = mixture.adjacent[patch].clone();
        // Valleys are dear to measure, and matter only to a patch that could otherwise go.
        saving(sample, &mixture, patch, &heirs)?;
        heirs.retain(|&heir| !mixture.parted(sample, &[patch], &[heir]));
        Some((saving(sample, &mixture, patch, &heirs)?, patch, heirs))
    };
    let mut plans: Vec<_> = (0..count).into_par_iter().filter_map(plan).collect();
    if plans.is_empty() {
        return mixture;
    }
    plans.sort_by(|a, b| b.0.total_cmp(&a.0));

    let Mixture { shapes, mut members, mut owner, adjacent } = mixture;
    let mut gone = vec![false; count];
    let mut left = count;
    for (_, patch, heirs) in plans {
        if left <= fewest || adjacent[patch].iter().any(|&other| gone[other]) {
            continue;
        }
        gone[patch] = true;
        left -= 1;
        let mut orphans = std::mem::take(&mut members[patch]);
        orphans.retain(|orphan| owner[orphan.0 as usize] == patch);
        for point in orphans.iter().map(|orphan| orphan.0 as usize) {
            let reaches = heirs.iter().map(|&heir| {
                (heir, shapes[heir].log_reach(&sample.points[point], sample.blur(point)))
            });
            owner[point] = reaches.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(patch, |best| best.0);
        }
        for heir in heirs {
            let inherited: Vec<_> =
                orphans.iter().copied().filter(|orphan| owner[orphan.0 as usize] == heir).collect();
            members[heir] = united(&members[heir], &inherited).0;
        }
    }
    Mixture::new(sample, members, owner)
}

/// How much shorter the description gets for each point of a patch that is left to `heirs`, if it
/// does.
fn saving<const D: usize>(
    sample: &Sample<D>,
    mixture: &Mixture<D>,
    patch: usize,
    heirs: &[usize],
) -> Option<f32> {
    let shape = &mixture.shapes[patch];
    let forgiven = if heirs.iter().any(|&heir| mixture.shapes[heir].is_thin()) {
        EVENNESS_LOSS
    } else {
        SLACK
    };
    let mut saving = shape.own_cost + forgiven * shape.mass;
    for &(index, share) in &mixture.members[patch] {
        let (point, blur) = (&sample.points[index as usize], sample.blur(index as usize));
        let present = shape.log_density(point, blur) - share.ln();
        let kept: f32 = heirs
            .iter()
            .map(|&heir| (mixture.shapes[heir].log_reach(point, blur) - present).exp())
            .sum();
        saving += share * kept.ln().clamp(-MAX_LOSS, 0.0);
        if saving < 0.0 {
            return None;
        }
    }
    (!heirs.is_empty()).then_some(saving / shape.mass)
}
