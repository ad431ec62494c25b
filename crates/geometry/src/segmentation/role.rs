//! What each point of a scan is taken for.

use serde::{Deserialize, Serialize};

/// What a point is taken for. `role as i32` is the number that result files hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[repr(u8)]
pub enum Role {
    /// A missing return, a point out of range, or one of a piece too small to be an object.
    #[default]
    None = 0,
    /// In a segment.
    Object = 1,
    /// Floor or terrain, or the table top when it is the lowest surface seen.
    Ground = 2,
    /// A wall or facade.
    Wall = 3,
    /// The ceiling.
    Ceiling = 4,
    /// Other background, such as what lies under the ground.
    Background = 5,
}
