//! What a model makes of objects that it was not trained on.

use objdisc::UNWATCHED;
use objdisc::scans::Model;
use objdisc_benches::Result;
use objdisc_benches::table::mean;

use crate::sets::{Set, header_of_sets, row_of_sets};

/// The most kinds of a set that are left out in turn.
const TURNS: usize = 10;

fn some_kinds(set: &Set) -> impl Iterator<Item = (u64, &str)> {
    let kinds = set.kinds();
    (0..).zip(kinds.clone().into_iter().step_by(kinds.len().div_ceil(TURNS)))
}

fn table<const N: usize>(
    names: [&str; N],
    turn: impl Fn(&Set, u64, &str) -> Result<[f64; N]>,
) -> Result<()> {
    header_of_sets("Mean over the kinds");
    let of_set = |set| some_kinds(set).map(|(seed, kind)| turn(set, seed, kind)).collect();
    let sets = Set::all()?;
    let turns = sets.iter().map(of_set).collect::<Result<Vec<Vec<_>>>>()?;
    for (at, name) in names.into_iter().enumerate() {
        let scores = turns.iter().map(|turns| mean(turns.iter().map(|turn| turn[at])));
        row_of_sets(name, &scores.collect::<Vec<_>>());
    }
    Ok(())
}

fn unknown(model: &Model, set: &Set) -> Result<f64> {
    let objects = model.classify_scans(&set.scans, UNWATCHED)?;
    Ok(mean(objects.iter().map(|object| f64::from(object.is_unknown()))))
}

/// Trains on half of a set without one kind, and classifies that kind and the other half.
pub fn novelty() -> Result<()> {
    table(["left-out kind unknown", "others unknown"], |set, seed, absent| {
        let [train, test] = set.filter(|_, label| label != absent).deal(seed);
        let model = train.discover(true, seed)?.model;
        Ok([unknown(&model, &set.filter(|_, label| label == absent))?, unknown(&model, &test)?])
    })
}

/// Feeds a set in three batches, with one kind absent from the first.
pub fn learning() -> Result<()> {
    table(["accuracy after learning", "late kind has a new class"], |set, seed, late| {
        let [first, second, third] = set.filter(|_, label| label != late).deal(seed);
        let newcomers = set.filter(|_, label| label == late);
        let mut model = first.discover(true, seed)?.model;
        let known = model.catalogue().classes();
        for (others, newcomers) in [second, third].into_iter().zip(newcomers.deal::<2>(seed)) {
            model.learn_scans(&[others.scans, newcomers.scans].concat(), UNWATCHED)?;
        }
        let late = model.classify_scans(&newcomers.scans, UNWATCHED)?;
        let welcomed =
            late.iter().map(|object| f64::from(object.class.is_some_and(|of| of.0 >= known)));
        Ok([set.accuracy(&model.classify_scans(&set.scans, UNWATCHED)?)?, mean(welcomed)])
    })
}
