use crate::Recipe;

/// Why a view or a cloud could not be described.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The image has no pixels, or nothing was attached to it.
    #[error("the view is empty: it needs at least one pixel of colour, valid depth or mask")]
    EmptyView,
    /// No pixel is on the object.
    #[error("the mask is empty: it must cover at least one pixel")]
    EmptyMask,
    /// A feature needs an image that the view lacks.
    #[error("the view has no {0}")]
    Lacks(&'static str),
    /// Too few points have a position and a normal.
    #[error("{found} points have a normal, but a VFH needs at least {needed}")]
    TooFewNormals {
        /// The usable points.
        found: usize,
        /// The least that is accepted.
        needed: usize,
    },
    /// Signatures of two recipes cannot be compared.
    #[error("signature {index} follows the {found:?} recipe, but {expected:?} is needed")]
    MixedRecipes {
        /// The signature's place in the input.
        index: usize,
        /// Its recipe.
        found: Recipe,
        /// The recipe in use.
        expected: Recipe,
    },
    /// There is nothing to fit to.
    #[error("there are no views, but at least one is needed")]
    NoViews,
    /// Decoded data breaks an invariant.
    #[error("the stored signatures are damaged: {0}")]
    Damaged(&'static str),
    /// The points or the viewpoint were refused.
    #[error(transparent)]
    Geometry(#[from] objdisc_geometry::Error),
}
