//! A straight street along x, with cars at both kerbs and a hedge behind each pavement.

use super::{Station, World, block, placed};
use crate::random::Random;
use crate::solid::Part;
use crate::{Kind, Vector};

const HALF_LENGTH: f64 = 35.0;
const KERB: f64 = 0.12;

pub(super) fn build(stations: usize, random: &mut Random) -> World {
    let mut world = World::default();
    world.add_background(&[block([0.0, 0.0, -1.0], [200.0, 200.0, 1.0])]);
    for side in [-1.0, 1.0] {
        let kerb = random.between(4.0, 6.0);
        let hedge = kerb + random.between(2.2, 3.0);
        world.add_background(&[block([0.0, side * (kerb + 40.0), 0.0], [200.0, 80.0, KERB])]);
        along(6.0, 11.0, random, |x, random| {
            let place = [x, side * (kerb - 1.1), 0.0];
            world.add_object(&placed(&car(random), random.between(-0.05, 0.05), place));
        });
        along(4.0, 9.0, random, |x, random| {
            let (parts, out) = match random.chance(0.5) {
                true => (Kind::Person.build(random), kerb + 1.0),
                false => (post(random), hedge - random.between(0.6, 1.2)),
            };
            world.add_object(&placed(&parts, random.angle(), [x, side * out, KERB]));
        });
        along(9.0, 16.0, random, |x, random| {
            world.add_background(&placed(&bushes(random), 0.0, [x, side * hedge, KERB]));
            let front = hedge + random.between(2.0, 6.0);
            let size = [8.0, 8.0, random.between(5.0, 12.0)];
            world.add_background(&[block([x, side * (front + 4.0), 0.0], size)]);
        });
    }
    for _ in 0..stations {
        let position = Vector::new(random.between(-10.0, 10.0), 0.0, random.between(1.4, 2.0));
        world.stations.push(Station { position, target: position + Vector::x() });
    }
    world
}

/// Visits places along the street that are from `least` to `most` apart.
fn along(least: f64, most: f64, random: &mut Random, mut visit: impl FnMut(f64, &mut Random)) {
    let mut x = random.between(0.0, most) - HALF_LENGTH;
    while x < HALF_LENGTH {
        visit(x, random);
        x += random.between(least, most);
    }
}

fn car(random: &mut Random) -> Vec<Part> {
    let (length, width) = (random.between(3.8, 4.9), random.between(1.65, 1.9));
    let mut parts = vec![
        block([0.0, 0.0, 0.25], [length, width, 0.65]),
        Part::ellipsoid([-0.3, 0.0, 0.9], [0.75 * length, width, random.between(1.0, 1.5)]),
    ];
    for [x, y] in [[-0.3, -0.42], [-0.3, 0.42], [0.3, -0.42], [0.3, 0.42]] {
        parts.push(Part::ellipsoid([x * length, y * width, 0.32], [0.64, 0.25, 0.64]));
    }
    parts
}

fn post(random: &mut Random) -> Vec<Part> {
    let (height, width) = (random.between(2.5, 6.0), random.between(0.08, 0.25));
    vec![Part::rod([0.0; 3], [0.0, 0.0, height], [width; 2])]
}

fn bushes(random: &mut Random) -> Vec<Part> {
    let height = random.between(0.8, 1.6);
    let tuft = |_| {
        let place = [(-3.5, 3.5), (-0.3, 0.3), (0.1, height)].map(|(a, b)| random.between(a, b));
        Part::ellipsoid(place, [random.between(0.25, 0.6); 3])
    };
    (0..150).map(tuft).collect()
}
