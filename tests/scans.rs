//! The scan pipeline on simulated rooms.

use std::ops::ControlFlow;
use std::sync::LazyLock;

use approx::assert_abs_diff_eq;
use objdisc::scans::{Discovery, Method, Model, Object, Params, Scan, discover, discover_scans};
use objdisc::sim::{CorpusParams, Kind, Sensor};
use objdisc::{ClassId, Cloud, Error, UNWATCHED, classes};
use objdisc_benches::LabeledScans;

const KNOWN: [Kind; 3] = [Kind::Balloon, Kind::Box, Kind::Chair];

fn rooms(kinds: &[Kind], scans: usize, seed: u64) -> LabeledScans {
    let sensor = Sensor { pan_step: 0.5, tilt_step: 0.5, ..Sensor::default() };
    let corpus = CorpusParams { kinds: kinds.to_vec(), objects: 6 * scans, scans, sensor, seed };
    LabeledScans::rooms(&corpus).unwrap()
}

static ROOMS: LazyLock<LabeledScans> = LazyLock::new(|| rooms(&KNOWN, 8, 0));
static FOUND: LazyLock<Discovery> =
    LazyLock::new(|| discover(&ROOMS.clouds, &ROOMS.params(0)).unwrap());

fn classify(model: &Model, clouds: &[Cloud]) -> Vec<Object> {
    let scans: Vec<_> =
        clouds.iter().map(|cloud| Scan::new(cloud, model.params()).unwrap()).collect();
    model.classify_scans(&scans, UNWATCHED).unwrap()
}

fn accuracy(set: &LabeledScans, params: &Params) -> f64 {
    set.score(&discover(&set.clouds, params).unwrap().objects).unwrap().accuracy
}

fn heaviest(object: &Object) -> Option<ClassId> {
    let shares = object.mixture.iter().enumerate();
    shares.max_by(|a, b| a.1.total_cmp(b.1)).map(|(topic, _)| ClassId(topic))
}

#[test]
fn the_papers_five_classes_are_found_in_whole_scans() {
    let set = LabeledScans::rooms(&CorpusParams::paper_b()).unwrap();
    let found = accuracy(&set, &set.params(0));
    assert!(found >= 0.95, "{found}");
}

#[test]
fn neither_up_nor_the_number_of_classes_is_needed() {
    let found = discover(&ROOMS.clouds, &Params::default()).unwrap();
    assert!(ROOMS.score(&found.objects).unwrap().nmi >= 0.85);
    let classes = found.model.catalogue().classes();
    let (tree, mut objects) = (found.tree.unwrap(), found.objects);
    objects.retain(|object| !object.is_scrap());
    let found: Vec<_> = objects.iter().map(|object| Some(object.class?.0)).collect();
    assert_eq!(
        objdisc::eval::agreement(&tree.cut(classes).unwrap(), &found).unwrap().accuracy,
        1.0
    );
}

#[test]
fn every_method_does_better_than_chance() {
    for method in [Method::Rank, Method::Lda, Method::Growing, Method::Hierarchy, Method::Manifold]
    {
        let found = accuracy(&ROOMS, &Params { method, ..ROOMS.params(0) });
        assert!(found >= if method == Method::Growing { 0.4 } else { 0.6 }, "{method:?}: {found}");
    }
    assert!(accuracy(&ROOMS, &Params { paper: true, ..ROOMS.params(0) }) >= 0.6);
    let baseline = Params { paper: true, method: Method::Hierarchy, ..ROOMS.params(0) };
    assert_eq!(
        discover(&ROOMS.clouds, &baseline).unwrap().model.catalogue().classes(),
        KNOWN.len()
    );
}

#[test]
fn mixtures_sum_to_one_and_every_point_has_a_label() {
    for object in FOUND.objects.iter().filter(|object| !object.is_scrap()) {
        assert_abs_diff_eq!(object.mixture.iter().sum::<f32>(), 1.0, epsilon = 1e-4);
        assert_eq!(object.topics.len(), object.indices.len());
    }
    let objects = FOUND.objects.iter().filter(|object| object.scan == 0);
    let labels = objdisc::scans::point_labels(ROOMS.clouds[0].len(), objects.clone());
    let in_segments: usize = objects.clone().map(|object| object.indices.len()).sum();
    assert_eq!(labels.iter().filter(|label| label.segment.is_some()).count(), in_segments);
    for object in objects {
        let label = labels[object.indices[0] as usize];
        assert_eq!((label.segment, label.class), (Some(object.segment as u32), object.class));
    }
}

#[test]
fn one_seed_gives_one_result_at_any_thread_count() {
    for params in [Params::default(), Params { paper: true, ..ROOMS.params(0) }] {
        let [one, two, eight] = [1, 2, 8].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let found = pool.install(|| discover(&ROOMS.clouds[..4], &params)).unwrap();
            (found.objects, found.model, found.candidates)
        });
        assert!(one == two && one == eight);
    }
}

#[test]
fn a_reloaded_model_classifies_as_the_fresh_one() {
    let (folder, unseen) = (tempfile::tempdir().unwrap(), rooms(&KNOWN, 3, 1));
    let published = discover(&ROOMS.clouds, &Params { paper: true, ..ROOMS.params(0) }).unwrap();
    for model in [&FOUND.model, &published.model] {
        let path = folder.path().join("model.objdisc");
        model.save(&path).unwrap();
        assert!(
            classify(&Model::load(&path).unwrap(), &unseen.clouds)
                == classify(model, &unseen.clouds)
        );
    }
    assert!(unseen.score(&classify(&FOUND.model, &unseen.clouds)).unwrap().accuracy >= 0.85);
}

#[test]
fn unit_place_and_heading_do_not_matter() {
    let usual = ROOMS.score(&FOUND.objects).unwrap().accuracy;
    let moves: [fn([f64; 3]) -> [f64; 3]; 3] = [
        |point| point.map(|value| value * 1000.0),
        |[x, y, z]| [x + 500_000.123, y + 4_900_000.456, z + 30.0],
        |[x, y, z]| [0.6 * x - 0.8 * y, 0.8 * x + 0.6 * y, z],
    ];
    for to in moves {
        assert_abs_diff_eq!(
            accuracy(&ROOMS.moved(to).unwrap(), &ROOMS.params(0)),
            usual,
            epsilon = 0.03
        );
    }
}

#[test]
fn a_new_kind_is_unknown_until_it_is_learnt_and_then_has_a_topic() {
    let mut model = FOUND.model.clone();
    let people = rooms(&[Kind::Person], 1, 2);
    let found = |model: &Model| -> Vec<Object> {
        let objects = classify(model, &people.clouds);
        people.matches(&objects).into_iter().filter_map(|(_, object)| object.cloned()).collect()
    };
    assert!(found(&model).iter().filter(|object| object.class.is_none()).count() >= 5);

    model.learn(&rooms(&[Kind::Person, Kind::Box], 6, 3).clouds).unwrap();
    let new = Some(ClassId(KNOWN.len()));
    assert!(
        found(&model).iter().filter(|each| each.class == new && heaviest(each) == new).count() >= 5
    );
    let again = classify(&model, &ROOMS.clouds);
    let kept = again.iter().zip(&FOUND.objects).filter(|(now, then)| now.class == then.class);
    assert!(20 * kept.count() >= 19 * again.len());
}

#[test]
fn scans_in_another_unit_are_not_learnt() {
    let mut model = FOUND.model.clone();
    for (unit, how) in [(1000.0, "larger"), (0.01, "smaller")] {
        let scaled = ROOMS.moved(|point| point.map(|value| value * unit)).unwrap();
        let refusal = model.learn(&scaled.clouds).unwrap_err();
        assert!(matches!(refusal, Error::OtherUnit { .. }) && refusal.to_string().contains(how));
    }
    assert_eq!(model, FOUND.model);
}

fn degenerate_clouds() -> Vec<Cloud> {
    let line: Vec<_> = (0..5000).map(|at| [at as f32, 0.0, 0.0]).collect();
    let plane: Vec<_> = (0..10_000).map(|at| [(at % 100) as f32, (at / 100) as f32, 0.0]).collect();
    let stray = [&plane[..], &[[1e30; 3]]].concat();
    [vec![], vec![[f32::NAN; 3]; 10], vec![[1.0; 3]; 1_000_000], line, plane, stray]
        .map(Cloud::from)
        .into()
}

#[test]
fn clouds_with_no_objects_cannot_be_learnt_from_but_can_be_classified() {
    let clouds = degenerate_clouds();
    for clouds in [&clouds[..0], &clouds[..3], &clouds[4..]] {
        let refusal = discover(clouds, &Params::default()).unwrap_err();
        assert!(matches!(refusal, Error::Classes(classes::Error::NoObjects)), "{refusal}");
    }
    assert!(classify(&FOUND.model, &clouds).iter().all(|object| object.class.is_none()));
    let mut model = FOUND.model.clone();
    assert!(model.learn(&clouds[..3]).unwrap().is_empty());
    assert_eq!(model.catalogue().classes(), KNOWN.len());
}

#[test]
fn every_cut_out_cloud_is_one_object_and_those_with_no_extent_have_no_class() {
    for paper in [false, true] {
        let params = Params {
            segmented: true,
            classes: Some(2),
            paper,
            scale: Some(140.0),
            ..Params::default()
        };
        let objects = discover(&degenerate_clouds(), &params).unwrap().objects;
        let classed: Vec<_> = objects.iter().map(|object| object.class.is_some()).collect();
        // A line has no normals, and so none of the published words.
        assert_eq!(classed, [false, false, false, !paper, true, true]);
        assert_eq!(objects[4].class, objects[5].class);
    }
}

#[test]
fn bad_parameters_are_named() {
    let usual = Params::default();
    let refusal = |params| discover(&ROOMS.clouds[..1], &params).unwrap_err().to_string();
    for value in [0.0, -1.0, f32::NAN, f32::INFINITY].map(Some) {
        assert!(refusal(Params { scale: value, ..usual }).contains("scale"));
        assert!(refusal(Params { plane_tolerance: value, ..usual }).contains("plane tolerance"));
        assert!(refusal(Params { gap: value, ..usual }).contains("gap"));
        assert!(refusal(Params { support: value, ..usual }).contains("support"));
        assert!(refusal(Params { alpha: value, ..usual }).contains("alpha"));
        assert!(refusal(Params { beta: value, ..usual }).contains("beta"));
    }
    assert!(refusal(Params { classes: Some(0), ..usual }).contains("classes is 0"));
    assert!(refusal(Params { classes: Some(50), ..usual }).contains("50 classes were asked for"));
    assert!(refusal(Params { paper: true, ..usual }).contains("needs the number of classes"));
}

#[test]
fn a_published_model_takes_only_its_own_scans_and_does_not_learn() {
    let params = Params { paper: true, ..ROOMS.params(0) };
    let mut model = discover(&ROOMS.clouds[..2], &params).unwrap().model;
    let scan = Scan::new(&ROOMS.clouds[0], &ROOMS.params(0)).unwrap();
    assert!(matches!(model.classify_scans(&[scan], UNWATCHED), Err(Error::Published(_))));
    assert!(matches!(model.learn(&ROOMS.clouds[..1]), Err(Error::Published(_))));
}

#[test]
fn a_job_cancelled_at_any_stage_changes_nothing() {
    let params = ROOMS.params(0);
    let scans = [0, 1].map(|at| Scan::new(&ROOMS.clouds[at], &params).unwrap());
    let mut model = FOUND.model.clone();
    for stop in [0.0, 0.55, 0.85, 1.0] {
        let progress =
            |share| if share >= stop { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        assert!(matches!(discover_scans(&scans, &params, &progress), Err(Error::Cancelled)));
        assert!(matches!(model.learn_scans(&scans, &progress), Err(Error::Cancelled)));
        assert!(model == FOUND.model);
    }
}
