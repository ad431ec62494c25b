use objdisc_io::{ReadOptions, read_bytes};

use crate::common::las;
use crate::{assert_refused, assert_says, cloud, positions};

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
    assert_refused("a.las", unfinished, "a.las, byte 107: the header counts no points");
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
fn times_are_kept_except_from_layered_compression() {
    let options = ReadOptions { keep: vec!["gps_time".into()], ..ReadOptions::default() };
    let read = |format, compress| read_bytes("a.laz", &las(format, compress, &line(2)), &options);
    assert_eq!(read(1, true).unwrap().kept, [[0.0, 1.0]]);
    assert_eq!(read(6, false).unwrap().kept, [[0.0, 1.0]]);
    assert_says(read(6, true), "gps_time cannot be kept");
}
