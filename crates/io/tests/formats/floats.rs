use objdisc_io::{ReadOptions, read_bytes};

use crate::common::floats;
use crate::{assert_refused, assert_says, cloud};

/// Evenly spread over 0 to 1, and unrelated from one number to the next.
fn noise(seed: usize) -> f32 {
    let mixed = (seed as u64 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    ((mixed ^ mixed >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9) >> 40) as f32 / (1 << 24) as f32
}

/// A lidar whose lasers fire up and down in turn, with `width - 3` further values to a point.
fn sweep(width: usize, shuffled: bool) -> Vec<f32> {
    const POINTS: usize = 6720;
    let point = |row: usize| {
        let at = if shuffled { (noise(row * 99) * POINTS as f32) as usize } else { row };
        let (azimuth, laser) = ((at / 16) as f32 * 0.015, (at % 16) as f32);
        let (range, z) = if at % 2 == 0 { (4.0 + laser, -1.7) } else { (30.0, laser / 2.0) };
        let position = [range * azimuth.cos(), range * azimuth.sin(), z + noise(at) / 50.0];
        position.into_iter().chain((3..width).map(move |field| noise(row * 16 + field)))
    };
    (0..POINTS).flat_map(point).collect()
}

#[test]
fn each_layout_is_read_as_itself_and_refused_as_another() {
    let with = |count| ReadOptions { floats_per_point: Some(count), ..ReadOptions::default() };
    for (width, shuffled) in (3..=8).flat_map(|width| [(width, false), (width, true)]) {
        let bytes = floats(&sweep(width, shuffled));
        assert_eq!(read_bytes("a.bin", &bytes, &with(width)).unwrap().cloud.len(), 6720);
        for (name, expected) in [("a.bin", 4), ("a.pcd.bin", 5)] {
            let read = read_bytes(name, &bytes, &ReadOptions::default());
            assert_eq!(read.is_ok(), width == expected, "{width} as {name}, shuffled: {shuffled}");
        }
    }
    let five = floats(&sweep(5, false));
    assert_says(read_bytes("a.bin", &five, &with(4)), "floats, not every 4");
}

#[test]
fn other_types_of_number_are_refused() {
    let values = sweep(4, false);
    let doubles: Vec<_> = values.iter().flat_map(|&it| f64::from(it).to_le_bytes()).collect();
    let integers: Vec<_> = values.iter().flat_map(|it| ((it * 1e3) as i32).to_le_bytes()).collect();
    let swapped: Vec<_> = values.iter().flat_map(|it| it.to_be_bytes()).collect();
    for bytes in [doubles, integers, swapped] {
        assert_refused("a.bin", bytes, "no 32-bit floats");
    }
}

#[test]
fn missing_returns_are_no_other_layout() {
    for mark in [0.0, f32::NAN, f32::MAX] {
        let mut values = sweep(4, false);
        let sky = values.chunks_mut(4).enumerate().filter(|(at, _)| at % 16 > 8 && at % 2 == 1);
        sky.for_each(|(_, point)| point[..3].fill(mark));
        assert_eq!(cloud("a.bin", floats(&values)).len(), 6720);
    }
}

#[test]
fn a_narrow_piece_of_a_sweep_is_read_although_each_laser_repeats_itself() {
    let point = |at: usize| {
        let (range, azimuth) =
            (3.0 + 20.0 * (at % 2) as f32 + 9.0 * noise(at % 32), 0.7 + (at / 32) as f32 * 1e-4);
        [range * azimuth.cos(), range * azimuth.sin(), -range / 9.0, 5.0, (at % 32) as f32]
    };
    for count in [400, 2304, 9216] {
        let values: Vec<_> = (0..count).flat_map(point).collect();
        assert_eq!(cloud("a.pcd.bin", floats(&values)).len(), count);
    }
}
