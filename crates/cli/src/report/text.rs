//! Names and numbers on their way into the page.

use std::borrow::Cow;

use base64::Engine;
use serde::Serialize;

/// JSON that can stand in a script element: with no `<`, no name can end the element.
pub fn json(value: &impl Serialize) -> Result<String, serde_json::Error> {
    Ok(serde_json::to_string(value)?.replace('<', "\\u003c"))
}

pub fn base64(bytes: &[u8]) -> String {
    base64::engine::general_purpose::STANDARD.encode(bytes)
}

/// A path without its start if it is very long.
pub fn short_path(path: &str) -> Cow<'_, str> {
    match path.char_indices().nth_back(120) {
        Some((start, _)) if start > 0 => format!("…{}", &path[start..]).into(),
        _ => path.into(),
    }
}

/// A label without its end if it is very long.
pub fn short_label(label: &str) -> Cow<'_, str> {
    match label.char_indices().nth(60) {
        Some((end, _)) => format!("{}…", &label[..end]).into(),
        None => label.into(),
    }
}

/// A number with commas between its thousands.
pub fn count(number: usize) -> String {
    match number / 1000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", count(thousands), number % 1000),
    }
}

/// A share as a whole percentage.
pub fn percent(share: f32) -> u8 {
    (share * 100.0).round() as u8
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_names_are_cut_between_characters() {
        assert_eq!(short_path(&"é".repeat(500)), format!("…{}", "é".repeat(121)));
        assert_eq!(short_label(&"é".repeat(500)), format!("{}…", "é".repeat(60)));
        assert_eq!([short_path("a/b.pcd"), short_label("chair")], ["a/b.pcd", "chair"]);
    }

    #[test]
    fn thousands_are_separated() {
        assert_eq!([0, 999, 1000, 12_003_004].map(count), ["0", "999", "1,000", "12,003,004"]);
    }
}
