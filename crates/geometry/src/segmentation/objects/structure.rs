//! Finds the walls and the ceiling among the flat regions of a scan.

use super::region::Region;
use super::surroundings::Surroundings;
use crate::segmentation::Role;
use crate::vector::dot;

/// The height and width, in voxels, of a face that is a wall if nothing is higher.
const TOWERING: f32 = 60.0;

/// The share of the scan that may lie behind a wall that bounds it.
const BEHIND: f32 = 0.015;

/// The least height and width of a wall, and the width of what can only be one, in voxels.
const LEAST_WALL: [f32; 2] = [17.0, 32.0];
const LONG: f32 = 170.0;

/// What reaches this share of a height is as high.
const AS_HIGH: f32 = 0.85;

/// The walls and the ceiling.
#[derive(Default)]
pub(super) struct Structure {
    walls: Vec<Region>,
    /// Its height.
    ceiling: Option<f32>,
}

impl Structure {
    /// Adds what is among these regions.
    pub fn extend(&mut self, regions: &[Region], surroundings: &Surroundings) {
        let is_flat = |region: &&Region| {
            region.voxels > 20.0
                && region.plane != [0.0; 3]
                && region.thickness() < 2.5 * region.size()
        };
        let faces: Vec<_> = regions.iter().filter(is_flat).collect();
        let top = faces.iter().map(|face| face.bounds.top()).fold(0.0, f32::max);
        let voxels = regions.iter().map(|region| region.voxels).sum();
        self.ceiling = self.ceiling.or_else(|| ceiling(&faces, top, voxels, surroundings));
        let walls: Vec<_> =
            faces.into_iter().filter(|face| self.is_wall(face, top, surroundings)).collect();
        self.walls.extend(walls);
    }

    /// `top` is the height of the highest face.
    fn is_wall(&self, face: &Region, top: f32, surroundings: &Surroundings) -> bool {
        let [tallness, width] =
            [face.bounds.tallness(), face.bounds.width()].map(|length| length / face.size());
        if face.plane[2].abs() > 0.25 || tallness.min(width) < LEAST_WALL[0] {
            return face.plane[2].abs() < 0.25 && width > LONG;
        }
        let bounds_scan = || {
            let (behind, before) = surroundings.beyond(face);
            behind < BEHIND && before > 2.0 * behind && face.bounds.top() > 0.65 * top
        };
        let towers = face.bounds.top() > AS_HIGH * top && tallness.min(width) > TOWERING;
        let parts_room = self.ceiling.is_some_and(|ceiling| {
            face.thickness() < face.size()
                && face.bounds.width() > 0.25 * ceiling
                && face.bounds.tallness() > 0.5 * ceiling
                && (face.bounds.top() > AS_HIGH * ceiling || surroundings.cuts_off(face))
        });
        width > LONG || towers || parts_room || (width > LEAST_WALL[1] && bounds_scan())
    }

    /// Whether a region is right before a wall, as shelves and what they hold are.
    pub fn backs(&self, region: &Region) -> bool {
        let is_near = |wall: &Region| region.distance_from_plane(wall) < 8.0 * region.size();
        self.walls
            .iter()
            .any(|wall| is_near(wall) && region.bounds.apart(&wall.bounds) < region.bounds.width())
    }

    /// Whether a region meets the ceiling, or is a narrow strip of wall such as a corner.
    pub fn includes(&self, region: &Region) -> bool {
        let (top, size) = (region.bounds.top(), region.size());
        let is_strip = region.bounds.tallness() > TOWERING * size
            && self.backs(region)
            && self.walls.iter().all(|wall| top > AS_HIGH * wall.bounds.top());
        is_strip || self.ceiling.is_some_and(|ceiling| top > ceiling - 3.0 * size)
    }

    /// The role of the structure in whose plane a region lies, to within `tolerance` voxels.
    pub fn holding(&self, region: &Region, tolerance: f32) -> Option<Role> {
        let (size, bounds) = (region.size(), &region.bounds);
        let holds = |wall: &Region| {
            // A sheet that lies along a wall may be farther from it, as walls are seen bowed.
            let is_sheet =
                || dot(region.plane, wall.plane).abs() > 0.9 && region.thickness() < 0.7 * size;
            let distance = region.distance_from_plane(wall) / (tolerance * size);
            let is_close = distance < 1.0 || (distance < 1.6 && is_sheet());
            wall.mean == region.mean
                || (is_close && bounds.apart(&wall.bounds) < 1.2 * wall.bounds.width())
        };
        if self.ceiling.is_some_and(|ceiling| {
            bounds.bottom().midpoint(bounds.top()) > ceiling - 2.0 * tolerance * size
        }) {
            Some(Role::Ceiling)
        } else {
            self.walls.iter().any(holds).then_some(Role::Wall)
        }
    }
}

/// The height of the level faces overhead, if they are at the `top` of the scan and much of it.
fn ceiling(faces: &[&Region], top: f32, voxels: f32, surroundings: &Surroundings) -> Option<f32> {
    let is_overhead = |face: &&&Region| {
        // With no eye to be above, a ceiling is what is wider than it is high, unlike a box's top.
        let is_above = surroundings.eye.map_or(
            face.bounds.width() > face.bounds.top()
                && face.bounds.bottom() > 20.0 * face.size()
                && face.voxels > 1000.0,
            |eye| face.mean[2] > eye[2] + 8.0 * face.size(),
        );
        face.plane[2].abs() > 0.95 && face.bounds.top() > 0.75 * top && is_above
    };
    let overhead = faces.iter().filter(is_overhead);
    let area: f32 = overhead.clone().map(|face| face.voxels).sum();
    let largest = overhead.max_by(|a, b| a.voxels.total_cmp(&b.voxels))?;
    let least = if surroundings.eye.is_some() { 0.01 } else { 0.12 };
    (area > least * voxels && surroundings.beyond(largest).0 < 0.002)
        .then(|| largest.bounds.bottom().midpoint(largest.bounds.top()))
}
