//! The large planes of a scene, before it is known which is the ground.

use std::ops::Range;

use super::frame::Frame;
use crate::principal::Principal;
use crate::spacing::spread_sample;
use crate::vector::centroid;
use crate::{Error, Plane, PlaneParams, Point, fit_plane, quantile, voxel_thin};

/// The edge of a patch. Thinning to patches makes a count stand for an area, whatever the range.
pub(super) const PATCH: f32 = 0.08;

/// How far a patch may lie from its plane.
pub(super) const SLACK: f32 = 0.02;

/// A room's six sides, a table, and a few false finds.
const MAX_PLANES: usize = 10;

/// The search ends at a plane with less than this share of the patches.
const LEAST_SHARE: f32 = 0.03;

/// Patches from which a plane is guessed, before it is settled on all of them.
const VOTERS: usize = 768;

/// A plane and the patches on it.
pub(super) struct Sheet {
    pub plane: Plane,
    pub patches: Vec<Point>,
    /// The share of its points that the slices next to it lack: about 1 for a surface, and about 0
    /// for a slice through walls and trees.
    pub contrast: f32,
}

impl Sheet {
    pub fn middle(&self) -> Point {
        centroid(self.patches.iter().copied()).unwrap_or_default()
    }

    /// Its plane, facing one way and the other.
    pub fn sides(&self) -> [Plane; 2] {
        [self.plane, self.plane.facing(self.plane.normal.map(|value| -value))]
    }
}

/// The sheets, in the order found, and the patches that are on none.
pub(super) struct Sheets {
    pub sheets: Vec<Sheet>,
    pub loose: Vec<Point>,
}

impl Sheets {
    /// Takes the best plane away again and again. Nothing is removed from the scan on this alone.
    pub fn find(sample: &[Point], seed: u64) -> Result<Self, Error> {
        let mut loose = voxel_thin(sample, PATCH)?.points;
        let least = (LEAST_SHARE * loose.len() as f32).max(12.0) as usize;
        let params = PlaneParams { tolerance: Some(SLACK), seed, ..PlaneParams::default() };
        let mut sheets = Vec::new();
        while sheets.len() < MAX_PLANES && loose.len() >= least {
            let voters: Vec<_> =
                spread_sample(&loose, VOTERS).iter().map(|&at| loose[at as usize]).collect();
            let Some(fit) = fit_plane(&voters, &params)? else { break };
            let plane = settle(fit.plane, &loose);
            let on_plane = |patch: &mut Point| plane.distance(*patch).abs() <= 1.5 * SLACK;
            let patches: Vec<_> = loose.extract_if(.., on_plane).collect();
            if patches.len() < least {
                break;
            }
            sheets.push(Sheet { plane, patches, contrast: contrast(plane, sample) });
        }
        Ok(Self { sheets, loose })
    }

    /// Moves everything to the coordinates of a frame that keeps the unit.
    pub fn turn(&mut self, frame: &Frame) {
        self.sheets.iter_mut().for_each(|sheet| sheet.plane = frame.turn(sheet.plane));
        let on_sheets = self.sheets.iter_mut().flat_map(|sheet| &mut sheet.patches);
        on_sheets.chain(&mut self.loose).for_each(|patch| *patch = frame.apply(*patch));
    }

    /// Every patch of the scene.
    pub fn patches(&self) -> impl Iterator<Item = Point> + Clone {
        self.sheets.iter().flat_map(|sheet| &sheet.patches).chain(&self.loose).copied()
    }
}

fn contrast(plane: Plane, sample: &[Point]) -> f32 {
    let slice = |middle: f32| share_between(plane, middle - SLACK..middle + SLACK, sample);
    (1.0 - slice(-3.0 * SLACK).max(slice(3.0 * SLACK)) / slice(0.0)).max(0.0)
}

/// The share of the points whose signed distance from a plane is in a range.
pub(super) fn share_between(plane: Plane, distances: Range<f32>, points: &[Point]) -> f32 {
    let between = points.iter().filter(|&&point| distances.contains(&plane.distance(point)));
    between.count() as f32 / points.len().max(1) as f32
}

/// Moves a plane from where it has the most points to the middle of its own.
fn settle(mut plane: Plane, points: &[Point]) -> Plane {
    for _ in 0..3 {
        let band = (3.0 * roughness(plane, points)).clamp(0.1 * SLACK, 1.5 * SLACK);
        let near = points.iter().copied().filter(|&point| plane.distance(point).abs() <= band);
        let Some(shape) = Principal::of(near) else { break };
        plane = Plane::through(shape.mean, shape.axes[2]);
    }
    plane
}

/// The standard deviation of a plane's own points about it, from the median of those nearby.
pub(super) fn roughness(plane: Plane, points: &[Point]) -> f32 {
    let distances = points.iter().map(|&point| plane.distance(point).abs());
    1.48 * quantile(distances.filter(|&distance| distance <= 2.0 * SLACK), 0.5).unwrap_or(0.0)
}
