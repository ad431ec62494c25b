use std::fmt;

use super::{chairs, person};
use crate::Vector;
use crate::random::Random;
use crate::solid::{Part, pitch, reach};

/// The five classes of Endres et al. No two objects of a kind are alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    /// Round or egg-shaped, 25 to 45 cm wide, on the floor or floating up to 80 cm above it.
    Balloon,
    /// A closed carton with sides of 25 to 75 cm.
    Box,
    /// An adult of 1.55 to 1.95 m, standing or in mid-stride, with the arms in any of several
    /// poses.
    Person,
    /// Four legs of wood or metal, and a solid or slatted back.
    Chair,
    /// A padded seat and back on a column and five spokes, with or without armrests.
    SwivelChair,
}

impl Kind {
    /// All five.
    pub const ALL: [Self; 5] =
        [Self::Balloon, Self::Box, Self::Person, Self::Chair, Self::SwivelChair];

    /// The name in lower case.
    pub fn name(self) -> &'static str {
        ["balloon", "box", "person", "chair", "swivel chair"][self as usize]
    }

    /// A new object in metres, over the origin of the floor and facing x.
    pub(crate) fn build(self, random: &mut Random) -> Vec<Part> {
        match self {
            Self::Balloon => balloon(random),
            Self::Box => carton(random),
            Self::Person => person::build(random),
            Self::Chair => chairs::four_legged(random),
            Self::SwivelChair => chairs::swivel(random),
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

fn balloon(random: &mut Random) -> Vec<Part> {
    let width = random.between(0.25, 0.45);
    let length = width * random.between(1.0, 1.3);
    let (tip, clearance) = if random.chance(0.4) {
        (random.between(1.2, 1.8), 0.0)
    } else {
        (random.between(0.0, 0.35), random.between(0.1, 0.8))
    };
    let skin = Part::ellipsoid([0.0; 3], [width, width, length]);
    let knot =
        Part::rod([0.0, 0.0, -0.4 * length], [0.0, 0.0, -0.56 * length], [0.4 * width, 0.02]);
    let parts = [skin, knot].map(|part| part.turned(pitch(tip)));
    let lift = clearance + reach(&parts, -Vector::z());
    parts.map(|part| part.moved([0.0, 0.0, lift])).to_vec()
}

fn carton(random: &mut Random) -> Vec<Part> {
    let size = [random.between(0.35, 0.75), random.between(0.25, 0.55), random.between(0.25, 0.65)];
    vec![Part::cuboid([0.0, 0.0, size[2] / 2.0], size)]
}
