//! The likelihood of a chain's state, and the test that it has stopped rising.

use crate::chain::{Chain, Problem};

/// Sweeps between two points of the trace.
pub(crate) const TRACE_STEP: usize = 10;

/// A chain has converged once the last third of its sweeps gained less than this, in nats an
/// occurrence.
const LEAST_GAIN: f64 = 0.002;

/// A chain from a random start can idle for a while before its topics part.
const LEAST_SWEEPS: usize = 50;

/// The likelihood of a chain after some sweeps.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TracePoint {
    /// The sweeps made so far.
    pub sweeps: usize,
    /// `ln p(words, topics)` under the priors, divided by the number of occurrences.
    pub log_likelihood: f64,
}

pub(crate) fn has_converged(trace: &[TracePoint]) -> bool {
    let [.., last] = trace else { return false };
    let earlier = trace[(trace.len() - 1) * 2 / 3];
    last.sweeps >= LEAST_SWEEPS && last.log_likelihood - earlier.log_likelihood < LEAST_GAIN
}

/// `ln Γ(x)` for `x > 0`, to about 1e-11: Stirling's series, after stepping `x` up to where it is
/// accurate.
fn ln_gamma(mut x: f64) -> f64 {
    let mut product = 1.0;
    while x < 12.0 {
        product *= x;
        x += 1.0;
    }
    let series = (1.0 / 12.0 - (1.0 / 360.0 - 1.0 / (1260.0 * x * x)) / (x * x)) / x;
    (x - 0.5) * x.ln() - x + 0.5 * std::f64::consts::TAU.ln() + series - product.ln()
}

/// `ln Γ(prior + count) - ln Γ(prior)`.
fn ln_rising(prior: f64, count: f64) -> f64 {
    ln_gamma(prior + count) - ln_gamma(prior)
}

/// [`ln_rising`] for one prior, with the common counts looked up.
struct Rising {
    prior: f64,
    common: Vec<f64>,
}

impl Rising {
    fn new(prior: f32, largest_count: usize) -> Self {
        let prior = f64::from(prior);
        let common =
            (0..=largest_count.min(4096)).map(|count| ln_rising(prior, count as f64)).collect();
        Self { prior, common }
    }

    fn sum(&self, counts: &[f32]) -> f64 {
        let of = |&count: &f32| {
            self.common
                .get(count as usize)
                .copied()
                .unwrap_or_else(|| ln_rising(self.prior, count.into()))
        };
        counts.iter().map(of).sum()
    }
}

/// Measures the chains of one problem.
pub(crate) struct Likelihood {
    alpha: Rising,
    beta: Rising,
    /// The terms that no draw changes.
    constant: f64,
}

impl Likelihood {
    pub(crate) fn new(problem: &Problem) -> Self {
        let Problem { corpus, params, .. } = problem;
        let alpha = f64::from(params.alpha);
        // A class's prior sits in the table of counts, so the table's terms count it as
        // occurrences.
        let of_document = |(document, length): (usize, usize)| {
            let prior = problem.class_prior(document).map_or(0.0, |(_, prior)| f64::from(prior));
            -ln_rising(alpha, prior)
                - ln_rising(params.topics as f64 * alpha + prior, length as f64)
        };
        Self {
            alpha: Rising::new(params.alpha, corpus.occurrences()),
            beta: Rising::new(params.beta, corpus.occurrences()),
            constant: corpus.lengths().enumerate().map(of_document).sum(),
        }
    }

    pub(crate) fn of(&self, chain: &Chain) -> f64 {
        let Problem { corpus, params, vocabulary, .. } = chain.problem;
        let smoothing = *vocabulary as f64 * self.beta.prior;
        let (documents, words): (f64, f64) = rayon::join(
            || chain.document_counts.rows().map(|row| self.alpha.sum(&row[..params.topics])).sum(),
            || chain.word_counts.rows().map(|row| self.beta.sum(&row[..params.topics])).sum(),
        );
        let totals: f64 =
            chain.totals[..params.topics].iter().map(|&total| ln_rising(smoothing, total)).sum();
        (self.constant + documents + words - totals) / corpus.occurrences() as f64
    }
}
