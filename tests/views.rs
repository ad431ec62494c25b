//! The view pipeline from end to end.

use std::ops::ControlFlow;
use std::sync::LazyLock;

use objdisc::eval::{Agreement, agreement};
use objdisc::geometry::Depth;
use objdisc::sim::TurntableParams;
use objdisc::views::{
    Described, Distance, Method, Model, Object, Params, discover, discover_described,
};
use objdisc::{Error, UNWATCHED, View};
use objdisc_benches::views::{Shot, classes, read_set, simulate, stripped};
use objdisc_tests::shared_data;

/// Six objects under two cameras.
static SHOTS: LazyLock<Vec<Shot>> =
    LazyLock::new(|| simulate(&TurntableParams { views_each: 48, ..Default::default() }).unwrap());

fn views(shots: &[Shot]) -> Vec<View> {
    shots.iter().map(|shot| shot.view.clone()).collect()
}

fn into(classes: usize) -> Params {
    Params { classes: Some(classes), ..Params::default() }
}

fn scores(shots: &[Shot], objects: &[Object]) -> Agreement {
    let truth: Vec<_> = shots.iter().map(|shot| &shot.object).collect();
    agreement(&truth, &classes(objects)).unwrap()
}

fn every_third(first: usize) -> Vec<Shot> {
    SHOTS[first..].iter().step_by(3).cloned().collect()
}

#[test]
fn objects_are_found_and_counted_across_cameras() {
    let found = discover(&views(&SHOTS), &Params::default()).unwrap();
    let scores = scores(&SHOTS, &found.objects);
    // Twelve loops, one for each object and camera.
    assert!(scores.clusters <= 7 && scores.purity == 1.0, "{scores:?}");
    let best = found.candidates.iter().max_by(|a, b| a.score.total_cmp(&b.score));
    assert_eq!(best.unwrap().classes, scores.clusters);
}

#[test]
fn one_tree_holds_objects_and_their_kinds() {
    let shots =
        simulate(&TurntableParams { objects: 18, views_each: 40, seed: 3, ..Default::default() })
            .unwrap();
    let found = discover(&views(&shots), &into(6)).unwrap();
    let kinds: Vec<_> = shots.iter().map(|shot| &shot.category).collect();
    assert!(agreement(&kinds, &classes(&found.objects)).unwrap().accuracy > 0.9);

    let objects: Vec<_> = shots.iter().map(|shot| &shot.object).collect();
    let cut: Vec<_> = found.tree.unwrap().cut(18).unwrap().into_iter().map(Some).collect();
    assert!(agreement(&objects, &cut).unwrap().accuracy > 0.9);
}

#[test]
fn every_method_and_distance_finds_the_objects() {
    let variants = [
        (Method::KMeans, None),
        (Method::Hierarchy, None),
        (Method::Hierarchy, Some(Distance::L1)),
        (Method::Manifold, Some(Distance::L1)),
        (Method::Manifold, Some(Distance::Cemd)),
    ];
    let shots = every_third(0);
    for (method, distance) in variants {
        let found = discover(&views(&shots), &Params { method, distance, ..into(6) }).unwrap();
        let scores = scores(&shots, &found.objects);
        assert!(scores.clusters == 6 && scores.nmi > 0.8, "{method:?} {distance:?}: {scores:?}");
    }
}

#[test]
fn the_published_method_sets_the_number_of_clusters_for_k_means() {
    let paper = Params { paper: true, ..Params::default() };
    let grown = discover(&views(&SHOTS), &paper).unwrap();
    let centered = discover(&views(&SHOTS), &Params { method: Method::KMeans, ..paper }).unwrap();
    assert!(grown.tree.is_none() && scores(&SHOTS, &grown.objects).nmi > 0.6);
    assert_eq!(centered.model.catalogue().classes(), grown.model.catalogue().classes());
}

#[test]
fn neither_threads_nor_order_change_the_result() {
    let mut views = views(&SHOTS);
    let with_threads = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| discover(&views, &into(9)).unwrap())
    };
    let alone = with_threads(1);
    for found in [with_threads(2), with_threads(8)] {
        assert!(found.objects == alone.objects && found.model == alone.model);
    }
    views.reverse();
    let reversed = classes(&discover(&views, &into(9)).unwrap().objects);
    let expected: Vec<_> = classes(&alone.objects).into_iter().rev().collect();
    assert_eq!(agreement(&expected, &reversed).unwrap().accuracy, 1.0);
}

#[test]
fn a_reloaded_model_classifies_as_the_fresh_one_does() {
    let folder = tempfile::tempdir().unwrap();
    let (path, unseen) = (folder.path().join("model"), every_third(1));
    for params in [into(6), Params { paper: true, ..Params::default() }] {
        let fresh = discover(&views(&every_third(0)), &params).unwrap().model;
        fresh.save(&path).unwrap();
        let reloaded = Model::load(&path).unwrap();
        let described: Vec<_> =
            unseen.iter().map(|shot| Described::new(&shot.view, &params).unwrap()).collect();
        let singly: Vec<_> =
            unseen.iter().map(|shot| fresh.classify(&shot.view).unwrap()).collect();
        assert!(reloaded.classify_described(&described, UNWATCHED).unwrap() == singly);
        assert!(params.paper || scores(&unseen, &singly).accuracy > 0.85);
    }
}

#[test]
fn a_new_object_is_unknown_until_it_is_learnt() {
    let (new, old): (Vec<_>, Vec<_>) = SHOTS.iter().cloned().partition(|shot| shot.object == "5");
    let found = discover(&views(&old), &into(5)).unwrap();
    let mut model = found.model;
    assert!(new.iter().all(|shot| model.classify(&shot.view).unwrap().class.is_none()));

    let learnt = classes(&model.learn(&views(&new)).unwrap());
    assert!(learnt.iter().all(|class| class.is_none_or(|class| class >= 5)));
    assert!(learnt.iter().flatten().count() > new.len() * 3 / 4, "{learnt:?}");
    assert_eq!(model.classify(&old[0].view).unwrap().class, found.objects[0].class);
}

#[test]
fn views_that_lack_depth_or_a_mask_join_those_that_have_them() {
    let lacking =
        |(at, shot): (usize, &Shot)| stripped(&shot.view, true, at % 3 != 1, at % 3 != 2).unwrap();
    let views: Vec<_> = SHOTS.iter().enumerate().map(lacking).collect();
    assert!(scores(&SHOTS, &discover(&views, &into(6)).unwrap().objects).accuracy > 0.95);
}

#[test]
fn depth_alone_is_enough_to_tell_shapes_apart() {
    let views: Vec<_> =
        SHOTS.iter().map(|shot| stripped(&shot.view, false, true, false).unwrap()).collect();
    let scores = scores(&SHOTS, &discover(&views, &into(6)).unwrap().objects);
    assert!(scores.nmi > 0.75, "{scores:?}");
}

#[test]
fn a_view_with_no_valid_depth_is_recognised_by_the_rest() {
    let found = discover(&views(&SHOTS), &into(6)).unwrap();
    let depth = SHOTS[0].view.depth().unwrap();
    let blind = Depth { metres: vec![0.0; depth.metres.len()], ..depth.clone() };
    let view = SHOTS[0].view.clone().with_depth(blind).unwrap();
    assert_eq!(found.model.classify(&view).unwrap().class, found.objects[0].class);
}

#[test]
fn an_empty_mask_is_named() {
    let mut views = views(&SHOTS[..9]);
    for at in [4, 7] {
        views[at] =
            views[at].clone().with_mask(vec![false; views[at].mask().unwrap().len()]).unwrap();
    }
    let message = discover(&views, &Params::default()).unwrap_err().to_string();
    assert!(message.starts_with("view 4 (counted from 0): the mask is empty"), "{message}");
}

#[test]
fn a_few_views_or_copies_of_one_give_as_many_classes_as_are_asked_for() {
    let few: Vec<_> = views(&SHOTS).into_iter().step_by(70).collect();
    for method in [Method::Manifold, Method::KMeans, Method::Hierarchy] {
        for count in 1..=few.len() {
            for classes in [1, count] {
                let found = discover(&few[..count], &Params { method, ..into(classes) }).unwrap();
                assert_eq!(found.model.catalogue().classes(), classes, "{method:?}, {count} views");
            }
        }
        let copies = discover(&vec![few[0].clone(); 40], &Params { method, ..Params::default() });
        assert_eq!(copies.unwrap().model.catalogue().classes(), 1);
        assert!(discover(&few, &Params { method, ..into(few.len() + 1) }).is_err());
    }
}

#[test]
fn bad_settings_and_no_views_are_refused() {
    let few = views(&SHOTS[..9]);
    let refusal = |views: &[View], params| discover(views, &params).unwrap_err().to_string();
    let with = |method, distance| Params { method, distance: Some(distance), ..into(2) };
    assert!(refusal(&[], into(2)).contains("no views"));
    assert!(refusal(&few, into(0)).contains("at least 1"));
    assert_eq!(refusal(&[], into(5000)), "classes is 5000, but must be at most 4096");
    assert!(refusal(&few, Params { paper: true, ..into(2) }).contains("its own number"));
    assert!(refusal(&few, with(Method::KMeans, Distance::L1)).contains("Euclidean"));
    assert!(refusal(&few, with(Method::Hierarchy, Distance::Cemd)).contains("CEMD"));

    let published = Described::new(&few[0], &Params { paper: true, ..Params::default() }).unwrap();
    let error = discover_described(&[published], &into(1), UNWATCHED).unwrap_err();
    assert!(error.to_string().contains("Published recipe"), "{error}");
}

#[test]
fn a_cancelled_job_changes_nothing() {
    let params = into(6);
    let described: Vec<_> =
        every_third(0).iter().map(|shot| Described::new(&shot.view, &params).unwrap()).collect();
    let stop =
        |share: f32| if share > 0.3 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
    assert!(matches!(discover_described(&described, &params, &stop), Err(Error::Cancelled)));

    let before = discover_described(&described[..60], &params, UNWATCHED).unwrap().model;
    let mut model = before.clone();
    assert!(matches!(model.learn_described(&described[60..], &stop), Err(Error::Cancelled)));
    assert!(model == before);
}

#[test]
fn real_objects_are_found() {
    let Some(_) = shared_data("views") else { return };
    let run = |shots: &[Shot], params| discover(&views(shots), &params).unwrap().objects;
    let [coil, washington, eth] =
        ["coil20", "washington", "eth80"].map(|name| read_set(name).unwrap());
    assert!(scores(&coil, &run(&coil, into(20))).accuracy >= 0.97);
    assert!(scores(&coil, &run(&coil, Params::default())).nmi >= 0.93);
    assert!(scores(&washington, &run(&washington, into(10))).nmi >= 0.90);
    assert!(scores(&eth, &run(&eth, into(40))).accuracy >= 0.80);
    let categories: Vec<_> = eth.iter().map(|shot| &shot.category).collect();
    assert!(agreement(&categories, &classes(&run(&eth, into(8)))).unwrap().accuracy >= 0.85);
}

#[test]
fn one_answer_for_each_object_names_all_its_views() {
    use objdisc::views::{Described, Label, discover_labeled};
    let turntable =
        objdisc::sim::TurntableParams { objects: 3, views_each: 24, ..Default::default() };
    let (shots, params) = (objdisc::sim::turntable(&turntable).unwrap(), Params::default());
    let views: Vec<_> =
        shots.iter().map(|shot| Described::new(&shot.view, &params).unwrap()).collect();
    let discover =
        |labels: &[Label]| discover_labeled(&views, labels, &params, objdisc::UNWATCHED).unwrap();
    let answer = |&object: &usize| Label { object, name: shots[object].object.to_string() };
    let mut first = discover(&[]);
    let asked = first.model.catalogue().classes().max(3);
    let labels: Vec<_> = first.questions().unwrap()[..asked].iter().map(answer).collect();

    let learnt = first.model.learn_labeled(&views, &labels, objdisc::UNWATCHED).unwrap();
    let again = discover(&labels);
    for (model, objects) in [(&first.model, learnt), (&again.model, again.objects)] {
        for (shot, object) in shots.iter().zip(objects) {
            assert_eq!(
                model.catalogue().name(object.class.unwrap()),
                Some(shot.object.to_string())
            );
        }
    }
}
