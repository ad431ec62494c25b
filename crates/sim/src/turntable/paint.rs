//! Colour as a function of position on an object, so that it turns with the object.

use crate::Vector;
use crate::random::Random;

/// Linear red, green and blue from 0 to 1.
pub(super) type Color = Vector;

pub(super) struct Paint {
    base: Color,
    second: Color,
    /// The wave vectors and phases whose sum draws the blotches.
    waves: [(Vector, f64); 3],
    /// A printed band: the heights between which it runs, and its colour behind the blotches.
    band: Option<([f64; 2], Color)>,
}

impl Paint {
    /// Any colour, with a band of sharp-edged blotches like a label.
    pub fn print(height: f64, random: &mut Random) -> Self {
        let mut any =
            || color(random.between(0.0, 6.0), random.between(0.3, 0.95), random.between(0.3, 0.9));
        let (base, second, label) = (any(), any(), any());
        let heights = [random.between(0.15, 0.4), random.between(0.6, 0.85)].map(|at| at * height);
        let waves = waves(random.between(60.0, 160.0), random);
        Self { base, second, waves, band: Some((heights, label)) }
    }

    /// Two neighbouring hues between red and green that fade into each other.
    pub fn peel(random: &mut Random) -> Self {
        let hue = random.between(0.0, 1.4);
        let [base, second] =
            [hue, hue + 0.4].map(|hue| color(hue, 0.95, random.between(0.45, 0.8)));
        Self { base, second, waves: waves(50.0, random), band: None }
    }

    pub fn at(&self, point: &Vector) -> Color {
        let blotch =
            || self.waves.iter().map(|(wave, phase)| (wave.dot(point) + phase).sin()).sum::<f64>();
        match self.band {
            None => self.base.lerp(&self.second, 0.5 + blotch() / 6.0),
            Some(([low, high], _)) if point.z < low || point.z > high => self.base,
            Some(_) if blotch() > 0.5 => self.second,
            Some((_, label)) => label,
        }
    }
}

fn waves(frequency: f64, random: &mut Random) -> [(Vector, f64); 3] {
    std::array::from_fn(|_| (Vector::from_fn(|_, _| random.normal(frequency)), random.angle()))
}

/// From a hue in sixths of the colour wheel, a saturation and a value.
fn color(hue: f64, saturation: f64, value: f64) -> Color {
    Vector::new(5.0, 3.0, 1.0).map(|offset: f64| {
        let sector = (offset + hue) % 6.0;
        value * (1.0 - saturation * sector.min(4.0 - sector).clamp(0.0, 1.0))
    })
}
