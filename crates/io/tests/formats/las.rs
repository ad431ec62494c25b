use objdisc_io::{ReadOptions, read_bytes, write_labeled, write_las};

use crate::common::{las, las_with};
use crate::{Folder, assert_refused, assert_says, cloud, positions};

fn line(count: usize) -> Vec<([f64; 3], [u16; 3])> {
    (0..count)
        .map(|at| ([5e5 + at as f64 / 8.0, 4_900_000.125, -1.0], [256, 512, 65_535]))
        .collect()
}

#[test]
fn every_point_format_is_read_plain_and_compressed() {
    let points = line(5);
    let keep = ["intensity", "classification", "y"].map(String::from).to_vec();
    let options = ReadOptions { keep, ..ReadOptions::default() };
    for format in 0..=10 {
        // The library that makes the files cannot compress waveforms.
        let has_waveform = matches!(format, 4 | 5 | 9 | 10);
        for compress in [false, !has_waveform] {
            let file = read_bytes("a.las", &las(format, compress, &points), &options).unwrap();
            assert!(file.cloud.positions().eq(points.iter().map(|point| point.0)), "{format}");
            let colors = matches!(format, 2 | 3 | 5 | 7 | 8 | 10).then_some(&[[1, 2, 255]; 5][..]);
            assert_eq!(file.cloud.colors(), colors, "{format}");
            assert_eq!(file.kept, [[0.0, 1.0, 2.0, 3.0, 4.0], [2.0; 5], [4_900_000.125; 5]]);
            let intensities = cloud("a.las", las(format, compress, &points[..2]));
            assert_eq!(intensities.intensities(), Some(&[0.0, 1.0][..]), "{format}");
        }
    }
}

#[test]
fn color_depth_is_decided_once_for_the_file() {
    let dark = ([0.0; 3], [255, 100, 0]);
    assert_eq!(cloud("a.las", las(2, false, &[dark])).colors().unwrap(), [[255, 100, 0]]);
    let mixed = cloud("a.las", las(2, false, &[dark, ([0.0; 3], [0, 0, 51_200])]));
    assert_eq!(mixed.colors().unwrap(), [[0, 0, 0], [0, 0, 200]]);
}

#[test]
fn chunks_keep_their_order() {
    let points = line(100_001);
    for format in [0, 6] {
        let expected: Vec<_> = points.iter().map(|point| point.0).collect();
        assert!(positions(&cloud("a.laz", las(format, true, &points))) == expected);
    }
}

#[test]
fn an_empty_file_is_read_and_an_unfinished_one_refused() {
    assert!(cloud("a.las", las(1, false, &[])).is_empty());
    assert!(cloud("a.laz", las(0, true, &[])).is_empty());
    let mut unfinished = las(1, false, &line(3));
    unfinished[107..111].fill(0);
    assert_refused("a.las", unfinished, "the header counts no points");
}

#[test]
fn erased_flash_in_a_chunk_does_not_overflow_the_stack() {
    let scattered = |at: u64| ([(at * at * at % 999_983) as f64, 0.0, 0.0], [0; 3]);
    let mut bytes = las(1, true, &(0..20_000).map(scattered).collect::<Vec<_>>());
    // The chunk table's place and the first point come before the coded ones.
    let start = usize::from(u16::from_le_bytes([bytes[96], bytes[97]])) + 8 + 31;
    let end = bytes.len() - 40;
    bytes[start..end].fill(0xFF);
    bytes[start + 3] = 0xFE;
    assert_refused("a.laz", bytes, "the compressed points that begin here are damaged");
}

#[test]
fn times_are_kept_from_every_kind_of_file() {
    let options = ReadOptions { keep: vec!["gps_time".into()], ..ReadOptions::default() };
    for (format, compress) in [(1, true), (6, false), (6, true)] {
        let file = read_bytes("a.laz", &las(format, compress, &line(2)), &options);
        assert_eq!(file.unwrap().kept, [[0.0, 1.0]]);
    }
}

#[test]
fn a_withheld_point_keeps_its_place_but_has_no_position() {
    for (format, compress) in [(0, false), (1, true), (6, false), (7, true)] {
        let withhold = |point: &mut las::Point| point.is_withheld = point.intensity == 1;
        let cloud = cloud("a.las", las_with(format, compress, &line(3), |_| {}, withhold));
        let finite: Vec<_> = cloud.points().iter().map(objdisc_geometry::is_finite).collect();
        assert_eq!(finite, [true, false, true], "{format}");
    }
}

fn projection(record_id: u16, data: Vec<u8>) -> las::Vlr {
    las::Vlr { user_id: "LASF_Projection".into(), record_id, data, ..Default::default() }
}

fn geo_keys(keys: &[(u16, u16)]) -> las::Vlr {
    let keys = keys.iter().flat_map(|&(name, value)| [name, 0, 1, value]);
    projection(34735, [1, 1, 0, 2].into_iter().chain(keys).flat_map(u16::to_le_bytes).collect())
}

/// Two points, one a unit above the other.
fn declared(system: las::Vlr, trailing: bool) -> Vec<u8> {
    let points = [([9.0, 45.0, 0.0], [0; 3]), ([9.0, 45.0, 1.0], [0; 3])];
    let declare = |header: &mut las::Builder| match trailing {
        true => header.evlrs.push(system),
        false => header.vlrs.push(system),
    };
    las_with(6, trailing, &points, declare, |_| {})
}

#[test]
fn heights_take_the_unit_of_the_map_while_positions_keep_the_files() {
    let wkt = |text: &str| projection(2112, text.into());
    let feet = r#"PROJCS["a",GEOGCS["b",UNIT["degree",0.017]],UNIT["foot",0.3048]]"#;
    let cases = [
        (geo_keys(&[(3072, 32632), (4099, 9002)]), 0.3048),
        (geo_keys(&[(1024, 1), (3076, 9001), (4096, 8228)]), 0.3048),
        (geo_keys(&[(1024, 1), (3076, 9003), (4099, 9002)]), 1.0),
        (wkt(feet), 1.0),
        (wkt(&format!(r#"COMPD_CS["c",{feet},VERT_CS["d",UNIT["metre",1]]]"#)), 1.0 / 0.3048),
        (wkt(&format!(r#"{feet},VERTCS["d",UNIT["US survey foot",1.0]]"#)), 1.0),
    ];
    for (index, (system, height)) in cases.into_iter().enumerate() {
        let cloud = cloud("a.las", declared(system, index % 2 == 0));
        assert!((cloud.points()[1][2] - cloud.points()[0][2] - height).abs() < 1e-6, "{index}");
        assert!((cloud.to_world(cloud.points()[1])[2] - 1.0).abs() < 1e-6, "{index}");
        assert_eq!((positions(&cloud)[1], cloud.up()), ([9.0, 45.0, 1.0], Some([0.0, 0.0, 1.0])));
    }
}

#[test]
fn degrees_are_refused_unless_the_coordinates_belie_them() {
    let geographic = || geo_keys(&[(1024, 2), (2048, 4326)]);
    assert_refused("a.las", declared(geographic(), false), "degrees of longitude");
    let wkt = projection(2112, b"GEOGCS[\"WGS 84\"]".to_vec());
    assert_refused("a.laz", declared(wkt, true), "degrees of longitude");
    let projected = las_with(0, false, &line(2), |header| header.vlrs.push(geographic()), |_| {});
    assert_eq!(cloud("a.las", projected).len(), 2);
}

#[test]
fn a_labelled_copy_keeps_every_attribute_and_the_coordinate_system() {
    let folder = Folder::new();
    let system = geo_keys(&[(3072, 32632)]);
    for (format, compress) in [(0, false), (3, true), (6, false), (8, true)] {
        let declare = |header: &mut las::Builder| match format {
            ..6 => header.vlrs.push(system.clone()),
            _ => header.evlrs.push(system.clone()),
        };
        let bytes = las_with(format, compress, &line(2), declare, |_| {});
        let (cloud, input) = (cloud("a.las", &bytes), folder.save("in.las", bytes));
        let once = write_labeled(folder.path("once.pcd"), &input, &cloud, &[("class", &[5, 5])]);
        let once = once.unwrap();
        assert_eq!(once, folder.path(if compress { "once.laz" } else { "once.las" }));
        let twice = folder.path("twice.las");
        write_las(&twice, &once, &[("class", &[-1, 7])]).unwrap();
        assert_says(write_las(&twice, &once, &[("class", &[0])]), "there are 2 points");

        let [mut before, mut after] = [input, twice].map(|it| las::Reader::from_path(it).unwrap());
        assert!(after.header().all_vlrs().any(|record| *record == system));
        let points = |reader: &mut las::Reader| -> Vec<las::Point> {
            reader.read_all().unwrap().points().map(Result::unwrap).collect()
        };
        let mut expected = points(&mut before);
        for (point, class) in expected.iter_mut().zip([-1_i32, 7]) {
            point.extra_bytes.extend(class.to_le_bytes());
        }
        assert_eq!(points(&mut after), expected, "{format}");
    }
}
