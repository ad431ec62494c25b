//! The ground, table top, walls and ceiling of a scan, and their removal.

use rayon::prelude::*;

use super::frame::Frame;
use super::ground::Ground;
use super::planes::{PATCH, Sheet, Sheets, roughness};
use super::survey::{Survey, across, quantile};
use super::up::find_ground;
use super::walls::{Room, Wall};
use super::{Dropped, SceneParams};
use crate::cells::CHUNK;
use crate::principal::Principal;
use crate::vector::{dot, sub};
use crate::{Axis, Error, Plane, Point, is_finite};

/// The gap as a share of the spread, unless the things in the scene are too low for that.
const GAP: f32 = 0.04;

/// The greatest gap as a share of the median height of the things in the scene.
const GAP_TO_HEIGHT: f32 = 0.3;

/// The cosine of the angle within which two planes are parallel, or a given up is the ground's.
const PARALLEL: f32 = 0.985;

/// Everything in a scan that is not an object.
pub(super) struct Background {
    /// From the cloud's coordinates to those of everything here, in which z is the height.
    frame: Frame,
    pub spread: f32,
    pub up: Option<Point>,
    pub tolerance: f32,
    ground: Option<Ground>,
    tables: Vec<Ground>,
    walls: Vec<Wall>,
    /// The height from which points belong to the ceiling.
    ceiling: Option<f32>,
}

/// The points that are left, in the background's coordinates, and their indices in the cloud.
#[derive(Default)]
pub(super) struct Foreground {
    pub points: Vec<Point>,
    pub indices: Vec<u32>,
}

impl Background {
    pub fn find(points: &[Point], survey: &Survey, params: &SceneParams) -> Result<Self, Error> {
        let given = params.up.map(Axis::direction);
        let found = Sheets::find(&survey.sample, params.seed)?;
        let plane = find_ground(&found, given, survey.from_camera)?;
        let up = plane.map(|plane| plane.normal);
        let level =
            plane.unwrap_or(Plane { normal: given.unwrap_or([0.0, 0.0, 1.0]), offset: 0.0 });
        let upright = Frame::on(level, ahead(&survey.sample, level.normal));
        let heights = survey.sample.iter().map(|&point| level.distance(point));
        let gap = gap_among(heights.filter(|&height| height > GAP));
        let tolerance_of = |plane: Plane| {
            let own =
                (0.35 * gap).max(3.0 * roughness(plane, &survey.sample)).min(0.5 * gap.max(GAP));
            params.plane_tolerance.map_or(own, |length| survey.relative(length))
        };
        let mut background = Self {
            frame: survey.frame.then(upright),
            spread: survey.spread,
            up: given.filter(|&given| up.is_none_or(|up| dot(up, given) >= PARALLEL)).or(up),
            tolerance: tolerance_of(level),
            ground: None,
            tables: Vec::new(),
            walls: Vec::new(),
            ceiling: None,
        };
        if plane.is_none() {
            return Ok(background);
        }
        let turned =
            |points: &[Point]| points.iter().map(|&point| upright.apply(point)).collect::<Vec<_>>();
        let sample = turned(&survey.sample);
        let patches = turned(&found.patches().collect::<Vec<_>>());
        let sheets: Vec<_> = found
            .sheets
            .iter()
            .map(|sheet| {
                let on_plane =
                    upright.apply(sheet.plane.normal.map(|value| -value * sheet.plane.offset));
                let normal = sub(upright.apply(sheet.plane.normal), upright.apply([0.0; 3]));
                let turned = Sheet {
                    plane: Plane::through(on_plane, normal),
                    patches: turned(&sheet.patches),
                };
                (turned, tolerance_of(sheet.plane))
            })
            .collect();
        let mut levels = vec![0.0];
        for (sheet, tolerance) in
            sheets.iter().filter(|(sheet, _)| sheet.plane.normal[2].abs() >= PARALLEL)
        {
            let heights = || sheet.patches.iter().map(|patch| patch[2]);
            let height = quantile(heights(), 0.5).unwrap_or(0.0);
            let area = sheet.patches.len() as f32 * PATCH * PATCH;
            let share = |test: &dyn Fn(&Point) -> bool| {
                sample.iter().filter(|p| test(p)).count() as f32 / sample.len() as f32
            };
            let above = share(&|point| point[2] > height + PATCH);
            let own = share(&|&point| sheet.plane.distance(point).abs() <= *tolerance);
            let Some(shape) = Principal::of(sheet.patches.iter().copied()) else { continue };
            let width = (12.0 * shape.variances[1]).sqrt() as f32;
            if levels.iter().any(|level| (height - level).abs() < 0.4) || area < 0.5 {
                continue;
            }
            if height > 0.0 && above < 0.03 && width > 1.2 {
                background.ceiling = quantile(heights(), 0.1)
                    .map(|low| low - tolerance)
                    .into_iter()
                    .chain(background.ceiling)
                    .reduce(f32::min);
            } else if height < 0.0 || (own > 0.15 && area > 1.0) {
                levels.push(height);
            }
        }
        levels.sort_by(f32::total_cmp);
        let stride = (points.len() / 40_000).clamp(1, 7) | 1;
        let dense: Vec<_> = points
            .iter()
            .step_by(stride)
            .map(|&p| background.frame.apply(p))
            .filter(Frame::reaches)
            .collect();
        let follow =
            |level, reach| Ground::follow(&dense, level, 2.5 * gap, background.tolerance, reach);
        background.ground = Some(follow(levels[0], u32::MAX));
        background.tables = levels[1..].iter().map(|&level| follow(level, 3)).collect();
        let room = Room { patches: &patches, ceiling: background.ceiling };
        background.walls = sheets
            .iter()
            .filter_map(|(sheet, tolerance)| Wall::of(sheet, &room, *tolerance))
            .collect();
        Ok(background)
    }

    /// Sorts every point into the foreground or a count.
    pub fn remove(&self, points: &[Point]) -> (Foreground, Dropped) {
        let chunks = points.par_chunks(CHUNK).enumerate().map(|(chunk, points)| {
            let (mut kept, mut dropped) = (Foreground::default(), Dropped::default());
            for (index, given) in ((chunk * CHUNK) as u32..).zip(points) {
                let point = self.frame.apply(*given);
                if !Frame::reaches(&point) {
                    *if is_finite(given) { &mut dropped.small } else { &mut dropped.non_finite } +=
                        1;
                } else if self.height(point) <= self.tolerance {
                    dropped.ground += 1;
                } else if self.ceiling.is_some_and(|ceiling| point[2] >= ceiling) {
                    dropped.ceiling += 1;
                } else if self.walls.iter().any(|wall| wall.clearance(point) <= 0.0) {
                    dropped.walls += 1;
                } else {
                    kept.points.push(point);
                    kept.indices.push(index);
                }
            }
            (kept, dropped)
        });
        let (mut all, mut total) = (Foreground::default(), Dropped::default());
        for (kept, dropped) in chunks.collect::<Vec<_>>() {
            all.points.extend(kept.points);
            all.indices.extend(kept.indices);
            total.non_finite += dropped.non_finite;
            total.ground += dropped.ground;
            total.walls += dropped.walls;
            total.ceiling += dropped.ceiling;
            total.small += dropped.small;
        }
        (all, total)
    }

    /// The height of a point above the ground or table beneath it; infinite without a ground.
    #[inline]
    pub fn height(&self, point: Point) -> f32 {
        let Some(ground) = &self.ground else { return f32::INFINITY };
        let tables = self.tables.iter().map(|table| table.height(point));
        tables.filter(|&height| height >= -self.tolerance).fold(ground.height(point), f32::min)
    }

    /// The distance from a point to the nearest wall or the ceiling.
    pub fn clearance(&self, point: Point) -> f32 {
        let overhead = self.ceiling.map_or(f32::INFINITY, |ceiling| ceiling - point[2]);
        self.walls.iter().map(|wall| wall.clearance(point)).fold(overhead, f32::min)
    }

    /// The gap that suits what is left.
    pub fn gap(&self, foreground: &Foreground) -> f32 {
        let sample = foreground.points.iter().step_by(foreground.points.len() / 1024 + 1);
        gap_among(sample.map(|&point| self.height(point)))
    }
}

fn gap_among(heights: impl Iterator<Item = f32>) -> f32 {
    let gap = GAP;
    quantile(heights, 0.5).map_or(gap, |height| gap.min(GAP_TO_HEIGHT * height))
}

/// A level direction that turns with the scan, so that its heading does not move the voxels.
fn ahead(sample: &[Point], up: Point) -> Point {
    let near = sample.iter().copied().filter(|&point| dot(point, point) < 9.0);
    let axes = Principal::of(near).into_iter().flat_map(|shape| shape.axes);
    let level = axes.chain(Axis::ALL.map(Axis::direction)).find(|&axis| dot(axis, up).abs() < 0.8);
    level.and_then(|axis| across(axis, up)).unwrap_or([1.0, 0.0, 0.0])
}
