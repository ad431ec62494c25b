//! Separate colour channels that are not stored as bytes.

use objdisc_geometry::Rgb;

use crate::scalar::Scalar;

/// The constant terms of a Gaussian splat's spherical harmonics.
const HARMONICS: [&str; 3] = ["f_dc_0", "f_dc_1", "f_dc_2"];

/// The value of the harmonic of degree zero, `1 / (2 sqrt(pi))`.
const CONSTANT_HARMONIC: f32 = 0.282_094_8;

pub(crate) const CHANNEL_NAMES: [[&str; 3]; 4] = [
    ["red", "green", "blue"],
    ["r", "g", "b"],
    ["diffuse_red", "diffuse_green", "diffuse_blue"],
    HARMONICS,
];

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Encoding {
    #[default]
    Integers,
    Floats,
    Harmonics,
}

impl Encoding {
    /// By the name and type of the red channel.
    pub fn of(name: &str, scalar: Scalar) -> Self {
        match scalar.is_float() {
            _ if name.eq_ignore_ascii_case(HARMONICS[0]) => Self::Harmonics,
            true => Self::Floats,
            false => Self::Integers,
        }
    }

    /// Scales colours to bytes, from a range that is decided once for the whole file.
    pub fn to_bytes(self, channels: &[[f32; 3]]) -> Vec<Rgb> {
        let exceeds = |limit: f32| channels.as_flattened().iter().any(|&value| value > limit);
        let (scale, offset) = match self {
            Self::Harmonics => (255.0 * CONSTANT_HARMONIC, 128.0),
            _ if exceeds(255.0) => (1.0 / 256.0, 0.0),
            Self::Floats if !exceeds(1.001) => (255.0, 0.5),
            _ => (1.0, 0.5),
        };
        channels.iter().map(|color| color.map(|value| (value * scale + offset) as u8)).collect()
    }
}
