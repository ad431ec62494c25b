use approx::assert_abs_diff_eq;
use objdisc_geometry::vector::{cross, dot};
use objdisc_geometry::{Cloud, OrientedBox};

use crate::clouds::{on_map, scatter, spoil};

#[test]
fn a_box_turns_with_its_object_and_holds_every_point() {
    for degrees in [0.0_f32, 17.0, 45.0, 88.0, 133.0] {
        let (sin, cos) = degrees.to_radians().sin_cos();
        let brick = spoil(scatter(5000, [2.0, 1.0, 0.5], 1)).into_iter();
        let turned: Vec<_> =
            brick.map(|[x, y, z]| [x * cos - y * sin, x * sin + y * cos, z]).collect();
        let (cloud, indices) = (on_map(&turned), (0..5000).collect::<Vec<_>>());
        for (up, slack) in [(Some([0.0, 0.0, 2.0]), 0.1), (None, 0.3)] {
            let found = OrientedBox::around(&cloud, &indices, up).unwrap();
            assert_abs_diff_eq!(found.size[..], [4.0, 2.0, 1.0], epsilon = slack);
            assert!(dot(found.axes[0], [cos, sin, 0.0]).abs() > 0.998);
            assert!(dot(cross(found.axes[0], found.axes[1]), found.axes[2]) > 0.9999);
            for position in cloud.positions().filter(|p| p.iter().all(|value| value.is_finite())) {
                let offset = [0, 1, 2].map(|axis| (position[axis] - found.center[axis]) as f32);
                assert!(
                    (0..3).all(|k| dot(offset, found.axes[k]).abs() < found.size[k] / 2.0 + 1e-4)
                );
            }
        }
    }
}

#[test]
fn one_point_has_an_empty_box_and_none_has_no_box() {
    let cloud = Cloud::from(vec![[1.0_f32, 2.0, 3.0], [f32::NAN; 3]]);
    let found = OrientedBox::around(&cloud, &[0, 1], None).unwrap();
    assert_eq!((found.center, found.size), ([1.0, 2.0, 3.0], [0.0; 3]));
    assert_eq!(OrientedBox::around(&cloud, &[1, 7], None), None);
}
