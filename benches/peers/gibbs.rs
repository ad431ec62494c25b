//! One chain of collapsed Gibbs sampling, against tomotopy.

use objdisc::{kmeans, lda};
use objdisc_benches::corpus::text_like;
use serde_json::json;

use crate::race::{Race, Result, Row, check, time};
use crate::samples::{some_spin_images, spin_images_by_object};
use crate::worker::Peers;

pub const ROWS: &[Row] = &[
    Row { work: "Gibbs sampling, 5 topics", run: |peers| races(peers, 5) },
    Row { work: "Gibbs sampling, 50 topics", run: |peers| races(peers, 50) },
    Row { work: "Gibbs sampling, 200 topics", run: |peers| races(peers, 200) },
];

/// The peer makes this many sweeps. objdisc makes no fewer, and more if it needs them for the same
/// likelihood.
const SWEEPS: usize = 60;

/// Likelihoods count as the same within this share, which is about how much chains differ.
const TOLERANCE: f64 = 0.01;

fn races(peers: &mut Peers, topics: usize) -> Result<Vec<Race>> {
    let inputs = [("spin-image words", spin_words()?), ("made-up text", text_like(1_000, 10_000))];
    inputs.iter().map(|(name, documents)| race(peers, name, documents, topics)).collect()
}

fn spin_words() -> Result<Vec<Vec<u32>>> {
    let sample = some_spin_images()?;
    let params = kmeans::Params { clusters: 300, restarts: 1, max_iterations: 10, seed: 0 };
    let centers = kmeans::fit(&sample.values, sample.width, &params)?.centers;
    let words = |images: &Vec<f32>| {
        Ok(centers.assign(images)?.into_iter().map(|word| word as u32).collect())
    };
    spin_images_by_object()?.iter().map(words).collect()
}

fn race(peers: &mut Peers, name: &str, documents: &[Vec<u32>], topics: usize) -> Result<Race> {
    let corpus = without_unused_words(documents)?;
    let params = lda::Params { topics, chains: 1, ..lda::Params::default() };
    let arguments = json!({ "documents": documents, "topics": topics, "alpha": params.alpha, "beta": params.beta, "sweeps": SWEEPS });
    let theirs = peers.call::<f64>("tomotopy_stages.sample", &arguments)?;
    let fit = |sweeps| lda::fit(&corpus, &lda::Params { sweeps: Some(sweeps), ..params.clone() });
    let reaches =
        |point: &lda::TracePoint| point.log_likelihood >= theirs.value * (1.0 + TOLERANCE);
    let enough =
        fit(2 * SWEEPS)?.trace.into_iter().find(|point| point.sweeps >= SWEEPS && reaches(point));
    let ours = time(|| fit(enough.map_or(2 * SWEEPS, |point| point.sweeps)))?;
    let end = ours.value.trace.last().ok_or("the trace is empty")?;
    let evidence = format!(
        "{:.3} nats a word in {} sweeps, against {:.3} in {SWEEPS}",
        end.log_likelihood, end.sweeps, theirs.value
    );
    Ok(Race {
        input: format!("{name} ({} words)", corpus.occurrences()),
        peer: "tomotopy",
        ours: ours.seconds,
        theirs: theirs.seconds,
        agreement: check(reaches(end), evidence)?,
    })
}

/// tomotopy's vocabulary is the words that occur, and the likelihood depends on its size.
fn without_unused_words(documents: &[Vec<u32>]) -> Result<lda::Corpus> {
    let mut used = documents.concat();
    used.sort_unstable();
    used.dedup();
    let renumber = |words: &Vec<u32>| {
        Vec::from_iter(words.iter().map(|word| used.partition_point(|other| other < word) as u32))
    };
    Ok(lda::Corpus::from_words(&Vec::from_iter(documents.iter().map(renumber)), used.len())?)
}
