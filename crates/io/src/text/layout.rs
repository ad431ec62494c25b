//! Where the numbers of a table begin, which columns hold them, and what stands above them.

use super::Rows;
use super::dialect::{DELIMITERS, Dialect, SPACES, comment, to_text};
use super::guess::{Content, contents, decimal_mark, first_row, lone_count};
use super::sample::{Line, Sample};
use crate::MAX_COLUMNS;
use crate::error::{Fault, Place, quote, refuse};
use crate::source::Source;

pub(super) struct Layout {
    pub dialect: Dialect,
    pub columns: Vec<Content>,
    /// Titles, headers and comments above the rows, the nearest first.
    pub above: Vec<Line>,
    /// The first rows.
    pub rows: Vec<Line>,
    /// The number of rows that a line above them announces.
    count: Option<u64>,
    /// Whether these lines are the whole text.
    complete: bool,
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
        let Sample { lines: mut above, comments, complete } = sample;
        let body = contents(&above[above.len() / 2..], dialect, width);
        let rows = above.split_off(first_row(&above, dialect, &body));
        let columns = if rows.is_empty() { body } else { contents(&rows, dialect, width) };
        let count = above.iter().rev().find_map(|line| lone_count(&line.text, dialect));
        let start = rows.first().map_or(u64::MAX, |row| row.index);
        above.extend(comments.into_iter().filter(|line| line.index < start));
        above.sort_by_key(|line| std::cmp::Reverse(line.index));
        dialect.decimal = decimal_mark(&rows, dialect)?;
        Ok(Self { dialect, columns, above, rows, count, complete })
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

    /// Refuses a line that is more likely a header with too few names than a title.
    pub fn check_title(&self) -> Result<(), Fault> {
        let Some(line) = self.above.iter().find(|line| self.is_text(line)) else { return Ok(()) };
        let (names, columns) = (line.cells(self.dialect).len(), self.columns.len());
        let row_names = names + 1 == columns && line.text.starts_with(b"\"");
        let split_decimals = self.dialect.delimiter == b','
            && (names + 1..=names * 2).contains(&columns)
            && !self.rows.iter().any(|row| row.text.contains(&b'.'));
        if names > 1 && (row_names || split_decimals) {
            return self.too_few_names(line, names);
        }
        Ok(())
    }

    pub fn too_few_names<T>(&self, header: &Line, names: usize) -> Result<T, Fault> {
        refuse!(
            at header.place(),
            "the header names {names} columns, but the rows have {}: name every column, and put \
             semicolons between numbers with decimal commas. If it is a title, begin it with #",
            self.columns.len()
        )
    }

    /// Refuses a text without rows in which anything follows the header.
    pub fn check_empty(&self, header: Option<Place>) -> Result<(), Fault> {
        let stray = match self.complete {
            true => self
                .above
                .iter()
                .find(|line| self.is_text(line))
                .filter(|line| Some(line.place()) != header),
            false => self.above.iter().rfind(|line| comment(&line.text).is_none()),
        };
        match stray {
            Some(line) if self.rows.is_empty() => {
                refuse!(at line.place(), "{} is no row of numbers", quote(&line.text))
            }
            _ => Ok(()),
        }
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
