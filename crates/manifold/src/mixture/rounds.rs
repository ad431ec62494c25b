//! Refines and reduces the patches in turn, until their number settles.

use super::patches::Mixture;
use super::sample::Sample;
use super::{blobs, bottlenecks, merging, pruning};
use crate::Error;
use crate::progress::Stage;

const MAX_ROUNDS: usize = 40;

/// The fit ends after this many rounds in a row that leave as many patches as before.
const PATIENCE: usize = 3;

/// Merges no further than to `fewest` patches.
pub(super) fn fit<const D: usize>(
    sample: &Sample<D>,
    fewest: usize,
    stage: Stage,
) -> Result<Mixture<D>, Error> {
    let mut mixture = Mixture::of_fragments(sample, fewest);
    let mut idle = 0;
    for round in 0..MAX_ROUNDS {
        stage.report(1.0 - 0.8_f32.powi(round as i32))?;
        let before = mixture.shapes.len();
        mixture = mixture.refined(sample).refined(sample);
        mixture = mixture.reduced(sample, fewest, merging::pairs);
        // The dearer moves wait until merging pairs slows down.
        if 5 * mixture.shapes.len() > 4 * before {
            mixture = mixture.reduced(sample, fewest, blobs::groups).refined(sample);
            mixture = pruning::prune(sample, mixture, fewest).refined(sample);
        }
        idle = if mixture.shapes.len() == before { idle + 1 } else { 0 };
        if idle == PATIENCE {
            break;
        }
    }
    Ok(bottlenecks::split(sample, mixture))
}
