//! Whether an object moves, and how fast.

use std::collections::VecDeque;

use objdisc_geometry::Point;
use objdisc_geometry::vector::{dot, sub};
use serde::{Deserialize, Serialize};

use crate::frame::is_sane;

/// The seconds of path to which a velocity is fitted.
const WINDOW: f64 = 0.8;
/// The most positions that are kept, whatever the frame rate.
const POSITIONS: usize = 32;
/// The share of an object that must enter or leave free space before it counts as moving. Its
/// visible middle alone would not do: that shifts whenever the view changes.
const FREE_SHARE: f32 = 0.25;
/// The travel within the window, in tolerances, at which an object starts and stops moving.
const START: f32 = 2.0;
const STOP: f32 = 1.0;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Motion {
    /// Recent times, each with the middle of what was seen.
    path: VecDeque<(f64, Point)>,
    /// Zero unless it is moving.
    pub velocity: Point,
    pub moving: bool,
    /// When it last entered or left free space.
    displaced_at: Option<f64>,
    /// When it last moved.
    pub moved_at: Option<f64>,
}

impl Motion {
    /// `free_share` is how much of the object has entered or left free space.
    pub fn observe(&mut self, time: f64, center: Point, free_share: f32, tolerance: f32) {
        self.path.push_back((time, center));
        let least = if self.moving { 2 } else { 1 };
        while self.path.len() > POSITIONS
            || (self.path.len() > least && time - self.path[0].0 > WINDOW)
        {
            self.path.pop_front();
        }
        if free_share > if self.moving { FREE_SHARE / 2.0 } else { FREE_SHARE } {
            self.displaced_at = Some(time);
        }
        let velocity = self.fitted_velocity();
        let travel = dot(velocity, velocity).sqrt() * (time - self.path[0].0) as f32 / tolerance;
        self.moving = match self.displaced_at {
            Some(then) if self.moving => travel > STOP && time - then < WINDOW,
            Some(then) => travel > START && then == time,
            None => false,
        };
        self.velocity = if self.moving { velocity } else { [0.0; 3] };
        self.moved_at = self.moving.then_some(time).or(self.moved_at);
    }

    /// The least-squares slope of the path.
    fn fitted_velocity(&self) -> Point {
        let (start, first) = self.path[0];
        let mean =
            self.path.iter().map(|(time, _)| time - start).sum::<f64>() / self.path.len() as f64;
        let (mut slope, mut variance) = ([0.0; 3], 0.0);
        for &(time, position) in &self.path {
            let (lag, offset) = ((time - start - mean) as f32, sub(position, first));
            slope = [0, 1, 2].map(|axis| slope[axis] + lag * offset[axis]);
            variance += lag * lag;
        }
        Some(slope.map(|sum| sum / variance)).filter(is_sane).unwrap_or_default()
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
