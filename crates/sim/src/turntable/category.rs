use std::f64::consts::PI;
use std::fmt;

use super::paint::Paint;
use crate::Vector;
use crate::random::Random;
use crate::shape::Shape;
use crate::solid::{Part, Solid, reach};

/// The kinds of household object on the turntable. Instances differ in proportions and paint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Category {
    /// An open cup with a handle.
    Mug,
    /// A printed box.
    Carton,
    /// Nearly round, red to green, with a stalk.
    Fruit,
    /// A body, shoulder and neck.
    Bottle,
    /// Wide, low and open.
    Bowl,
    /// An electric torch on its side.
    Torch,
}

impl Category {
    /// All six.
    pub const ALL: [Self; 6] =
        [Self::Mug, Self::Carton, Self::Fruit, Self::Bottle, Self::Bowl, Self::Torch];

    /// The name in lower case.
    pub fn name(self) -> &'static str {
        ["mug", "carton", "fruit", "bottle", "bowl", "torch"][self as usize]
    }
}

impl fmt::Display for Category {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

/// One instance, in metres, standing on the origin.
pub(super) struct Item {
    pub parts: Vec<Part>,
    pub solid: Solid,
    pub paint: Paint,
    pub height: f64,
}

impl Item {
    pub fn new(category: Category, random: &mut Random) -> Self {
        let parts = match category {
            Category::Mug => mug(random),
            Category::Carton => carton(random),
            Category::Fruit => fruit(random),
            Category::Bottle => bottle(random),
            Category::Bowl => bowl(random),
            Category::Torch => torch(random),
        };
        let height = reach(&parts, Vector::z());
        let paint = match category {
            Category::Fruit => Paint::peel(random),
            _ => Paint::print(height, random),
        };
        Self { solid: Solid::new(&parts), parts, paint, height }
    }
}

/// An open vessel whose base is `foot` times as wide as its rim.
fn vessel(width: f64, height: f64, foot: f64) -> Part {
    let shape = Shape::Cone { bottom: foot, top: 1.0, lid: false };
    Part::new(shape, [0.0, 0.0, height / 2.0], [width, width, height])
}

fn mug(random: &mut Random) -> Vec<Part> {
    let (width, height) = (random.between(0.075, 0.1), random.between(0.08, 0.12));
    let (foot, grip) = (random.between(0.8, 1.0), random.between(0.028, 0.04));
    let handle = |step: u32| {
        let (out, down) = (PI * f64::from(step) / 6.0).sin_cos();
        let level = 0.52 - 0.3 * down;
        [width / 2.0 * (foot + (1.0 - foot) * level) + grip * out, 0.0, height * level]
    };
    let links = (0..6).map(|step| Part::rod(handle(step), handle(step + 1), [0.013; 2]));
    links.chain([vessel(width, height, foot)]).collect()
}

fn carton(random: &mut Random) -> Vec<Part> {
    let size = [random.between(0.09, 0.15), random.between(0.04, 0.07), random.between(0.12, 0.2)];
    vec![Part::cuboid([0.0, 0.0, size[2] / 2.0], size)]
}

fn fruit(random: &mut Random) -> Vec<Part> {
    let width = random.between(0.065, 0.095);
    let size = [width, width * random.between(0.9, 1.0), width * random.between(0.85, 1.15)];
    let stalk = Part::rod([0.0, 0.0, 0.9 * size[2]], [0.006, 0.0, size[2] + 0.014], [0.005; 2]);
    vec![Part::ellipsoid([0.0, 0.0, size[2] / 2.0], size), stalk]
}

fn bottle(random: &mut Random) -> Vec<Part> {
    let (width, neck) = (random.between(0.055, 0.08), random.between(0.022, 0.032));
    let body = random.between(0.1, 0.15);
    let shoulder = body + random.between(0.02, 0.05);
    let top = shoulder + random.between(0.015, 0.04);
    let section = |from, to, diameters| Part::rod([0.0, 0.0, from], [0.0, 0.0, to], diameters);
    vec![
        section(0.0, body, [width; 2]),
        section(body, shoulder, [width, neck]),
        section(shoulder, top, [neck; 2]),
    ]
}

fn bowl(random: &mut Random) -> Vec<Part> {
    vec![vessel(random.between(0.13, 0.18), random.between(0.045, 0.075), random.between(0.4, 0.6))]
}

fn torch(random: &mut Random) -> Vec<Part> {
    let (half, grip) = (random.between(0.07, 0.1), random.between(0.028, 0.04));
    let head = grip * random.between(1.4, 1.9);
    let at = |along: f64| [along * half, 0.0, head / 2.0];
    vec![
        Part::rod(at(-1.0), at(0.35), [grip; 2]),
        Part::rod(at(0.35), at(0.7), [grip, head]),
        Part::rod(at(0.7), at(1.0), [head; 2]),
        Part::cuboid([0.0, 0.0, (head + grip) / 2.0], [0.022, 0.012, 0.01]),
    ]
}
