//! Latent Dirichlet allocation.

use std::iter::repeat_n;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use objdisc::lda::{Corpus, MAX_OCCURRENCES, Model, Params, fit_with_progress};
use pyo3::prelude::*;
use rayon::prelude::*;

use crate::arrays::{Any, array, matrix, vector, wrong_shape};
use crate::errors::raised;
use crate::jobs;
use crate::pickling::{self, Reduced};

/// A row of word counts for each document, laid out as SciPy's CSR. A dense matrix needs no `words`.
struct Counts {
    values: Vec<f64>,
    words: Option<Vec<u32>>,
    starts: Vec<usize>,
    vocabulary: usize,
}

impl Counts {
    fn new(counts: &Any<'_>) -> PyResult<Self> {
        if !counts.hasattr("tocsr")? {
            let (values, vocabulary) = matrix(counts, "counts")?;
            let starts = (0..=values.len()).step_by(vocabulary).collect();
            return Ok(Self { values, words: None, starts, vocabulary });
        }
        let rows = counts.call_method0("tocsr")?;
        rows.call_method0("check_format")?;
        let [_, vocabulary] = rows.getattr("shape")?.extract()?;
        Ok(Self {
            values: vector(&rows.getattr("data")?, "counts")?,
            words: Some(vector(&rows.getattr("indices")?, "indices")?),
            starts: vector(&rows.getattr("indptr")?, "indptr")?,
            vocabulary,
        })
    }

    /// Each document's occurrences, in order of word however the matrix is stored.
    fn documents(&self) -> Result<Vec<Vec<u32>>> {
        let total: f64 = self.values.iter().map(|count| count.max(0.0)).sum();
        ensure!(
            total <= MAX_OCCURRENCES as f64,
            "the counts sum to {total}, but at most {MAX_OCCURRENCES} are accepted"
        );
        let document = |(row, ends): (usize, &[usize])| {
            let mut words = Vec::new();
            for at in (ends[0]..ends[1]).filter(|&at| self.values[at] != 0.0) {
                let count = self.values[at];
                let word = self.words.as_ref().map_or((at - ends[0]) as u32, |words| words[at]);
                ensure!(
                    count == count as usize as f64,
                    "counts[{row}, {word}] is {count}, but must be a whole number from 0"
                );
                words.extend(repeat_n(word, count as usize));
            }
            words.sort_unstable();
            Ok(words)
        };
        self.starts.windows(2).enumerate().map(document).collect()
    }
}

/// Fits latent Dirichlet allocation by collapsed Gibbs sampling. Returns the topics, and each
/// document's mixture of them.
///
/// `counts` has a row of word counts for each document, and may be a SciPy sparse matrix. `alpha` and
/// `beta` are the priors on a document's topics and a topic's words. Without `sweeps` a chain runs
/// until its likelihood stops rising. Of the `chains`, the likeliest is kept.
#[pyfunction]
#[pyo3(signature = (counts, topics, *, alpha=0.1, beta=0.1, sweeps=None, chains=4, seed=0))]
pub fn lda<'py>(
    counts: &Any<'py>,
    topics: usize,
    alpha: f32,
    beta: f32,
    sweeps: Option<usize>,
    chains: usize,
    seed: u64,
) -> PyResult<(Topics, Any<'py>)> {
    let (py, counts, params) =
        (counts.py(), Counts::new(counts)?, Params { topics, alpha, beta, sweeps, chains, seed });
    let fit = jobs::run(py, move |progress| {
        let corpus = Corpus::from_words(&counts.documents()?, counts.vocabulary)?;
        Ok(fit_with_progress(&corpus, None, &params, progress)?)
    })?;
    let shape = [fit.documents.len(), topics];
    let mixtures = fit.documents.into_iter().flat_map(|document| document.mixture);
    Ok((Topics(Arc::new(fit.model)), array(py, mixtures.collect(), &shape)?))
}

/// The topics that `lda` found. They can be pickled.
#[pyclass(frozen, module = "objdisc")]
pub struct Topics(Arc<Model>);

#[pymethods]
impl Topics {
    /// For each topic, a row with the probability of each word.
    #[getter]
    fn phi<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>> {
        array(py, self.0.phi(), &[self.0.topics(), self.0.vocabulary()])
    }

    /// For each row of word counts, its mixture of the topics.
    fn infer<'py>(&self, counts: &Any<'py>) -> PyResult<Any<'py>> {
        let (py, counts, model) = (counts.py(), Counts::new(counts)?, self.0.clone());
        let documents = counts.starts.len() - 1;
        if counts.vocabulary != model.vocabulary() {
            return Err(wrong_shape(
                "counts",
                &[documents, counts.vocabulary],
                &format!("{} wide", model.vocabulary()),
            ));
        }
        let mixtures = jobs::run(py, move |progress| {
            let infer = |words: Vec<u32>| {
                progress(0.0).continue_value().context("cancelled")?;
                Ok(model.infer(&words).mixture)
            };
            counts.documents()?.into_par_iter().map(infer).collect::<Result<Vec<_>>>()
        })?;
        array(py, mixtures.concat(), &[documents, self.0.topics()])
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Reduced<'py>> {
        pickling::encoded::<Self>(py, &*self.0)
    }

    #[staticmethod]
    fn _from_bytes(bytes: &[u8]) -> PyResult<Self> {
        let model: Model = pickling::decoded(bytes)?;
        model.validate().map_err(raised)?;
        Ok(Self(Arc::new(model)))
    }
}
