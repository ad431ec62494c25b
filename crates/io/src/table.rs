//! Rows of numbers, and the columns among them that measure nothing.

use crate::unnamed::counts_rows;

/// The last words of names such as `id`, `sample_id`, `label` and `Unnamed: 0`.
const NO_MEASUREMENTS: [&str; 10] =
    ["id", "idx", "index", "row", "rowid", "label", "class", "cluster", "target", "unnamed"];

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

    /// Removes the columns that identify or label the rows, and returns their names.
    ///
    /// These are the columns of whole numbers with a name such as `id`, `sample_id` or `label`,
    /// and any column that counts the rows, unless it is named as an axis or is one of only two.
    pub fn remove_identifiers(&mut self) -> Vec<String> {
        let removed: Vec<bool> = (0..self.width).map(|at| self.is_identifier(at)).collect();
        if !removed.contains(&false) || !removed.contains(&true) {
            return Vec::new();
        }
        let name = |at: usize| self.name(at).map_or(format!("column {}", at + 1), str::to_owned);
        let names: Vec<_> = (0..self.width).filter(|&at| removed[at]).map(name).collect();
        let mut flags = removed.iter().cycle();
        self.values.retain(|_| flags.next() == Some(&false));
        let mut flags = removed.iter();
        self.names.iter_mut().for_each(|names| names.retain(|_| flags.next() == Some(&false)));
        self.width -= names.len();
        names
    }

    fn name(&self, column: usize) -> Option<&str> {
        Some(self.names.as_ref()?.get(column)?)
    }

    fn is_identifier(&self, column: usize) -> bool {
        let mut values = self.values.iter().skip(column).step_by(self.width).copied();
        let name = self.name(column).unwrap_or_default();
        let lower = name.to_ascii_lowercase();
        let last_word = lower.rsplit(|it: char| !it.is_alphabetic()).find(|word| !word.is_empty());
        let camel_case = name
            .strip_suffix("Id")
            .or(name.strip_suffix("ID"))
            .is_some_and(|start| start.ends_with(char::is_lowercase));
        if camel_case || last_word.is_some_and(|word| NO_MEASUREMENTS.contains(&word)) {
            return values.all(|value| value.fract() == 0.0);
        }
        self.width > 2 && !matches!(&*lower, "x" | "y" | "z") && counts_rows(values)
    }
}
