//! What the tests that cross crates share.

use std::io::Write;
use std::path::PathBuf;

/// A file or folder of the evaluation data, which is not part of the repository.
///
/// When it is absent this says that the calling test was skipped, or fails it if `CI` is set.
pub fn shared_data(name: &str) -> Option<PathBuf> {
    let path = objdisc_benches::data_dir().join(name);
    if !path.exists() {
        assert!(std::env::var_os("CI").is_none(), "the evaluation data has no {name}");
        let thread = std::thread::current();
        // Written directly, since the test harness hides what passing tests print.
        let test = thread.name().unwrap_or("a test");
        let _ = writeln!(std::io::stderr(), "skipped {test}: the evaluation data has no {name}");
        return None;
    }
    Some(path)
}
