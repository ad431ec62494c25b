use std::sync::LazyLock;

use objdisc::classes::Error::{EmptyLabel, LabelWithoutObject, LabelsDisagree};
use objdisc::scans::{Discovery, Label, Model, Object, Params, Scan, discover_labeled};
use objdisc::{Cloud, Error, UNWATCHED};

use crate::{params, reduced, vessels};

const EACH: usize = 12;

static SCANS: LazyLock<Vec<Scan>> =
    LazyLock::new(|| reduced(&vessels(&[0, 1, 2, 3], 0..EACH as u64)));

fn labels(pairs: &[(usize, &str)]) -> Vec<Label> {
    pairs.iter().map(|&(scan, name)| Label { scan, segment: 0, name: name.into() }).collect()
}

fn discover(classes: usize, pairs: &[(usize, &str)]) -> Discovery {
    let params = Params { classes: Some(classes), ..params() };
    discover_labeled(&SCANS, &labels(pairs), &params, UNWATCHED).unwrap()
}

/// For each kind, the name that all its objects have.
fn names(model: &Model, objects: &[Object]) -> Vec<String> {
    let name = |kind: &[Object]| {
        assert!(
            kind.iter().all(|object| object.class == kind[0].class),
            "a kind is in two classes"
        );
        model.catalogue().name(kind[0].class.unwrap()).unwrap_or_default()
    };
    objects.chunks(EACH).map(name).collect()
}

#[test]
fn the_first_questions_cover_every_kind_and_allow_for_the_answers() {
    let kinds = |questions: &[usize]| {
        let mut kinds: Vec<_> = questions.iter().map(|object| object / EACH).collect();
        kinds.sort_unstable();
        kinds
    };
    assert_eq!(kinds(&discover(4, &[]).questions().unwrap()[..4]), [0, 1, 2, 3]);
    let next = discover(4, &[(0, "pole"), (30, "drum")]).questions().unwrap();
    assert_eq!(kinds(&next[..2]), [1, 3]);
    assert!(!next.contains(&0) && !next.contains(&30));
}

#[test]
fn one_name_merges_two_classes_and_the_others_stay_unnamed() {
    let found = discover(4, &[(0, "thing"), (40, "thing")]);
    assert_eq!(names(&found.model, &found.objects), ["thing", "", "", "thing"]);
    assert_eq!(found.model.catalogue().classes(), 3);
}

#[test]
fn two_names_split_a_class() {
    let found = discover(1, &[(0, "pole"), (12, "cone"), (24, "drum"), (36, "funnel")]);
    assert_eq!(names(&found.model, &found.objects), ["pole", "cone", "drum", "funnel"]);
}

#[test]
fn a_labelled_object_keeps_its_label_against_all_its_neighbours() {
    let mut found = discover(4, &[(0, "pole"), (1, "cone"), (2, "pole"), (12, "cone")]);
    let cone = found.model.catalogue().find("cone");
    assert_eq!((found.objects[1].class, found.objects[1].confidence), (cone, 1.0));
    found.model.learn(&vessels(&[0, 1], 100..400)).unwrap();
    assert_eq!(found.model.catalogue().labeled().count(), 4);
    assert_eq!(found.model.classify_scans(&SCANS[1..2], UNWATCHED).unwrap()[0].class, cone);
}

#[test]
fn a_labelled_scrap_has_its_class() {
    let scans = [&SCANS[..], &reduced(&[Cloud::from(vec![[1.0_f32; 3]])])].concat();
    let found = discover_labeled(&scans, &labels(&[(48, "speck")]), &params(), UNWATCHED).unwrap();
    assert_eq!(found.model.catalogue().name(found.objects[48].class.unwrap()).unwrap(), "speck");
    found.model.validate().unwrap();
}

#[test]
fn learning_names_merges_and_splits_and_keeps_the_numbers() {
    let Discovery { mut model, objects: before, .. } = discover(4, &[]);
    let mut teach = |pairs: &[(usize, &str)]| {
        let objects = model.learn_labeled(&SCANS, &labels(pairs), UNWATCHED).unwrap();
        (names(&model, &objects), objects)
    };
    let (named, objects) = teach(&[(0, "pole"), (12, "cone")]);
    assert_eq!(named, ["pole", "cone", "", ""]);
    assert!(objects.iter().zip(&before).all(|(now, then)| now.class == then.class));

    let (named, objects) = teach(&[(36, "cone")]);
    assert_eq!(named, ["pole", "cone", "", "cone"]);
    assert_eq!(objects[36].class, before[12].class);

    assert_eq!(teach(&[(36, "funnel")]).0, ["pole", "cone", "", "funnel"]);
    let (named, objects) = teach(&[(0, "post")]);
    assert_eq!(named, ["post", "cone", "", "funnel"]);
    assert_eq!(objects[0].class, before[0].class);
}

#[test]
fn bad_labels_are_refused_by_their_place() {
    let mut model = discover(4, &[]).model;
    let before = model.clone();
    for (labels, fault) in [
        (labels(&[(0, "a"), (48, "b")]), LabelWithoutObject(1)),
        (vec![Label { scan: 0, segment: 1, name: "a".into() }], LabelWithoutObject(0)),
        (labels(&[(0, "a"), (1, "b"), (0, "c")]), LabelsDisagree(0, 2)),
        (labels(&[(0, "")]), EmptyLabel(0)),
    ] {
        let discovered = discover_labeled(&SCANS, &labels, &params(), UNWATCHED).unwrap_err();
        for refusal in [discovered, model.learn_labeled(&SCANS, &labels, UNWATCHED).unwrap_err()] {
            assert!(matches!(&refusal, Error::Classes(found) if *found == fault), "{refusal}");
        }
    }
    assert_eq!(model, before);
}
