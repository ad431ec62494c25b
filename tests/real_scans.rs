//! The scan pipeline on the evaluation data. The `accuracy` benchmark has the full figures.

use objdisc::Axis;
use objdisc::eval::Agreement;
use objdisc::scans::{Params, discover};
use objdisc_benches::LabeledScans;
use objdisc_tests::shared_data;

fn score(set: &LabeledScans, params: &Params) -> Agreement {
    set.score(&discover(&set.clouds, params).unwrap().objects).unwrap()
}

fn check_objects(name: &str, up: Axis, least_accuracy: f64) {
    let Some(folder) = shared_data(name) else { return };
    let set = LabeledScans::objects(&folder, 1, up).unwrap();
    let given = score(&set, &set.params(0));
    assert!(given.accuracy >= least_accuracy, "{given:?}");
    let chosen = score(&set, &Params { classes: None, ..set.params(0) });
    assert!(chosen.nmi >= given.nmi - 0.07, "{chosen:?} against {given:?}");
}

#[test]
fn street_objects_are_sorted() {
    check_objects("objects/sydney", Axis::NegZ, 0.85);
}

#[test]
fn airborne_objects_are_sorted() {
    check_objects("objects/dales", Axis::Z, 0.96);
}

#[test]
fn tableware_is_sorted() {
    check_objects("objects/tableware", Axis::NegY, 0.98);
}

#[test]
fn clutter_does_not_take_over_the_classes_of_whole_streets() {
    let Some(folder) = shared_data("scans/streets") else { return };
    let set = LabeledScans::scans(&folder, Axis::NegZ).unwrap();
    let found = score(&set, &set.params(0));
    assert!(found.accuracy >= 0.7, "{found:?}");
}
