//! Gibbs sweeps and inference, on made-up text.

use criterion::{Criterion, Throughput};
use objdisc::lda::{Corpus, Params, fit};
use objdisc_benches::corpus::text_like;

const VOCABULARY: u32 = 1_000;
const SWEEPS: usize = 20;

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let mut group = criterion.benchmark_group("lda");
    for (documents, topics) in [(1_500, 5), (15_000, 5), (1_500, 50), (1_500, 200)] {
        let words = text_like(documents, VOCABULARY);
        let corpus = Corpus::from_words(&words, VOCABULARY as usize).unwrap();
        let params = Params { topics, sweeps: Some(SWEEPS), chains: 1, ..Params::default() };
        let size = format!("{documents} documents, {topics} topics");
        group.throughput(Throughput::Elements((corpus.occurrences() * SWEEPS) as u64));
        group.bench_function(format!("sweeps/{size}"), |bench| {
            bench.iter(|| fit(&corpus, &params).unwrap())
        });
        group.throughput(Throughput::Elements(words[0].len() as u64));
        let model = std::cell::LazyCell::new(|| fit(&corpus, &params).unwrap().model);
        group
            .bench_function(format!("infer/{size}"), |bench| bench.iter(|| model.infer(&words[0])));
    }
}
