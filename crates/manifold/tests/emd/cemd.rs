use approx::assert_relative_eq;
use objdisc_manifold::{Cemd, Error, emd};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Noisy bumps of unequal mass, with many empty bins. The first bin is constant.
fn bumps(items: usize, width: usize, rng: &mut ChaCha8Rng) -> Vec<f32> {
    let mut values = Vec::new();
    for _ in 0..items {
        let center: f32 = rng.random();
        let height = |bin: usize| (0.3 - (bin as f32 / width as f32 - center).abs()).max(0.0);
        values.push(0.1);
        values.extend((1..width).map(|bin| height(bin) * rng.random::<f32>()));
    }
    values
}

#[test]
fn the_ground_cost_is_one_minus_the_correlation() {
    let (items, width) = (600, 110);
    let values = bumps(items, width, &mut ChaCha8Rng::seed_from_u64(1));
    let deviations = |bin: usize| {
        let column = values.chunks(width).map(move |row| f64::from(row[bin]));
        let mean = column.clone().sum::<f64>() / items as f64;
        Vec::from_iter(column.map(|value| value - mean))
    };
    let columns: Vec<_> = (0..width).map(deviations).collect();
    let dot =
        |i: usize, j: usize| columns[i].iter().zip(&columns[j]).map(|(x, y)| x * y).sum::<f64>();
    for (place, cost) in Cemd::fit(&values, width).unwrap().ground_cost().into_iter().enumerate() {
        let expected = match (place / width, place % width) {
            (i, j) if i == j => 0.0,
            (0, _) | (_, 0) => 1.0,
            (i, j) => 1.0 - dot(i, j) / (dot(i, i) * dot(j, j)).sqrt(),
        };
        assert_relative_eq!(f64::from(cost), expected, epsilon = 1e-5);
    }
}

/// Sorts every route by cost, and sends what it can along each in turn.
fn naive_greedy(mut a: Vec<f64>, mut b: Vec<f64>, cost: &[f64]) -> f64 {
    let width = a.len();
    let moved = f64::min(a.iter().sum(), b.iter().sum());
    let mut routes: Vec<_> =
        (0..cost.len()).map(|place| (cost[place], place / width, place % width)).collect();
    routes
        .sort_by_key(|&(cost, from, to)| (cost.to_bits(), from != to, from.min(to), from.max(to)));
    let send = |(cost, from, to): (f64, usize, usize)| {
        let mass = a[from].min(b[to]);
        a[from] -= mass;
        b[to] -= mass;
        mass * cost
    };
    routes.into_iter().map(send).sum::<f64>() / moved
}

#[test]
fn greedy_matches_its_definition_and_is_never_below_exact() {
    let widened = |values: &[f32]| Vec::from_iter(values.iter().copied().map(f64::from));
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    for width in (1..70).chain([150, 300]) {
        let values = bumps(12, width, &mut rng);
        // With few items to fit, most costs tie.
        let cemd = Cemd::fit(&values[..rng.random_range(1..=12) * width], width).unwrap();
        assert_eq!(cemd.validate(), Ok(()));
        let cost = widened(&cemd.ground_cost());
        for (a, b) in values.chunks(2 * width).map(|pair| pair.split_at(width)) {
            let (greedy, exact) =
                (f64::from(cemd.greedy(a, b).unwrap()), cemd.exact(a, b).unwrap());
            assert_relative_eq!(
                greedy,
                naive_greedy(widened(a), widened(b), &cost),
                max_relative = 1e-6
            );
            assert!(greedy >= exact, "{greedy} is below {exact}");
            assert_eq!(emd(&widened(a), &widened(b), &cost), Ok(exact));
            assert_eq!((cemd.greedy(a, a).map(f32::to_bits), cemd.exact(a, a)), (Ok(0), Ok(0.0)));
        }
    }
}

#[test]
fn exact_moves_shared_mass_when_that_is_cheaper() {
    // The middle bin is correlated with both others, which are not with each other.
    let cemd = Cemd::fit(&[1.0, 2.0, 1.0, 2.0, 3.0, 1.0, 1.0, 3.0, 2.0, 2.0, 4.0, 2.0], 3).unwrap();
    let (a, b) = ([1.0, 1.0, 0.0], [0.0, 1.0, 1.0]);
    assert_relative_eq!(cemd.exact(&a, &b).unwrap(), 1.0 - 0.5f64.sqrt(), epsilon = 1e-6);
    assert_relative_eq!(cemd.greedy(&a, &b).unwrap(), 0.5, epsilon = 1e-6);
}

#[test]
fn bad_histograms_are_named() {
    assert_eq!(Cemd::fit::<f32>(&[], 2), Err(Error::Histograms { values: 0, width: 2 }));
    assert_eq!(Cemd::fit(&[1.0], 0), Err(Error::Histograms { values: 1, width: 0 }));
    assert_eq!(Cemd::fit(&[1.0, 0.0, 0.0, 0.0], 2), Err(Error::EmptyHistogram(1)));
    let cemd = Cemd::fit(&[1.0, 2.0], 2).unwrap();
    assert_eq!(cemd.greedy(&[1.0, 2.0], &[1.0]), Err(Error::Bins { found: 1, expected: 2 }));
    assert_eq!(cemd.greedy(&[1.0, 2.0], &[0.0; 2]), Err(Error::EmptyHistogram(1)));
    for bad in [-1.0, f32::NAN, f32::INFINITY] {
        assert!(matches!(
            cemd.greedy(&[1.0, bad], &[1.0; 2]),
            Err(Error::Mass { item: 0, bin: 1, .. })
        ));
    }
}

#[test]
fn a_saved_ground_cost_comes_back_and_a_damaged_one_is_noticed() {
    let load = |text: &str| serde_json::from_str::<Cemd>(text).unwrap();
    let cemd = Cemd::fit(&[1.0, 2.0, 2.0, 1.0], 2).unwrap();
    let (a, b) = ([1.0, 0.0], [0.0, 1.0]);
    assert_eq!(load(&serde_json::to_string(&cemd).unwrap()).greedy(&a, &b), cemd.greedy(&a, &b));
    for damaged in [r#"{"width": 3, "costs": [1.0]}"#, r#"{"width": 2, "costs": [-1.0]}"#] {
        assert_eq!(load(damaged).validate(), Err(Error::DamagedGroundCost));
    }
}

#[test]
fn both_float_types_give_the_same_distances() {
    let singles = [4.0_f32, 5.0, 1.0, 1.0, 1.0, 8.0, 3.0, 2.0, 5.0];
    let doubles = singles.map(f64::from);
    let cemd = Cemd::fit(&singles, 3).unwrap();
    assert_eq!(cemd, Cemd::fit(&doubles, 3).unwrap());
    let exact = objdisc_manifold::emd(&singles[..3], &singles[3..6], &cemd.ground_cost());
    assert_eq!(exact, cemd.exact(&doubles[..3], &doubles[3..6]));
    assert_eq!(
        cemd.greedy(&singles[..3], &singles[6..]),
        cemd.greedy(&doubles[..3], &doubles[6..])
    );
}
