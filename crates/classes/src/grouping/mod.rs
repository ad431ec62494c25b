//! From descriptors to classes, and how many there are.

mod count;
mod lda;
mod methods;
mod params;
mod pruning;
mod rank;
mod silhouette;

use std::ops::ControlFlow;

pub use params::{Candidate, GroupParams, MAX_GROUPS, Method};

use crate::{ClassId, Descriptors, Error, Priors, Progress, Tree};

/// Objects sorted into classes.
#[derive(Clone, Debug, PartialEq)]
pub struct Grouping {
    /// The class of each object. Class 0 has the most objects, and none is empty.
    pub classes: Vec<ClassId>,
    /// The evidence for each number of classes that was weighed.
    pub candidates: Vec<Candidate>,
    /// Finer and coarser groupings. The classes are one cut of it.
    pub tree: Option<Tree>,
}

/// Sorts objects, the rows of `descriptors`, into classes by their L1 distances.
///
/// # Errors
/// If there are no objects or fewer than the classes asked for, or if the values do not make whole
/// rows or are not finite.
pub fn group(descriptors: &[f32], width: usize, params: &GroupParams) -> Result<Grouping, Error> {
    group_with_progress(descriptors, width, params, &|_| ControlFlow::Continue(()))
}

/// [`group`], reporting the share done to a callback that can cancel the job.
///
/// # Errors
/// As [`group`], and [`Error::Cancelled`].
pub fn group_with_progress(
    descriptors: &[f32],
    width: usize,
    params: &GroupParams,
    progress: Progress,
) -> Result<Grouping, Error> {
    Descriptors::new(descriptors, width)?.group(params, Priors::default(), progress)
}

impl Descriptors<'_> {
    /// [`group_with_progress`], with regard to near copies. Only [`Method::Lda`] uses the `priors`.
    ///
    /// # Errors
    /// As [`group_with_progress`], or if a prior is out of range.
    pub fn group(
        &self,
        params: &GroupParams,
        priors: Priors,
        progress: Progress,
    ) -> Result<Grouping, Error> {
        params.check(self.len())?;
        let methods::Found { labels, candidates, tree } =
            methods::run(self, params, priors, progress)?;
        Ok(Grouping { classes: ClassId::by_falling_size(&labels), candidates, tree })
    }
}
