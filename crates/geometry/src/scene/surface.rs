//! The outward normals of the voxels, where the scan is dense enough to give them.

use super::graph::Graph;
use super::links::Links;
use crate::extent::Extent;
use crate::normals::listed_normals;
use crate::vector::{dot, sub};
use crate::{Normal, Point};

/// On a fully seen surface a voxel's neighbours lie within this many gaps; on a line they do not.
const DENSE: f32 = 1.3;

/// An island of fewer voxels has no part large enough to be judged by its surface.
pub(super) const BODY: u32 = 50;

/// The greatest curvature of a smooth surface.
const SMOOTH: f32 = 0.03;

/// With this share of their surface turned from the sensor, things were seen from elsewhere too.
const FAR_SIDE: f32 = 0.25;

pub(super) struct Surface {
    normals: Vec<Option<Normal>>,
}

#[derive(Clone, Copy)]
struct Island {
    voxels: u32,
    extent: Extent,
}

impl Surface {
    /// Normals face the sensor, or without a credible one, away from their island's base.
    pub fn new(graph: &Graph, links: &Links, sensor: Option<Point>, gap: f32) -> Self {
        let mut islands = vec![Island { voxels: 0, extent: Extent::EMPTY }; links.islands];
        let island_of = |voxel: usize| links.island_of[voxel] as usize;
        for (voxel, &point) in graph.points.iter().enumerate() {
            let island = &mut islands[island_of(voxel)];
            island.voxels += 1;
            island.extent = island.extent.join(Extent { low: point, high: point });
        }
        let dense = |&voxel: &usize| {
            islands[island_of(voxel)].voxels >= BODY
                && graph.reach_squared[voxel] <= (DENSE * gap).powi(2)
        };
        let chosen: Vec<_> = (0..graph.len()).filter(dense).collect();
        let lists: Vec<_> = chosen.iter().map(|&voxel| graph.neighbors[voxel]).collect();
        let mut found = listed_normals(graph.points, &lists);
        for (normal, &voxel) in found.iter_mut().zip(&chosen) {
            if let Some((normal, sensor)) = normal.as_mut().zip(sensor) {
                let side = dot(normal.direction, sub(sensor, graph.points[voxel])).signum();
                normal.direction = normal.direction.map(|value| value * side);
            }
        }
        let is_inward = |&(ref normal, &voxel): &(&mut Normal, &usize)| {
            dot(normal.direction, sub(graph.points[voxel], islands[island_of(voxel)].base(gap)))
                < 0.0
        };
        let oriented = found
            .iter_mut()
            .zip(&chosen)
            .filter_map(|(normal, voxel)| Some((normal.as_mut()?, voxel)));
        let inward: Vec<_> = oriented.filter(is_inward).collect();
        if sensor.is_none() || inward.len() as f32 > FAR_SIDE * chosen.len() as f32 {
            inward
                .into_iter()
                .for_each(|(normal, _)| normal.direction = normal.direction.map(|value| -value));
        }
        let mut surface = Self { normals: vec![None; graph.len()] };
        chosen.into_iter().zip(found).for_each(|(voxel, normal)| surface.normals[voxel] = normal);
        surface
    }

    #[inline]
    pub fn normal(&self, voxel: usize) -> Option<Point> {
        self.normals[voxel].map(|normal| normal.direction)
    }

    /// The normal, unless the voxel lies on an edge or in something rough such as foliage.
    #[inline]
    pub fn smooth_normal(&self, voxel: usize) -> Option<Point> {
        self.normals[voxel]
            .filter(|normal| normal.curvature < SMOOTH)
            .map(|normal| normal.direction)
    }
}

impl Island {
    /// A point just under its middle.
    fn base(&self, gap: f32) -> Point {
        let Extent { low, high } = self.extent;
        [(low[0] + high[0]) / 2.0, (low[1] + high[1]) / 2.0, low[2] - gap]
    }
}
