//! Finds the walls and the ceiling among the flat faces of a scan.

use super::region::Region;
use crate::Point;
use crate::segmentation::Role;
use crate::vector::{dot, sub};

/// What faces are judged against.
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

/// The walls and the ceiling.
pub(super) struct Structure(pub Vec<(Role, Region)>);

impl Structure {
    pub fn find(faces: &[Region], surroundings: &Surroundings) -> Self {
        let top = faces
            .iter()
            .filter(|face| face.voxels > 20.0)
            .map(|face| face.bounds.top())
            .fold(0.0, f32::max);
        let mut large: Vec<_> = faces
            .iter()
            .filter(|face| {
                face.voxels >= 120.0
                    && face.plane != [0.0; 3]
                    && face.variance(face.plane).sqrt() < 2.5 * face.size()
            })
            .collect();
        large.sort_by(|a, b| b.voxels.total_cmp(&a.voxels));
        let role = |face: &Region| {
            let (size, upright) = (face.size(), face.plane[2].abs() < 0.25);
            let (behind, before) = surroundings.beyond(face);
            if upright {
                let bounds = behind < 0.015
                    && before > 2.0 * behind
                    && face.bounds.tallness() > 17.0 * size
                    && face.bounds.width() > 32.0 * size
                    && face.bounds.top() > 0.65 * top;
                (bounds
                    || face.bounds.top() > 0.85 * top
                        && face.bounds.tallness() > 55.0 * size
                        && face.bounds.width() > 65.0 * size
                    || face.bounds.width() > 170.0 * size)
                    .then_some((Role::Wall, *face))
            } else {
                let overhead = surroundings.eye.map_or(
                    face.voxels > 1000.0
                        && face.bounds.bottom() > 20.0 * size
                        && face.bounds.width() > face.bounds.top(),
                    |eye| face.mean[2] > eye[2],
                );
                (face.plane[2].abs() > 0.9 && overhead && face.bounds.top() > 0.65 * top)
                    .then_some((Role::Ceiling, *face))
            }
        };
        let (mut found, mut others) = (Vec::new(), Vec::new());
        for face in large {
            match role(face) {
                Some(structure) => found.push(structure),
                None => others.push(*face),
            }
        }
        // An inner wall has things behind it, but is as high as the room.
        let height = found
            .iter()
            .map(|(_, face)| face.bounds.top())
            .reduce(f32::max)
            .unwrap_or(f32::INFINITY)
            .max(top);
        others.retain(|face| {
            face.plane[2].abs() < 0.25
                && face.bounds.top() > 0.85 * height
                && face.bounds.tallness() > 65.0 * face.size()
                && face.bounds.width() > 17.0 * face.size()
        });
        found.extend(others.into_iter().map(|face| (Role::Wall, face)));
        Self(found)
    }

    /// Whether a region hangs from the ceiling.
    pub fn suspends(&self, region: &Region) -> bool {
        let suspends = |(role, face): &(Role, Region)| {
            *role == Role::Ceiling && region.bounds.apart(&face.bounds) < 2.0 * region.size()
        };
        2.0 * region.bounds.bottom() > region.bounds.top() && self.0.iter().any(suspends)
    }

    /// The role of the structure in whose plane a region lies, to within `tolerance` voxels.
    pub fn holding(&self, region: &Region, tolerance: f32) -> Option<Role> {
        let holds = |(_, face): &&(Role, Region)| {
            let apart = region.bounds.apart(&face.bounds);
            face.mean == region.mean
                || (apart < 1.2 * face.bounds.width()
                    && region.distance_from_plane(face)
                        < tolerance
                            * region.size()
                            * if dot(region.plane, face.plane).abs() > 0.9
                                && region.variance(region.plane).sqrt() < 0.7 * region.size()
                            {
                                1.6
                            } else {
                                1.0
                            })
        };
        self.0.iter().find(holds).map(|(role, _)| *role)
    }
}

impl Surroundings<'_> {
    /// The shares of the scan that lie behind a face and before it.
    fn beyond(&self, face: &Region) -> (f32, f32) {
        let (mut sides, margin) = ([0_u32; 2], 4.0 * face.size());
        for &point in self.sample {
            let offset = sub(point, face.mean);
            let along = dot(offset, face.plane);
            let clear = along * along > margin * margin + 0.002 * dot(offset, offset);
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
}
