//! The first lines of a text, from which its form is worked out.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::dialect::{DELIMITERS, Dialect, comment};
use crate::error::{Fault, Place, refuse};
use crate::source::{Lines, Source};
use crate::{MAX_COLUMNS, MAX_LINE_BYTES};

/// The lines that are looked at. Titles and headers must be fewer than half of them.
const LINES: usize = 128;

pub(super) struct Line {
    pub text: Vec<u8>,
    /// The bytes and the lines that come before it.
    pub offset: usize,
    pub index: u64,
}

impl Line {
    pub fn place(&self) -> Place {
        Place::Line(self.index + 1)
    }

    /// The cells up to the last that is not empty, and at most one past the limit.
    pub fn cells(&self, dialect: Dialect) -> Vec<&[u8]> {
        let text = comment(&self.text).unwrap_or(&self.text);
        let mut cells: Vec<_> = dialect.cells(text).take(MAX_COLUMNS + 1).collect();
        cells.truncate(cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
        cells
    }
}

#[derive(Default)]
pub(super) struct Sample {
    /// Lines that are neither blank nor comments.
    pub lines: Vec<Line>,
    /// The last comments above them, one of which may be the header.
    pub comments: Vec<Line>,
    /// Whether there are no other lines.
    pub complete: bool,
}

impl Sample {
    /// Looks ahead without consuming anything.
    pub fn peek(source: &mut Source) -> Result<Self, Fault> {
        let mut bytes = 1 << 14;
        loop {
            let ended = source.peek(bytes)?.len() < bytes;
            let sample = Self::of(source.peek_lines(bytes)?)?;
            if ended || sample.lines.len() == LINES {
                return Ok(Self { complete: sample.lines.len() < LINES, ..sample });
            }
            if bytes >= MAX_LINE_BYTES {
                if sample.lines.is_empty() {
                    refuse!(at Place::Line(1), "the first {MAX_LINE_BYTES} bytes hold no row");
                }
                return Ok(sample);
            }
            bytes *= 4;
        }
    }

    fn of(text: &[u8]) -> Result<Self, Fault> {
        let (mut sample, mut rest) = (Self::default(), Lines(text));
        for index in 0.. {
            let offset = text.len() - rest.0.len();
            let Some(line) = rest.next().filter(|_| sample.lines.len() < LINES) else { break };
            if line.iter().all(|byte| *byte <= b' ' || b",;|\"".contains(byte)) {
                continue;
            }
            let line = Line { text: line.to_vec(), offset, index };
            if line.text.contains(&0) {
                refuse!(at line.place(), "this is binary data, not UTF-8 or marked UTF-16 text");
            } else if comment(&line.text).is_none() {
                sample.lines.push(line);
            } else if sample.comments.len() < LINES {
                sample.comments.push(line);
            } else if sample.lines.is_empty() {
                sample.comments[LINES - 1] = line;
            }
        }
        Ok(sample)
    }

    /// The later half of the lines, which is past any title or header.
    pub fn body(&self) -> &[Line] {
        &self.lines[self.lines.len() / 2..]
    }

    /// The commonest number of cells in the body, and how many lines in all have it.
    pub fn width(&self, dialect: Dialect) -> (usize, usize) {
        let widths: Vec<_> = self.lines.iter().map(|line| line.cells(dialect).len()).collect();
        let mut counts = BTreeMap::new();
        for &width in &widths[widths.len() / 2..] {
            *counts.entry(width).or_insert(0) += 1;
        }
        let width =
            counts.into_iter().max_by_key(|&(_, count)| count).map_or(0, |(width, _)| width);
        (width, widths.iter().filter(|&&other| other == width).count())
    }

    /// The dialect with the best score, of those whose delimiter appears at all.
    pub fn best_dialect<S: Ord>(&self, score: impl Fn(Dialect) -> S) -> Dialect {
        let appears = |delimiter: &u8| {
            let marks = if *delimiter == b' ' { *b" \t" } else { [*delimiter; 2] };
            let found = |line: &Line| memchr::memchr2(marks[0], marks[1], &line.text).is_some();
            self.lines.iter().any(found)
        };
        let candidates: Vec<_> =
            DELIMITERS.into_iter().filter(appears).map(Dialect::with).collect();
        match candidates[..] {
            [only] => only,
            _ => {
                let best = candidates.into_iter().min_by_key(|&dialect| Reverse(score(dialect)));
                best.unwrap_or(Dialect::with(b'\t'))
            }
        }
    }
}
