//! How a line falls into cells.

use super::number::{self, Decimal};

/// Stands for any run of spaces and tabs.
pub(super) const SPACES: u8 = b' ';

/// From the least likely to appear inside a cell to the most.
pub(super) const DELIMITERS: [u8; 5] = [b'\t', b';', b'|', SPACES, b','];

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Dialect {
    pub(super) delimiter: u8,
    pub(super) decimal: Decimal,
}

impl Dialect {
    /// Spaces and decimal points, as in PCD and PLY.
    pub const PLAIN: Self = Self { delimiter: SPACES, decimal: Decimal::Point };

    /// A dialect whose decimal mark is not known yet.
    pub(super) fn with(delimiter: u8) -> Self {
        Self { delimiter, decimal: Decimal::Either }
    }

    pub fn cells(self, line: &[u8]) -> Cells<'_> {
        Cells { rest: Some(line), dialect: self }
    }

    pub fn number(self, cell: &[u8]) -> Option<f64> {
        number::parse(cell, self.decimal)
    }

    /// Whether a line is a comment, or holds nothing but empty cells.
    #[inline]
    pub fn is_blank(self, line: &[u8]) -> bool {
        match line.first() {
            Some(b'-' | b'0'..=b'9') => false,
            _ => comment(line).is_some() || self.cells(line).all(<[u8]>::is_empty),
        }
    }
}

/// What follows `#` in a spreadsheet's cell whose formula failed, which begins a row and no
/// comment.
const FAILURES: [&str; 8] = ["N/A", "NV", "DIV/0!", "NAME?", "NULL!", "NUM!", "REF!", "VALUE!"];

/// The text of a line that is a comment.
pub(super) fn comment(line: &[u8]) -> Option<&[u8]> {
    match line.trim_ascii_start() {
        [b'#', text @ ..] if FAILURES.iter().any(|mark| text.starts_with(mark.as_bytes())) => None,
        [b'#' | b'%', text @ ..] | [b'/', b'/', text @ ..] => Some(text),
        _ => None,
    }
}

/// Spaces and control characters, which include the padding and end marks of old programs.
#[inline]
fn is_space(byte: u8) -> bool {
    byte <= b' '
}

/// The cells of a line, without their quotes and the spaces around them.
pub(crate) struct Cells<'a> {
    rest: Option<&'a [u8]>,
    dialect: Dialect,
}

impl<'a> Cells<'a> {
    /// Takes the next cell if it is a number in its usual form, without first finding its end.
    #[inline]
    pub(super) fn next_plain_number(&mut self) -> Option<f64> {
        let text = self.skip_spaces(self.rest?);
        let (value, length) = fast_float2::parse_partial(text).ok()?;
        let delimiter = self.dialect.delimiter;
        self.rest = match text.get(length) {
            None => None,
            Some(&next) if next == delimiter => Some(&text[length + 1..]),
            Some(_) => return None,
        };
        Some(value)
    }

    #[inline]
    fn skip_spaces(&self, mut text: &'a [u8]) -> &'a [u8] {
        while let [first, rest @ ..] = text
            && is_space(*first)
            && (*first != b'\t' || self.dialect.delimiter != b'\t')
        {
            text = rest;
        }
        text
    }
}

impl<'a> Iterator for Cells<'a> {
    type Item = &'a [u8];

    #[inline]
    fn next(&mut self) -> Option<&'a [u8]> {
        let text = self.rest.take().map(|rest| self.skip_spaces(rest))?;
        let delimiter = self.dialect.delimiter;
        if delimiter == SPACES && matches!(text, [] | [b'#', b' ', ..]) {
            return None;
        }
        let quoted = quoted_length(text);
        let after = text[quoted..].iter();
        let length = match delimiter {
            SPACES => after.clone().position(|&byte| is_space(byte)),
            _ => after.clone().position(|&byte| byte == delimiter),
        };
        let end = length.map_or(text.len(), |length| quoted + length);
        self.rest = text.get(end + 1..);
        Some(match text[..end].trim_ascii_end() {
            [b'"', inner @ .., b'"'] | [b'\'', inner @ .., b'\''] => inner.trim_ascii(),
            cell => cell,
        })
    }
}

/// The length of the quotation that `text` begins with, if it does. Quotes inside it are doubled.
#[inline]
fn quoted_length(text: &[u8]) -> usize {
    let mut length = 0;
    while let [b'"', rest @ ..] = &text[length..]
        && let Some(inner) = memchr::memchr(b'"', rest)
    {
        length += inner + 2;
    }
    length
}

/// A cell as text.
pub(super) fn to_text(cell: &[u8]) -> String {
    String::from_utf8_lossy(cell).trim().replace("\"\"", "\"")
}
