//! Turns normals outwards in a scan that has no sure sensor for them to face.

use super::border::Border;
use super::merging::Partition;
use super::region::Region;
use crate::Point;
use crate::vector::{dot, scaled, sub, unit};

/// What a neighbour's side counts for against a face's own evidence, and the vote that makes it firm.
const AGREEMENT: f32 = 1.5;
const FIRM: f32 = 5.0;

/// A face whose normal has a greater z than this looks up.
const LEVEL: f32 = 0.6;

/// With this share of their surface turned from the eye, things were seen from elsewhere too.
const FAR_SIDE: f32 = 0.12;

/// The passes in which each face is turned to agree with its neighbours.
const PASSES: usize = 4;

/// Turns the normal of each patch outwards. `faces` has the patches merged into planes.
pub(super) fn orient(
    patches: &mut [Region],
    borders: &[Border],
    faces: &Partition,
    eye: Option<Point>,
) {
    let own = own_votes(patches, borders, faces);
    let mut votes = own.clone();
    for _ in 0..PASSES {
        let sides = std::mem::replace(&mut votes, own.clone());
        for (own, other, contact) in faces.borders.iter().flat_map(Border::both_ways) {
            let agreement = dot(faces.regions[own].plane, faces.regions[other].plane);
            let firmness = (sides[other] / FIRM).clamp(-1.0, 1.0);
            votes[own] += AGREEMENT * contact * agreement * firmness;
        }
    }
    if let Some(eye) = eye {
        let to_eye: Vec<_> =
            faces.regions.iter().map(|face| dot(face.plane, sub(eye, face.mean))).collect();
        let turned_away = |at: usize| f32::from(votes[at] * to_eye[at] < 0.0) - FAR_SIDE;
        if (0..votes.len()).map(|at| turned_away(at) * faces.regions[at].voxels).sum::<f32>() < 0.0
        {
            votes = to_eye;
        }
    }
    for (patch, &face) in patches.iter_mut().zip(&faces.region_of) {
        let side = dot(patch.normals, faces.regions[face as usize].plane) * votes[face as usize];
        patch.normals = scaled(patch.normals, side.signum());
    }
}

/// For each face, the evidence that its plane's normal points outwards.
///
/// A level face looks up. An upright one looks over the level faces at its foot, and
/// away from its other neighbours, since most things are convex.
fn own_votes(patches: &[Region], borders: &[Border], faces: &Partition) -> Vec<f32> {
    let alone =
        |face: &Region| f32::from(face.plane[2].abs() > LEVEL) * 10.0 * face.plane[2] * face.voxels;
    let mut votes: Vec<_> = faces.regions.iter().map(alone).collect();
    for (own, other, contact) in borders.iter().flat_map(Border::both_ways) {
        let [at, beside] = [own, other].map(|patch| faces.region_of[patch] as usize);
        if at != beside {
            let (face, beside) = (&faces.regions[at], &faces.regions[beside]);
            let is_floor = beside.plane[2].abs() > 0.9
                && beside.voxels > 20.0
                && beside.mean[2] < face.mean[2];
            let side = dot(
                face.plane,
                unit(sub(patches[other].mean, patches[own].mean)).unwrap_or_default(),
            );
            votes[at] += contact * if is_floor { side } else { -side };
        }
    }
    votes
}
