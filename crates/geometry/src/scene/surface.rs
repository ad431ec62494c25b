//! The outward normals of the voxels, where the scan is dense enough to give them.

use super::graph::Graph;
use super::links::Links;
use crate::extent::Extent;
use crate::vector::{dot, sub};
use crate::{Error, Neighborhood, Normal, NormalParams, Point, normals};

/// On a fully seen surface a voxel's neighbours lie within this many gaps; on a line they do not.
const DENSE: f32 = 1.3;

/// An island of fewer voxels has no part large enough to be judged by its surface.
pub(super) const BODY: u32 = 50;

/// The greatest curvature of a smooth surface.
const SMOOTH: f32 = 0.03;

pub(super) struct Surface {
    normals: Vec<Option<Normal>>,
}

impl Surface {
    /// Without a sensor to face, normals face away from the middle of their island's base.
    pub fn new(
        graph: &Graph,
        links: &Links,
        sensor: Option<Point>,
        gap: f32,
    ) -> Result<Self, Error> {
        let mut islands = vec![(0, Extent::EMPTY); links.islands];
        for (&point, &island) in graph.points.iter().zip(&links.island_of) {
            let (count, extent) = &mut islands[island as usize];
            (*count, *extent) = (*count + 1, extent.join(Extent { low: point, high: point }));
        }
        let island = |voxel: usize| &islands[links.island_of[voxel] as usize];
        let dense = |&voxel: &usize| {
            island(voxel).0 >= BODY && graph.reach_squared[voxel] <= (DENSE * gap).powi(2)
        };
        let chosen: Vec<_> = (0..graph.len()).filter(dense).collect();
        let points: Vec<_> = chosen.iter().map(|&voxel| graph.points[voxel]).collect();
        let neighborhood = Neighborhood::Nearest(9.0 as usize);
        let found = normals(&points, &NormalParams { neighborhood, viewpoint: sensor })?;
        let mut normals = vec![None; graph.len()];
        for (voxel, mut normal) in chosen.into_iter().zip(found) {
            if let (Some(Normal { direction, .. }), None) = (&mut normal, sensor) {
                let Extent { low, high } = island(voxel).1;
                let base = [(low[0] + high[0]) / 2.0, (low[1] + high[1]) / 2.0, low[2] - gap];
                let side = dot(*direction, sub(graph.points[voxel], base)).signum();
                *direction = direction.map(|value| value * side);
            }
            normals[voxel] = normal;
        }
        Ok(Self { normals })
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
