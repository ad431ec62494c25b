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

    /// Passes data that has one entry for each point or pixel.
    pub fn check_length(name: &'static str, found: usize, expected: usize) -> Result<(), Self> {
        if found == expected { Ok(()) } else { Err(Self::Length { name, found, expected }) }
    }
}
