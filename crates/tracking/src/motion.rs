//! Whether an object moves, and how fast.

use std::collections::VecDeque;

use objdisc_geometry::Point;
use objdisc_geometry::vector::{centroid, distance_squared, sub};
use serde::{Deserialize, Serialize};

use crate::bounds::distance;
use crate::frame::is_sane;

/// The seconds of path to which a velocity is fitted. No usual frame rate divides it, so rounding
/// cannot decide whether a frame is in it.
const WINDOW: f64 = 0.83;
/// The most positions that are kept, whatever the frame rate, and those that are kept in any case.
const MOST_POSITIONS: usize = 32;
const FEWEST_POSITIONS: usize = 4;
/// The share of an object that must enter or leave free space before it counts as moving. Its
/// visible middle alone would not do: that shifts whenever the view changes.
const FREE_SHARE: f32 = 0.25;
/// The frames in a row in which it must do so.
const DISPLACED_FRAMES: u8 = 2;
/// The tolerances that it must travel within the window.
const LEAST_TRAVEL: f32 = 1.5;
/// Its travel must also be this many times its scatter about a straight path, as that of a wrong pose
/// or a changing segment is not.
const STEADINESS: f32 = 10.0;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Motion {
    /// Recent times, each with the middle of what was seen.
    path: VecDeque<(f64, Point)>,
    /// Zero unless it is moving.
    pub velocity: Point,
    pub moving: bool,
    /// The latest frames in a row in which it entered or left free space.
    displaced_frames: u8,
    /// When it last did so while moving.
    pub moved_at: Option<f64>,
}

impl Motion {
    /// `free_share` is how much of the object has entered or left free space.
    pub fn observe(&mut self, time: f64, center: Point, free_share: f32, tolerance: f32) {
        self.path.push_back((time, center));
        while self.path.len() > MOST_POSITIONS
            || (self.path.len() > FEWEST_POSITIONS && time - self.path[0].0 > WINDOW)
        {
            self.path.pop_front();
        }
        let is_displaced = free_share > FREE_SHARE;
        self.displaced_frames =
            if is_displaced { self.displaced_frames.saturating_add(1) } else { 0 };

        let (velocity, scatter) = self.fit();
        self.moving = if self.moving {
            // One that turns round has no velocity for a moment, but its path has a length.
            let is_away = |&(_, earlier): &(f64, Point)| distance(earlier, center) > tolerance;
            self.path.iter().any(is_away)
                && (is_displaced || self.moved_at.is_some_and(|then| time - then < 2.0 * WINDOW))
        } else {
            let travel = distance(velocity, [0.0; 3]) * (time - self.path[0].0) as f32;
            self.displaced_frames >= DISPLACED_FRAMES
                && self.path.len() >= FEWEST_POSITIONS
                && travel > (tolerance * LEAST_TRAVEL).max(STEADINESS * scatter)
        };
        self.velocity = if self.moving { velocity } else { [0.0; 3] };
        self.moved_at = (self.moving && is_displaced).then_some(time).or(self.moved_at);
    }

    /// The least-squares slope of the path, and the root mean square of what that leaves.
    fn fit(&self) -> (Point, f32) {
        let (start, count) = (self.path[0].0, self.path.len());
        let mean_lag = self.path.iter().map(|(time, _)| time - start).sum::<f64>() / count as f64;
        let middle = centroid(self.path.iter().map(|&(_, position)| position)).unwrap_or_default();
        let centred =
            self.path.iter().map(|&(time, at)| ((time - start - mean_lag) as f32, sub(at, middle)));
        let variance: f32 = centred.clone().map(|(lag, _)| lag * lag).sum();
        let slope = [0, 1, 2]
            .map(|axis| centred.clone().map(|(lag, at)| lag * at[axis]).sum::<f32>() / variance);
        let slope = if is_sane(&slope) { slope } else { [0.0; 3] };
        let squares: f32 =
            centred.map(|(lag, at)| distance_squared(at, slope.map(|it| it * lag))).sum();
        (slope, (squares / count.saturating_sub(2).max(1) as f32).sqrt())
    }

    /// Forgets the path, as is needed when the object gains or loses a part.
    pub fn restart(&mut self) {
        if !self.moving {
            self.path.clear();
        }
    }

    pub fn is_valid(&self) -> bool {
        is_sane(&self.velocity)
            && self.path.iter().all(|(time, at)| time.is_finite() && is_sane(at))
    }
}
