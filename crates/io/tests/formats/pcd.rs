use objdisc_geometry::{Grid, Neighborhood, NormalParams, normals};
use objdisc_io::{ReadOptions, read_bytes};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::common::{COLORS, POINTS, compressed, floats, packed, pcd, rows};
use crate::{assert_refused, assert_says, cloud, positions};

#[test]
fn an_organized_cloud_keeps_its_gaps_in_place() {
    let text =
        "FIELDS x y z\nWIDTH 2\nHEIGHT 2\nDATA ascii\n1 2 3\nnan nan nan\n4 -nan(ind) 6\n7 8 9";
    let cloud = cloud("a.pcd", text);
    assert_eq!(cloud.grid(), Some(Grid { width: 2, height: 2 }));
    let finite: Vec<_> = cloud.points().iter().map(objdisc_geometry::is_finite).collect();
    assert_eq!(finite, [true, false, false, true]);
    assert_eq!(cloud.points()[3], [7.0, 8.0, 9.0]);
}

#[test]
fn color_is_the_bits_of_a_float_even_when_they_are_a_nan() {
    let fields = "FIELDS rgb x y z\nSIZE 4 4 4 4\nTYPE F F F F";
    assert!(f32::from_bits(packed(COLORS[0])).is_nan());
    let body = rows(|point, c| [packed(c).to_le_bytes().to_vec(), floats(&point)].concat());
    let binary = cloud("a.pcd", pcd(fields, 4, "binary", &body));
    assert_eq!((binary.points(), binary.colors()), (&POINTS[..], Some(&COLORS[..])));

    let subnormal = |color| f32::from_bits(packed(color) & 0xFF_FFFF);
    let body = rows(|[x, y, z], color| format!("{:e} {x} {y} {z}\r\n", subnormal(color)));
    assert_eq!(cloud("a.pcd", pcd(fields, 4, "ascii", &body)), binary);
    let looks_whole = cloud("a.pcd", pcd(fields, 1, "ascii", b"4210752 0 0 0"));
    assert_eq!(looks_whole.colors().unwrap(), [[128, 128, 128]]);
}

#[test]
fn padding_wide_fields_and_capitals_are_read_in_each_encoding() {
    let fields =
        "FIELDS _ H Z _ Y X _\nSIZE 1 2 8 1 8 2 1\nTYPE U U F U I I U\nCOUNT 0 2 1 3 1 1 1";
    let [h, pad, z, y, x] =
        [&[9; 4][..], &[9; 3], &0.1_f64.to_le_bytes(), &(-5_i64).to_le_bytes(), &[0xFE, 0xFF]];
    let bodies = [
        ("binary", [h, z, pad, y, x, &[9]].concat().repeat(2)),
        ("binary_compressed", compressed(&[h, h, z, z, y, y, x, x].concat())),
        ("binary_compressed", compressed(&[h, h, z, z, pad, pad, y, y, x, x, &[9, 9]].concat())),
        ("ascii", b"9 9 0.1 -5 -2\n".repeat(2)),
        ("ascii", b"9 9 0.1 9 9 9 -5 -2 9\n".repeat(2)),
    ];
    for (encoding, body) in bodies {
        let bytes = pcd(fields, 2, encoding, &body);
        let options = ReadOptions { keep: vec!["y".into()], ..ReadOptions::default() };
        let file = read_bytes("a.pcd", &bytes, &options).unwrap();
        assert_eq!(positions(&file.cloud), [[-2.0, -5.0, 0.1]; 2], "{encoding}");
        assert_eq!(file.fields, ["H", "Z", "Y", "X"]);
        assert_eq!(file.kept, [[-5.0; 2]]);
    }
}

#[test]
fn map_coordinates_in_text_are_not_rounded_to_their_declared_type() {
    let bytes = pcd("FIELDS x y z", 1, "ascii", b"289814.15 4320978.61 170.76\n");
    assert_eq!(positions(&cloud("a.pcd", bytes)), [[289_814.15, 4_320_978.61, 170.76]]);
}

#[test]
fn the_viewpoint_moves_no_point_and_orients_the_normals() {
    let floor: String = (0..25).map(|at| format!("{} {} 1\n", at % 5, at / 5)).collect();
    for (height, side) in [(9.0, 1.0), (-9.0, -1.0)] {
        let fields = format!("FIELDS x y z\nVIEWPOINT 2 2 {height} 0 1 0 0");
        let cloud = cloud("a.pcd", pcd(&fields, 25, "ascii", floor.as_bytes()));
        assert_eq!(cloud.points()[7], [2.0, 1.0, 1.0]);
        assert_eq!(cloud.viewpoint().unwrap().orientation, [0.0, 1.0, 0.0, 0.0]);
        let neighborhood = Neighborhood::Radius(1.5);
        let params = NormalParams { neighborhood, viewpoint: cloud.sensor() };
        let normal = normals(cloud.points(), &params).unwrap()[12].unwrap();
        assert!(normal.direction[2] * side > 0.99);
    }
}

#[test]
fn an_empty_cloud_is_no_error() {
    for encoding in ["ascii", "binary", "binary_compressed"] {
        assert!(cloud("a.pcd", pcd("FIELDS x y z", 0, encoding, b"")).is_empty());
    }
}

#[test]
fn faults_are_named_and_placed() {
    let ascii = |fields, points, body: &str| pcd(fields, points, "ascii", body.as_bytes());
    let cases = [
        (ascii("FIELDS x y z", 2, "1 2 3\n"), "a.pcd, line 6: the file is cut short"),
        (ascii("FIELDS x y z", 1, "1 2 3\n4 5 6"), "line 7: the header gives 1 points, but more"),
        (ascii("FIELDS x y z", 2, "1 2 3\n4 five 6"), "line 7: 'five' in column 2 is not a number"),
        (ascii("FIELDS x y z", 1, "1 2 3 4"), "line 6: '1 2 3 4' has 4 values, but a row has 3"),
        (ascii("FIELDS x y", 1, "1 2"), "there is no field 'z' among 'x y'"),
        (ascii("FIELDS x y z\nSIZE 4 4", 1, ""), "SIZE has 2 entries, but FIELDS has 3"),
        (ascii("FIELDS x y z\nSIZE 4 4 3", 1, ""), "field 'z' has TYPE 'F' and SIZE 3"),
        (ascii("FIELDS x y z\nCOUNT 1 1 4000000000", 1, ""), "bytes that are accepted"),
        (ascii("FIELDS x y z", 4_000_000_000, ""), "line 2: there are 4000000000 points, but at"),
        (pcd("FIELDS x y z", 2, "binary", &[0; 23]), "byte 74: the file is cut short"),
        (b"FIELDS x y z\nWIDTH 2\nPOINTS 3\nDATA ascii".to_vec(), "WIDTH times HEIGHT is 2"),
    ];
    cases.into_iter().for_each(|(bytes, words)| assert_refused("a.pcd", bytes, words));
    let options = ReadOptions { keep: vec!["ring".into()], ..ReadOptions::default() };
    assert_says(read_bytes("a.pcd", &ascii("FIELDS x y z", 0, ""), &options), "no field 'ring'");
}

#[test]
fn a_repeat_from_before_the_start_is_damage() {
    let body = [4, 0, 0, 0, 12, 0, 0, 0, 0xE0, 3, 0, 0];
    assert_refused("a.pcd", pcd("FIELDS x y z", 1, "binary_compressed", &body), "is damaged");
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48, rng_seed: RngSeed::Fixed(0), failure_persistence: None, ..Default::default()
    })]

    /// Periodic runs give repeats of every length and distance, across several blocks.
    #[test]
    fn lzf_agrees_with_another_implementation(
        runs in prop::collection::vec((prop::collection::vec(any::<u8>(), 1..80), 1..200_usize), 1..80)
    ) {
        let bytes: Vec<_> = runs.iter().flat_map(|(unit, times)| unit.repeat(*times)).collect();
        let count = bytes.len() / 3;
        let fields = "FIELDS x y z\nSIZE 1 1 1\nTYPE U U U";
        let file = pcd(fields, count, "binary_compressed", &compressed(&bytes[..count * 3]));
        let expected = (0..count).map(|at| [0, 1, 2].map(|axis| f64::from(bytes[axis * count + at])));
        prop_assert!(cloud("a.pcd", file).positions().eq(expected));
    }
}
