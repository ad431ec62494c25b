use std::f64::consts::FRAC_PI_2;

use objdisc_geometry::nalgebra::Point3;
use objdisc_io::{Error, Poses, read_poses};

use crate::writer::Bag;

/// Where each frame's point at x = 1 lands, in x and y, to the millimetre.
fn places(bag: &Bag, frame: Option<&str>) -> Result<Option<Vec<Option<[f64; 2]>>>, Error> {
    let Some(placement) = bag.open()?.0.placement(frame)? else { return Ok(None) };
    let places =
        placement.poses.iter().map(|pose| pose.map(|pose| pose * Point3::new(1.0, 0.0, 0.0)));
    Ok(Some(
        places.map(|at| at.map(|at| [at.x, at.y].map(|it| (it * 1e3).round() / 1e3))).collect(),
    ))
}

#[test]
fn tf_is_chained_and_interpolated_but_not_extrapolated() {
    let mut bag = Bag::default();
    bag.tf("/tf_static", 0.0, ["base", "/lidar"], 1.0, 0.0).tf(
        "/tf_static",
        0.0,
        ["map", "odom"],
        100.0,
        0.0,
    );
    for (time, x, yaw) in
        [(1.0, 0.0, 0.0), (1.25, 4.0, 2.0 * FRAC_PI_2 - 1e-6), (1.5, 4.0, 0.0), (9.0, 0.0, 0.0)]
    {
        bag.tf("/tf", time, ["odom", "base"], x, yaw);
    }
    bag.cloud(0.5, "lidar").cloud(1.125, "lidar").cloud(5.0, "lidar").cloud(9.5, "lidar");
    assert_eq!(places(&bag, None).unwrap().unwrap(), [None, Some([102.0, 2.0]), None, None]);
    assert_eq!(places(&bag, Some("odom")).unwrap().unwrap()[1], Some([2.0, 2.0]));
    assert_eq!(places(&bag, Some("base")).unwrap().unwrap(), [Some([2.0, 0.0]); 4]);
    let error = places(&bag, Some("world")).unwrap_err().to_string();
    assert!(error.ends_with("'base', 'lidar', 'map', 'odom'"), "{error}");
}

#[test]
fn odometry_serves_where_tf_does_not_move_the_sensor() {
    let mut bag = Bag::default();
    assert_eq!(places(bag.cloud(1.5, "lidar"), None).unwrap(), None);
    bag.odometry(1.0, 0.0).odometry(2.0, 10.0);
    assert!(bag.open().unwrap().0.placement(None).unwrap().unwrap().assumes_mount);
    bag.tf("/tf_static", 0.0, ["base", "lidar"], 0.5, 0.0);
    assert_eq!(places(&bag, None).unwrap().unwrap(), [Some([6.5, 0.0])]);
}

#[test]
fn a_sensor_outside_a_moving_tree_is_an_error() {
    let mut bag = Bag::default();
    bag.cloud(1.0, "lidar").tf("/tf", 1.0, ["map", "base"], 0.0, 0.0);
    assert!(
        places(&bag, None).unwrap_err().to_string().contains("from the sensor's frame 'lidar'")
    );
}

fn read(text: &str) -> Result<Poses, String> {
    let file = tempfile::Builder::new().suffix(".txt").tempfile().unwrap();
    std::fs::write(&file, text).unwrap();
    read_poses(&file).map_err(|error| error.to_string())
}

#[test]
fn each_layout_of_a_poses_file_gives_the_same_pose() {
    for text in [
        "0 -1 0 1 1 0 0 2 0 0 1 3\n",
        "0,-1,0,1,1,0,0,2,0,0,1,3,0,0,0,1\r\n",
        "# ground truth\n# timestamp tx ty tz qx qy qz qw\n5.5 1 2 3 0 0 0.7071 0.7071\n",
        "time,x,y,z,qw,qx,qy,qz\n5.5,1,2,3,0.7071,0,0,0.7071\n",
    ] {
        let moved = read(text).unwrap().poses[0] * Point3::new(1.0, 0.0, 0.0);
        assert!((moved - Point3::new(1.0, 3.0, 3.0)).norm() < 1e-9, "{text}");
    }
}

#[test]
fn what_is_no_pose_is_refused() {
    for (text, cause) in [
        ("1 2 3\n", "a line has 3 numbers"),
        ("1 0 0 0 1 0 0 0 1 5 6 7\n", "holds no rotation"),
        ("1 0 0 0 0 1 0 0 0 0 -1 0\n", "holds no rotation"),
        ("0 0 0 0 1 5 6 7\n", "no unit quaternion"),
        ("1 0 0 0 0 1 0 0 0 0 1 0 5 6 7 1\n", "row by row"),
    ] {
        assert!(read(text).unwrap_err().contains(cause), "{text}");
    }
}
