//! Which files are read, and in which format their results are written.

use objdisc::Cloud;
use objdisc::io::{self, ReadOptions};
use objdisc::sim::Kind;

use crate::{Desk, room};

#[test]
fn a_result_in_map_coordinates_is_a_ply_and_replaces_its_pcd() {
    let desk = Desk::new();
    let near = room(&[Kind::Balloon], 0).cloud;
    io::write_pcd(desk.path("v1.2.pcd"), &near, &[]).unwrap();
    desk.ok("segment v1.2.pcd --out out");
    assert!(desk.path("out/clouds/v1.2.pcd").exists());

    let far: Cloud = near.positions().map(|[x, y, z]| [x + 5e5, y + 5e6, z]).collect();
    io::write_pcd(desk.path("v1.2.pcd"), &far, &[]).unwrap();
    desk.ok("segment v1.2.pcd --out out");
    let options = ReadOptions { keep: vec!["segment".into()], ..ReadOptions::default() };
    let result = io::read_with(desk.path("out/clouds/v1.2.ply"), &options).unwrap();
    assert_eq!(result.cloud.origin(), far.origin());
    assert!(result.kept[0].contains(&0.0) && !desk.path("out/clouds/v1.2.pcd").exists());
}

#[test]
fn data_that_is_passed_over_is_counted_by_extension() {
    let desk = Desk::with_rooms();
    for name in ["a.obj", "deep/b.OBJ", "c.ptx", "README.md", "camera.json", "labels.csv"] {
        desk.write(&format!("rooms/{name}"), "v 1 2 3");
    }
    let said = "3 files that are not read as point clouds were passed over: 2 .obj, 1 .ptx.";
    desk.says("segment rooms --out rooms/out", said);
    desk.says("segment rooms --out elsewhere", said);
}

#[test]
fn columns_that_number_or_label_the_rows_are_not_clustered_on() {
    let desk = Desk::new();
    let cells = |row: usize| format!("{}.{},0.{}", row % 2 * 9, row % 7, row % 11);
    let table = |header: &str, row: &dyn Fn(usize) -> String| {
        desk.write("t.csv", String::from_iter([header.into()].into_iter().chain((0..77).map(row))));
        desk.expect(0, "cluster t.csv --classes 2")
    };
    let (plain, _) = table("a,b\n", &|row| format!("{}\n", cells(row)));
    let (named, said) = table("a,b,SampleID,label\n", &|row| {
        format!("{},{},{}\n", cells(row), row * 31, row / 40 * 99)
    });
    let (unnamed, _) = table("", &|row| format!("{},{}\n", row + 1, cells(row)));
    assert!(named == plain && unnamed == plain);
    assert!(said.contains("\"SampleID\", \"label\""), "{said}");
}
