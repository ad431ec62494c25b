use approx::assert_relative_eq;
use objdisc_manifold::{Error, MAX_BINS, emd};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

#[test]
fn equals_pot_on_equal_masses_and_a_linear_program_on_unequal_ones() {
    let numbers = |line: &str| -> Vec<f64> {
        line.split(' ').map(|number| number.parse().unwrap()).collect()
    };
    let lines: Vec<_> = include_str!("references.txt").lines().map(numbers).collect();
    assert_eq!(lines.len(), 80);
    for [a, b, cost, distance] in lines.as_chunks().0 {
        assert_relative_eq!(emd(a, b, cost).unwrap(), distance[0], epsilon = 1e-10);
    }
}

/// The cheapest way to give each of `from` a different one of `to`, found by trying all.
fn best_assignment(from: &[usize], to: &[usize], cost: &dyn Fn(usize, usize) -> f64) -> f64 {
    let Some((&first, rest)) = from.split_first() else { return 0.0 };
    let with = |place: usize| {
        cost(first, to[place])
            + best_assignment(rest, &[&to[..place], &to[place + 1..]].concat(), cost)
    };
    (0..to.len()).map(with).fold(f64::INFINITY, f64::min)
}

#[test]
fn equals_brute_force_with_ties_empty_bins_and_any_range_of_costs() {
    let costs: [fn(&mut ChaCha8Rng) -> f64; 5] = [
        |rng| rng.random_range(0..3).into(),
        |rng| rng.random_range(-1.0..1.0),
        |rng| 10f64.powi(rng.random_range(-150..150)),
        |rng| if rng.random_bool(0.4) { 1e30 } else { rng.random() },
        |_| 0.0,
    ];
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for random_cost in costs.iter().cycle().take(1000) {
        // Whole masses have a whole optimal plan, so each unit can be assigned on its own.
        let (bins, moved) = (rng.random_range(1..8), rng.random_range(1..=4));
        let units = [moved, moved + rng.random_range(0..3)]
            .map(|count| Vec::from_iter((0..count).map(|_| rng.random_range(0..bins))));
        let [a, b] = units.each_ref().map(|units| {
            Vec::from_iter(
                (0..bins).map(|bin| units.iter().filter(|&&unit| unit == bin).count() as f64),
            )
        });
        let cost: Vec<f64> = (0..bins * bins).map(|_| random_cost(&mut rng)).collect();
        let transposed: Vec<f64> =
            (0..bins * bins).map(|place| cost[place % bins * bins + place / bins]).collect();
        let expected = best_assignment(&units[0], &units[1], &|from, to| cost[from * bins + to])
            / f64::from(moved);
        assert_relative_eq!(
            emd(&a, &b, &cost).unwrap(),
            expected,
            epsilon = 0.0,
            max_relative = 1e-9
        );
        assert_relative_eq!(
            emd(&b, &a, &transposed).unwrap(),
            expected,
            epsilon = 0.0,
            max_relative = 1e-9
        );
    }
}

#[test]
fn on_a_line_it_is_the_area_between_the_cumulative_sums_however_masses_round() {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    for bins in [2usize, 9, 60, 300] {
        let [a, b] = [(); 2].map(|()| {
            let masses: Vec<f64> = (0..bins).map(|_| rng.random::<f64>().powi(8)).collect();
            let total: f64 = masses.iter().sum();
            Vec::from_iter(masses.iter().map(|mass| mass / total))
        });
        let cost: Vec<f64> =
            (0..bins * bins).map(|place| (place / bins).abs_diff(place % bins) as f64).collect();
        let area: f64 = (1..bins)
            .map(|end| (a[..end].iter().sum::<f64>() - b[..end].iter().sum::<f64>()).abs())
            .sum();
        assert_relative_eq!(emd(&a, &b, &cost).unwrap(), area, epsilon = 1e-10);
    }
}

#[test]
fn masses_of_any_size_work() {
    assert_eq!(emd(&[1e-300, 1e-300], &[1e300, 1e300], &[1.0, 2.0, 5.0, 3.0]), Ok(2.0));
    assert_eq!(emd(&[1e300, 1e-300], &[0.0, 1e300], &[1.0, 2.0, 5.0, 3.0]), Ok(2.0));
}

#[test]
fn bad_input_is_named() {
    assert_eq!(emd(&[1.0], &[0.0], &[1.0]), Err(Error::EmptyHistogram(1)));
    assert_eq!(emd::<f64>(&[], &[], &[]), Err(Error::EmptyHistogram(0)));
    assert_eq!(
        emd(&[1.0], &[1.0; 2], &[1.0]),
        Err(Error::CostShape { costs: 1, rows: 1, columns: 2 })
    );
    assert_eq!(
        emd(&[1.0], &[1.0; MAX_BINS + 1], &[1.0; MAX_BINS + 1]),
        Err(Error::TooManyBins(MAX_BINS + 1))
    );
    for bad in [f64::NAN, f64::INFINITY, f64::MIN] {
        assert!(matches!(
            emd(&[1.0], &[1.0, bad], &[1.0; 2]),
            Err(Error::Mass { item: 1, bin: 1, .. })
        ));
        assert!(matches!(
            emd(&[1.0], &[1.0; 2], &[1.0, bad]),
            Err(Error::Cost { row: 0, column: 1, .. })
        ));
    }
}
