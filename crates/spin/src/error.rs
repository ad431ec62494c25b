/// Why spin images or their words could not be made.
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
    /// Images that compare normals were asked of points that have none.
    #[error("angular images and a support cosine above 0 need the points' normals")]
    NoNormals,
    /// Images are of another kind or raster than a vocabulary's.
    #[error("the images differ in kind or raster from those that the vocabulary was made of")]
    OtherImages,
    /// The caller's progress callback asked to stop.
    #[error("cancelled")]
    Cancelled,
    /// A decoded vocabulary breaks an invariant.
    #[error("the vocabulary is damaged: {0}")]
    Damaged(&'static str),
    /// From the k-means that learns a vocabulary.
    #[error(transparent)]
    KMeans(#[from] objdisc_kmeans::Error),
    /// A length or a cloud was refused.
    #[error(transparent)]
    Geometry(#[from] objdisc_geometry::Error),
}

impl Error {
    /// Passes a parameter for which `holds` is true.
    pub(crate) fn check(
        holds: bool,
        name: &'static str,
        value: f64,
        accepted: &'static str,
    ) -> Result<(), Self> {
        if holds { Ok(()) } else { Err(Self::Parameter { name, value, accepted }) }
    }
}
