#![no_main]

use objdisc_io::{Poses, Trajectory, read_poses};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    if let Ok(Poses { poses, times: Some(times) }) = read_poses(&file) {
        let _ = Trajectory::new(times.into_iter().zip(poses).collect()).at(1.5);
    }
});
