//! What went wrong, in which file, and where in it.

use std::path::{Path, PathBuf};
use std::{fmt, io};

/// Why a file or buffer could not be read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The operating system could not find, read or write a file.
    #[error("{}: {cause}", path.display())]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// A file is damaged, ambiguous or past a limit, or an option does not suit it.
    #[error("{}{}: {problem}", path.display(), place.map(|at| format!(", {at}")).unwrap_or_default())]
    Invalid {
        /// The file.
        path: PathBuf,
        /// Where in it, unless the problem is with the whole file.
        place: Option<Place>,
        /// What is wrong, and what would be accepted.
        problem: String,
    },
    /// A depth image was read without [`ReadOptions::camera`](crate::ReadOptions::camera).
    #[error("{}: a depth image needs the camera's intrinsics and its depth scale", path.display())]
    NoCamera {
        /// The image.
        path: PathBuf,
    },
    /// A [`PointCloud2`](crate::PointCloud2) contradicts itself.
    #[error("PointCloud2: {0}")]
    Buffer(String),
}

impl Error {
    pub(crate) fn io(path: &Path, cause: io::Error) -> Self {
        Self::Io { path: path.to_owned(), cause }
    }
}

/// A position in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// A line, counted from 1.
    Line(u64),
    /// An offset from the start.
    Byte(u64),
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(line) => write!(formatter, "line {line}"),
            Self::Byte(byte) => write!(formatter, "byte {byte}"),
        }
    }
}

/// An [`Error`] that does not know its file yet.
#[derive(Debug)]
pub(crate) enum Fault {
    Io(io::Error),
    Invalid(Option<Place>, String),
    /// An error that names its file already, which may be another that was needed.
    Elsewhere(Error),
}

impl Fault {
    /// Gives the fault a place, unless it has one.
    pub fn at(self, place: Place) -> Self {
        match self {
            Self::Invalid(None, problem) => Self::Invalid(Some(place), problem),
            placed => placed,
        }
    }

    pub fn in_file(self, path: &Path) -> Error {
        match self {
            Self::Io(cause) => Error::io(path, cause),
            Self::Elsewhere(error) => error,
            Self::Invalid(place, problem) => {
                Error::Invalid { path: path.to_owned(), place, problem }
            }
        }
    }

    pub fn in_buffer(self) -> Error {
        match self {
            Self::Io(cause) => Error::Buffer(cause.to_string()),
            Self::Invalid(_, problem) => Error::Buffer(problem),
            Self::Elsewhere(error) => error,
        }
    }
}

impl From<io::Error> for Fault {
    fn from(cause: io::Error) -> Self {
        Self::Io(cause)
    }
}

impl From<objdisc_geometry::Error> for Fault {
    fn from(cause: objdisc_geometry::Error) -> Self {
        Self::Invalid(None, cause.to_string())
    }
}

/// Returns a [`Fault`] with a formatted message, and with a place if one comes first: `at place,`.
macro_rules! refuse {
    (at $place:expr, $($message:tt)+) => {
        return Err($crate::error::Fault::Invalid(Some($place), format!($($message)+)))
    };
    ($($message:tt)+) => {
        return Err($crate::error::Fault::Invalid(None, format!($($message)+)))
    };
}
pub(crate) use refuse;

/// Why a cloud in geographic coordinates is refused.
pub(crate) const IN_DEGREES: &str = "x and y are degrees of longitude and latitude, but all three \
     axes must be lengths: project the cloud first, for example to UTM with `pdal translate`";

/// The last resort, should damage make another crate's decoder panic.
#[cfg(any(feature = "las", feature = "e57", feature = "npy"))]
pub(crate) fn contain<T>(decode: impl FnOnce() -> Option<T>) -> Option<T> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(decode)).ok().flatten()
}

/// Text from a file, in quotes, made short and safe for a terminal.
pub(crate) fn quote(text: impl AsRef<[u8]>) -> String {
    const SHOWN: usize = 60;
    let text = text.as_ref();
    let start = String::from_utf8_lossy(&text[..text.len().min(SHOWN)]);
    let start = start.replace('\t', " ").replace(char::is_control, "\u{fffd}");
    format!("'{start}{}'", if text.len() > SHOWN { "..." } else { "" })
}
