//! Which plane is the ground: a large one, on which things stand.

use super::planes::{PATCH, Sheet, Sheets, share_between};
use crate::vector::dot;
use crate::{Error, Plane, Point, connected_segments};

/// The cosine of the greatest tilt of the ground from a given up.
const GIVEN_TILT: f32 = 0.5;

/// A sheet with this share of the largest one's area is part of the room, and no thing in it.
/// So is a smaller one with nothing behind it.
const STRUCTURE: f32 = 0.25;

/// Patches this close belong to one thing, and a thing this close to a plane touches it.
const TOUCH: f32 = 2.0 * PATCH;

/// Things gather below this height, even those whose thin legs the sample has missed.
const LOW: f32 = 0.35;

/// The load that every plane is granted, as a few stray patches prove little.
const DOUBT: f32 = 0.15;

/// How much more a plane counts if it faces the way that is usually up. It decides in a bare room.
const HABIT: f32 = 3.0;

/// The ground, facing up.
pub(super) fn find_ground(
    found: &Sheets,
    given: Option<Point>,
    usual: Point,
) -> Result<Option<Plane>, Error> {
    let largest = found.sheets.iter().map(|sheet| sheet.patches.len()).max().unwrap_or(0);
    let patches: Vec<_> = found.patches().collect();
    let bounds = |sheet: &Sheet| {
        sheet.sides().iter().any(|&side| share_between(side, f32::MIN..-PATCH, &patches) < 0.01)
    };
    let minor = found.sheets.iter().filter(|sheet| {
        (sheet.patches.len() as f32) < STRUCTURE * largest as f32 && !bounds(sheet)
    });
    let clutter: Vec<_> =
        minor.flat_map(|sheet| &sheet.patches).chain(&found.loose).copied().collect();
    let things = connected_segments(&clutter, TOUCH)?;
    let sides = found.sheets.iter().flat_map(|sheet| sheet.sides().map(|plane| (plane, sheet)));
    let allowed =
        sides.filter(|(plane, _)| given.is_none_or(|up| dot(up, plane.normal) >= GIVEN_TILT));
    let scored = allowed.map(|(plane, sheet)| {
        let size = (sheet.patches.len() as f32).sqrt() * (0.1 + sheet.contrast).powi(2);
        let low = share_between(plane, 0.0..LOW, &clutter) + DOUBT;
        let load = standing_share(plane, &things, &clutter) + low;
        let above = share_between(plane, -PATCH..f32::INFINITY, &patches);
        let habit = 1.0 + HABIT * dot(given.unwrap_or(usual), plane.normal).max(0.0);
        (plane, size * load * above * above * habit)
    });
    Ok(scored.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(plane, _)| plane))
}

/// The share of the clutter that is in things which stand on a plane.
fn standing_share(plane: Plane, things: &[Vec<u32>], clutter: &[Point]) -> f32 {
    let standing = things.iter().filter(|thing| {
        let heights = thing.iter().map(|&at| plane.distance(clutter[at as usize]));
        let (low, high) = heights.fold((f32::MAX, f32::MIN), |(a, b), h| (a.min(h), b.max(h)));
        low.abs() <= TOUCH && high > PATCH.max(-2.0 * low)
    });
    standing.map(Vec::len).sum::<usize>() as f32 / clutter.len().max(1) as f32
}
