use crate::PoseFault;

/// Why a frame or a decoded tracker was refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The pose has a value that is not finite, or lies absurdly far from the first.
    #[error("the pose is not finite, or lies over 1e12 from the first")]
    Pose,
    /// The time is not finite.
    #[error("the frame's time is {0}, but it must be a finite number of seconds")]
    Time(f64),
    /// A segment names a point that the cloud does not have.
    #[error("a segment has the index {index}, but the cloud has {points} points")]
    Index {
        /// The index.
        index: u32,
        /// The length of the cloud.
        points: usize,
    },
    /// The frames contradict their poses.
    #[error("the poses do not fit the frames: {0}")]
    Misfit(PoseFault),
    /// A decoded tracker breaks its invariants.
    #[error("its tracks are inconsistent")]
    Damaged,
}
