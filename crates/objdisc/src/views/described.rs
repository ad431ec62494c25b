use objdisc_geometry::View;
use objdisc_signature::Signature;
use rayon::prelude::*;

use super::Params;
use crate::Error;

/// A view reduced to a signature of under 4 kB, so that its images can be dropped.
#[derive(Clone, Debug, PartialEq)]
pub struct Described(Signature);

impl Described {
    /// Describes a view by what it has of colour, depth and mask.
    ///
    /// # Errors
    /// If the mask is empty, or a setting is out of range.
    pub fn new(view: &View, params: &Params) -> Result<Self, Error> {
        params.validate()?;
        Ok(Self(Signature::new(view, params.recipe())?))
    }
}

/// For a signature that the caller has made, perhaps [without](Signature::without) some part.
impl From<Signature> for Described {
    fn from(signature: Signature) -> Self {
        Self(signature)
    }
}

/// Describes views in parallel. An error names the first that fails.
pub(super) fn describe(views: &[View], params: &Params) -> Result<Vec<Described>, Error> {
    params.validate()?;
    let describe = |(index, view)| match Signature::new(view, params.recipe()) {
        Ok(signature) => Ok(Described(signature)),
        Err(fault) => Err(Error::View { index, fault }),
    };
    views.par_iter().enumerate().map(describe).collect::<Vec<_>>().into_iter().collect()
}

pub(super) fn signatures(views: &[Described]) -> Vec<&Signature> {
    views.iter().map(|view| &view.0).collect()
}
