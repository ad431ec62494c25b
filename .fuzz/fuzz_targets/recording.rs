//! Bags and MCAP. The files in `crates/io/tests/recordings/samples` make a first corpus.
#![no_main]

use objdisc_io::{Recording, RecordingOptions};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    for topic in ["/points", "/depth/image"] {
        let options = RecordingOptions { topic: Some(topic.into()), camera: None };
        let Ok(recording) = Recording::open(&file, &options) else { continue };
        let _ = (recording.placement(None), recording.placement(Some("base")));
        (0..recording.frames()).for_each(|frame| drop(recording.read(frame)));
    }
});
