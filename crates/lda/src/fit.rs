//! Running the chains, and reading the estimates from the best of them.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use crate::chain::{Chain, Problem};
use crate::likelihood::{Likelihood, TRACE_STEP, has_converged};
use crate::schedule::Schedule;
use crate::{Classes, Corpus, Error, Model, Params, TracePoint};

/// Where a chain that is left to converge is stopped if it has not.
const SWEEPS_TO_SETTLE: usize = 2_000;

/// What the sampler made of one document.
#[derive(Clone, Debug, PartialEq)]
pub struct Document {
    /// Theta: the share of each topic, `(n_dj + alpha) / (n_d + topics alpha)`.
    pub mixture: Vec<f32>,
    /// The topic of each occurrence.
    pub topics: Vec<u16>,
}

/// The last state of the likeliest chain.
#[derive(Clone, Debug, PartialEq)]
pub struct Fit {
    /// The topics.
    pub model: Model,
    /// The corpus's documents, in order.
    pub documents: Vec<Document>,
    /// The chain's likelihood at the start, after every tenth sweep and at the end.
    pub trace: Vec<TracePoint>,
}

/// Finds topics from a random start.
///
/// # Errors
/// A parameter is out of range, the corpus has no words, or the tables would be too large.
pub fn fit(corpus: &Corpus, params: &Params) -> Result<Fit, Error> {
    fit_with_progress(corpus, None, params, &|_| ControlFlow::Continue(()))
}

/// Finds topics from proposed classes, so that topic `t` describes class `t`.
///
/// # Errors
/// As [`fit`], and if the classes do not match the documents or the topics.
pub fn fit_from_classes(corpus: &Corpus, classes: &Classes, params: &Params) -> Result<Fit, Error> {
    fit_with_progress(corpus, Some(classes), params, &|_| ControlFlow::Continue(()))
}

/// [`fit`] or [`fit_from_classes`], reporting the share done at each sweep to a callback that can
/// cancel the job.
///
/// # Errors
/// As [`fit_from_classes`], and [`Error::Cancelled`] when `progress` breaks.
pub fn fit_with_progress(
    corpus: &Corpus,
    classes: Option<&Classes>,
    params: &Params,
    progress: &(dyn Fn(f32) -> ControlFlow<()> + Sync),
) -> Result<Fit, Error> {
    fit_after(None, corpus, classes, params, progress)
}

/// Fits a corpus on top of the counts of an earlier model, if there is one.
pub(crate) fn fit_after(
    earlier: Option<&Model>,
    corpus: &Corpus,
    classes: Option<&Classes>,
    params: &Params,
    progress: &(dyn Fn(f32) -> ControlFlow<()> + Sync),
) -> Result<Fit, Error> {
    let vocabulary = corpus.vocabulary().max(earlier.map_or(0, Model::vocabulary));
    params.check(vocabulary, corpus.documents())?;
    classes.map_or(Ok(()), |classes| classes.check(corpus.documents(), params.topics))?;
    if corpus.occurrences() == 0 && earlier.is_none() {
        return Err(Error::Empty);
    }
    let problem = Problem {
        corpus,
        classes,
        earlier,
        params,
        vocabulary,
        schedule: Schedule::new(corpus, params.topics),
    };
    let likelihood = Likelihood::new(&problem);
    let meter =
        Meter { params, progress, done: AtomicUsize::new(0), cancelled: AtomicBool::new(false) };
    let runs = (0..params.chains)
        .into_par_iter()
        .map(|index| run(Chain::start(&problem, index), &likelihood, &meter));
    // Inside the pool, a lone chain does not have to wake it for every diagonal.
    let best = rayon::scope(|_| runs.try_reduce_with(|a, b| Ok(a.or_likelier(b))));
    let Run { chain, trace } = best.unwrap_or(Err(Error::Cancelled))?;
    let documents = chain
        .topics()
        .into_iter()
        .map(|topics| Document { mixture: mixture(&topics, params), topics });
    Ok(Fit {
        model: Model::from_counts(&chain.word_counts, params),
        documents: documents.collect(),
        trace,
    })
}

struct Run<'a> {
    chain: Chain<'a>,
    trace: Vec<TracePoint>,
}

impl Run<'_> {
    fn or_likelier(self, other: Self) -> Self {
        let end = |run: &Self| run.trace.last().map(|point| point.log_likelihood);
        if end(&other) > end(&self) { other } else { self }
    }
}

fn run<'a>(mut chain: Chain<'a>, likelihood: &Likelihood, meter: &Meter) -> Result<Run<'a>, Error> {
    let fixed = chain.problem.params.sweeps;
    let most =
        if chain.problem.corpus.occurrences() == 0 { 0 } else { fixed.unwrap_or(SWEEPS_TO_SETTLE) };
    let mut trace = vec![TracePoint { sweeps: 0, log_likelihood: likelihood.of(&chain) }];
    for sweeps in 1..=most {
        meter.count_sweep()?;
        chain.sweep();
        if sweeps.is_multiple_of(TRACE_STEP) || sweeps == most {
            trace.push(TracePoint { sweeps, log_likelihood: likelihood.of(&chain) });
            if fixed.is_none() && has_converged(&trace) {
                break;
            }
        }
    }
    Ok(Run { chain, trace })
}

/// Counts the sweeps of all chains for the progress callback.
struct Meter<'a> {
    params: &'a Params,
    progress: &'a (dyn Fn(f32) -> ControlFlow<()> + Sync),
    done: AtomicUsize,
    cancelled: AtomicBool,
}

impl Meter<'_> {
    fn count_sweep(&self) -> Result<(), Error> {
        const USUAL_SWEEPS: f32 = 100.0;
        let sweeps = self.done.fetch_add(1, Relaxed) as f32 / self.params.chains as f32;
        // With no fixed number of sweeps, the share can only creep towards 1.
        let share = sweeps / self.params.sweeps.map_or(sweeps + USUAL_SWEEPS, |fixed| fixed as f32);
        if self.cancelled.load(Relaxed) || (self.progress)(share).is_break() {
            self.cancelled.store(true, Relaxed);
            return Err(Error::Cancelled);
        }
        Ok(())
    }
}

fn mixture(topics: &[u16], params: &Params) -> Vec<f32> {
    let mut counts = vec![0.0; params.topics];
    topics.iter().for_each(|&topic| counts[usize::from(topic)] += 1.0);
    let total = topics.len() as f32 + params.topics as f32 * params.alpha;
    counts.iter().map(|count| (count + params.alpha) / total).collect()
}
