use std::path::PathBuf;

use image::{ImageFormat, RgbImage};
use objdisc_io::{Error, find_clouds, find_clouds_with, find_views};

use crate::common::{depth_png, encode, with_camera};
use crate::{Folder, assert_says};

#[track_caller]
fn assert_found(folder: &Folder, found: Result<Vec<PathBuf>, Error>, names: &[&str]) {
    assert_eq!(found.unwrap(), names.iter().map(|name| folder.path(name)).collect::<Vec<_>>());
}

#[test]
fn clouds_are_found_in_name_order_among_other_files() {
    let folder = Folder::new();
    let clouds = [
        ("a/deep/empty.PLY", ""),
        ("a/sweep.pcd.bin", ""),
        ("b.TXT", "Scan\n1 2 3\n4 5 6\n"),
        ("c.csv", "name,z,y,x,i\np1,1,2,3,4\n"),
        ("cut.txt", "1 2 3\n4 5 6\n7 8"),
        ("d.xyz", "not numbers"),
        ("e.txt", "p1 1 2 3\np2 4 5 6\n"),
    ];
    let others = [
        ("README.txt", "Scans of 3 rooms\nTaken on 1 May 2024, 10 to 12\n"),
        ("labels.csv", "file,object,label\n00.pcd,1,car\n"),
        ("many-labels.csv", &format!("file,label\n{}", "00.pcd,car\n".repeat(500))),
        ("long-notes.txt", &"The robot went round the kitchen.\n".repeat(500)),
        ("numbered.csv", "scan,object,label\n0,1,2\n"),
        ("objects.csv", "file,segment,class,confidence,points,x,y,z\na.pcd,0,1,0.5,9,1,2,3\n"),
        ("calib.txt", "P0: 7.2 0 6.1 0 0 7.2\nP1: 7.2 0 6.1 -3.8 0 7.2\n"),
        ("groundtruth.txt", "# poses\n# timestamp tx ty tz qx qy qz qw\n0.1 1 2 3 0 0 0 1\n"),
        ("accelerometer.txt", "# timestamp ax ay az\n0.1 0 9.8 0\n"),
        ("kitti-poses.txt", "1 0 0 5 0 1 0 6 0 0 1 7\n0 -1 0 5 1 0 0 6 0 0 1 7\n"),
        ("tum-poses.txt", "0.1 1 2 3 0 0 0 1\n0.2 1 2 3 0 0.6 0 0.8\n"),
        ("frame.pose.txt", "1 0 0 5\n0 1 0 6\n0 0 1 7\n0 0 0 1\n"),
        ("intrinsics.txt", "585 0 320\n0 585 240\n0 0 1\n"),
        ("times.txt", "0.0\n0.1\n"),
        ("notes.txt", ""),
        ("._d.xyz", ""),
        ("run.sh", "1 2 3"),
    ];
    for (name, text) in others.into_iter().chain(clouds.into_iter().rev()) {
        folder.save(name, text);
    }
    folder.save("preview.png", encode(RgbImage::new(1, 1), ImageFormat::Png));
    assert_found(&folder, find_clouds(&[folder.path("")], None), &clouds.map(|(name, _)| name));
}

#[test]
fn a_named_file_is_always_listed_and_only_once() {
    let folder = Folder::new();
    let inputs = [folder.save("z.dat", ""), folder.save("a.pcd", ""), folder.path("")];
    assert_found(&folder, find_clouds(&inputs, None), &["z.dat", "a.pcd"]);
    assert_says(find_clouds(&[folder.path("absent")], None), "absent: ");
}

#[test]
fn the_output_folder_is_searched_only_when_it_is_named() {
    let folder = Folder::new();
    folder.save("scan.pcd", "");
    folder.save("out/mine.pcd", "");
    let [all, out] = [folder.path(""), folder.path("out/../out")];
    assert_found(&folder, find_clouds(&[all], Some(&out)), &["scan.pcd"]);
    assert_found(&folder, find_clouds(&[folder.path("out")], Some(&out)), &["out/mine.pcd"]);
}

#[test]
fn depth_images_count_with_a_camera_or_alone() {
    let folder = Folder::new();
    folder.save("depth.png", depth_png(1, 1, |_, _| 1));
    folder.save("rgb.png", encode(RgbImage::new(1, 1), ImageFormat::Png));
    let inputs = [folder.path("")];
    assert_found(&folder, find_clouds(&inputs, None), &["depth.png"]);
    folder.save("scan.pcd", "");
    assert_found(&folder, find_clouds(&inputs, None), &["scan.pcd"]);
    let found = find_clouds_with(&inputs, None, &with_camera());
    assert_found(&folder, found, &["depth.png", "scan.pcd"]);
}

#[test]
fn depth_images_among_photos_are_not_views() {
    let folder = Folder::new();
    let depth = folder.save("depth/0.png", depth_png(1, 1, |_, _| 1));
    folder.save("lone_depthcrop.png", depth_png(1, 1, |_, _| 1));
    folder.save("rgb/0.png", encode(RgbImage::new(1, 1), ImageFormat::Png));
    let found = find_views(&[folder.path("")], None);
    assert_found(&folder, found, &["lone_depthcrop.png", "rgb/0.png"]);
    for asked in [depth, folder.path("depth")] {
        assert_found(&folder, find_views(&[asked], None), &["depth/0.png"]);
    }
}

#[cfg(unix)]
#[test]
fn links_are_followed_but_not_in_circles() {
    let folder = Folder::new();
    folder.save("in/a.pcd", "");
    folder.save("elsewhere/b.pcd", "");
    let links =
        [("in", "in/loop"), ("elsewhere", "in/more"), ("gone", "in/z.pcd"), ("gone", "in/old")];
    for (target, link) in links {
        std::os::unix::fs::symlink(folder.path(target), folder.path(link)).unwrap();
    }
    let found = find_clouds(&[folder.path("in")], None);
    assert_found(&folder, found, &["in/a.pcd", "in/more/b.pcd", "in/z.pcd"]);
}

#[test]
fn companions_are_not_views_and_unreadable_images_are() {
    let folder = Folder::new();
    let views = ["1_crop.png", "2_depthcrop.png", "3.png", "4.JPG", "face_mask.png"];
    let others = ["1_depthcrop.png", "1_maskcrop.png", "1_loc.txt", "3_depth.png", "3_mask.png"];
    let mut files: Vec<_> = views.iter().chain(&others).map(|name| folder.save(name, "")).collect();
    files.sort();
    assert_found(&folder, find_views(&[folder.path("")], None), &views);
    assert_found(&folder, find_views(&files, None), &views);
}
