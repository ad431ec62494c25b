//! Which level planes are a table top, a lower floor or the ceiling, and not the top of a box.

use super::planes::{PATCH, SLACK, Sheet, share_between};
use super::survey::{median_distance, middle};
use crate::vector::sub;
use crate::{Point, quantile};

/// The cosine of the angle within which a plane is level.
pub(super) const LEVEL: f32 = 0.985;

/// The least height between two levels. What is lower than this is a thing on the ground.
const STOREY: f32 = 0.35;

/// The least contrast of a real surface.
const DISTINCT: f32 = 0.67;

/// The least share of a scan that makes a table the place of the scene, and not a piece of
/// furniture.
const TABLE_SHARE: f32 = 0.1;

/// Heights above the plane that was taken for the ground.
pub(super) struct Levels {
    /// Of the surfaces that carry things, ascending. One of them is zero.
    pub supports: Vec<f32>,
    /// Of the ceiling's underside, less its tolerance.
    pub ceiling: Option<f32>,
    /// The spread of the table top, if the scan shows both that and the floor.
    pub table_spread: Option<f32>,
}

impl Levels {
    /// Everything is in coordinates where z is the height.
    pub fn find(
        sheets: &[Sheet],
        sample: &[Point],
        sensor: Option<Point>,
        tolerance_of: impl Fn(&Sheet) -> f32,
    ) -> Self {
        let (mut supports, mut ceiling) = (vec![0.0], None);
        let largest = sheets.iter().map(|sheet| sheet.patches.len()).max().unwrap_or(0);
        let is_level =
            |sheet: &&Sheet| sheet.contrast > DISTINCT && sheet.plane.normal[2].abs() >= LEVEL;
        for sheet in sheets.iter().filter(is_level) {
            let height_at =
                |share| quantile(sheet.patches.iter().map(|patch| patch[2]), share).unwrap_or(0.0);
            let height = height_at(0.5);
            if supports.iter().all(|level| height < level - STOREY) {
                supports.insert(0, height);
            } else if height > STOREY && is_ceiling(sheet, largest, sample, sensor) {
                let underside = height_at(0.1) - tolerance_of(sheet);
                ceiling = Some(underside.min(ceiling.unwrap_or(f32::INFINITY)));
            }
        }
        supports.extend(table(
            sample,
            sensor.map_or(ceiling.unwrap_or(f32::INFINITY), |sensor| sensor[2]),
        ));
        let table_spread = supports[1..].last().and_then(|&height| {
            let top = slab(sample, height);
            median_distance(&top, middle(&top)?)
        });
        Self { supports, ceiling, table_spread }
    }
}

/// It has next to nothing above it, and is over the sensor or else not far from the `largest` in
/// area.
fn is_ceiling(sheet: &Sheet, largest: usize, sample: &[Point], sensor: Option<Point>) -> bool {
    let plane = sheet.plane.facing([0.0, 0.0, 1.0]);
    let overhead =
        sensor.map_or(3 * sheet.patches.len() > largest, |sensor| plane.distance(sensor) < 0.0);
    overhead && share_between(plane, PATCH..f32::INFINITY, sample) < 0.03
}

/// The height of a table top below `highest`. It may be small, but is near and so has many points.
///
/// Unlike the top of a box or a slice through a street, it has things on it and little under it.
fn table(sample: &[Point], highest: f32) -> Option<f32> {
    let mut heights: Vec<_> = sample
        .iter()
        .map(|point| point[2])
        .filter(|height| (STOREY..highest).contains(height))
        .collect();
    heights.sort_unstable_by(f32::total_cmp);
    let least = (TABLE_SHARE * sample.len() as f32) as usize + 1;
    let thinnest = heights
        .windows(least)
        .min_by(|a, b| (a[least - 1] - a[0]).total_cmp(&(b[least - 1] - b[0])))?;
    let height = thinnest[least / 2];
    if thinnest[least - 1] - thinnest[0] > SLACK {
        return None;
    }
    let top = slab(sample, height);
    let center = middle(&top)?;
    let reach = 2.0 * median_distance(&top, center)?;
    let column =
        sample.iter().map(|&point| sub(point, center)).filter(|[x, y, _]| x.hypot(*y) < reach);
    let over = column.clone().filter(|offset| offset[2] > SLACK).count();
    let under =
        column.filter(|offset| (-0.75 * height..-0.25 * height).contains(&offset[2])).count();
    (50 * over > top.len() && 8 * under < top.len()).then_some(height)
}

fn slab(sample: &[Point], height: f32) -> Vec<Point> {
    sample.iter().copied().filter(|point| (point[2] - height).abs() <= SLACK).collect()
}
