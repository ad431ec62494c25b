use objdisc::scans::{Method, Params, discover};
use objdisc::{Cloud, Error, UNWATCHED};

use crate::{accuracy, params, reduced, vessel, vessels};

fn painted(cloud: Cloud, color: [u8; 3]) -> Cloud {
    let colors = vec![color; cloud.len()];
    cloud.with_colors(colors).unwrap()
}

fn scaled(cloud: &Cloud, unit: f32) -> Cloud {
    cloud.points().iter().map(|point| point.map(|value| value * unit)).collect()
}

const COLORS: [[u8; 3]; 3] = [[200, 30, 30], [30, 200, 30], [30, 30, 200]];

#[test]
fn colour_counts_where_it_goes_with_shape_and_a_cloud_may_lack_it() {
    let plain = vessels(&[0, 1, 2], 0..15);
    let colored =
        plain.iter().enumerate().map(|(at, cloud)| painted(cloud.clone(), COLORS[at / 15]));
    let mut clouds: Vec<_> = colored.collect();
    clouds[3] = plain[3].clone();
    let found = discover(&clouds, &Params { classes: Some(3), ..params() }).unwrap();
    assert!(found.model.uses_color() && !found.model.uses_intensity());
    assert_eq!(accuracy(&found.objects, 15), 1.0);
    let unseen = found.model.classify_scans(&reduced(&vessels(&[0, 1, 2], 20..30)), UNWATCHED);
    assert!(accuracy(&unseen.unwrap(), 10) >= 0.9);
}

#[test]
fn colours_and_intensities_that_are_a_matter_of_chance_do_not_count() {
    let decorate = |(at, cloud): (usize, Cloud)| {
        let intensities = vec![(1 + at * 7 % 5) as f32; cloud.len()];
        painted(cloud, COLORS[at % 3]).with_intensities(intensities).unwrap()
    };
    let clouds: Vec<_> = vessels(&[0, 1, 2], 0..30).into_iter().enumerate().map(decorate).collect();
    let model = discover(&clouds, &params()).unwrap().model;
    assert!(!model.uses_color() && !model.uses_intensity());
}

#[test]
fn intensities_on_another_scale_are_passed_over() {
    let lit = |cloud: Cloud, level: f32| cloud.with_intensities(vec![level; 300]).unwrap();
    let clouds = vessels(&[0, 1], 0..15).into_iter().enumerate();
    let clouds: Vec<_> =
        clouds.map(|(at, cloud)| lit(cloud, if at < 15 { 0.1 } else { 0.8 })).collect();
    let model = discover(&clouds, &params()).unwrap().model;
    assert!(model.uses_intensity());
    let classify = |cloud| model.classify(&cloud).unwrap().remove(0);
    assert_eq!(classify(lit(vessel(0, 99), 200.0)), classify(vessel(0, 99)));
}

#[test]
fn the_priors_decide_the_classes_of_lda_only() {
    let clouds = vessels(&[0, 1, 2], 0..12);
    let run = |method, prior| {
        let params = Params { method, alpha: prior, beta: prior, classes: Some(3), ..params() };
        accuracy(&discover(&clouds, &params).unwrap().objects, 12)
    };
    assert_eq!([run(Method::Lda, None), run(Method::Rank, Some(1e5))], [1.0; 2]);
    assert!(run(Method::Lda, Some(1e5)) < 0.9);
}

#[test]
fn one_cloud_in_another_unit_is_named_and_changes_nothing() {
    let mut clouds = vessels(&[0, 1], 0..6);
    let mut model = discover(&clouds, &params()).unwrap().model;
    let (before, original) = (model.clone(), clouds[2].clone());
    for unit in [1000.0, 100.0, 0.001] {
        clouds[2] = scaled(&original, unit);
        for refusal in
            [discover(&clouds, &params()).unwrap_err(), model.learn(&clouds).unwrap_err()]
        {
            assert!(matches!(refusal, Error::MixedUnits { scan: 2, scans: 1, .. }), "{refusal}");
        }
    }
    assert_eq!(model, before);
}

#[test]
fn objects_of_all_sizes_are_not_taken_for_another_unit() {
    let clouds: Vec<_> = (0..12).map(|at| scaled(&vessel(1, 0), 2.5_f32.powi(at))).collect();
    assert_eq!(discover(&clouds, &params()).unwrap().objects.len(), 12);
}

#[test]
fn missing_returns_written_as_zeros_are_no_part_of_an_object() {
    let model = discover(&vessels(&[0, 1], 0..6), &params()).unwrap().model;
    let clean = vessel(1, 50);
    for zeros in [1, 900] {
        let padded = Cloud::from([clean.points(), &vec![[0.0; 3]; zeros]].concat());
        assert_eq!(model.classify(&padded).unwrap(), model.classify(&clean).unwrap());
    }
    let nothing = model.classify(&Cloud::from(vec![[0.0_f32; 3]; 9])).unwrap().remove(0);
    assert!(nothing.is_scrap() && !nothing.is_unknown());
    assert!(model.classify(&vessel(3, 0)).unwrap()[0].is_unknown());
}
