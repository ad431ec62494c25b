use crate::cloud;
use crate::common::{COLORS, POINTS, e57};

#[test]
fn scans_are_moved_by_their_poses_and_joined() {
    let half = std::f64::consts::FRAC_1_SQRT_2;
    let quarter_turn = ::e57::Transform {
        rotation: ::e57::Quaternion { w: half, x: 0.0, y: 0.0, z: half },
        translation: ::e57::Translation { x: 5e5, y: 0.0, z: 1.0 },
    };
    let both = cloud("a.e57", e57(&[None, Some(quarter_turn.clone())]));
    let turned = POINTS.map(|[x, y, z]| [5e5 - f64::from(y), x.into(), f64::from(z) + 1.0]);
    let expected = [POINTS.map(|point| point.map(f64::from)), turned].concat();
    let errors = both.positions().flatten().zip(expected.as_flattened()).map(|(a, b)| a - b);
    assert!(both.len() == 8 && errors.map(f64::abs).all(|error| error < 1e-9));
    assert_eq!((both.colors(), both.viewpoint()), (Some(&COLORS.repeat(2)[..]), None));

    let one = cloud("a.e57", e57(&[Some(quarter_turn)]));
    assert_eq!(one.viewpoint().unwrap().position, [5e5, 0.0, 1.0]);
}
