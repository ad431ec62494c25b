use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{Error, Point};

/// A coordinate axis with its sign, to say which way is up. Parses from `x`, `-z` and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Axis {
    /// Towards positive x.
    X,
    /// Towards positive y.
    Y,
    /// Towards positive z: up for most lidars.
    Z,
    /// Towards negative x.
    NegX,
    /// Towards negative y: up for a level camera.
    NegY,
    /// Towards negative z.
    NegZ,
}

impl Axis {
    /// All six.
    pub const ALL: [Self; 6] = [Self::X, Self::Y, Self::Z, Self::NegX, Self::NegY, Self::NegZ];

    /// The unit vector along the axis.
    pub fn direction(self) -> Point {
        let mut direction = [0.0; 3];
        direction[self as usize % 3] = if (self as usize) < 3 { 1.0 } else { -1.0 };
        direction
    }

    fn name(self) -> &'static str {
        ["x", "y", "z", "-x", "-y", "-z"][self as usize]
    }
}

impl fmt::Display for Axis {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

impl FromStr for Axis {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let name = text.strip_prefix('+').unwrap_or(text);
        let found = Self::ALL.into_iter().find(|axis| axis.name().eq_ignore_ascii_case(name));
        found.ok_or_else(|| Error::Axis(text.to_owned()))
    }
}
