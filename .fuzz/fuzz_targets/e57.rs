#![no_main]

use objdisc_io::{ReadOptions, read_bytes};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = read_bytes("fuzz.e57", bytes, &ReadOptions::default());
});
