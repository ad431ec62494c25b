//! A jointed figure. Lengths are shares of its height until the last step.

use crate::Vector;
use crate::random::Random;
use crate::shape::Shape;
use crate::solid::{Part, pitch, reach, yaw};

const HIP_HEIGHT: f64 = 0.52;
/// Above the hips.
const SHOULDER_HEIGHT: f64 = 0.285;

pub(super) fn build(random: &mut Random) -> Vec<Part> {
    let girth = random.between(0.85, 1.25);
    let stride = if random.chance(0.4) { random.between(-0.35, 0.35) } else { 0.0 };
    let stance = random.between(0.0, 0.1);
    let posture = yaw(random.between(-0.3, 0.3)) * pitch(random.between(-0.04, 0.15));

    let mut upper = trunk(girth, random);
    let mut parts = Vec::new();
    for side in [-1.0, 1.0] {
        upper.extend(arm(side, -side * stride, girth, random));
        parts.extend(leg(side, side * stride, stance, girth));
    }
    parts.extend(upper.iter().map(|part| part.turned(posture).moved([0.0, 0.0, HIP_HEIGHT])));
    if random.chance(0.2) {
        let skirt = Shape::Cone { bottom: 1.0, top: 0.7, lid: true };
        parts.push(Part::new(skirt, [0.0, 0.0, 0.42], [0.2 * girth, 0.27 * girth, 0.26]));
    }

    let (sole, height) = (reach(&parts, -Vector::z()), random.between(1.55, 1.95));
    parts.iter().map(|part| part.moved([0.0, 0.0, sole]).scaled(height)).collect()
}

/// From the hips, which are at the origin, to the head.
fn trunk(girth: f64, random: &mut Random) -> Vec<Part> {
    let belly = girth * random.between(0.115, 0.15);
    vec![
        Part::ellipsoid([-0.005, 0.0, 0.0], [0.135 * girth, 0.2 * girth, 0.18]),
        Part::ellipsoid([0.005, 0.0, 0.11], [belly, 0.18 * girth, 0.3]),
        Part::ellipsoid([0.0, 0.0, 0.21], [0.135 * girth, 0.2 * girth, 0.22]),
        Part::ellipsoid([0.0, 0.0, SHOULDER_HEIGHT], [0.085 * girth, 0.24 * girth, 0.08]),
        Part::rod([0.0, 0.0, 0.3], [0.005, 0.0, 0.38], [0.07, 0.06]),
        Part::ellipsoid([random.between(0.0, 0.025), 0.0, 0.412], [0.115, 0.092, 0.135]),
    ]
}

/// The unit vector that hangs down, swung forwards and then out to the side by these angles.
fn hanging(forwards: f64, outwards: f64) -> Vector {
    Vector::new(forwards.sin(), forwards.cos() * outwards.sin(), -forwards.cos() * outwards.cos())
}

/// Two tapering bones with a round joint between them, and the far end.
fn limb(root: Vector, bones: [Vector; 2], diameters: [f64; 3]) -> ([Part; 3], Vector) {
    let (joint, end) = (root + bones[0], root + bones[0] + bones[1]);
    let [upper, middle, lower] = diameters;
    let ball = Part::ellipsoid(joint, [middle; 3]);
    ([Part::rod(root, joint, [upper, middle]), ball, Part::rod(joint, end, [middle, lower])], end)
}

fn arm(side: f64, swing: f64, girth: f64, random: &mut Random) -> Vec<Part> {
    let shoulder = Vector::new(0.0, side * 0.105 * girth, SHOULDER_HEIGHT);
    let gesture = random.chance(0.15);
    let swing = swing + random.between(-0.1, if gesture { 0.9 } else { 0.15 });
    let out = side * random.between(0.08, if gesture { 0.9 } else { 0.25 });
    let (bend, forearm_out) = if random.chance(0.35) {
        (random.between(1.0, 1.8), -side * random.between(0.0, 1.2))
    } else {
        (random.between(0.05, 0.5), out / 2.0)
    };
    let bones = [hanging(swing, out) * 0.175, hanging(swing + bend, forearm_out) * 0.16];
    let (parts, wrist) = limb(shoulder, bones, [0.062, 0.052, 0.036].map(|width| width * girth));
    parts.into_iter().chain([Part::ellipsoid(wrist + bones[1] * 0.12, [0.05; 3])]).collect()
}

fn leg(side: f64, swing: f64, stance: f64, girth: f64) -> Vec<Part> {
    let hip = Vector::new(0.0, side * 0.048 * girth, HIP_HEIGHT);
    let shin = swing - 0.4 * swing.abs();
    let bones = [hanging(swing, side * stance) * 0.24, hanging(shin, side * stance) * 0.245];
    let (parts, ankle) = limb(hip, bones, [0.105, 0.072, 0.052].map(|width| width * girth));
    let foot = Part::ellipsoid(ankle + Vector::new(0.035, 0.0, -0.01), [0.155, 0.06, 0.05]);
    parts.into_iter().chain([foot]).collect()
}
