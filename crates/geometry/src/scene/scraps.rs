//! Tells objects from the leftovers of ground and building.

use super::background::Background;
use super::setting::Setting;
use crate::Point;
use crate::extent::Extent;
use crate::principal::Principal;

/// The greatest deviation of a sheet from its plane, in gaps, before its width is allowed for.
const SHEET_DEPTH: f32 = 0.3;

/// The least width of a scrap of wall, in gaps. Outdoors, a sign or a forked trunk is as flat.
const WIDTH_INDOORS: f32 = 3.0;
const WIDTH_OUTDOORS: f32 = 9.0;

/// In gaps: longer than any object, and outdoors, higher than a person's head.
const BUILDING: f32 = 40.0;
const OVERHEAD: f32 = 5.0;

/// What a piece turns out to be.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Verdict {
    Object,
    Scrap,
    Ground,
    Wall,
    Ceiling,
    Small,
}

/// The voxels of a piece that is yet to be judged.
pub(super) struct Suspect<'a> {
    points: &'a [Point],
    background: &'a Background,
    gap: f32,
    /// The gap, widened by the noise at this range.
    margin: f32,
    /// In the plan view, in gaps.
    width: f32,
    flat: bool,
}

impl<'a> Suspect<'a> {
    pub fn new(points: &'a [Point], background: &'a Background, gap: f32) -> Option<Self> {
        let shape = Principal::of(points.iter().copied())?;
        let margin = gap * background.sight.map_or(1.0, |sight| sight.blur(shape.mean).sqrt());
        let level =
            |axis: usize| shape.variances[axis] as f32 * (1.0 - shape.axes[axis][2].powi(2));
        let width = (12.0 * (level(0) + level(1))).sqrt();
        let flat =
            (shape.variances[2].max(0.0).sqrt() as f32) < SHEET_DEPTH * margin + 0.02 * width;
        Some(Self { points, background, gap, margin, width: width / gap, flat })
    }

    /// What clings to a surface that was removed goes with it. What may be building is a scrap.
    pub fn verdict(&self, setting: Setting) -> Verdict {
        let background = self.background;
        let headroom = |point: Point| background.ceiling.map_or(f32::INFINITY, |at| at - point[2]);
        let meets_ceiling = self.points.iter().any(|&point| headroom(point) < 2.0 * self.margin);
        let sheet = self.flat && self.width > WIDTH_INDOORS;
        if self.clings(|point| background.height(point).unwrap_or(f32::INFINITY)) {
            Verdict::Ground
        } else if self.clings(headroom) {
            Verdict::Ceiling
        } else if self.clings(|point| background.wall_clearance(point).abs())
            || (sheet && meets_ceiling)
        {
            Verdict::Wall
        } else if setting.is_indoors() {
            let outside = self.clings(|point| background.wall_clearance(point));
            Verdict::scrap_if(
                meets_ceiling
                    || outside
                    || (sheet && (self.width > BUILDING || self.leaves_view())),
            )
        } else {
            Verdict::scrap_if(self.is_street_scrap())
        }
    }

    /// Whether nine voxels in ten are within the margin by some measure of distance.
    fn clings(&self, distance: impl Fn(Point) -> f32) -> bool {
        let mut away = self.points.iter().filter(|&&point| distance(point) >= self.margin);
        away.nth(self.points.len() / 10).is_none()
    }

    /// Whether it goes on above the highest beam.
    fn leaves_view(&self) -> bool {
        let sight = self.background.sight;
        sight.is_some_and(|sight| self.points.iter().any(|&point| sight.is_at_top(point)))
    }

    /// A facade, an awning or a branch with nothing under it, or a few rings on a terrace.
    fn is_street_scrap(&self) -> bool {
        let Some(sensor) = self.background.sensor() else { return false };
        let Extent { low, high } =
            Extent::of(self.points.iter().map(|&point| self.background.standing(point)));
        let facade = self.width > BUILDING
            || (self.flat && self.width > WIDTH_OUTDOORS && self.leaves_view());
        let overhead = low[2] > sensor[2].max(OVERHEAD * self.gap);
        let level = high[2] - low[2] < self.gap && self.width > WIDTH_INDOORS;
        facade || overhead || level
    }
}

impl Verdict {
    fn scrap_if(scrap: bool) -> Self {
        if scrap { Self::Scrap } else { Self::Object }
    }
}
