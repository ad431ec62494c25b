use approx::assert_abs_diff_eq;
use nalgebra::{Matrix3, Vector3};
use objdisc_geometry::vector::{cross, distance_squared, dot, sub, unit};
use objdisc_geometry::{Neighborhood, Normal, NormalParams, Point, is_finite, normals};

use crate::clouds::{assorted, lattice, moved, on_map, scatter, sheet, spoil};

const BOTH: [Neighborhood; 2] = [Neighborhood::Radius(0.2), Neighborhood::Nearest(20)];

fn find(points: &[Point], neighborhood: Neighborhood, from: Option<Point>) -> Vec<Option<Normal>> {
    normals(points, &NormalParams { neighborhood, viewpoint: from }).unwrap()
}

/// The least eigenvector, and the eigenvalues as ascending shares of their sum.
fn oracle(points: &[Point], at: Point, neighborhood: Neighborhood) -> (Point, [f64; 3]) {
    let mut near: Vec<_> = points.iter().copied().filter(is_finite).collect();
    match neighborhood {
        Neighborhood::Radius(radius) => {
            near.retain(|&p| distance_squared(p, at) <= radius * radius)
        }
        Neighborhood::Nearest(count) => {
            near.sort_by(|&a, &b| distance_squared(a, at).total_cmp(&distance_squared(b, at)));
            near.truncate(count);
        }
    }
    let near: Vec<_> = near.into_iter().map(|point| Vector3::from(point).cast::<f64>()).collect();
    let mean = near.iter().sum::<Vector3<f64>>() / near.len() as f64;
    let scatter: Matrix3<f64> = near.iter().map(|p| (p - mean) * (p - mean).transpose()).sum();
    let eigen = scatter.symmetric_eigen();
    let direction = eigen.eigenvectors.column(eigen.eigenvalues.imin()).into_owned().cast::<f32>();
    let mut shares: [f64; 3] = (eigen.eigenvalues / scatter.trace()).into();
    shares.sort_by(f64::total_cmp);
    (direction.into(), shares)
}

#[test]
fn normals_agree_with_a_naive_eigen_decomposition() {
    let mut compared = 0;
    for (points, neighborhood) in assorted().flat_map(|points| BOTH.map(|n| (points.clone(), n))) {
        let found = find(&points, neighborhood, Some([0.0, 0.0, 9.0]));
        for (&point, normal) in points.iter().zip(found).step_by(points.len() / 150 + 1) {
            if !is_finite(&point) {
                assert_eq!(normal, None);
                continue;
            }
            let (direction, [least, middle, _]) = oracle(&points, point, neighborhood);
            if middle - least > 0.01 && dot(point, point) < 1e6 {
                let normal = normal.unwrap();
                assert_abs_diff_eq!(
                    cross(normal.direction, direction)[..],
                    [0.0; 3],
                    epsilon = 1e-4
                );
                assert_abs_diff_eq!(dot(normal.direction, normal.direction), 1.0, epsilon = 1e-6);
                assert_abs_diff_eq!(normal.curvature, least as f32, epsilon = 1e-5);
                assert!(dot(normal.direction, sub([0.0, 0.0, 9.0], point)) > -1e-3);
                compared += 1;
            }
        }
    }
    assert!(compared > 2000, "only {compared} normals were well defined");
}

#[test]
fn without_a_viewpoint_normals_face_outwards() {
    let ball: Vec<_> = scatter(2000, [1.0; 3], 1).into_iter().filter_map(unit).collect();
    let found = find(&moved(ball.clone(), [5.0, 0.0, 0.0]), Neighborhood::Nearest(20), None);
    assert!(ball.iter().zip(found).all(|(&out, n)| dot(out, n.unwrap().direction) > 0.98));
}

#[test]
fn an_exactly_flat_cloud_has_one_normal() {
    let flat = Some(Normal { direction: [0.0, 0.0, 1.0], curvature: 0.0 });
    for neighborhood in BOTH {
        for normal in find(&lattice(30, 0.05, 2.0), neighborhood, None) {
            assert_eq!(
                normal.map(|n| Normal { curvature: n.curvature.max(1e-9) - 1e-9, ..n }),
                flat
            );
        }
    }
}

#[test]
fn collinear_repeated_and_lone_points_have_no_normal() {
    let line: Vec<_> = (0..500).map(|at| [0.011, 0.007, -0.013].map(|v| v * at as f32)).collect();
    let far_line = moved(line.clone(), [3000.0, -2000.0, 100.0]);
    for points in [line, far_line, vec![[0.3, 0.1, 7.0]; 100], vec![[0.0; 3], [0.1; 3]]] {
        for neighborhood in BOTH {
            assert!(find(&points, neighborhood, None).iter().all(Option::is_none));
        }
    }
}

#[test]
fn many_repeats_weigh_as_many_points() {
    let points = [sheet(300, 5), vec![[0.0, 0.0, 0.03]; 200]].concat();
    let found = find(&points, Neighborhood::Radius(0.5), None);
    for at in (0..points.len()).step_by(11) {
        let (_, [least, ..]) = oracle(&points, points[at], Neighborhood::Radius(0.5));
        assert_abs_diff_eq!(found[at].unwrap().curvature, least as f32, epsilon = 1e-5);
    }
}

#[test]
fn map_coordinates_give_the_same_normals() {
    let points = spoil(sheet(2000, 6));
    let here = find(&points, BOTH[0], None);
    let there = find(on_map(&points).points(), BOTH[0], None);
    for (here, there) in here.into_iter().zip(there) {
        let [here, there] = [here, there].map(|normal| normal.map_or([0.0; 3], |n| n.direction));
        assert_abs_diff_eq!(here[..], there[..], epsilon = 1e-4);
    }
}

/// Visiting each pair would take 10^11 steps.
#[test]
fn a_radius_that_spans_a_large_cloud_is_prompt() {
    let (points, everything) = (sheet(300_000, 7), Neighborhood::Radius(10.0));
    let (direction, _) = oracle(&points, points[0], everything);
    for normal in find(&points, everything, None) {
        assert!(dot(normal.unwrap().direction, direction).abs() > 0.99999);
    }
}
