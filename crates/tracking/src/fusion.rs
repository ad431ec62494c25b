//! Brings a track up to date with what a frame shows of it.

use objdisc_geometry::Point;
use objdisc_geometry::vector::centroid;

use crate::Track;
use crate::bounds::{around, diagonal};
use crate::frame::Placed;
use crate::nearest::nearest_within;
use crate::overlap::PROBES;
use crate::patch::{Patch, some_of};
use crate::range_image::RangeImage;
use crate::shape::{Reading, Shape};

/// The sightings over which a track's usual range is averaged.
const RANGE_MEMORY: u32 = 32;
/// How quickly its size follows a larger view, and a smaller one, which may be partly hidden.
const SIZE_RISE: f32 = 0.4;
const SIZE_FALL: f32 = 0.02;

/// One frame, with what is needed to tell free space.
pub(crate) struct Context<'a> {
    pub frame: &'a Placed<'a>,
    pub number: u64,
    pub image: &'a RangeImage,
    /// Of a frame some tenths of a second ago.
    pub earlier: Option<&'a RangeImage>,
}

/// Counts a sighting, follows the track's motion, and fuses the readings into its shape.
pub(crate) fn fuse(
    track: &mut Track,
    readings: &[Reading],
    jump: Option<Point>,
    context: &Context,
) {
    let Context { frame, image, earlier, number } = *context;
    let points: Vec<_> = readings.iter().flat_map(Reading::points).collect();
    let Some(center) = centroid(points.iter().copied()) else { return };
    let (tolerance, range) = (frame.tolerance(center), frame.range(center));

    let left = image.tally(some_of(&track.shape.points, PROBES), tolerance);
    let entered = earlier.map(|earlier| earlier.tally(some_of(&points, PROBES), tolerance));
    let free_share = left.free_share().max(entered.unwrap_or_default().free_share());
    track.motion.observe(frame.time, center, free_share, tolerance);

    if track.motion.moving {
        track.shape = Shape::default();
    } else if let Some(jump) = jump.filter(|_| !track.gone) {
        track.shape.shift(jump);
    } else if range <= track.range {
        track.shape.carve(image, tolerance);
    }
    for reading in readings {
        let extends = reading.extends || track.motion.moving || track.shape.points.is_empty();
        track.shape.fuse(reading, extends);
    }
    track.sightings = track.sightings.saturating_add(1);
    track.range += (range - track.range) / track.sightings.min(RANGE_MEMORY) as f32;
    let size = diagonal(&around(points));
    track.size += (size - track.size) * if size > track.size { SIZE_RISE } else { SIZE_FALL };
    (track.empties, track.gone) = (0, false);
    (track.last_seen, track.last_frame) = (frame.time, number);
}

/// Takes from `donor` the surface that lies at `leaving` rather than at the points that it `keeps`.
pub(crate) fn split_off(donor: &mut Track, leaving: &Patch, keeps: &[Point]) -> Shape {
    // The far side of the part is not in view, and goes with it.
    let reach = leaving.tolerance.max(diagonal(&leaving.bounds) / 2.0);
    let to_leaving = nearest_within(&donor.shape.points, &leaving.points, reach);
    let to_kept = nearest_within(&donor.shape.points, keeps, reach);
    let goes = to_leaving.into_iter().zip(to_kept).map(|(leaving, kept)| {
        leaving.is_some_and(|leaving| kept.is_none_or(|kept| leaving.distance < kept.distance))
    });
    donor.motion.restart();
    donor.shape.take(&goes.collect::<Vec<_>>())
}
