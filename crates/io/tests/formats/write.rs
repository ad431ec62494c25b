use std::path::Path;
use std::{fs, io};

use objdisc_geometry::{Cloud, Grid, Viewpoint};
use objdisc_io::{Error, ReadOptions, read, read_with, write_atomically, write_pcd, write_ply};

use crate::common::{COLORS, POINTS, floats, packed, rows};
use crate::{Folder, assert_says, positions};

const NAMES: [&str; 2] = ["a.pcd", "a.ply"];

fn write(path: &Path, cloud: &Cloud, labels: &[(&str, &[i32])]) -> Result<(), Error> {
    if path.ends_with("a.pcd") {
        write_pcd(path, cloud, labels)
    } else {
        write_ply(path, cloud, labels)
    }
}

#[test]
fn map_coordinates_grid_viewpoint_and_labels_come_back_exactly() {
    let given = POINTS.map(|point| point.map(|value| f64::from(value) + 4_900_000.001));
    let viewpoint =
        Viewpoint { position: [4_900_000.123, 1.0, 2.0], orientation: [0.5, -0.5, 0.5, 0.5] };
    let cloud = Cloud::from(given.to_vec()).with_viewpoint(viewpoint);
    let cloud = cloud.with_colors(COLORS.to_vec()).unwrap();
    let cloud = cloud.with_grid(Grid { width: 2, height: 2 }).unwrap();
    let options = ReadOptions { keep: vec!["class".into()], ..ReadOptions::default() };
    let folder = Folder::new();
    for path in NAMES.map(|name| folder.path(name)) {
        write(&path, &cloud, &[("segment", &[0; 4]), ("class", &[-1, 0, 7, i32::MAX])]).unwrap();
        let file = read_with(&path, &options).unwrap();
        assert_eq!((positions(&file.cloud), file.cloud.colors()), (given.to_vec(), cloud.colors()));
        assert_eq!(file.cloud.grid(), cloud.grid());
        assert_eq!(file.kept, [[-1.0, 0.0, 7.0, f64::from(i32::MAX)]]);
        let pose = file.cloud.viewpoint().unwrap();
        assert_eq!(pose.position, viewpoint.position);
        let alignment: f64 =
            (0..4).map(|at| pose.orientation[at] * viewpoint.orientation[at]).sum();
        assert!(alignment.abs() > 1.0 - 1e-12);
    }
}

#[test]
fn pcd_has_the_layout_that_pcl_expects() {
    let folder = Folder::new();
    let cloud = Cloud::from(POINTS.to_vec()).with_colors(COLORS.to_vec()).unwrap();
    write_pcd(folder.path("a.pcd"), &cloud, &[]).unwrap();
    let header = "FIELDS x y z rgb\nSIZE 4 4 4 4\nTYPE F F F U\nCOUNT 1 1 1 1\nWIDTH 4\nHEIGHT 1\n\
                  VIEWPOINT 0 0 0 1 0 0 0\nPOINTS 4\nDATA binary\n";
    let body = rows(|point, color| [&floats(&point)[..], &packed(color).to_le_bytes()].concat());
    assert!(
        fs::read(folder.path("a.pcd")).unwrap().ends_with(&[header.as_bytes(), &body].concat())
    );
}

#[test]
fn small_coordinates_gaps_and_empty_clouds_are_written() {
    let folder = Folder::new();
    for path in NAMES.map(|name| folder.path(name)) {
        write(&path, &Cloud::from(vec![[0.1_f64, 0.2, 0.3], [f64::NAN; 3]]), &[]).unwrap();
        let cloud = read(&path).unwrap();
        assert!(cloud.points()[0] == [0.1, 0.2, 0.3] && cloud.points()[1][0].is_nan());
        write(&path, &Cloud::default(), &[]).unwrap();
        assert!(read(&path).unwrap().is_empty());
    }
}

#[test]
fn bad_labels_are_refused_before_anything_is_written() {
    let (folder, cloud) = (Folder::new(), Cloud::from(POINTS.to_vec()));
    for path in NAMES.map(|name| folder.path(name)) {
        assert_says(write(&path, &cloud, &[("class", &[1])]), "has 1 values, but there are 4");
        for name in ["", "two words", "X", "rgb"] {
            assert_says(write(&path, &cloud, &[(name, &[0; 4])]), "needs an unused name");
        }
        assert!(!path.exists());
    }
}

#[test]
fn an_earlier_file_is_whole_during_and_after_a_failed_write() {
    let folder = Folder::new();
    let path = folder.save("model", "earlier");
    let failed = write_atomically(&path, |file| {
        file.write_all(&[0; 100_000])?;
        assert_eq!(fs::read(&path)?, b"earlier");
        Err(io::ErrorKind::StorageFull.into())
    });
    assert_says(failed, "model: no storage space");
    assert_eq!(fs::read(&path).unwrap(), b"earlier");
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 1);
    assert_says(write_atomically(folder.path("absent/model"), |_| Ok(())), "absent/model: ");
}

#[cfg(unix)]
#[test]
fn permissions_are_ordinary_and_links_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::new();
    let mode = |path: &Path| fs::metadata(path).unwrap().permissions().mode();
    let [new, link] = [folder.path("new"), folder.path("link")];
    write_atomically(&new, |file| file.write_all(b"first")).unwrap();
    assert_eq!(mode(&new), mode(&folder.save("ordinary", "")));

    fs::set_permissions(&new, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&new, &link).unwrap();
    write_atomically(&link, |file| file.write_all(b"second")).unwrap();
    assert_eq!((fs::read(&new).unwrap(), mode(&new) & 0o777), (b"second".to_vec(), 0o640));
}
