#![no_main]

use objdisc_io::{find_clouds, read_records, read_table};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("fuzz.csv");
    std::fs::write(&path, bytes).unwrap();
    if let Ok(table) = read_table(&path) {
        assert_eq!(table.values.len(), table.rows() * table.width);
        assert!(table.values.iter().all(|value| value.is_finite()));
    }
    if let Ok(records) = read_records(&path) {
        assert!(records.iter().all(|record| record.len() == records[0].len()));
    }
    find_clouds(&[folder.path().to_owned()], None).unwrap();
});
