/// Why objects could not be grouped or recognised.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Descriptors do not have the size that the catalogue or the other arguments imply.
    #[error("{found} descriptor values were given, but {expected} are needed")]
    DescriptorLength {
        /// How many values there are.
        found: usize,
        /// How many there should be.
        expected: usize,
    },
    /// A descriptor holds NaN or an infinity.
    #[error("the descriptor of object {0} is not finite")]
    NonFiniteDescriptor(usize),
    /// A catalogue was to be made with nothing in it.
    #[error("no object has a class, so there is nothing to remember")]
    NothingToRemember,
    /// A class number that the catalogue does not have, or may not have.
    #[error("there is no class {class}: classes run from 0 to {}", classes - 1)]
    NoSuchClass {
        /// The number that was given.
        class: usize,
        /// How many classes there are, or may be.
        classes: usize,
    },
    /// A number of classes that cannot be asked for.
    #[error("classes is {0}, but must be from 1 to {limit}", limit = crate::MAX_GROUPS)]
    ClassCount(usize),
    /// There are no objects to group.
    #[error("no objects were found, so there are no classes to discover")]
    NoObjects,
    /// More classes were asked for than there are objects.
    #[error("{classes} classes were asked for, but the number of objects is only {objects}")]
    TooFewObjects {
        /// The number of classes.
        classes: usize,
        /// The number of objects.
        objects: usize,
    },
    /// A table of word shares that would exhaust memory.
    #[error("{objects} objects by {words} words are too many shares to hold: the limit is 2^28")]
    TooManyShares {
        /// The number of objects.
        objects: usize,
        /// The number of distinct words.
        words: usize,
    },
    /// The caller's progress callback asked to stop.
    #[error("cancelled")]
    Cancelled,
    /// The label at this place in a list points at no object.
    #[error("label {0} (counted from 0) points at no object")]
    LabelWithoutObject(usize),
    /// The label at this place in a list has no name.
    #[error("label {0} (counted from 0) is empty")]
    EmptyLabel(usize),
    /// The labels at these places in a list give one object different names.
    #[error("labels {0} and {1} (counted from 0) give one object different names")]
    LabelsDisagree(usize, usize),
    /// A tree was given with objects that are not its own.
    #[error("the tree does not have a leaf for each object")]
    ForeignTree,
    /// From the dendrogram.
    #[error(transparent)]
    Hierarchy(objdisc_hierarchy::Error),
    /// From manifold growing.
    #[error(transparent)]
    Manifold(objdisc_manifold::Error),
    /// From the topic model.
    #[error(transparent)]
    Lda(objdisc_lda::Error),
    /// A decoded catalogue contradicts itself.
    #[error("the catalogue of classes is inconsistent")]
    InconsistentCatalogue,
}

/// Wraps a crate's error, but lets a cancellation be this crate's own.
macro_rules! wrap {
    ($source:ident, $variant:ident) => {
        impl From<$source::Error> for Error {
            fn from(error: $source::Error) -> Self {
                match error {
                    $source::Error::Cancelled => Self::Cancelled,
                    other => Self::$variant(other),
                }
            }
        }
    };
}

wrap!(objdisc_hierarchy, Hierarchy);
wrap!(objdisc_manifold, Manifold);
wrap!(objdisc_lda, Lda);
