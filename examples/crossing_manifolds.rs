//! Separates a circle from the two lines that cross it and each other, without being told how many
//! there are.

use std::f32::consts::TAU;

use objdisc_manifold::{Error, Params, cluster};

const POINTS_EACH: usize = 300;

/// The point at a share of the way along.
type Curve = fn(f32) -> [f32; 2];

fn main() -> Result<(), Error> {
    let curves: [(&str, Curve); 3] = [
        ("circle", |t| [(TAU * t).cos(), (TAU * t).sin()]),
        ("level line", |t| [4.0 * t - 2.0, 0.3]),
        ("sloping line", |t| [3.0 * t - 1.5, 3.0 * t - 1.7]),
    ];
    let along = |step: usize| step as f32 / POINTS_EACH as f32;
    let points: Vec<[f32; 2]> =
        curves.iter().flat_map(|(_, curve)| (0..POINTS_EACH).map(along).map(curve)).collect();

    let found = cluster(points.as_flattened(), 2, &Params::default())?;

    println!("{} clusters", found.clusters);
    for ((name, _), labels) in curves.iter().zip(found.labels.chunks(POINTS_EACH)) {
        let count = |cluster| labels.iter().filter(|&&label| label == cluster).count();
        println!(
            "{name}: points in each cluster {:?}",
            Vec::from_iter((0..found.clusters).map(count))
        );
    }

    let distance = |a: [f32; 2], b: [f32; 2]| (a[0] - b[0]).hypot(a[1] - b[1]);
    for new in [[0.0, -1.0], [1.8, -1.0]] {
        let cluster =
            found.assign(|item| distance(points[item], new), |a, b| distance(points[a], points[b]));
        println!("a new point at {new:?} belongs to {cluster:?}");
    }
    Ok(())
}
