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
    /// A decoded catalogue contradicts itself.
    #[error("the catalogue of classes is inconsistent")]
    InconsistentCatalogue,
}
