//! Joins the two halves of an open vessel.
//!
//! From above, a sensor sees the outside of a pot's near wall and the inside of its far wall. The
//! sides are edge-on and missing, so no gap joins the halves; their common rim does.

use std::f32::consts::{PI, TAU};

use nalgebra::{Matrix3, Vector3};

use super::graph::Graph;
use super::objects::Member;
use crate::sets::DisjointSets;
use crate::vector::{centroid, sub};
use crate::{Point, quantile};

/// The fewest voxels in half a rim.
const LEAST_RIM: usize = 8;

/// The circle is divided into this many sectors, and a rim is seen in at least half of them.
const SECTORS: u32 = 12;

/// How far a rim's voxels lie from its circle, in gaps, before its size is allowed for.
const ROUGHNESS: f32 = 0.35;

/// Joins the pieces whose tops are level and lie on one circle.
pub(super) fn join_halves(pieces: &[Vec<Member>], sets: &mut DisjointSets, gap: f32) {
    let rims: Vec<_> = pieces.iter().filter_map(|piece| Rim::of(piece, gap)).collect();
    let middles: Vec<_> = rims.iter().map(|rim| rim.middle).collect();
    let graph = Graph::new(&middles);
    for (at, rim) in rims.iter().enumerate() {
        for other in graph.around(at).filter(|&other| other > at).map(|other| &rims[other]) {
            if rim.continues(other) {
                sets.join(rim.voxel, other.voxel);
            }
        }
    }
}

/// The top layer of a piece, in gaps.
struct Rim {
    points: Vec<Point>,
    middle: Point,
    voxel: usize,
}

impl Rim {
    fn of(piece: &[Member], gap: f32) -> Option<Self> {
        if piece.len() < 3 * LEAST_RIM {
            return None;
        }
        let scaled = piece.iter().map(|member| member.point.map(|value| value / gap));
        let top = quantile(scaled.clone().map(|point| point[2]), 0.97)?;
        let points: Vec<_> = scaled.filter(|point| point[2] > top - 0.6).collect();
        let middle = centroid(points.iter().copied()).filter(|_| points.len() >= LEAST_RIM)?;
        Some(Self { points, middle, voxel: piece[0].voxel as usize })
    }

    fn continues(&self, other: &Self) -> bool {
        if (self.middle[2] - other.middle[2]).abs() > 1.0 {
            return false;
        }
        let both = self.points.iter().chain(&other.points).map(|&point| sub(point, self.middle));
        let Some(([x, y], radius)) = circle(both.clone()) else { return false };
        let on_circle = |rim: &Self| {
            let offsets = rim.points.iter().map(|&point| sub(point, self.middle));
            let errors = offsets.map(|point| ((point[0] - x).hypot(point[1] - y) - radius).abs());
            quantile(errors, 0.7).is_some_and(|error| error < ROUGHNESS + 0.03 * radius)
        };
        let sector =
            |point: Point| ((point[1] - y).atan2(point[0] - x) + PI) / TAU * SECTORS as f32;
        let seen = || both.fold(0_u32, |seen, point| seen | 1 << (sector(point) as u32 % SECTORS));
        radius > 2.0 && on_circle(self) && on_circle(other) && 2 * seen().count_ones() >= SECTORS
    }
}

/// The centre and radius of the least-squares circle in the plan view.
fn circle(points: impl Iterator<Item = Point>) -> Option<([f32; 2], f32)> {
    let (mut products, mut sums) = (Matrix3::zeros(), Vector3::zeros());
    for [x, y, _] in points.map(|point| point.map(f64::from)) {
        let row = Vector3::new(2.0 * x, 2.0 * y, 1.0);
        products += row * row.transpose();
        sums += row * (x * x + y * y);
    }
    let [x, y, rest] = (products.try_inverse()? * sums).into();
    Some(([x as f32, y as f32], (rest + x * x + y * y).sqrt() as f32))
}
