//! Rows of numbers, parsed a block at a time on all threads.

use std::ops::RangeInclusive;

use rayon::prelude::*;

use super::Dialect;
use super::guess::lone_count;
use super::number::{self, Decimal};
use crate::error::{Fault, Place, quote, refuse};
use crate::source::{BLOCK_BYTES, Lines, Source};

/// The text that is shared among the threads at a time.
const BATCH_BYTES: usize = 1 << 21;

/// What to expect of each row, and what to take from it.
pub(crate) struct Rows<'a> {
    pub(super) dialect: Dialect,
    /// The columns to parse, ascending.
    pub(super) wanted: &'a [usize],
    /// How many cells a row may have, not counting empty ones at its end.
    pub(super) cells: RangeInclusive<usize>,
    /// Whether a missing or non-finite value is an error. Otherwise a missing value is NaN.
    pub(super) finite: bool,
    /// Whether a lone number announces more rows, as it does before each scan of a PTS file.
    pub(super) counted: bool,
}

/// What one thread made of some lines.
#[derive(Default)]
struct Piece {
    values: Vec<f64>,
    rows: usize,
    announced: u64,
    /// Up to and including the one with the fault.
    lines: u64,
    fault: Option<Fault>,
}

impl<'a> Rows<'a> {
    /// Numbers between spaces, as in PCD and PLY.
    pub fn plain(wanted: &'a [usize], cells: RangeInclusive<usize>) -> Self {
        Self { dialect: Dialect::PLAIN, wanted, cells, finite: false, counted: false }
    }

    /// Hands the wanted numbers of all remaining rows to `sink`, in order and many rows at a time.
    /// Returns the rows that were found, and those that count lines announced.
    pub(super) fn read(
        &self,
        source: &mut Source,
        sink: impl FnMut(&[f64]) -> Result<(), Fault>,
    ) -> Result<(usize, u64), Fault> {
        self.read_up_to(source, usize::MAX, sink)
    }

    /// As [`read`](Self::read), for the next `count` rows.
    pub fn read_exactly(
        &self,
        source: &mut Source,
        count: usize,
        sink: impl FnMut(&[f64]) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let (found, _) = self.read_up_to(source, count, sink)?;
        if found < count {
            let end = Place::Line(source.lines());
            refuse!(at end, "the file is cut short: it ends after {found} of {count} rows");
        }
        Ok(())
    }

    fn read_up_to(
        &self,
        source: &mut Source,
        limit: usize,
        mut sink: impl FnMut(&[f64]) -> Result<(), Fault>,
    ) -> Result<(usize, u64), Fault> {
        let (mut rows, mut announced) = (0, 0_u64);
        while rows < limit {
            let first_line = source.lines();
            // Looking far ahead for a few rows would make many small elements quadratic.
            let batch = source.peek_lines((limit - rows).saturating_mul(256).min(BATCH_BYTES))?;
            let batch = first_lines(batch, limit - rows);
            if batch.is_empty() {
                break;
            }
            let pieces: Vec<_> = match split(batch)[..] {
                [only] => vec![self.parse(only)],
                ref texts => texts.par_iter().map(|text| self.parse(text)).collect(),
            };
            let (bytes, mut lines) = (batch.len(), 0);
            for piece in pieces {
                lines += piece.lines;
                let stored = piece.fault.map_or_else(|| sink(&piece.values), Err);
                stored.map_err(|fault| fault.at(Place::Line(first_line + lines)))?;
                rows += piece.rows;
                announced = announced.saturating_add(piece.announced);
            }
            source.consume(bytes, lines);
        }
        Ok((rows, announced))
    }

    fn parse(&self, text: &[u8]) -> Piece {
        let mut piece = Piece { values: Vec::with_capacity(text.len() / 8), ..Piece::default() };
        for line in Lines(text) {
            piece.lines += 1;
            if self.dialect.is_blank(line) {
                continue;
            }
            let Err(fault) = self.parse_row(line, &mut piece.values) else {
                piece.rows += 1;
                continue;
            };
            piece.values.truncate(piece.rows * self.wanted.len());
            match lone_count(line, self.dialect).filter(|_| self.counted) {
                Some(count) => piece.announced = piece.announced.saturating_add(count),
                None => return Piece { fault: Some(fault), ..piece },
            }
        }
        piece
    }

    #[inline]
    fn parse_row(&self, line: &[u8], values: &mut Vec<f64>) -> Result<(), Fault> {
        let (mut cells, mut seen) = (self.dialect.cells(line), 0);
        let plain = self.dialect.decimal != Decimal::Comma;
        for &column in self.wanted {
            if column > seen {
                cells.nth(column - seen - 1);
            }
            let value = match plain.then(|| cells.next_plain_number()).flatten() {
                Some(value) => value,
                None => match cells.next() {
                    Some(cell) => self.parse_cell(cell, column)?,
                    None => return self.wrong_width(line),
                },
            };
            if self.finite && !value.is_finite() {
                refuse!("column {} is empty or not finite, but needs a number", column + 1);
            }
            values.push(value);
            seen = column + 1;
        }
        if seen >= *self.cells.start() && *self.cells.end() == usize::MAX {
            return Ok(());
        }
        for cell in cells {
            seen += 1;
            if seen > *self.cells.end() && !cell.is_empty() {
                return self.wrong_width(line);
            }
        }
        if seen < *self.cells.start() { self.wrong_width(line) } else { Ok(()) }
    }

    fn parse_cell(&self, cell: &[u8], column: usize) -> Result<f64, Fault> {
        match self.dialect.number(cell) {
            Some(value) => Ok(value),
            None if number::is_missing(cell) => Ok(f64::NAN),
            None if number::parse(cell, Decimal::Either).is_some() => refuse!(
                "{} in column {} has another decimal mark than the rest, or groups thousands: \
                 use one decimal mark and no grouping",
                quote(cell),
                column + 1
            ),
            None => refuse!(
                "{} in column {} is not a number: correct it, or begin the line with # to leave \
                 it out",
                quote(cell),
                column + 1
            ),
        }
    }

    #[cold]
    fn wrong_width(&self, line: &[u8]) -> Result<(), Fault> {
        let found = self.dialect.cells(line).count();
        let fewest = self.wanted.last().map_or(0, |last| last + 1).max(*self.cells.start());
        let expected = if found < fewest { fewest } else { *self.cells.end() };
        refuse!("{} has {found} values, but a row has {expected}", quote(line))
    }
}

/// At most `count` lines from the start of `text`.
fn first_lines(text: &[u8], count: usize) -> &[u8] {
    // Counting line ends is far quicker than visiting them.
    let ends = |end: u8| memchr::memchr_iter(end, text).count();
    if count > text.len() || count > ends(b'\n') + ends(b'\r') {
        return text;
    }
    let mut lines = Lines(text);
    lines.nth(count - 1);
    &text[..text.len() - lines.0.len()]
}

/// Cuts whole lines into pieces of about a block.
fn split(mut text: &[u8]) -> Vec<&[u8]> {
    let mut pieces = Vec::new();
    while !text.is_empty() {
        let mut rest = Lines(text.get(BLOCK_BYTES..).unwrap_or_default());
        rest.next();
        pieces.push(&text[..text.len() - rest.0.len()]);
        text = rest.0;
    }
    pieces
}
