use crate::{MAX_POINTS, Point};

/// Why a geometric operation refused its input.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A parameter lies outside its range.
    #[error("{name} is {value}, but must be {accepted}")]
    Parameter {
        /// The parameter.
        name: &'static str,
        /// What was given.
        value: f64,
        /// What would be accepted.
        accepted: &'static str,
    },
    /// A position or direction is unusable.
    #[error("{name} is {value:?}, but must be {accepted}")]
    Vector {
        /// The parameter.
        name: &'static str,
        /// What was given.
        value: Point,
        /// What would be accepted.
        accepted: &'static str,
    },
    /// Data that belongs to each point or pixel has another length.
    #[error("{name} has {found} entries, but {expected} are needed")]
    Length {
        /// The data.
        name: &'static str,
        /// Its length.
        found: usize,
        /// The number of points or pixels.
        expected: usize,
    },
    /// Text that names no axis.
    #[error("'{0}' is not an axis: use x, y, z, -x, -y or -z")]
    Axis(String),
}

impl Error {
    /// Passes a length or scale that is finite and above zero.
    pub fn check_positive(name: &'static str, value: impl Into<f64>) -> Result<(), Self> {
        let value = value.into();
        if value.is_finite() && value > 0.0 {
            Ok(())
        } else {
            Err(Self::Parameter { name, value, accepted: "finite and above zero" })
        }
    }

    /// Passes a distance that is above zero, and whose square `f32` can hold.
    pub fn check_distance(name: &'static str, value: f32) -> Result<(), Self> {
        Self::check_positive(name, value)?;
        if (1e-18..=1e18).contains(&value) {
            Ok(())
        } else {
            Err(Self::Parameter { name, value: value.into(), accepted: "from 1e-18 to 1e18" })
        }
    }

    /// Passes a cloud of at most [`MAX_POINTS`].
    pub(crate) fn check_count(points: &[Point]) -> Result<(), Self> {
        if points.len() <= MAX_POINTS {
            return Ok(());
        }
        let value = points.len() as f64;
        Err(Self::Parameter { name: "the number of points", value, accepted: "at most 4e9" })
    }

    /// Passes data that has one entry for each point or pixel.
    pub fn check_length(name: &'static str, found: usize, expected: usize) -> Result<(), Self> {
        if found == expected { Ok(()) } else { Err(Self::Length { name, found, expected }) }
    }
}
