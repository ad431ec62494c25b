//! A text table of words, such as the labels of a data set.

use std::path::Path;

use super::dialect::{Dialect, SPACES, comment, to_text};
use super::sample::Sample;
use crate::error::{Fault, Place, quote, refuse};
use crate::source::{Source, parse_file};
use crate::{Error, MAX_COLUMNS, MAX_LINE_BYTES};

/// Reads a table as text, the header first. Every record has as many cells as the header.
///
/// Delimiters, quotes, comments, empty rows and titles are treated as in a table of numbers. Cells
/// are trimmed, and must be UTF-8, or UTF-16 with a byte-order mark.
///
/// # Errors
/// If the file cannot be read, a record has another number of cells, or a quotation is left open.
pub fn read_records(path: impl AsRef<Path>) -> Result<Vec<Vec<String>>, Error> {
    parse_file(path.as_ref(), parse)
}

fn parse(source: Source) -> Result<Vec<Vec<String>>, Fault> {
    let mut source = source.into_text();
    let sample = Sample::peek(&mut source)?;
    let dialect = choose_dialect(&sample);
    let (usual, _) = sample.width(dialect);
    let header = sample.lines.iter().find(|line| line.cells(dialect).len() >= usual);
    let Some(header) = header else { return Ok(Vec::new()) };
    let width = header.cells(dialect).len();
    if width > MAX_COLUMNS {
        refuse!(at header.place(), "there are more than the {MAX_COLUMNS} columns that are accepted");
    }
    source.peek(header.offset)?;
    source.consume(header.offset, header.index);

    let mut records = Vec::new();
    while let Some((place, line)) = whole_record(&mut source, dialect)? {
        let line = &line[..];
        let mut cells = dialect.cells(line);
        let mut record: Vec<_> = cells.by_ref().take(width).map(to_text).collect();
        // A name may begin with `#`, so a line with every cell is a comment only if a space
        // follows.
        let is_comment =
            comment(line).is_some_and(|text| text.starts_with(b" ") || record.len() < width);
        if is_comment || record.iter().all(String::is_empty) {
            continue;
        }
        if std::str::from_utf8(line).is_err() {
            refuse!(at place, "{} is not UTF-8: save the file in that encoding", quote(line));
        }
        if record.len() < usual || cells.any(|cell| !cell.is_empty()) {
            let found = dialect.cells(line).count();
            refuse!(at place, "{} has {found} cells, but the header has {width}", quote(line));
        }
        record.resize(width, String::new());
        records.push(record);
    }
    Ok(records)
}

fn choose_dialect(sample: &Sample) -> Dialect {
    // Words hold spaces, so these delimit only if they split every line alike.
    let splits = |dialect: Dialect| {
        let (width, lines) = sample.width(dialect);
        width > 1 && (dialect.delimiter != SPACES || lines == sample.lines.len())
    };
    let best = sample.best_dialect(|dialect| {
        let (_, lines) = sample.width(dialect);
        (splits(dialect), lines * 2 >= sample.lines.len() && dialect.delimiter != SPACES, lines)
    });
    if splits(best) || best.delimiter != SPACES { best } else { Dialect::with(b'\t') }
}

/// The next line, and those that follow while a quoted cell is open.
fn whole_record(source: &mut Source, dialect: Dialect) -> Result<Option<(Place, Vec<u8>)>, Fault> {
    let Some((place, line)) = source.line()? else { return Ok(None) };
    let mut record = line.to_vec();
    let is_odd = |text: &[u8]| memchr::memchr_iter(b'"', text).count() % 2 == 1;
    let opens = |cell: &[u8]| cell.starts_with(b"\"") && is_odd(cell);
    let mut open = comment(line).is_none() && is_odd(line) && dialect.cells(line).any(opens);
    while open {
        let Some((_, line)) = source.line()?.filter(|_| record.len() < MAX_LINE_BYTES) else {
            refuse!(at place, "a quotation mark is never closed in {}", quote(record));
        };
        open = !is_odd(line);
        record.push(b'\n');
        record.extend_from_slice(line);
    }
    Ok(Some((place, record)))
}
