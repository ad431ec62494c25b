//! A text table of numbers, an item to a row.

use std::path::Path;

use super::layout::{Content, Layout};
use super::sample::Sample;
use crate::error::{Fault, quote, refuse};
use crate::source::{Source, parse_file};
use crate::{Error, MAX_POINTS};

/// Rows of finite numbers.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    /// The numbers, row by row.
    pub values: Vec<f64>,
    /// The numbers in a row: zero if there are no rows.
    pub width: usize,
    /// The header's name for each column, if there is a header.
    pub names: Option<Vec<String>>,
}

impl Table {
    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.values.len().checked_div(self.width).unwrap_or(0)
    }
}

/// Reads a table of numbers, in any of the forms that a text cloud may have.
///
/// A word, an empty cell or a NaN among the numbers is an error that names its line. Empty columns
/// are left out, and so is a first column that a header leaves unnamed: the index of pandas and R.
pub fn read_table(path: impl AsRef<Path>) -> Result<Table, Error> {
    parse_file(path.as_ref(), parse)
}

fn parse(source: Source) -> Result<Table, Fault> {
    let mut source = source.into_text();
    let layout = Layout::of(Sample::peek(&mut source)?)?;
    let header = layout.header().map(|(_, names)| names);
    if layout.rows.is_empty() {
        let mut texts = layout.above.iter().filter(|line| layout.is_text(line));
        if let (Some(line), Some(_)) = (texts.next(), texts.next()) {
            refuse!(at line.place(), "{} is no row of numbers", quote(&line.text));
        }
    }
    let is_wanted = |&at: &usize| match &header {
        Some(names) if at == 0 && names[0].is_empty() => false,
        _ => !layout.rows.is_empty() && layout.columns[at] != Content::Nothing,
    };
    let wanted: Vec<_> = (0..layout.columns.len()).filter(is_wanted).collect();

    let mut values = Vec::new();
    layout.read(&mut source, &wanted, 0, true, |rows| {
        if values.len() + rows.len() > MAX_POINTS || values.try_reserve(rows.len()).is_err() {
            refuse!("the table has more than {MAX_POINTS} numbers, or more than memory holds");
        }
        values.extend_from_slice(rows);
        Ok(())
    })?;
    let names = header.map(|names| wanted.iter().map(|&at| names[at].clone()).collect());
    Ok(Table { values, width: wanted.len(), names })
}
