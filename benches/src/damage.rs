//! What other sensors, mounts and drivers would make of a lidar scan that has its sensor at zero.

use crate::marked::Marked;

/// A change to a scan.
pub type Damage = fn(&Marked) -> Marked;

/// Each change, with its name.
pub const ALL: [(&str, Damage); 9] = [
    ("as it is", |scan| scan.edited(Some)),
    ("cut to 16 rings", sixteen_rings),
    ("cut to a field of 70°", |scan| {
        scan.edited(|at @ [x, y, _]| (y.atan2(x).abs() < 35_f64.to_radians()).then_some(at))
    }),
    ("tilted by 30°", |scan| {
        scan.edited(|[x, y, z]| Some([0.866 * x + 0.5 * z, y, 0.866 * z - 0.5 * x]))
    }),
    ("turned over", |scan| scan.edited(|[x, y, z]| Some([x, -y, -z]))),
    ("in millimetres", |scan| scan.edited(|at| Some(at.map(|value| value * 1e3)))),
    ("padded with zeros", |scan| padded(scan, |_| [0.0; 3])),
    ("padded with deskewed zeros", |scan| padded(scan, |share| [-0.4 * share, 0.0, 0.0])),
    ("padded with the greatest range", at_greatest_range),
];

/// Keeps a narrow band of every two degrees of elevation.
fn sixteen_rings(scan: &Marked) -> Marked {
    scan.edited(|at @ [x, y, z]| {
        (z.atan2(x.hypot(y)).to_degrees().rem_euclid(2.0) < 0.5).then_some(at)
    })
}

/// Puts a missing return after each point, given the share of the sweep that has passed.
fn padded(scan: &Marked, missing: impl Fn(f64) -> [f64; 3]) -> Marked {
    let share = |at: usize| at as f64 / scan.truth.len() as f64;
    let positions =
        scan.cloud.positions().enumerate().flat_map(|(at, point)| [point, missing(share(at))]);
    let truth = scan.truth.iter().flat_map(|&object| [object, 0]).collect();
    Marked { cloud: positions.collect(), truth, semantic: Vec::new() }
}

fn at_greatest_range(scan: &Marked) -> Marked {
    padded(scan, |share| {
        let ((sin, cos), rise) = ((400.0 * share).sin_cos(), 0.3 * share);
        [cos * rise.cos(), sin * rise.cos(), rise.sin()].map(|value| value * 250.0)
    })
}
