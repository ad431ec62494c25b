//! The state of one Markov chain: a topic for each occurrence, and the counts that follow from
//! them.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use crate::gibbs::{Cell, Sampler};
use crate::schedule::Schedule;
use crate::table::{Table, stride};
use crate::{Classes, Corpus, MAX_REPEATS, Model, Params};

/// What all chains of a fit share.
pub(crate) struct Problem<'a> {
    pub corpus: &'a Corpus,
    pub classes: Option<&'a Classes<'a>>,
    /// A model whose counts stay in the tables, as those of documents that are no longer sampled.
    pub earlier: Option<&'a Model>,
    pub params: &'a Params,
    pub vocabulary: usize,
    pub schedule: Schedule,
}

impl Problem<'_> {
    fn class_of(&self, document: usize) -> Option<usize> {
        self.classes?.of_document[document]
    }

    /// A document's class and its prior on it, as a whole number of occurrences so that counts stay
    /// exact.
    pub(crate) fn class_prior(&self, document: usize) -> Option<(usize, f32)> {
        let prior = self.classes?.weight * self.corpus.span(document).len() as f32;
        Some((self.class_of(document)?, prior.round().min(MAX_REPEATS as f32)))
    }
}

/// What belongs to one shard of documents.
struct Shard {
    /// The topics of its cells' occurrences, by word shard.
    topics: Vec<Vec<u16>>,
    /// Its copy of the chain's totals while a diagonal is sampled.
    totals: Vec<f64>,
    rng: ChaCha8Rng,
}

pub(crate) struct Chain<'a> {
    pub problem: &'a Problem<'a>,
    /// `n_dj`, with the prior on each document's class added.
    pub document_counts: Table,
    /// `n_wj`.
    pub word_counts: Table,
    /// `n_j`.
    pub totals: Vec<f64>,
    shards: Vec<Shard>,
}

impl<'a> Chain<'a> {
    pub(crate) fn start(problem: &'a Problem<'a>, index: usize) -> Self {
        let (topics, documents) = (problem.params.topics, problem.corpus.documents());
        let mut chain = Self {
            problem,
            document_counts: Table::zeros(documents, topics),
            word_counts: Table::zeros(problem.vocabulary, topics),
            totals: vec![0.0; stride(topics)],
            shards: Vec::new(),
        };
        for (word, counts) in problem.earlier.iter().flat_map(|model| model.word_rows().enumerate())
        {
            chain
                .word_counts
                .row_mut(word)
                .iter_mut()
                .zip(counts)
                .for_each(|(slot, &count)| *slot = count as f32);
        }
        for document in 0..documents {
            if let Some((class, prior)) = problem.class_prior(document) {
                chain.document_counts.row_mut(document)[class] = prior;
            }
        }
        for shard in 0..problem.schedule.cells.len() {
            let mut rng = ChaCha8Rng::seed_from_u64(problem.params.seed);
            rng.set_stream((index as u64) << 32 | shard as u64);
            chain.add_shard(rng);
        }
        for row in chain.word_counts.rows() {
            chain.totals.iter_mut().zip(row).for_each(|(total, &count)| *total += f64::from(count));
        }
        chain
    }

    /// Gives the next shard's occurrences their first topics, and counts them.
    fn add_shard(&mut self, mut rng: ChaCha8Rng) {
        let Problem { schedule, params, .. } = self.problem;
        let shard = self.shards.len();
        let mut topics = Vec::new();
        for (cell, first_word) in schedule.cells[shard].iter().zip(&schedule.word_bounds) {
            let first_topics = cell.occurrences.iter().map(|occurrence| {
                let document = schedule.document_bounds[shard] + occurrence.document as usize;
                let topic = self
                    .problem
                    .class_of(document)
                    .unwrap_or_else(|| rng.random_range(0..params.topics));
                self.document_counts.row_mut(document)[topic] += 1.0;
                self.word_counts.row_mut(first_word + occurrence.word as usize)[topic] += 1.0;
                topic as u16
            });
            topics.push(first_topics.collect());
        }
        self.shards.push(Shard { topics, totals: Vec::new(), rng });
    }

    /// Draws every occurrence's topic once, a diagonal of the schedule's grid at a time.
    pub(crate) fn sweep(&mut self) {
        let Problem { schedule, params, vocabulary, .. } = self.problem;
        let sampler = Sampler::new(params, *vocabulary);
        let mut documents = self.document_counts.split(&schedule.document_bounds);
        let mut words = self.word_counts.split(&schedule.word_bounds);
        let count = self.shards.len();
        for diagonal in 0..count {
            let cells = self.shards.par_iter_mut().zip(&mut documents).zip(&mut words).enumerate();
            cells.for_each(|(index, ((shard, document_counts), word_counts))| {
                let cell = (index + diagonal) % count;
                shard.totals.clone_from(&self.totals);
                sampler.sample(Cell {
                    batches: &schedule.cells[index][cell],
                    topics: &mut shard.topics[cell],
                    document_counts,
                    word_counts,
                    totals: &mut shard.totals,
                    rng: &mut shard.rng,
                });
            });
            for (topic, total) in self.totals.iter_mut().enumerate() {
                *total += self.shards.iter().map(|shard| shard.totals[topic] - *total).sum::<f64>();
            }
            words.rotate_left(1);
        }
    }

    /// The topics of each document's occurrences, in the corpus's order.
    pub(crate) fn topics(&self) -> Vec<Vec<u16>> {
        let Problem { schedule, corpus, .. } = self.problem;
        let mut topics: Vec<_> = corpus.lengths().map(|length| vec![0; length]).collect();
        for ((shard, cells), &first) in
            self.shards.iter().zip(&schedule.cells).zip(&schedule.document_bounds)
        {
            for (drawn, cell) in shard.topics.iter().zip(cells) {
                for ((&topic, occurrence), &place) in
                    drawn.iter().zip(&cell.occurrences).zip(&cell.places)
                {
                    topics[first + occurrence.document as usize][place as usize] = topic;
                }
            }
        }
        topics
    }
}
