//! Classes as the topics of latent Dirichlet allocation.

use objdisc_geometry::quantile;
use objdisc_lda::{Classes, Corpus, Params};

use crate::square::argmax;
use crate::{Error, Progress};

/// The mean number of words in a document.
const DOCUMENT_WORDS: f32 = 400.0;
/// The chain starts near a mode, and settles in few.
const SWEEPS: usize = 50;

/// Each object's heaviest topic, after Gibbs sampling from the classes in `start`. Nothing holds an
/// object to the class that it starts in.
pub(super) fn heaviest_topics(
    rows: &[&[f32]],
    start: &[usize],
    params: &Params,
    progress: Progress,
) -> Result<Vec<usize>, Error> {
    let corpus = corpus(rows)?;
    if corpus.occurrences() == 0 {
        return Ok(start.to_vec());
    }
    let of_document: Vec<_> = start.iter().copied().map(Some).collect();
    let classes = Classes { of_document: &of_document, weight: 0.0 };
    let params = &Params { sweeps: Some(SWEEPS), chains: 1, ..params.clone() };
    let fit = objdisc_lda::fit_with_progress(&corpus, Some(&classes), params, progress)?;
    Ok(fit.documents.into_iter().map(|document| argmax(document.mixture)).collect())
}

/// Each column gives two words, "more than usual" and "less than usual", which occur in proportion
/// to the object's distance from the median. So every cue weighs as it does in the L1 distance, and
/// the share of a word that most objects lack turns back into its count.
fn corpus(rows: &[&[f32]]) -> Result<Corpus, Error> {
    let median = |column: usize| quantile(rows.iter().map(|row| row[column]), 0.5).unwrap_or(0.0);
    let medians: Vec<_> = (0..rows[0].len()).map(median).map(f64::from).collect();
    let offsets = rows.iter().flat_map(|row| row.iter().zip(&medians));
    let offsets = offsets.map(|(&value, median)| f64::from(value) - median);
    let mean_length = offsets.clone().map(f64::abs).sum::<f64>() / rows.len() as f64;
    let unit = f64::from(DOCUMENT_WORDS) / mean_length;
    let counts = offsets.flat_map(|offset| [offset, -offset].map(|at| (at * unit).round() as u32));
    Ok(Corpus::from_counts(&counts.collect::<Vec<_>>(), 2 * medians.len())?)
}
