//! Where the numbers of a table begin, which columns hold them, and what stands above them.

use super::Rows;
use super::dialect::{DELIMITERS, Dialect, SPACES, comment, to_text};
use super::number::{Decimal, lone_mark};
use super::sample::{Line, Sample};
use crate::MAX_COLUMNS;
use crate::error::{Fault, Place, quote, refuse};
use crate::source::Source;

/// What a column holds in most rows.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Content {
    Numbers,
    Words,
    Nothing,
}

pub(super) struct Layout {
    pub dialect: Dialect,
    pub columns: Vec<Content>,
    /// Titles, headers and comments above the rows, the nearest first.
    pub above: Vec<Line>,
    /// The first rows.
    pub rows: Vec<Line>,
    /// The number of rows that a line above them announces.
    count: Option<u64>,
}

impl Layout {
    pub fn of(sample: Sample) -> Result<Self, Fault> {
        let mut dialect = sample.best_dialect(|dialect| {
            let cells = sample.body().iter().flat_map(|line| line.cells(dialect));
            (cells.filter(|cell| dialect.number(cell).is_some()).count(), sample.width(dialect).1)
        });
        let (width, _) = sample.width(dialect);
        if width > MAX_COLUMNS {
            let place = sample.body()[0].place();
            refuse!(at place, "there are more than the {MAX_COLUMNS} columns that are accepted");
        }
        let columns = contents(sample.body(), dialect, width);

        let Sample { lines: mut above, comments } = sample;
        let first = above.iter().position(|line| is_row(line, dialect, &columns));
        let first =
            first.map(|at| at + usize::from(at == 0 && numbers_its_columns(&above, dialect)));
        let rows = above.split_off(first.unwrap_or(above.len()));
        let count = above.iter().rev().find_map(|line| lone_count(&line.text, dialect));
        let start = rows.first().map_or(u64::MAX, |row| row.index);
        above.extend(comments.into_iter().filter(|line| line.index < start));
        above.sort_by_key(|line| std::cmp::Reverse(line.index));
        dialect.decimal = decimal_mark(&rows, dialect)?;
        Ok(Self { dialect, columns, above, rows, count })
    }

    /// The columns that hold numbers.
    pub fn numeric(&self) -> Vec<usize> {
        (0..self.columns.len()).filter(|&at| self.columns[at] == Content::Numbers).collect()
    }

    /// A column's values in the first rows, with NaN for what is no number.
    pub fn first_values(&self, column: usize) -> Vec<f64> {
        let cells = self.rows.iter().filter_map(|row| self.dialect.cells(&row.text).nth(column));
        cells.map(|cell| self.dialect.number(cell).unwrap_or(f64::NAN)).collect()
    }

    /// Whether a line above the rows is neither a comment nor a count.
    pub fn is_text(&self, line: &Line) -> bool {
        comment(&line.text).is_none() && lone_count(&line.text, self.dialect).is_none()
    }

    /// The ways to read a line as a header, which need not use the rows' delimiter.
    pub fn readings<'a>(&self, line: &'a Line) -> impl Iterator<Item = Vec<String>> + use<'a> {
        std::iter::once(self.dialect.delimiter).chain(DELIMITERS).map(|delimiter| {
            let names = line.cells(Dialect::with(delimiter)).into_iter().map(to_text);
            // Between spaces, a unit such as `(m)` belongs to the name before it.
            names.filter(|name| delimiter != SPACES || !name.starts_with(['(', '['])).collect()
        })
    }

    /// Whether there is a name for each column. A last column may be empty in most rows.
    pub fn fits(&self, names: &[String]) -> bool {
        let spare = self.dialect.delimiter != SPACES && names.len() > self.columns.len();
        names.len() == self.columns.len() || spare
    }

    /// The nearest line above the rows that is no comment and has a name for each column.
    pub fn header(&self) -> Option<(Place, Vec<String>)> {
        self.above.iter().filter(|line| self.is_text(line)).find_map(|line| {
            let names = self.readings(line).next().filter(|names| self.fits(names))?;
            Some((line.place(), names))
        })
    }

    /// Parses the `wanted` columns of every row, which has at most `named` cells if that is more
    /// than the first rows have.
    pub fn read(
        &self,
        source: &mut Source,
        wanted: &[usize],
        named: usize,
        finite: bool,
        sink: impl FnMut(&[f64]) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let mut found = (0, 0);
        if let Some(first) = self.rows.first() {
            source.peek(first.offset)?;
            source.consume(first.offset, first.index);
            let fewest = self.numeric().last().map_or(0, |last| last + 1);
            let cells = fewest..=named.max(self.columns.len());
            let counted = self.count.is_some();
            found = Rows { dialect: self.dialect, wanted, cells, finite, counted }
                .read(source, sink)?;
        }
        let (rows, announced) = (found.0 as u64, self.count.unwrap_or(0).saturating_add(found.1));
        if rows < announced {
            refuse!(
                at Place::Line(source.lines().max(1)),
                "the file ends after {rows} rows, but announces {announced}: it is cut short, or \
                 its count line must be corrected or removed"
            );
        }
        Ok(())
    }
}

/// The number on a line that holds nothing else.
pub(super) fn lone_count(line: &[u8], dialect: Dialect) -> Option<u64> {
    let mut cells = dialect.cells(line).filter(|cell| !cell.is_empty());
    let count = std::str::from_utf8(cells.next()?).ok()?.parse().ok()?;
    cells.next().is_none().then_some(count)
}

fn contents(body: &[Line], dialect: Dialect, width: usize) -> Vec<Content> {
    let mut tallies = vec![(0, 0); width];
    for line in body {
        for (cell, (numbers, words)) in line.cells(dialect).into_iter().zip(&mut tallies) {
            if dialect.number(cell).is_some() {
                *numbers += 1;
            } else if !super::number::is_missing(cell) {
                *words += 1;
            }
        }
    }
    let content = |tally| match tally {
        (0, 0) => Content::Nothing,
        (numbers, words) if numbers >= words => Content::Numbers,
        _ => Content::Words,
    };
    tallies.into_iter().map(content).collect()
}

/// A damaged first row must count as a row too, so that it is reported and not taken for a title.
fn is_row(line: &Line, dialect: Dialect, columns: &[Content]) -> bool {
    let cells = line.cells(dialect);
    let is_number = |cell: &[u8]| dialect.number(cell).is_some();
    let expected = columns.iter().filter(|&&content| content == Content::Numbers).count();
    if expected > 1 && lone_count(&line.text, dialect).is_some() {
        return false;
    }
    let filled = cells.iter().filter(|cell| !cell.is_empty()).count();
    let numbers = cells.iter().filter(|cell| is_number(cell)).count();
    let in_place =
        |(cell, content): &(&&[u8], &Content)| **content == Content::Numbers && is_number(cell);
    let matching = cells.iter().zip(columns).filter(in_place).count();
    let begins_with_number = cells.iter().zip(columns).next().is_some_and(|first| in_place(&first));
    numbers == filled
        || (cells.len() >= columns.len() && matching > 0 && matching * 2 >= expected)
        || (begins_with_number && numbers * 2 > filled)
}

/// Whether the first line is `0,1,2` above rows of decimals, which is how pandas names columns.
fn numbers_its_columns(lines: &[Line], dialect: Dialect) -> bool {
    let [first, rest @ ..] = lines else { return false };
    let names = first.cells(dialect);
    let indexed = usize::from(names.first().is_some_and(|name| name.is_empty()));
    let counts_up =
        names[indexed..].iter().zip(0..).all(|(name, n)| *name == format!("{n}").as_bytes());
    let has_decimals = |row: &Line| {
        let is_decimal = |cell: &&[u8]| cell.iter().any(|byte| b".,e".contains(byte));
        row.cells(dialect).iter().all(is_decimal)
    };
    names.len() > 1
        && counts_up
        && !rest.is_empty()
        && (indexed == 1 || rest.iter().all(has_decimals))
}

fn decimal_mark(rows: &[Line], dialect: Dialect) -> Result<Decimal, Fault> {
    let (mut points, mut commas, mut doubtful) = (0, 0, None);
    for row in rows {
        for cell in row.cells(dialect).into_iter().filter(|cell| dialect.number(cell).is_some()) {
            match lone_mark(cell) {
                Some((Decimal::Comma, true)) => doubtful = doubtful.or(Some((row.place(), cell))),
                Some((Decimal::Comma, false)) => commas += 1,
                Some(_) => points += 1,
                None => {}
            }
        }
    }
    Ok(match doubtful {
        _ if commas > points => Decimal::Comma,
        _ if points > 0 => Decimal::Point,
        Some(_) if dialect.delimiter == b';' => Decimal::Comma,
        Some((place, cell)) => refuse!(
            at place,
            "the comma in {} may mark decimals or thousands: use decimal points, or put \
             semicolons between numbers with decimal commas",
            quote(cell)
        ),
        None if dialect.delimiter == b';' => Decimal::Either,
        None => Decimal::Point,
    })
}
