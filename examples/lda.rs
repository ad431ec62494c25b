//! Finds the topics of a few sentences with `objdisc-lda` alone, and reads a new sentence by them.

use objdisc_lda::{Corpus, Error, Params, fit};

const SENTENCES: [&str; 6] = [
    "laser scan point cloud scan point",
    "point cloud normal laser cloud scan",
    "normal scan laser point normal cloud",
    "wheel motor battery wheel gear motor",
    "battery gear motor wheel battery gear",
    "motor wheel gear battery laser scan",
];

fn main() -> Result<(), Error> {
    let mut vocabulary: Vec<&str> =
        SENTENCES.iter().flat_map(|sentence| sentence.split(' ')).collect();
    vocabulary.sort_unstable();
    vocabulary.dedup();
    // A number beyond the vocabulary stands for any word that is not in it.
    let number = |word| vocabulary.binary_search(&word).unwrap_or(vocabulary.len()) as u32;
    let words_of = |sentence: &'static str| Vec::from_iter(sentence.split(' ').map(number));

    let corpus = Corpus::from_words(&SENTENCES.map(words_of), vocabulary.len())?;
    let found = fit(&corpus, &Params { topics: 2, ..Params::default() })?;
    for (topic, phi) in found.model.phi().chunks(vocabulary.len()).enumerate() {
        let mut ranked: Vec<_> = vocabulary.iter().zip(phi).collect();
        ranked.sort_by(|a, b| b.1.total_cmp(a.1));
        println!("topic {topic}: {:.2?}", &ranked[..4]);
    }
    for (sentence, document) in SENTENCES.iter().zip(&found.documents) {
        println!("{:.2?} {sentence}", document.mixture);
    }

    let sentence = "flat battery motor wheel";
    let inferred = found.model.infer(&words_of(sentence));
    println!(
        "{:.2?} {sentence} (new; {:.0}% unseen)",
        inferred.mixture,
        100.0 * inferred.unseen_share
    );
    Ok(())
}
