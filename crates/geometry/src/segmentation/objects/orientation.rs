//! Turns normals outwards in a scan that has no sensor for them to face.

use super::border::Border;
use super::merging::Partition;
use super::region::Region;
use crate::vector::{dot, scaled, sub, unit};

/// Gives each patch the outward normal of its plane. `faces` has the patches merged into planes.
///
/// A level face looks up. An upright one looks over the level faces at its foot, and away from its
/// other neighbours, since most things are convex.
pub(super) fn orient(patches: &mut [Region], borders: &[Border], faces: &Partition) {
    let face_of = |patch: u32| faces.region_of[patch as usize] as usize;
    let mut votes = vec![0.0; faces.regions.len()];
    for border in borders {
        for [own, other] in [border.ends, [border.ends[1], border.ends[0]]] {
            let (face, beside) = (&faces.regions[face_of(own)], &faces.regions[face_of(other)]);
            let step = sub(patches[other as usize].mean, patches[own as usize].mean);
            let is_floor = beside.plane[2].abs() > 0.9
                && beside.voxels > 30.0
                && beside.mean[2] < face.mean[2];
            if face_of(own) != face_of(other) {
                let side = dot(face.plane, unit(step).unwrap_or_default());
                votes[face_of(own)] += border.contact * if is_floor { side } else { -side };
            }
        }
    }
    for (patch, &face) in patches.iter_mut().zip(&faces.region_of) {
        let plane = faces.regions[face as usize].plane;
        let side = if plane[2].abs() > 0.6 { plane[2] } else { votes[face as usize] };
        patch.fit();
        let known = f32::from(patch.smoothness() > 0.0) * patch.voxels;
        patch.normals = scaled(patch.plane, known * (dot(patch.plane, plane) * side).signum());
    }
}
