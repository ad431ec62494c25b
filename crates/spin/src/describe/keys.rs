//! What is seen from each key point of a segment: the vector from which its words are read.

use objdisc_geometry::Point;
use objdisc_geometry::vector::{dot, unit};

use super::patch::{Patch, patches};
use super::{Frame, Part, SUPPORT, Subject, heights};
use crate::{Center, Error, ImageParams, Images, Kind, Raster, spin_images_at};

/// Key points in a segment: the first of its sample. Each segment has as many, large or small.
pub(super) const KEYS: usize = 64;

/// Values in a spin image.
const NODES: usize = 9;

/// Values for a key point: three images, its patch and its place.
pub(super) const WIDTH: usize = 3 * NODES + 3 + 1;

/// A row of [`WIDTH`] values for each key point.
///
/// With no up, the line from the segment's middle through the key point takes the vertical's place.
pub(super) fn features(subject: &Subject, frame: &Frame) -> Result<Vec<f32>, Error> {
    let points = subject.points();
    let patches = patches(points, KEYS);
    let up = frame.up_of(subject);
    let vertical = |patch: &Patch| up.or_else(|| unit(patch.position)).unwrap_or(patch.normal);
    // A support fitted to the segment sees its shape, and one fitted to the scale sees its size.
    // The images about the normals take the geometric mean of the two.
    let diameter = subject.sample.diameter();
    let own = frame.support.map_or(SUPPORT, |support| support / diameter);
    let mean = frame.support.map_or(SUPPORT * (frame.scale / diameter).sqrt(), |_| own);
    let images = [
        (images(points, &patches, |patch| patch.normal, mean)?, Part::NormalImages),
        (images(points, &patches, |patch| patch.normal, mean / 2.0)?, Part::NormalImages),
        (images(points, &patches, vertical, own / 2.0)?, Part::UprightImage),
    ];
    let places = places(points, up);

    let mut rows = Vec::with_capacity(patches.len() * WIDTH);
    for (key, (patch, place)) in patches.iter().zip(places).enumerate() {
        for (images, part) in &images {
            let image = &images.values()[key * NODES..][..NODES];
            // Roots make Euclidean distance between shares the Hellinger distance.
            rows.extend(image.iter().map(|share| share.sqrt() * frame.weight(*part, 1.0)));
        }
        let tilt = dot(patch.normal, vertical(patch)).abs();
        let shape = [tilt, 2.0 * patch.thickness, 2.0 * patch.breadth];
        rows.extend(shape.map(|value| frame.weight(Part::Patch, value)));
        rows.push(frame.weight(Part::Place, place));
    }
    Ok(rows)
}

fn images(
    points: &[Point],
    patches: &[Patch],
    axis: impl Fn(&Patch) -> Point,
    support: f32,
) -> Result<Images, Error> {
    let centers =
        patches.iter().map(|patch| Center { position: patch.position, axis: axis(patch) });
    let params = ImageParams {
        // Beyond these, a support holds nothing or has every point in one node.
        support: support.clamp(1e-6, 1e6),
        raster: Raster::THREE_BY_THREE,
        kind: Kind::Standard,
        support_cosine: 0.0,
    };
    spin_images_at(points, None, &centers.collect::<Vec<_>>(), &params)
}

/// Each point's height in the segment, or with no up its distance from the middle, from 0 to about
/// 2.
fn places(points: &[Point], up: Option<Point>) -> Vec<f32> {
    match up {
        Some(up) => heights(points, up).0.into_iter().map(|height| 2.0 * height).collect(),
        None => points.iter().map(|&point| 4.0 * dot(point, point).sqrt()).collect(),
    }
}
