use std::ops::RangeInclusive;

use crate::MAX_RAYS;

/// Why a simulation refused its parameters.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A parameter lies outside its range.
    #[error("{name} is {value}, but must be from {} to {}", accepted.start(), accepted.end())]
    Parameter {
        /// The parameter.
        name: &'static str,
        /// What was given.
        value: f32,
        /// What would be accepted.
        accepted: RangeInclusive<f32>,
    },
    /// A list that needs an entry has none.
    #[error("{0} is empty, but needs at least one entry")]
    Empty(&'static str),
    /// The job is past [`MAX_RAYS`].
    #[error("this needs {0:.0} rays, but one call may cast at most {MAX_RAYS}")]
    TooManyRays(f64),
    /// The result could not be put in a cloud or view.
    #[error(transparent)]
    Geometry(#[from] objdisc_geometry::Error),
}

impl Error {
    pub(crate) fn check_range(
        name: &'static str,
        value: f32,
        accepted: RangeInclusive<f32>,
    ) -> Result<(), Self> {
        if accepted.contains(&value) {
            Ok(())
        } else {
            Err(Self::Parameter { name, value, accepted })
        }
    }

    pub(crate) fn check_rays(rays: f64) -> Result<(), Self> {
        if rays <= MAX_RAYS as f64 { Ok(()) } else { Err(Self::TooManyRays(rays)) }
    }
}
