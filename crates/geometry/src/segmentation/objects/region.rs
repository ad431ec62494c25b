//! What is known of a set of voxels, in a form that is cheap to join with another's.

use std::array::from_fn;

use super::bounds::Bounds;
use crate::segmentation::voxels::Voxel;
use crate::vector::{add, dot, scaled, sub, unit};
use crate::{Normal, Point};

/// A region of fewer voxels may be too thin to have a plane of its own.
const FEW: f32 = 12.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Region {
    pub voxels: f32,
    pub mean: Point,
    /// The sums of xx, yy, zz, xy, xz and yz about the mean.
    scatter: [f32; 6],
    pub bounds: Bounds,
    // Sums over its voxels.
    sizes: f32,
    pub normals: Point,
    smooth: f32,
    level: f32,
    filled: f32,
    foot: f32,
    colors: Point,
    /// The normal of its best plane, of either sign, as of its last fit.
    pub plane: Point,
    /// Its contact with all its neighbours, as of this round of merging.
    pub perimeter: f32,
}

impl Region {
    /// Of at least one voxel. Normals that are not `oriented` are given one sign.
    pub fn of<'a>(
        voxels: impl Iterator<Item = (Point, &'a Voxel)> + Clone,
        oriented: bool,
    ) -> Self {
        let count = voxels.clone().count() as f32;
        let sum = voxels.clone().fold([0.0; 3], |sum, (point, _)| add(sum, point));
        let mut own = Self {
            voxels: count,
            mean: scaled(sum, count.recip()),
            scatter: [0.0; 6],
            bounds: Bounds::EMPTY,
            sizes: 0.0,
            normals: [0.0; 3],
            smooth: 0.0,
            level: 0.0,
            filled: 0.0,
            foot: 0.0,
            colors: [0.0; 3],
            plane: [0.0; 3],
            perimeter: 0.0,
        };
        for (point @ [x, y, _], voxel) in voxels {
            let products = products(sub(point, own.mean));
            own.scatter = from_fn(|at| own.scatter[at] + products[at]);
            own.bounds = own.bounds.around(&Bounds::of_voxel(x, y, voxel.height, voxel.size));
            own.sizes += voxel.size;
            own.normals = if oriented {
                add(own.normals, voxel.normal)
            } else {
                add_aligned(own.normals, voxel.normal)
            };
            own.smooth += voxel.smoothness;
            own.filled += voxel.filled;
            own.foot += voxel.smoothness * f32::from(voxel.height < 3.0 * voxel.size);
            own.level += voxel.smoothness * f32::from(voxel.normal[2].abs() > 0.9);
            own.colors = add(own.colors, voxel.color);
        }
        own
    }

    pub fn absorb(&mut self, other: &Self) {
        let share = other.voxels / (self.voxels + other.voxels);
        let offset = sub(other.mean, self.mean);
        let products = products(offset);
        self.scatter =
            from_fn(|at| self.scatter[at] + other.scatter[at] + products[at] * self.voxels * share);
        self.mean = add(self.mean, scaled(offset, share));
        self.bounds = self.bounds.around(&other.bounds);
        self.voxels += other.voxels;
        self.sizes += other.sizes;
        self.normals = add_aligned(self.normals, other.normals);
        self.smooth += other.smooth;
        self.filled += other.filled;
        self.foot += other.foot;
        self.level += other.level;
        self.colors = add(self.colors, other.colors);
    }

    /// Brings its [`plane`](Self::plane) up to date.
    pub fn fit(&mut self) {
        // A few voxels may lie in a line, but each of them has a normal from its surroundings.
        if let Some(normal) = unit(self.normals).filter(|_| self.voxels < FEW) {
            self.plane = normal;
            return;
        }
        let [xx, yy, zz, xy, xz, yz] = self.scatter;
        let normal = Normal::from_covariance([[xx, xy, xz], [xy, yy, yz], [xz, yz, zz]]);
        self.plane = normal.map_or([0.0; 3], |normal| normal.direction);
    }

    /// The mean size of its voxels.
    pub fn size(&self) -> f32 {
        self.sizes / self.voxels
    }

    /// The mean of how well its voxels are filled.
    pub fn density(&self) -> f32 {
        self.filled / self.voxels
    }

    /// From 0 to 1: whether it meets the ground along a side, and not on legs.
    pub fn solidity(&self) -> f32 {
        (self.foot * self.size() / (1.5 * self.bounds.width())).min(1.0)
    }

    pub fn smoothness(&self) -> f32 {
        self.smooth / self.voxels
    }

    /// The share of it that is smooth and level.
    pub fn levelness(&self) -> f32 {
        self.level / self.voxels
    }

    pub fn has_color(&self) -> bool {
        self.colors != [0.0; 3]
    }

    pub fn color(&self) -> Point {
        scaled(self.colors, self.voxels.recip())
    }

    /// The width of an even bar that spreads as far in the plan. A sign on a post adds little to it.
    pub fn girth(&self) -> f32 {
        (12.0 * (self.scatter[0] + self.scatter[1]) / self.voxels + self.size().powi(2)).sqrt()
    }

    /// The variance of its voxels along a unit `direction`.
    pub fn variance(&self, direction: Point) -> f32 {
        let [xx, yy, zz, xy, xz, yz] = products(direction);
        let weights = [xx, yy, zz, 2.0 * xy, 2.0 * xz, 2.0 * yz];
        (weights.iter().zip(self.scatter).map(|(a, b)| a * b).sum::<f32>() / self.voxels).max(0.0)
    }

    /// The root mean square distance of its voxels from its own plane.
    pub fn thickness(&self) -> f32 {
        self.variance(self.plane).sqrt()
    }

    /// The root mean square distance of its voxels from the plane of another region.
    pub fn distance_from_plane(&self, of: &Self) -> f32 {
        (self.variance(of.plane) + dot(of.plane, sub(self.mean, of.mean)).powi(2)).sqrt()
    }
}

/// Adds a normal of either sign to a sum of normals.
#[inline(always)]
fn add_aligned(sum: Point, normal: Point) -> Point {
    add(sum, scaled(normal, 1.0_f32.copysign(dot(sum, normal))))
}

#[inline(always)]
fn products([x, y, z]: Point) -> [f32; 6] {
    [x * x, y * y, z * z, x * y, x * z, y * z]
}
