use std::fmt;

/// What sorted the items of a [`Clustering`](crate::Clustering).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Algorithm {
    /// Erai's [`manifold_growing`](crate::manifold_growing).
    Growing,
    /// The [`patch_mixture`](crate::patch_mixture), with its patches joined in a merge tree.
    PatchMixture,
    /// The same, where one Gaussian for each cluster described the points as well.
    GaussianMixture,
    /// Single linkage, for many points that fall clearly into the number of clusters asked for.
    SingleLinkage,
    /// [`graph_linkage`](crate::graph_linkage).
    GraphLinkage,
}

impl fmt::Display for Algorithm {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Growing => "manifold growing",
            Self::PatchMixture => "a mixture of patches",
            Self::GaussianMixture => "a mixture of Gaussians",
            Self::SingleLinkage => "single linkage",
            Self::GraphLinkage => "graph linkage",
        })
    }
}
