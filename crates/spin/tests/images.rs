//! Spin images and their discrete words against a naive oracle.

use std::f32::consts::{FRAC_PI_2, SQRT_2};

use approx::assert_abs_diff_eq;
use objdisc_geometry::vector::{distance_squared, dot, sub, unit};
use objdisc_geometry::{Normal, Point};
use objdisc_spin::{
    Center, DiscreteVocabulary, Error, ImageParams, Images, Kind, Raster, spin_images,
    spin_images_at, spin_images_with_progress,
};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

type Oriented = (Vec<Point>, Vec<Option<Normal>>);

/// Points in a cube with random normals, some missing, some repeated and one astray.
fn cloud(count: usize, seed: u64) -> Oriented {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let mut vector = || [(); 3].map(|()| rng.random_range(-1.0..1.0));
    let mut points: Vec<Point> = (0..count).map(|_| vector()).collect();
    let normal = |direction| Normal { direction, curvature: 0.0 };
    let mut normals: Vec<_> = (0..count).map(|_| unit(vector()).map(normal)).collect();
    for at in (3..count).step_by(23) {
        (points[at - 1], points[at - 2], normals[at]) = ([f32::NAN; 3], points[at - 3], None);
    }
    points[count / 2] = [1e30; 3];
    (points, normals)
}

/// The image and the number of voters, with every node asked for its share of every vote.
fn oracle((points, normals): &Oriented, center: Center, params: &ImageParams) -> (Vec<f32>, u32) {
    let (Raster { rows, columns }, reach) = (params.raster, params.support / SQRT_2);
    let (mut nodes, mut voters) = (vec![(0.0, 0.0); rows * columns], 0);
    for (&point, normal) in points.iter().zip(normals) {
        let height = dot(sub(point, center.position), center.axis);
        let distance = distance_squared(point, center.position);
        let radial = (distance - height * height).abs().sqrt();
        let cosine = normal.map(|normal| dot(normal.direction, center.axis).abs());
        let ignores_normals = params.kind == Kind::Standard && params.support_cosine == 0.0;
        let faces = ignores_normals || cosine.is_some_and(|cosine| cosine >= params.support_cosine);
        if faces && distance > 0.0 && radial < reach && height.abs() < reach {
            voters += 1;
            let row = radial / reach * (rows - 1) as f32;
            let column = (height / reach + 1.0) / 2.0 * (columns - 1) as f32;
            let tent = |at: f32, node: usize| (1.0 - (at - node as f32).abs()).max(0.0);
            for (node, (total, angle)) in nodes.iter_mut().enumerate() {
                let weight = tent(row, node / columns) * tent(column, node % columns);
                *total += weight;
                *angle += weight * cosine.unwrap_or(1.0).min(1.0).acos();
            }
        }
    }
    let shares = nodes.iter().map(|node| node.0 / voters.max(1) as f32);
    let angles = nodes.iter().map(|node| if node.0 > 0.0 { node.1 / node.0 } else { 0.0 });
    (if params.kind == Kind::Standard { shares.collect() } else { angles.collect() }, voters)
}

fn images_of((points, normals): &Oriented, params: &ImageParams) -> Images {
    spin_images(points, normals, params).unwrap()
}

#[test]
fn images_of_any_raster_agree_with_the_oracle() {
    let odd = [Raster { rows: 2, columns: 2 }, Raster { rows: 7, columns: 4 }];
    let rasters = [Raster::THREE_BY_THREE, Raster::of_width(8), odd[0], odd[1]];
    let kinds =
        [(Kind::Standard, 0.0), (Kind::Standard, 0.5), (Kind::Angular, 0.0), (Kind::Angular, 0.3)];
    for (count, support) in [(5, 3.0), (100, 0.9), (1500, 2.0), (5000, 0.3)] {
        let cloud = cloud(count, count as u64);
        for (raster, (kind, support_cosine)) in
            rasters.into_iter().flat_map(|r| kinds.map(|k| (r, k)))
        {
            let params = ImageParams { support, raster, kind, support_cosine };
            let images = images_of(&cloud, &params);
            for (at, image) in images.iter().enumerate().step_by(count / 20 + 1) {
                let axis = cloud.1[at].map_or([f32::NAN; 3], |normal| normal.direction);
                let (expected, voters) =
                    oracle(&cloud, Center { position: cloud.0[at], axis }, &params);
                assert_eq!((images.voters()[at], image.is_some()), (voters, voters > 0));
                let epsilon = if kind == Kind::Standard { 1e-5 } else { 1e-3 };
                assert_abs_diff_eq!(image.unwrap_or(&expected), &expected[..], epsilon = epsilon);
            }
        }
    }
}

#[test]
fn standard_images_need_no_normals_and_take_any_center() {
    let cloud = cloud(200, 1);
    let center = Center { position: [0.1, 0.2, 0.3], axis: [0.0, 0.0, 1.0] };
    let params = ImageParams { support: 1.0, kind: Kind::Standard, ..ImageParams::default() };
    let images = spin_images_at(&cloud.0, None, &[center], &params).unwrap();
    assert_abs_diff_eq!(images.values(), &oracle(&cloud, center, &params).0[..], epsilon = 1e-6);
    let stretched = Center { axis: [0.0, 0.0, 7.0], ..center };
    assert_eq!(spin_images_at(&cloud.0, None, &[stretched], &params), Ok(images));
    let angular = spin_images_at(&cloud.0, None, &[center], &ImageParams::default());
    assert_eq!(angular, Err(Error::NoNormals));
}

#[test]
fn a_point_with_no_neighbors_has_no_image_and_the_rest_go_on() {
    let points = vec![[0.0; 3], [9.0; 3], [0.05, 0.0, 0.0]];
    let up = Some(Normal { direction: [0.0, 0.0, 1.0], curvature: 0.0 });
    for width in [1, 8, 128] {
        let params = ImageParams { raster: Raster::of_width(width), ..ImageParams::default() };
        let images = images_of(&(points.clone(), vec![up; 3]), &params);
        let size = Some((width + 1) * (2 * width + 1));
        assert_eq!(
            images.iter().map(|image| image.map(<[f32]>::len)).collect::<Vec<_>>(),
            [size, None, size]
        );
    }
    assert_eq!(images_of(&(vec![], vec![]), &ImageParams::default()).iter().len(), 0);
}

#[test]
fn images_do_not_depend_on_the_number_of_threads() {
    let cloud = cloud(3000, 2);
    let run = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| images_of(&cloud, &ImageParams { support: 0.5, ..ImageParams::default() }))
    };
    assert!(run(1) == run(2) && run(1) == run(8));
}

#[test]
fn bad_parameters_are_refused_by_name() {
    let ((points, normals), good) = (cloud(40_000, 3), ImageParams::default());
    for (params, name) in [
        (ImageParams { support: 0.0, ..good }, "the support is 0"),
        (ImageParams { support: f32::NAN, ..good }, "the support is NaN"),
        (ImageParams { support_cosine: -0.5, ..good }, "the support cosine is -0.5"),
        (ImageParams { raster: Raster::of_width(0), ..good }, "the raster's rows is 1"),
        (ImageParams { raster: Raster::of_width(usize::MAX), ..good }, "the raster's rows"),
        (ImageParams { raster: Raster::of_width(128), ..good }, "the number of image values"),
    ] {
        let message = spin_images(&points, &normals, &params).unwrap_err().to_string();
        assert!(message.starts_with(name), "{message}");
    }
    assert!(spin_images(&points, &normals[1..], &good).is_err());
}

#[test]
fn images_share_a_word_exactly_when_their_levels_agree() {
    for (kind, range, levels) in [(Kind::Angular, FRAC_PI_2, 3), (Kind::Standard, 1.0, 12)] {
        let images = images_of(
            &cloud(400, 4),
            &ImageParams { support: 0.6, kind, ..ImageParams::default() },
        );
        let vocabulary = DiscreteVocabulary::fit([&images], levels).unwrap();
        vocabulary.validate().unwrap();
        let level = |value: &f32| ((value / range * levels as f32) as usize).min(levels - 1);
        let spelt: Vec<Option<Vec<_>>> =
            images.iter().map(|i| Some(i?.iter().map(level).collect())).collect();
        let distinct: std::collections::BTreeSet<_> = spelt.iter().flatten().collect();
        assert!(distinct.len() == vocabulary.size() && (10..350).contains(&distinct.len()));
        for (word, spelling) in vocabulary.words(&images).unwrap().into_iter().zip(&spelt) {
            assert_eq!(
                word.and_then(|word| distinct.iter().nth(word as usize).copied()),
                spelling.as_ref()
            );
        }
    }
}

#[test]
fn a_vocabulary_knows_only_its_own_images() {
    let params = ImageParams { support: 0.8, ..ImageParams::default() };
    let images = images_of(&cloud(100, 5), &params);
    let vocabulary = DiscreteVocabulary::fit([&images], 256).unwrap();
    let unseen = vocabulary.words(&images_of(&cloud(300, 6), &params)).unwrap();
    assert_eq!(unseen, [None; 300]);
    let other = images_of(&cloud(100, 5), &ImageParams { kind: Kind::Standard, ..params });
    assert_eq!(vocabulary.words(&other), Err(Error::OtherImages));
    assert_eq!(DiscreteVocabulary::fit([&images, &other], 5), Err(Error::OtherImages));
    for levels in [0, 1, 257] {
        assert!(matches!(DiscreteVocabulary::fit([&images], levels), Err(Error::Parameter { .. })));
    }
}

#[test]
fn the_callback_can_cancel() {
    let ((points, normals), stop) = (cloud(1000, 0), |_| std::ops::ControlFlow::Break(()));
    let images = spin_images_with_progress(&points, &normals, &ImageParams::default(), &stop);
    assert_eq!(images.err(), Some(Error::Cancelled));
}
