//! The features of drawn views, whose right values are known.

use objdisc_geometry::{Depth, Intrinsics, Rgb, View};
use objdisc_signature::{
    Completion, Error, Part, Recipe, Signature, phog, rgb_histogram, view_vfh,
};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const SIDE: usize = 100;
const CAMERA: Intrinsics = Intrinsics { fx: 500.0, fy: 500.0, cx: 49.5, cy: 49.5 };
const RED: Rgb = [160, 30, 20];
const GREEN: Rgb = [30, 150, 40];
const TABLE: Rgb = [180; 3];

/// A value for each pixel, from its offset from the middle.
fn draw<T>(pixel: impl Fn(f32, f32) -> T) -> Vec<T> {
    (0..SIDE * SIDE).map(|at| pixel((at % SIDE) as f32 - 49.5, (at / SIDE) as f32 - 49.5)).collect()
}

fn unmasked_disc(radius: f32, color: Rgb, backdrop: Rgb) -> View {
    let colors = draw(|x, y| if x.hypot(y) < radius { color } else { backdrop });
    View::new(SIDE, SIDE).with_colors(colors).unwrap()
}

fn disc(radius: f32, color: Rgb, backdrop: Rgb) -> View {
    unmasked_disc(radius, color, backdrop).with_mask(draw(|x, y| x.hypot(y) < radius)).unwrap()
}

fn with_depth(view: View, depth: impl Fn(f32, f32) -> f32) -> View {
    view.with_depth(Depth { metres: draw(depth), intrinsics: CAMERA }).unwrap()
}

fn standard(view: &View) -> Signature {
    Signature::new(view, Recipe::Standard).unwrap()
}

fn part_of(row: &[f32], wanted: Part) -> &[f32] {
    &row[Recipe::Standard.parts().find(|(part, _)| *part == wanted).unwrap().1]
}

fn apart(a: &View, b: &View, part: Part) -> f32 {
    let (a, b) = (standard(a), standard(b));
    let pairs = part_of(a.values(), part).iter().zip(part_of(b.values(), part));
    pairs.map(|(a, b)| (a - b).powi(2)).sum::<f32>().sqrt()
}

#[test]
fn the_rgb_histogram_counts_the_masked_pixels() {
    let colors = vec![[255, 0, 0], [255, 0, 0], [0, 43, 255], [9, 9, 9]];
    let view =
        View::new(2, 2).with_colors(colors).unwrap().with_mask(vec![true, true, true, false]);
    let found = rgb_histogram(&view.unwrap()).unwrap();
    assert_eq!((found[180], found[11], found.iter().sum::<f32>()), (2.0 / 3.0, 1.0 / 3.0, 1.0));
}

#[test]
fn the_phog_of_a_square_has_each_side_in_its_own_cells() {
    let view = View::new(SIDE, SIDE).with_mask(draw(|x, y| x.abs().max(y.abs()) < 30.0)).unwrap();
    let found = phog(&view).unwrap();
    let (whole, quarters) = (&found[..12], &found[12..60]);
    for direction in [0, 3, 6, 9] {
        assert!((whole[direction] - 1.0 / 12.0).abs() < 0.005, "{whole:?}");
    }
    // The top left quarter grows lighter to the right and downwards, and no other way.
    assert!(quarters[0] > 0.035 && quarters[3] > 0.035 && quarters[6] + quarters[9] < 1e-6);
}

#[test]
fn the_published_join_has_a_third_of_its_mass_in_each_part() {
    let view = with_depth(disc(30.0, RED, TABLE), |x, y| 1.0 + 2e-5 * (x * x + y * y));
    let signature = Signature::new(&view, Recipe::Published).unwrap();
    for (part, place) in Recipe::Published.parts() {
        assert!(
            (signature.values()[place].iter().sum::<f32>() - 1.0 / 3.0).abs() < 1e-4,
            "{part:?}"
        );
    }
}

#[test]
fn exposure_and_white_balance_are_undone_by_a_pale_backdrop_only() {
    let dim = |[red, green, blue]: Rgb| {
        [f32::from(red) * 0.8, f32::from(green) * 0.7, f32::from(blue) * 0.5].map(|at| at as u8)
    };
    let shift = |backdrop| {
        apart(&disc(30.0, RED, backdrop), &disc(30.0, dim(RED), dim(backdrop)), Part::Palette)
    };
    assert!(shift(TABLE) < 0.1 && shift([0; 3]) > 0.4, "{} {}", shift(TABLE), shift([0; 3]));
    assert_eq!(
        apart(&disc(30.0, RED, [0; 3]), &disc(30.0, RED, [20, 40, 220]), Part::Palette),
        0.0
    );
}

#[test]
fn range_changes_neither_shape_nor_true_size() {
    let at = |radius, range| with_depth(disc(radius, RED, TABLE), move |_, _| range);
    assert!(apart(&at(40.0, 1.0), &at(20.0, 2.0), Part::Size) < 0.03);
    assert!(apart(&at(40.0, 1.0), &at(20.0, 1.0), Part::Size) > 1.0);
    let bar =
        View::new(SIDE, SIDE).with_mask(draw(|x, y| x.abs() < 40.0 && y.abs() < 8.0)).unwrap();
    for part in [Part::Curvature, Part::Profile, Part::Layout] {
        assert!(
            3.0 * apart(&at(40.0, 1.0), &at(20.0, 2.0), part) < apart(&at(40.0, 1.0), &bar, part),
            "{part:?}"
        );
    }
}

#[test]
fn with_no_mask_the_object_is_found_by_color_or_by_depth() {
    assert_eq!(standard(&unmasked_disc(30.0, RED, TABLE)), standard(&disc(30.0, RED, TABLE)));

    // As pale as the table, and with a hole in its depth.
    let depth = |x: f32, y: f32| match x.hypot(y) {
        ..5.0 => 0.0,
        ..30.0 => 0.95,
        _ => 1.0,
    };
    let [found, given] =
        [unmasked_disc, disc].map(|disc| with_depth(disc(30.0, TABLE, TABLE), depth));
    assert_eq!(standard(&found), standard(&given));
}

#[test]
fn what_is_lacking_is_left_out_or_named() {
    let blind = with_depth(disc(30.0, RED, TABLE), |_, _| f32::NAN);
    assert!(!standard(&blind).has(Part::Size) && standard(&blind).has(Part::ApparentSize));
    assert!(!Signature::new(&blind, Recipe::Published).unwrap().has(Part::Vfh));
    assert_eq!(view_vfh(&blind), Err(Error::TooFewNormals { found: 0, needed: 3 }));
    assert_eq!(view_vfh(&disc(30.0, RED, TABLE)), Err(Error::Lacks("depth")));
    assert_eq!(
        rgb_histogram(&with_depth(View::new(SIDE, SIDE), |_, _| 1.0)),
        Err(Error::Lacks("colour"))
    );

    let refusal = |view: &View| Signature::new(view, Recipe::Standard).unwrap_err();
    assert_eq!(refusal(&disc(0.0, RED, TABLE)), Error::EmptyMask);
    assert_eq!(refusal(&View::new(SIDE, SIDE)), Error::EmptyView);
    assert_eq!(refusal(&View::new(0, 5).with_colors(Vec::new()).unwrap()), Error::EmptyView);
    assert_eq!(refusal(&with_depth(View::new(SIDE, SIDE), |_, _| 0.0)), Error::EmptyView);
}

#[test]
fn odd_views_give_finite_values() {
    let mut random = ChaCha8Rng::seed_from_u64(0);
    for round in 0..400 {
        let [width, height] = [(); 2].map(|()| [1, 2, 7, 64, 300][random.random_range(0..5)]);
        let (pixels, filled) = (width * height, [0.0, 0.01, 0.5, 1.0][round % 4]);
        let mut view = View::new(width, height);
        let level = [0, 255][round % 2];
        view = view
            .with_colors(
                (0..pixels).map(|_| [(); 3].map(|()| random.random_range(0..=level))).collect(),
            )
            .unwrap();
        if round % 3 > 0 {
            let ranges = [0.0, 1e-40, 1.0, 1e30, f32::MAX, f32::NAN, -1.0];
            let metres =
                (0..pixels).map(|_| ranges[random.random_range(0..ranges.len())]).collect();
            let fx = [1e-30, 500.0, 1e300][random.random_range(0..3)];
            view =
                view.with_depth(Depth { metres, intrinsics: Intrinsics { fx, ..CAMERA } }).unwrap();
        }
        if round % 5 > 0 {
            let one = random.random_range(0..pixels);
            view = view
                .with_mask((0..pixels).map(|at| at == one || random.random_bool(filled)).collect())
                .unwrap();
        }
        for recipe in [Recipe::Standard, Recipe::Published] {
            assert_eq!(Signature::new(&view, recipe).unwrap().validate(), Ok(()), "round {round}");
        }
    }
}

#[test]
fn a_missing_part_is_borrowed_from_lookalikes_or_dropped_when_rare() {
    let [small, large] = [(RED, 0.5), (GREEN, 2.0)]
        .map(|(color, range)| standard(&with_depth(disc(30.0, color, TABLE), move |_, _| range)));
    let flat = standard(&disc(30.0, GREEN, TABLE));
    let size_of = |set: &[&Signature], signature| {
        let row = Completion::fit(set, Recipe::Standard).unwrap().complete(&[signature]).unwrap();
        part_of(&row, Part::Size)[0]
    };
    let borrowed = size_of(&[&small, &small, &small, &large, &large, &large, &flat], &flat);
    assert!((borrowed - part_of(large.values(), Part::Size)[0]).abs() < 1e-5);
    assert_eq!(size_of(&[&large, &flat, &flat, &flat, &flat], &large), 0.0);
}
