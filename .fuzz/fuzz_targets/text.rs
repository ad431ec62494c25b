#![no_main]

use objdisc_io::{ReadOptions, read_bytes};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for name in ["fuzz.csv", "fuzz.pts", "fuzz.bin"] {
        let _ = read_bytes(name, bytes, &ReadOptions::default());
    }
});
