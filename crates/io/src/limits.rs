//! The sizes past which input is refused.

use crate::error::{Fault, refuse};

/// The most points in a cloud, and the most numbers in a table.
pub const MAX_POINTS: usize = 500_000_000;

/// The most pixels in an image.
pub const MAX_PIXELS: usize = 1 << 27;

/// The most bytes in a line of text, in a header, or in the binary record of one point.
pub const MAX_LINE_BYTES: usize = 1 << 22;

/// The most columns in a table.
pub const MAX_COLUMNS: usize = 1 << 16;

/// The most bytes taken from a pipe or device, which has no size to check a header against.
pub const MAX_PIPE_BYTES: usize = 1 << 29;

/// Passes a number of points that is within [`MAX_POINTS`].
pub(crate) fn check_points(count: u64) -> Result<usize, Fault> {
    if count > MAX_POINTS as u64 {
        refuse!("there are {count} points, but at most {MAX_POINTS} are accepted");
    }
    Ok(count as usize)
}
