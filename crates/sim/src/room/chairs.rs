//! The two kinds of chair, in metres, facing x.

use std::f64::consts::TAU;

use crate::random::Random;
use crate::solid::{Part, pitch, yaw};

struct Seat {
    depth: f64,
    width: f64,
    height: f64,
    /// How far the back leans, in radians.
    recline: f64,
}

impl Seat {
    /// Puts a part, made upright over the origin, on the seat's rear edge.
    fn behind(&self, part: Part) -> Part {
        part.turned(pitch(-self.recline)).moved([-self.depth / 2.0, 0.0, self.height])
    }

    fn armrests(&self, thickness: f64, metal: bool) -> impl Iterator<Item = Part> {
        let (depth, low, high) = (self.depth, self.height - 0.02, self.height + 0.21);
        [-0.5, 0.5].map(|side| side * (self.width + thickness)).into_iter().flat_map(move |y| {
            let post = Part::rod([0.1 * depth, y, low], [0.1 * depth, y, high], [thickness; 2]);
            [post.metal(metal), Part::cuboid([-0.1 * depth, y, high], [0.65 * depth, 0.055, 0.03])]
        })
    }
}

pub(super) fn four_legged(random: &mut Random) -> Vec<Part> {
    let seat = Seat {
        depth: random.between(0.38, 0.46),
        width: random.between(0.38, 0.48),
        height: random.between(0.42, 0.48),
        recline: random.between(0.05, 0.22),
    };
    let Seat { depth, width, height, .. } = seat;
    let metal = random.chance(0.4);
    let bar = if metal { random.between(0.02, 0.028) } else { random.between(0.032, 0.048) };
    let (splay, thickness) = (random.between(1.0, 1.18), random.between(0.02, 0.05));
    let back = random.between(0.36, 0.5);

    let mut parts =
        vec![Part::cuboid([0.0, 0.0, height - thickness / 2.0], [depth, width, thickness])];
    for y in [-0.5, 0.5].map(|side| side * (width - bar)) {
        for x in [-0.5, 0.5].map(|side| side * (depth - bar)) {
            let leg = Part::rod([x * splay, y * splay, 0.0], [x, y, height - 0.01], [bar; 2]);
            parts.push(leg.metal(metal));
        }
        parts.push(seat.behind(Part::rod([0.0, y, -0.02], [0.0, y, back], [bar; 2]).metal(metal)));
    }
    let board =
        |top: f64, tall: f64| Part::cuboid([0.01, 0.0, top - tall / 2.0], [0.02, width, tall]);
    if random.chance(0.35) {
        parts.extend([1.0, 0.7, 0.4].map(|level| seat.behind(board(level * back, 0.07))));
    } else {
        parts.push(seat.behind(board(back, back * random.between(0.45, 0.9))));
    }
    if random.chance(0.1) {
        parts.extend(seat.armrests(bar, metal));
    }
    parts
}

pub(super) fn swivel(random: &mut Random) -> Vec<Part> {
    let seat = Seat {
        depth: random.between(0.44, 0.52),
        width: random.between(0.45, 0.54),
        height: random.between(0.45, 0.56),
        recline: random.between(0.05, 0.28),
    };
    let Seat { depth, width, height, .. } = seat;
    let (gap, tall) = (random.between(0.03, 0.14), random.between(0.4, 0.62));
    let back = [random.between(0.08, 0.13), width * random.between(0.88, 1.02), tall];

    let mut parts = star_base(height - 0.06, random);
    parts.extend([
        Part::disc([0.0, 0.0, height - 0.05], [depth, width, 0.06]),
        Part::ellipsoid([0.0, 0.0, height - 0.025], [depth, width, 0.07]),
        seat.behind(Part::cuboid([-0.02, 0.0, gap / 2.0 + 0.03], [0.03, 0.08, gap + 0.2])),
        seat.behind(Part::ellipsoid([0.0, 0.0, gap + tall / 2.0], back)),
        seat.behind(Part::cuboid(
            [0.0, 0.0, gap + tall / 2.0],
            [0.04, 0.72 * back[1], 0.72 * tall],
        )),
    ]);
    if random.chance(0.7) {
        parts.extend(seat.armrests(0.04, false));
    }
    parts
}

/// A column on five spokes with castors.
fn star_base(height: f64, random: &mut Random) -> Vec<Part> {
    let (radius, phase, metal) = (random.between(0.28, 0.35), random.angle(), random.chance(0.3));
    let column = Part::rod([0.0, 0.0, 0.08], [0.0, 0.0, height], [0.07, 0.05]).metal(metal);
    let spoke = Part::rod([0.0, 0.0, 0.13], [radius, 0.0, 0.08], [0.055, 0.035]).metal(metal);
    let castor = Part::ellipsoid([radius, 0.0, 0.03], [0.06; 3]);
    let turns = (0..5).map(|index| yaw(phase + TAU * f64::from(index) / 5.0));
    turns.flat_map(|turn| [spoke.turned(turn), castor.turned(turn)]).chain([column]).collect()
}
