//! Valid files of every format, cut, stretched and corrupted.
//!
//! This is one test in a binary of its own, so that the allocator sees nothing else.

mod common;

use std::fs;
use std::sync::atomic::{AtomicBool, Ordering};

use common::{depth_png, encode, floats, pcd, ply, rows, samples, with_camera};
use image::{ImageFormat, Rgb, RgbImage};
use objdisc_io::{Error, read_bytes, read_records, read_table, read_view};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};

#[global_allocator]
static MEMORY: peak_alloc::PeakAlloc = peak_alloc::PeakAlloc;

/// What reading a file of a kilobyte or so may take. Most of it is the models of the LAZ decoder.
const MEMORY_ALLOWED: usize = 8 << 20;

#[derive(Clone, Debug)]
enum Damage {
    Cut,
    Remove(usize),
    Repeat(usize),
    Insert(&'static [u8]),
    Overwrite(&'static [u8]),
    Flip(u8),
}

const NASTY: &[&[u8]] = &[
    b"\xFF\xFF\xFF\xFF",
    b"\xFF\xFF\xFF\x0F",
    b"\0\0\0\0",
    b"\x80",
    b"0",
    b"99999999",
    b"4000000000",
    b"18446744073709551615",
    b"-1",
    b"e999",
    b"nan",
    b"\n",
    b"\r",
    b" ",
    b",",
    b"\"",
    b"#",
];

fn damage() -> impl Strategy<Value = (Index, Damage)> {
    let kind = prop_oneof![
        Just(Damage::Cut),
        (1..20_usize).prop_map(Damage::Remove),
        (1..200_usize).prop_map(Damage::Repeat),
        select(NASTY).prop_map(Damage::Insert),
        select(NASTY).prop_map(Damage::Overwrite),
        any::<u8>().prop_map(Damage::Flip),
    ];
    (any::<Index>(), kind)
}

fn apply(bytes: &mut Vec<u8>, (index, damage): &(Index, Damage)) {
    let at = index.index(bytes.len() + 1);
    let span = |length: usize| at..(at + length).min(bytes.len());
    let (old, new) = match *damage {
        Damage::Cut => (span(bytes.len()), Vec::new()),
        Damage::Remove(length) => (span(length), Vec::new()),
        Damage::Repeat(length) => (span(0), bytes[span(length)].to_vec()),
        Damage::Insert(new) => (span(0), new.to_vec()),
        Damage::Overwrite(new) => (span(new.len()), new.to_vec()),
        Damage::Flip(bits) => (span(1), bytes[span(1)].iter().map(|byte| byte ^ bits).collect()),
    };
    bytes.splice(old, new);
}

/// Runs a reader, and checks its memory and what any error says.
fn checked<T>(name: &str, read: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    let before = MEMORY.current_usage();
    MEMORY.reset_peak_usage();
    let result = read();
    let used = MEMORY.peak_usage().saturating_sub(before);
    assert!(used < MEMORY_ALLOWED, "{name} took {used} bytes");
    match &result {
        Ok(_) => {}
        Err(Error::Invalid { path, place, problem }) => {
            assert!(path.ends_with(name));
            assert!(place.is_some() || problem.contains("image"), "{name}: {problem}");
        }
        Err(other) => panic!("{other}"),
    }
    result
}

fn hurt<T>(name: &str, valid: &[u8], cases: u32, read: impl Fn(&[u8]) -> Result<T, Error>) {
    assert!(read(valid).is_ok(), "{name}");
    let rng_seed = RngSeed::Fixed(0);
    let config = Config { cases, rng_seed, failure_persistence: None, ..Config::default() };
    let outcome = TestRunner::new(config).run(&prop::collection::vec(damage(), 1..4), |damages| {
        let mut bytes = valid.to_vec();
        damages.iter().for_each(|damage| apply(&mut bytes, damage));
        let _ = checked(name, || read(&bytes));
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{name}: {failure}"));
}

fn clouds_survive() {
    let scan = ("scan.bin", rows(|[x, y, z], _| floats(&[x, y, z, 0.5])));
    let depth = ("depth.png", depth_png(5, 4, |x, y| (x * y) as u16));
    for (name, valid) in samples().into_iter().chain([scan, depth]) {
        hurt(name, &valid, 1000, |bytes| read_bytes(name, bytes, &with_camera()));
    }
}

fn tables_and_views_survive() {
    let folder = tempfile::tempdir().unwrap();
    let saved = |name: &str, bytes: &[u8]| {
        fs::write(folder.path().join(name), bytes).unwrap();
        folder.path().join(name)
    };
    let table = b"Title\n,a,\"b c\"\n0,1.5,2\n\n1,-3,4e2\n# note\n2,5,6\n";
    hurt("t.csv", table, 500, |bytes| read_table(saved("t.csv", bytes)));
    hurt("t.csv", table, 500, |bytes| read_records(saved("t.csv", bytes)));
    let picture = RgbImage::from_fn(9, 7, |x, y| Rgb([x as u8 * 20, y as u8 * 30, 0]));
    for (name, format) in [("v.png", ImageFormat::Png), ("v.jpg", ImageFormat::Jpeg)] {
        hurt(name, &encode(picture.clone(), format), 500, |bytes| read_view(saved(name, bytes)));
    }
}

/// Only text without a count, and the last number or line end of other text, can go unnoticed.
fn every_cut_is_noticed() {
    for (name, valid) in samples() {
        let unnoticed = match name {
            "plain.xyz" | "quoted.csv" => continue,
            "ascii.pcd" | "ascii.ply" | "counted.pts" => 10,
            _ => 0,
        };
        for length in 1..valid.len() - unnoticed {
            match checked(name, || read_bytes(name, &valid[..length], &with_camera())) {
                Ok(_) => panic!("{name} was read with {length} of {} bytes", valid.len()),
                Err(error) => assert!(error.to_string().starts_with(name)),
            }
        }
    }
}

/// Wherever an arithmetic code begins, it is at some point made to begin outside its range.
fn erased_laz_survives() {
    for (name, valid) in samples().into_iter().filter(|(name, _)| name.ends_with(".laz")) {
        for at in 0..valid.len() - 4 {
            let mut bytes = valid.clone();
            bytes[at..at + 4].fill(0xFF);
            let _ = checked(name, || read_bytes(name, &bytes, &with_camera()));
        }
    }
}

fn boasting_headers_take_no_memory() {
    for count in [4_000_000_000, 300_000_000] {
        let vertices =
            format!("element vertex {count}\nproperty float x\nproperty float y\nproperty float z");
        let sizes = [5, (count * 12) as u32, 0, 0].map(u32::to_le_bytes);
        let mut files = vec![
            ("a.pcd", pcd("FIELDS x y z", count, "ascii", b"1 2 3\n")),
            ("a.pcd", pcd("FIELDS x y z", count, "binary", &[0; 12])),
            ("a.pcd", pcd("FIELDS x y z", count, "binary_compressed", sizes.as_flattened())),
            ("a.ply", ply("ascii", &vertices, b"1 2 3\n")),
            ("a.ply", ply("binary_big_endian", &vertices, &[0; 12])),
            ("a.pts", format!("{count}\n1 2 3\n").into_bytes()),
        ];
        for (name, mut bytes) in samples() {
            if name == "old.las" || name == "pointwise.laz" {
                bytes[107..111].copy_from_slice(&(count as u32).to_le_bytes());
                files.push((name, bytes));
            }
        }
        for (name, bytes) in files {
            assert!(checked(name, || read_bytes(name, &bytes, &with_camera())).is_err(), "{name}");
        }
    }
}

#[test]
fn damage_gives_a_value_or_a_placed_error_in_little_memory() {
    // A panic counts even if the reader catches it, since its message is printed.
    static PANICKED: AtomicBool = AtomicBool::new(false);
    let print = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        PANICKED.store(true, Ordering::Relaxed);
        print(panic);
    }));

    boasting_headers_take_no_memory();
    every_cut_is_noticed();
    clouds_survive();
    tables_and_views_survive();
    erased_laz_survives();
    assert!(!PANICKED.load(Ordering::Relaxed));
}
