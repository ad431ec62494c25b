//! Normals and spin images against the values that PCL 1.13 gives for its own test cloud.

use approx::assert_abs_diff_eq;
use objdisc::geometry::{Neighborhood, Normal, NormalParams, normals};
use objdisc::spin::{ImageParams, Kind, Raster, spin_images};
use objdisc_tests::shared_data;

const CLOUD: &str = "formats/pcd/pcl_bun0.pcd";

/// Every field of an ASCII PCD file, point by point.
fn rows(name: &str) -> Option<Vec<Vec<f32>>> {
    let text = std::fs::read_to_string(shared_data(name)?).unwrap();
    let numbers = |line: &str| line.split_whitespace().map(|word| word.parse().unwrap()).collect();
    Some(text.lines().skip_while(|line| !line.starts_with("DATA")).skip(1).map(numbers).collect())
}

#[test]
fn normals_agree_with_pcl() {
    let Some(path) = shared_data(CLOUD) else { return };
    let params =
        NormalParams { neighborhood: Neighborhood::Radius(0.04), viewpoint: Some([0.0; 3]) };
    let found = normals(objdisc::io::read(path).unwrap().points(), &params).unwrap();
    for (index, expected) in [
        (103, [0.36683, -0.44697, -0.81588]),
        (140, [-0.45109, -0.19499, -0.87092]),
        (200, [-0.71415, -0.06002, -0.69742]),
    ] {
        assert_abs_diff_eq!(found[index].unwrap().direction[..], expected, epsilon = 1e-4);
    }
}

fn compare_images(reference: &str, kind: Kind, epsilon: f32) {
    let Some((cloud, expected)) = rows(CLOUD).zip(rows(reference)) else { return };
    let points: Vec<_> = cloud.iter().map(|row| [row[0], row[1], row[2]]).collect();
    let stored =
        |row: &Vec<f32>| Some(Normal { direction: [row[3], row[4], row[5]], curvature: row[6] });
    let normals: Vec<_> = cloud.iter().map(stored).collect();
    let params =
        ImageParams { support: 0.08, raster: Raster::of_width(8), kind, support_cosine: 0.5 };
    let images = spin_images(&points, &normals, &params).unwrap();
    assert_eq!((images.iter().len(), expected.len()), (397, 397));
    for (image, expected) in images.iter().zip(expected) {
        assert_abs_diff_eq!(image.unwrap(), &expected[..153], epsilon = epsilon);
    }
}

#[test]
fn standard_spin_images_agree_with_pcl() {
    compare_images("reference/bun0_spin_pcl1.13.pcd", Kind::Standard, 1e-4);
}

#[test]
fn angular_spin_images_agree_with_pcl() {
    compare_images("reference/bun0_spin_angular_pcl1.13.pcd", Kind::Angular, 1e-3);
}
