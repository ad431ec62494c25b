//! The scan as a whole, against which its regions are judged.

use super::region::Region;
use crate::vector::{dot, sub};
use crate::{Point, quantile};

/// A point is clear of a plane if it is this many voxels from it, and more where it is far along it.
const MARGIN: f32 = 4.0;
const FAN: f32 = 0.045;

pub(in crate::segmentation) struct Surroundings<'a> {
    /// An even sample of the whole scan.
    pub sample: &'a [Point],
    pub eye: Option<Point>,
    /// Whether the normals already face the eye.
    pub oriented: bool,
    pub has_ground: bool,
    /// The size of the voxels over the scan's own. What is too small does not depend on the gap.
    pub coarsening: f32,
}

impl Surroundings<'_> {
    /// The shares of the scan that lie behind a face and before it.
    pub(super) fn beyond(&self, face: &Region) -> (f32, f32) {
        let (mut sides, margin) = ([0_u32; 2], MARGIN * face.size());
        for &point in self.sample {
            let offset = sub(point, face.mean);
            let along = dot(offset, face.plane);
            let clear = along * along > margin * margin + FAN * FAN * dot(offset, offset);
            sides = [
                sides[0] + u32::from(clear & (along < 0.0)),
                sides[1] + u32::from(clear & (along > 0.0)),
            ];
        }
        let front =
            self.eye.map_or(sides[1] > sides[0], |eye| dot(sub(eye, face.mean), face.plane) > 0.0);
        let share = |side: bool| sides[usize::from(side)] as f32 / self.sample.len() as f32;
        (share(!front), share(front))
    }

    /// Whether a face goes on above the top of the view.
    pub(super) fn cuts_off(&self, face: &Region) -> bool {
        let Some(eye) = self.eye else { return false };
        let slope = |[x, y, z]: Point| z / (x * x + y * y).sqrt();
        let highest = quantile(self.sample.iter().map(|&point| slope(sub(point, eye))), 0.995);
        let [x, y, z] = sub(face.mean, eye);
        Some(slope([x, y, z + face.bounds.tallness() / 2.0 + 2.0 * face.size()])) > highest
    }
}
