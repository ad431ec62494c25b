//! Tests poses against their frames, by trying the usual mistakes.

use objdisc_geometry::nalgebra::{Isometry3, Quaternion, Translation3, UnitQuaternion};
use objdisc_geometry::spread_sample;
use rayon::prelude::*;

use crate::frame::Placed;
use crate::range_image::{RangeImage, Visibility};
use crate::{Error, Frame};

/// The points of each frame that are tested.
const PROBES: usize = 1000;
/// Right poses put less than this share of a frame's points where another frame saw free space.
const CONFLICT: f32 = 0.04;
/// A mistake is named if undoing it leaves this share of the conflict, or less.
const REMAINDER: f32 = 0.4;
/// Frames that share less than this are not in one place.
const OVERLAP: f32 = 0.05;
/// Ratios between metres, centimetres, millimetres, feet and inches.
const UNITS: [f64; 5] = [1000.0, 100.0, 10.0, 1.0 / 0.3048, 1.0 / 0.0254];

/// What seems to be wrong with some poses.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum PoseFault {
    /// They take the map to the sensor.
    #[error("their inverses do. Give the poses that take the sensor's frame to the map's")]
    Inverse,
    /// Their translations must be multiplied by this.
    #[error("they are in another unit. Multiply their translations by about {0:.4}")]
    Unit(f64),
    /// They are for axes with z forward, and the frames have x forward.
    #[error(
        "they are a camera's, with z forward, but the frames have x forward. For KITTI, turn each \
         pose P into inverse(Tr) P Tr, with Tr from calib.txt"
    )]
    CameraAxes,
    /// They are for axes with x forward, and the frames have z forward.
    #[error("they are a body's, with x forward, but the frames are a camera's, with z forward")]
    BodyAxes,
    /// The frames agree without them.
    #[error(
        "the frames agree without them, so they are in the map's frame already or the sensor stood still"
    )]
    Needless,
}

impl PoseFault {
    fn undo(self, pose: Isometry3<f64>) -> Isometry3<f64> {
        let body_to_camera = UnitQuaternion::new_unchecked(Quaternion::new(0.5, 0.5, -0.5, 0.5));
        match self {
            Self::Inverse => pose.inverse(),
            Self::Unit(factor) => Isometry3::from_parts(
                Translation3::from(pose.translation.vector * factor),
                pose.rotation,
            ),
            Self::CameraAxes => pose * body_to_camera,
            Self::BodyAxes => pose * body_to_camera.inverse(),
            Self::Needless => Isometry3::identity(),
        }
    }
}

/// Tests the poses of pairs of frames that show the same place. Pairs between which the sensor
/// moved by some twentieths of its range tell most.
///
/// # Errors
/// [`Error::Misfit`] if the frames contradict each other, and agree once a usual mistake is undone.
pub fn check_poses(pairs: &[[Frame; 2]]) -> Result<(), Error> {
    let views: Vec<_> =
        pairs.par_iter().flat_map_iter(|&[a, b]| [Pair::new(a, b), Pair::new(b, a)]).collect();
    let views = views.into_iter().collect::<Result<Vec<_>, _>>()?;
    let given = Fit::of(&views, |pose| pose);
    if given.conflict < CONFLICT && given.overlap >= OVERLAP {
        return Ok(());
    }
    let units = UNITS.into_iter().flat_map(|ratio| [ratio, ratio.recip()]).map(PoseFault::Unit);
    let faults =
        [PoseFault::Needless, PoseFault::Inverse, PoseFault::CameraAxes, PoseFault::BodyAxes];
    let fits = faults
        .into_iter()
        .chain(units)
        .map(|fault| (fault, Fit::of(&views, |pose| fault.undo(pose))));
    let mends = |fit: &Fit| match given.overlap < OVERLAP {
        true => fit.overlap > 5.0 * OVERLAP && fit.conflict < 2.0 * CONFLICT,
        false => fit.overlap > given.overlap && fit.conflict < REMAINDER * given.conflict,
    };
    let best =
        fits.filter(|(_, fit)| mends(fit)).min_by(|a, b| a.1.conflict.total_cmp(&b.1.conflict));
    best.map_or(Ok(()), |(fault, _)| Err(Error::Misfit(fault)))
}

/// One frame's range image in its own coordinates, and another frame to test against it.
struct Pair<'a> {
    image: RangeImage,
    origin: [f64; 3],
    pose: Isometry3<f64>,
    other: Frame<'a>,
    probes: Vec<u32>,
}

impl<'a> Pair<'a> {
    fn new(frame: Frame, other: Frame<'a>) -> Result<Self, Error> {
        let origin = frame.cloud.origin();
        let own = Placed::new(&Frame { pose: Isometry3::identity(), ..frame }, origin)?;
        let probes = spread_sample(other.cloud.points(), PROBES);
        Ok(Self { image: RangeImage::new(&own), origin, pose: frame.pose, other, probes })
    }
}

struct Fit {
    /// The share of the points that lie on the other frame's surfaces.
    overlap: f32,
    /// The share of those that the other frame could see which lie in its free space.
    conflict: f32,
}

impl Fit {
    fn of(pairs: &[Pair], mend: impl Fn(Isometry3<f64>) -> Isometry3<f64>) -> Self {
        let (mut free, mut occupied, mut all) = (0.0, 0.0, 0.0_f32);
        for Pair { image, origin, pose, other, probes } in pairs {
            all += probes.len() as f32;
            let pose = mend(*pose).inverse() * mend(other.pose);
            let Ok(other) = Placed::new(&Frame { pose, ..*other }, *origin) else { continue };
            for point in probes.iter().filter_map(|&index| other.point(index)) {
                match image.visibility(point, other.tolerance(point)) {
                    Visibility::Free => free += 1.0,
                    Visibility::Occupied => occupied += 1.0,
                    Visibility::Hidden | Visibility::Unknown => {}
                }
            }
        }
        Self { overlap: occupied / all.max(1.0), conflict: free / f32::max(free + occupied, 1.0) }
    }
}
