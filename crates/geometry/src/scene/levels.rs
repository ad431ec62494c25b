//! Which level planes are a table top, a lower floor or the ceiling, and not the top of a box.

use super::planes::{PATCH, SLACK, Sheet, share_between};
use super::survey::quantile;
use crate::Point;
use crate::principal::Principal;

/// The cosine of the angle within which a plane is level.
pub(super) const LEVEL: f32 = 0.985;

/// The least height between two levels. What is lower than this is a thing on the ground.
const STOREY: f32 = 0.4;

/// The least share of a scan that makes a table the place of the scene, and not a piece of furniture.
const TABLE_SHARE: f32 = 0.15;

/// Heights above the plane on which most things stand.
pub(super) struct Levels {
    /// Of the surfaces that carry things, ascending. One of them is zero.
    pub supports: Vec<f32>,
    /// Of the ceiling's underside, less its tolerance.
    pub ceiling: Option<f32>,
}

impl Levels {
    /// Everything is in coordinates where z is the height.
    pub fn find(
        sheets: &[Sheet],
        sample: &[Point],
        sensor: Option<Point>,
        tolerance_of: impl Fn(&Sheet) -> f32,
    ) -> Self {
        let mut levels = Self { supports: vec![0.0], ceiling: None };
        for sheet in sheets
            .iter()
            .filter(|sheet| sheet.contrast > 0.67 && sheet.plane.normal[2].abs() >= LEVEL)
        {
            let heights = || sheet.patches.iter().map(|patch| patch[2]);
            let (Some(height), Some(shape)) =
                (quantile(heights(), 0.5), Principal::of(sheet.patches.iter().copied()))
            else {
                continue;
            };
            let plane = sheet.plane.facing([0.0, 0.0, 1.0]);
            if levels.supports.iter().any(|level| (height - level).abs() < STOREY) {
                continue;
            }
            let area = sheet.patches.len() as f32 * PATCH * PATCH;
            let overhead =
                sensor.map_or(12.0 * shape.variances[1] > 1.5, |sensor| sensor[2] < height);
            if height > 0.0 && overhead && share_between(plane, PATCH..f32::INFINITY, sample) < 0.03
            {
                let underside = quantile(heights(), 0.1).unwrap_or(height) - tolerance_of(sheet);
                levels.ceiling =
                    Some(levels.ceiling.map_or(underside, |other| other.min(underside)));
            } else if height < 0.0
                || (share_between(plane, -SLACK..SLACK, sample) > TABLE_SHARE && area > 1.0)
            {
                levels.supports.push(height);
            }
        }
        levels.supports.sort_by(f32::total_cmp);
        levels
    }
}
