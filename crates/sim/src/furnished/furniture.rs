//! Furniture in metres, over the origin of the floor and facing x.

use super::block;
use crate::random::Random;
use crate::solid::Part;

pub(super) struct Furniture {
    pub parts: Vec<Part>,
    pub depth: f64,
    pub width: f64,
    /// The heights of the surfaces on which things may stand.
    pub tops: Vec<f64>,
}

impl Furniture {
    /// Something that stands against a wall.
    pub fn any(random: &mut Random) -> Self {
        match random.between(0.0, 6.0) as u32 {
            0 => Self::sofa(random),
            1 => Self::shelves(random),
            2 => Self::table(random),
            3 => Self::bed(random),
            _ => Self::cabinet(random),
        }
    }

    pub fn table(random: &mut Random) -> Self {
        let (depth, width) = (random.between(0.6, 0.95), random.between(1.0, 1.7));
        let (height, leg) = (random.between(0.7, 0.78), random.between(0.04, 0.07));
        let mut parts = vec![block([0.0, 0.0, height - 0.04], [depth, width, 0.04])];
        for [x, y] in [[-0.45, -0.45], [-0.45, 0.45], [0.45, -0.45], [0.45, 0.45]] {
            parts.push(block([x * depth, y * width, 0.0], [leg, leg, height - 0.04]));
        }
        Self { parts, depth, width, tops: vec![height] }
    }

    fn cabinet(random: &mut Random) -> Self {
        let (depth, width) = (random.between(0.35, 0.6), random.between(0.45, 1.3));
        let height = random.between(0.5, 1.5);
        let parts = vec![block([0.0; 3], [depth, width, height])];
        Self { parts, depth, width, tops: vec![height] }
    }

    fn shelves(random: &mut Random) -> Self {
        let (depth, width) = (random.between(0.3, 0.42), random.between(0.7, 1.2));
        let (pitch, boards) = (random.between(0.38, 0.48), random.between(3.0, 5.0) as u32);
        let tops: Vec<_> = (0..=boards).map(|board| 0.08 + pitch * f64::from(board)).collect();
        let height = 0.08 + pitch * f64::from(boards);
        let sides = [-0.5, 0.5].map(|y| block([0.0, y * width, 0.0], [depth, 0.03, height]));
        let boards = tops.iter().map(|top| block([0.0, 0.0, top - 0.03], [depth, width, 0.03]));
        Self { parts: boards.chain(sides).collect(), depth, width, tops: tops[1..3].to_vec() }
    }

    fn sofa(random: &mut Random) -> Self {
        let (depth, width) = (random.between(0.8, 1.0), random.between(0.9, 2.1));
        let (seat, back) = (random.between(0.38, 0.46), random.between(0.75, 0.95));
        let arm = |y: f64| block([0.0, y * (width - 0.18), 0.0], [depth, 0.18, seat + 0.2]);
        let parts = vec![
            block([0.0; 3], [depth, width, seat]),
            block([0.11 - depth / 2.0, 0.0, 0.0], [0.22, width, back]),
            arm(-0.5),
            arm(0.5),
        ];
        Self { parts, depth, width, tops: Vec::new() }
    }

    fn bed(random: &mut Random) -> Self {
        let (depth, width) = (1.9, random.between(0.9, 1.6));
        let (top, head) = (random.between(0.4, 0.6), random.between(0.8, 1.2));
        let parts = vec![
            block([0.0, 0.0, 0.1], [depth, width, top - 0.1]),
            block([0.03 - depth / 2.0, 0.0, 0.0], [0.06, width, head]),
            Part::ellipsoid([0.3 - depth / 2.0, 0.0, top + 0.03], [0.45, 0.8 * width, 0.2]),
        ];
        Self { parts, depth, width, tops: Vec::new() }
    }
}
