use std::collections::BTreeMap;

use approx::assert_relative_eq;
use objdisc_geometry::vector::centroid;
use objdisc_geometry::{Point, is_finite, voxel_thin};

use crate::clouds::{assorted, moved, scatter, sheet, spoil};

/// The members of each voxel, in order of z, y and x.
fn oracle(points: &[Point], size: f32) -> Vec<Vec<usize>> {
    let mut voxels: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (index, point) in points.iter().enumerate().filter(|(_, point)| is_finite(point)) {
        let cell = [2, 1, 0].map(|axis| (f64::from(point[axis]) / f64::from(size)).floor() as i128);
        voxels.entry(cell).or_default().push(index);
    }
    voxels.into_values().collect()
}

fn check(points: &[Point], size: f32) {
    let (thinned, voxels) = (voxel_thin(points, size).unwrap(), oracle(points, size));
    assert_eq!(thinned.points.len(), voxels.len());
    let mut voxel_of = vec![u32::MAX; points.len()];
    for (voxel, members) in voxels.iter().enumerate() {
        members.iter().for_each(|&index| voxel_of[index] = voxel as u32);
        let mean = centroid(members.iter().map(|&index| points[index])).unwrap();
        assert_relative_eq!(thinned.points[voxel][..], mean[..]);
    }
    assert_eq!(thinned.voxel_of, voxel_of);
}

#[test]
fn thinning_says_which_point_went_where_in_a_defined_order() {
    for points in assorted() {
        [0.01, 0.17, 10.0].into_iter().for_each(|size| check(&points, size));
    }
}

#[test]
fn a_large_cloud_thins_like_a_small_one() {
    let points = spoil(sheet(300_000, 4));
    [0.004, 0.3].into_iter().for_each(|size| check(&points, size));
}

#[test]
fn small_voxels_over_a_wide_scene_do_not_overflow() {
    let near = scatter(500, [0.002; 3], 1);
    for reach in [1e2, 1e4, 1e6, 1e12] {
        let far = moved(near.clone(), [reach, -reach, 0.0]);
        check(&[near.clone(), far, scatter(500, [reach; 3], 2)].concat(), 0.001);
    }
}

#[test]
fn the_smallest_and_largest_voxels_are_usable() {
    let points = [[f32::MAX, 0.0, 0.0], [f32::MIN, 0.0, 0.0], [1.0; 3], [2.0; 3]];
    assert_eq!(voxel_thin(&points, f32::from_bits(1)).unwrap().voxel_of, [1, 0, 2, 3]);
    assert_eq!(voxel_thin(&points[2..], f32::MAX).unwrap().points, [[1.5; 3]]);
}
