//! A room in which furniture touches the walls and each other, and holds things.

use std::f64::consts::{FRAC_PI_2, PI};

use super::furniture::Furniture;
use super::{Station, World, block, placed};
use crate::random::Random;
use crate::solid::{Part, yaw};
use crate::{Kind, Vector, table};

pub(super) fn build(stations: usize, random: &mut Random) -> World {
    let half = [random.between(2.6, 3.8), random.between(2.6, 3.8)];
    let mut world = World::default();
    world.add_background(&[block(
        [0.0; 3],
        [2.0 * half[0], 2.0 * half[1], random.between(2.4, 3.0)],
    )]);
    for wall in 0..4 {
        line_wall(&mut world, FRAC_PI_2 * wall as f64, half[wall % 2], half[1 - wall % 2], random);
    }
    lay_table(&mut world, random);
    for _ in 0..stations {
        let outwards = yaw(random.angle()) * Vector::x();
        let position = outwards * 1.7 + Vector::z() * random.between(1.2, 1.6);
        let aside = yaw(random.between(-0.9, 0.9)) * outwards;
        let target = position - aside * 3.0 - Vector::z() * random.between(0.4, 1.5);
        world.stations.push(Station { position, target });
    }
    world
}

/// Furniture along the wall that faces `heading` from this `distance`.
fn line_wall(world: &mut World, heading: f64, distance: f64, half: f64, random: &mut Random) {
    let mut along = random.between(0.1, 0.6) - half;
    for _ in 0..6 {
        let piece = Furniture::any(random);
        // The end of the wall is left to the furniture of the next, and the middle to the sensor.
        if along + piece.width > half - 1.1 || distance - piece.depth < 1.8 {
            continue;
        }
        let out = piece.depth / 2.0 + random.between(0.0, 0.06) - distance;
        let place = yaw(heading) * Vector::new(out, along + piece.width / 2.0, 0.0);
        furnish(world, &piece, heading, place, random);
        along += piece.width + random.between(0.02, 0.5);
    }
}

/// A table in the middle, with chairs pushed in or drawn back.
fn lay_table(world: &mut World, random: &mut Random) {
    let (table, heading) = (Furniture::table(random), random.angle());
    furnish(world, &table, heading, Vector::zeros(), random);
    for [side, along] in [[-1.0, -0.25], [-1.0, 0.25], [1.0, -0.25], [1.0, 0.25]] {
        let kind = if random.chance(0.7) { Kind::Chair } else { Kind::SwivelChair };
        let out = side * (table.depth / 2.0 + random.between(-0.1, 0.4));
        let place = yaw(heading) * Vector::new(out, along * table.width.max(1.25), 0.0);
        let facing = heading + PI * f64::from(side > 0.0) + random.between(-0.3, 0.3);
        if random.chance(0.8) {
            world.add_object(&placed(&kind.build(random), facing, place));
        }
    }
}

/// Adds a piece of furniture and the things on it.
fn furnish(world: &mut World, piece: &Furniture, heading: f64, place: Vector, random: &mut Random) {
    world.add_object(&placed(&piece.parts, heading, place));
    let spots = (piece.width / 0.42) as u32;
    for (&top, spot) in piece.tops.iter().flat_map(|top| (0..spots).map(move |spot| (top, spot))) {
        let y = piece.width * ((f64::from(spot) + 0.5) / f64::from(spots) - 0.5);
        let x = piece.depth * random.between(-0.2, 0.2);
        let thing: Part = table::any(random).scaled(random.between(1.0, 1.5));
        if random.chance(0.6) {
            world.add_object(&placed(
                &placed(&[thing], random.angle(), [x, y, top]),
                heading,
                place,
            ));
        }
    }
}
