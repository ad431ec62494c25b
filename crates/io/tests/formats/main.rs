//! Each format as other programs write it, and as people get it wrong.

#[path = "../common/mod.rs"]
mod common;

mod buffers;
#[cfg(feature = "e57")]
mod e57;
mod find;
mod floats;
mod images;
#[cfg(feature = "las")]
mod las;
#[cfg(feature = "npy")]
mod npy;
mod pcd;
mod ply;
mod tables;
mod text;
mod write;

use std::fs;
use std::path::PathBuf;

use objdisc_geometry::Cloud;
use objdisc_io::{ReadOptions, read, read_bytes};

use common::{COLORS, POINTS, samples};

fn cloud(name: &str, bytes: impl AsRef<[u8]>) -> Cloud {
    let shown = String::from_utf8_lossy(&bytes.as_ref()[..bytes.as_ref().len().min(300)]);
    let file = read_bytes(name, bytes.as_ref(), &ReadOptions::default());
    file.unwrap_or_else(|error| panic!("{error}\n{shown}")).cloud
}

fn positions(cloud: &Cloud) -> Vec<[f64; 3]> {
    cloud.positions().collect()
}

#[track_caller]
fn assert_says<T: std::fmt::Debug>(result: Result<T, objdisc_io::Error>, words: &str) {
    let message = result.expect_err(words).to_string();
    assert!(message.contains(words), "'{message}' lacks '{words}'");
}

#[track_caller]
fn assert_refused(name: &str, bytes: impl AsRef<[u8]>, words: &str) {
    assert_says(read_bytes(name, bytes.as_ref(), &ReadOptions::default()), words);
}

struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn save(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, bytes).unwrap();
        path
    }
}

#[test]
fn every_format_gives_the_same_cloud() {
    let folder = Folder::new();
    for (name, bytes) in samples() {
        let cloud = read(folder.save(&name.to_uppercase(), bytes)).unwrap();
        assert_eq!(cloud.points(), POINTS, "{name}");
        assert_eq!(cloud.colors(), Some(&COLORS[..]), "{name}");
    }
}

#[test]
fn content_outranks_a_wrong_extension() {
    for (_, bytes) in samples().into_iter().filter(|(name, _)| !name.ends_with(".csv")) {
        assert_eq!(cloud("scan.txt", bytes).points(), POINTS);
    }
}

#[test]
fn a_missing_file_and_an_unknown_kind_are_named() {
    assert_says(read("no/such/scan.pcd"), "no/such/scan.pcd: ");
    assert_refused("mesh.obj", "v 1 2 3", "mesh.obj: this is no known kind of cloud");
}

#[cfg(not(feature = "las"))]
#[test]
fn las_names_the_feature_that_it_needs() {
    assert_refused("a.laz", "LASF", "feature `las`");
}

#[test]
fn intensity_is_read_under_its_usual_names() {
    let fields = "FIELDS x y z reflectivity\nSIZE 4 4 4 4\nTYPE F F F F\nCOUNT 1 1 1 1";
    let properties = ["x", "y", "z", "scalar_Intensity"].map(|it| format!("\nproperty float {it}"));
    let record = common::floats(&[1.0, 2.0, 3.0, 0.5]);
    let files = [
        ("a.pcd", common::pcd(fields, 1, "binary_compressed", &common::compressed(&record))),
        (
            "a.ply",
            common::ply("ascii", &format!("element vertex 1{}", properties.concat()), b"1 2 3 0.5"),
        ),
        ("a.bin", record),
        ("a.csv", b"Intensity (dB),x,y,z\n0.5,1,2,3".to_vec()),
        ("a.pts", b"1\n1 2 3 0.5".to_vec()),
    ];
    for (name, bytes) in files {
        assert_eq!(cloud(name, bytes).intensities(), Some(&[0.5][..]), "{name}");
    }
    // An unnamed column may be anything, and a field of zeros was never measured.
    assert_eq!(cloud("a.xyz", "1 2 3 0.5").intensities(), None);
    assert_eq!(cloud("a.csv", "x,y,z,intensity\n1,2,3,0").intensities(), None);
}
