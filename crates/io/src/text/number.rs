//! Numbers as programs, spreadsheets and people write them.

/// The decimal mark of a file.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Decimal {
    Point,
    Comma,
    Either,
}

/// A cell's value. A lone mark must be the file's decimal mark, since it might group thousands.
pub(super) fn parse(cell: &[u8], decimal: Decimal) -> Option<f64> {
    if decimal != Decimal::Comma
        && let Ok(value) = fast_float2::parse(cell)
    {
        return Some(value);
    }
    match lone_mark(cell) {
        Some((mark, _)) if decimal != Decimal::Either && mark != decimal => None,
        _ => with_comma(cell).or_else(|| unusual(std::str::from_utf8(cell).ok()?)),
    }
}

/// Whether a cell says that there is no value.
pub(super) fn is_missing(cell: &[u8]) -> bool {
    let words = ["", "NA", "N/A", "#N/A", "null", "none"];
    words.iter().any(|word| cell.eq_ignore_ascii_case(word.as_bytes()))
}

/// A cell's only point or comma, and whether it could as well group thousands, as in `1,234`.
pub(super) fn lone_mark(cell: &[u8]) -> Option<(Decimal, bool)> {
    let is_mark = |byte: &u8| matches!(byte, b'.' | b',');
    let at = cell.iter().position(is_mark)?;
    let (whole, fraction) = (&cell[..at], &cell[at + 1..]);
    if fraction.iter().any(is_mark) {
        return None;
    }
    let whole = whole.strip_prefix(b"-").unwrap_or(whole);
    let groups = matches!(whole, [b'1'..=b'9', ..]) && whole.len() <= 3 && fraction.len() == 3;
    Some((if cell[at] == b'.' { Decimal::Point } else { Decimal::Comma }, groups))
}

/// A plain number with a decimal comma, without allocating.
fn with_comma(cell: &[u8]) -> Option<f64> {
    let mut buffer = [0; 64];
    let text = buffer.get_mut(..cell.len()).filter(|_| !cell.ends_with(b","))?;
    for (copy, &byte) in text.iter_mut().zip(cell) {
        *copy = if byte == b',' { b'.' } else { byte };
    }
    fast_float2::parse(text).ok()
}

/// Grouped thousands, a typographic minus, and what Microsoft's C prints for
/// NaN.
fn unusual(cell: &str) -> Option<f64> {
    let text = cell.trim().replace('\u{2212}', "-").to_ascii_lowercase();
    let digits = text.trim_start_matches(['-', '+']);
    if ["nan(", "1.#qnan", "1.#ind", "1.#inf"].iter().any(|start| digits.starts_with(start)) {
        return Some(f64::NAN);
    }
    let plain = ungroup(digits).unwrap_or_else(|| digits.to_owned());
    let signed = format!("{}{plain}", &text[..text.len() - digits.len()]);
    with_comma(signed.as_bytes())
}

/// Drops the marks between thousands, where they cannot be a decimal mark.
fn ungroup(digits: &str) -> Option<String> {
    let mark = digits.chars().find(|character| !character.is_ascii_digit())?;
    let groups: Vec<_> = digits.split(mark).collect();
    let (last, fraction) = groups.last()?.split_at_checked(3)?;
    let is_group = |group: &str| group.len() == 3 && group.bytes().all(|b| b.is_ascii_digit());
    let grouped = match mark {
        ',' | '.' => groups.len() > 2 || !fraction.is_empty(),
        _ => ['\'', '\u{2019}', '\u{a0}', '\u{202f}'].contains(&mark),
    };
    let valid = grouped
        && (1..=3).contains(&groups[0].len())
        && groups[1..groups.len() - 1].iter().all(|group| is_group(group))
        && is_group(last)
        && (fraction.is_empty() || fraction.starts_with(['.', ',']));
    valid.then(|| groups.concat())
}
