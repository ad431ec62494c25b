//! The ground, table top, walls and ceiling of a scan, and their removal.

use super::SceneParams;
use super::frame::Frame;
use super::ground::Ground;
use super::levels::{LEVEL, Levels};
use super::planes::{Sheet, Sheets, roughness};
use super::removal::Foreground;
use super::setting::Setting;
use super::sight::Sight;
use super::survey::Survey;
use super::up::find_ground;
use super::walls::{Room, Wall};
use crate::vector::dot;
use crate::{Axis, Error, Plane, Point, quantile, spacing};

/// The gap as a share of the spread, unless the things in the scene are too low for that.
const GAP: f32 = 0.04;

/// The greatest gap as a share of the median height of the things in the scene.
const GAP_TO_HEIGHT: f32 = 0.3;

/// The least and the greatest plane tolerance, in gaps. Between them it follows the roughness.
const TOLERANCE: [f32; 2] = [0.35, 0.5];

/// The edge of a square of the ground's map, in gaps.
const SQUARE: f32 = 2.5;

/// Everything in a scan that is not an object.
pub(super) struct Background {
    /// From the cloud's coordinates to those of everything here, in which z is up.
    pub frame: Frame,
    /// In the cloud's coordinates.
    pub up: Option<Point>,
    pub sight: Option<Sight>,
    pub tolerance: f32,
    /// The height from which points belong to the ceiling.
    pub ceiling: Option<f32>,
    /// Less than usual where the scene is a table, and the rest of the scan only its surroundings.
    widest_gap: f32,
    pub ground: Option<Ground>,
    pub tables: Vec<Ground>,
    pub walls: Vec<Wall>,
}

impl Background {
    pub fn find(points: &[Point], survey: &Survey, params: &SceneParams) -> Result<Self, Error> {
        let given = params.up.map(Axis::direction);
        let (found, dense) = rayon::join(
            || Sheets::find(&survey.sample, params.seed),
            || ground_sample(points, survey),
        );
        let mut found = found?;
        let plane = find_ground(&found, given, survey.usual_up())?;
        let level =
            plane.unwrap_or(Plane { normal: given.unwrap_or([0.0, 0.0, 1.0]), offset: 0.0 });
        let upright = Frame::on(level, &survey.sample);
        found.turn(&upright);
        let sample: Vec<_> = survey.sample.iter().map(|&point| upright.apply(point)).collect();
        let gap = first_gap(points, &sample, survey);
        let sight = Sight::of(survey, &upright, &sample);
        let tolerance_of = |plane: Plane, blur: f32| {
            let own = (3.0 * roughness(plane, &sample))
                .clamp(TOLERANCE[0] * gap, TOLERANCE[1] * GAP.min(1.5 * gap));
            params.plane_tolerance.map_or(own * blur, |length| survey.relative(length))
        };
        let normal = plane.map(|plane| plane.normal);
        let mut background = Self {
            frame: survey.frame.then(upright),
            up: given.filter(|&given| normal.is_none_or(|up| dot(up, given) >= LEVEL)).or(normal),
            sight,
            tolerance: tolerance_of(Plane { normal: [0.0, 0.0, 1.0], offset: 0.0 }, 1.0),
            ceiling: None,
            widest_gap: GAP,
            ground: None,
            tables: Vec::new(),
            walls: Vec::new(),
        };
        if plane.is_some() {
            let tolerance_of = |sheet: &Sheet| {
                tolerance_of(sheet.plane, sight.map_or(1.0, |sight| sight.blur(sheet.middle())))
            };
            let sensor = background.sensor();
            let Levels { supports, ceiling, table_spread } =
                Levels::find(&found.sheets, &sample, sensor, tolerance_of);
            let room =
                Room { patches: found.patches().collect(), floor: supports[0], ceiling, sensor };
            background.ceiling = ceiling;
            background.widest_gap = table_spread.map_or(GAP, |spread| GAP * spread.clamp(0.1, 1.0));
            background.walls = found
                .sheets
                .iter()
                .filter_map(|sheet| Wall::of(sheet, &room, tolerance_of(sheet)))
                .collect();
            background.follow_supports(dense, &supports, SQUARE * gap);
        }
        Ok(background)
    }

    /// The lowest support is the ground, and reaches everywhere. The others end where they are seen
    /// to.
    fn follow_supports(&mut self, mut sample: Vec<Point>, supports: &[f32], square: f32) {
        sample.iter_mut().for_each(|point| *point = self.frame.apply(*point));
        sample.retain(Frame::reaches);
        let follow =
            |level: &f32, reach| Ground::follow(&sample, *level, square, self.tolerance, reach);
        self.ground = supports.first().map(|level| follow(level, u32::MAX));
        self.tables = supports.iter().skip(1).map(|level| follow(level, 3)).collect();
    }

    /// The height of a point above the ground or table beneath it.
    #[inline]
    pub fn height(&self, point: Point) -> Option<f32> {
        let tables = self.tables.iter().map(|table| table.height(point));
        let above = tables.filter(|&height| height >= -self.tolerance);
        Some(above.fold(self.ground.as_ref()?.height(point), f32::min))
    }

    /// The point with its height for z, as if the ground were flat.
    pub fn standing(&self, point: Point) -> Point {
        [point[0], point[1], self.height(point).unwrap_or(point[2])]
    }

    /// How far a point lies in front of the nearest wall, or behind one if negative.
    pub fn wall_clearance(&self, point: Point) -> f32 {
        self.walls.iter().map(|wall| wall.clearance(point)).fold(f32::INFINITY, f32::min)
    }

    /// The sensor's position, if it is plausible.
    pub fn sensor(&self) -> Option<Point> {
        self.sight.map(|sight| sight.sensor)
    }

    /// Whether the scene has a ceiling, or a wall with nothing behind it.
    pub fn is_closed(&self) -> bool {
        self.ceiling.is_some() || self.walls.iter().any(Wall::closes_scene)
    }

    /// The gap that suits what is left, and the kind of place.
    pub fn measure(&self, foreground: &Foreground) -> (f32, Setting) {
        let sample = foreground.points.iter().step_by(foreground.points.len() / 1024 + 1);
        let height = quantile(sample.filter_map(|&point| self.height(point)), 0.5);
        (gap_for(height).min(self.widest_gap), Setting::of(self, height))
    }
}

/// Enough points to show the ground in each square. Fetching them waits on memory, so it is done
/// while the planes are sought.
fn ground_sample(points: &[Point], survey: &Survey) -> Vec<Point> {
    // Odd, so as not to fall in step with a lidar's rings. A camera's view is filled more evenly.
    let wanted = if survey.camera_axis.is_some() { 16_000 } else { 40_000 };
    points.iter().step_by((points.len() / wanted).min(19) | 1).copied().collect()
}

/// The gap as far as it can be told before the ground is off. `sample` has the height for z.
fn first_gap(points: &[Point], sample: &[Point], survey: &Survey) -> f32 {
    let above =
        |least: f32| sample.iter().map(|point| point[2]).filter(move |&height| height > least);
    // In a wide map nothing is tall beside the spread, and only the points' spacing gives a scale.
    let flat = 50 * above(GAP).count() < sample.len();
    let fine =
        flat.then(|| spacing(points)).flatten().map(|spacing| survey.relative(10.0 * spacing));
    gap_for(quantile(above(fine.map_or(GAP, |fine| fine.min(GAP))), 0.5))
}

fn gap_for(median_height: Option<f32>) -> f32 {
    median_height.map_or(GAP, |height| GAP.min(GAP_TO_HEIGHT * height))
}
