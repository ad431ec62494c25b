//! Settles which way is up in the map, from what its first frames say.

use objdisc_geometry::vector::{centroid, dot, unit};
use objdisc_geometry::{Axis, Point};
use serde::{Deserialize, Serialize};

/// The votes that settle it if most agree, and those that settle it in any case.
const ENOUGH: usize = 5;
const MOST: usize = 25;
/// The cosine of 10°, within which two votes agree.
const AGREES: f32 = 0.985;
/// The cosine of 2°. An up so near an axis is that axis: the map's frame is level.
const LEVEL: f32 = 0.9994;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Up {
    pub settled: Option<Point>,
    votes: Vec<Point>,
}

impl Up {
    pub fn vote(&mut self, up: Point) {
        if self.settled.is_none() {
            self.votes.push(up);
            let (votes, agreeing) = (self.votes.len(), self.largest_party().len());
            if votes >= MOST || (votes >= ENOUGH && 3 * agreeing > 2 * votes) {
                self.settle();
            }
        }
    }

    pub fn settle_from(&mut self, votes: Vec<Point>) {
        self.votes.extend(votes);
        self.settle();
    }

    fn settle(&mut self) {
        (self.settled, self.votes) = (self.best(), Vec::new());
    }

    /// What is settled, or else what most frames have said so far.
    pub fn best(&self) -> Option<Point> {
        self.settled.or_else(|| {
            let mean = unit(centroid(self.largest_party())?)?;
            let mut axes = Axis::ALL.into_iter().map(Axis::direction);
            Some(axes.find(|&axis| dot(axis, mean) > LEVEL).unwrap_or(mean))
        })
    }

    /// A frame may take a wall for the ground. Maps mostly have z up, so votes for it count double.
    fn largest_party(&self) -> Vec<Point> {
        let party = |&leader: &Point| -> Vec<_> {
            self.votes.iter().copied().filter(|&vote| dot(vote, leader) > AGREES).collect()
        };
        let weight =
            |party: &Vec<Point>| party.len() + party.iter().filter(|up| up[2] > AGREES).count();
        self.votes.iter().map(party).max_by_key(weight).unwrap_or_default()
    }

    pub fn is_valid(&self) -> bool {
        let is_unit = |&up: &Point| (dot(up, up) - 1.0).abs() < 1e-3;
        self.votes.len() < MOST && self.votes.iter().chain(&self.settled).all(is_unit)
    }
}
