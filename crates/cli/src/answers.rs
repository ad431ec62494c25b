//! `questions.csv`, and the answers that come back through `--labels`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};

use crate::args::values::class_name;
use crate::label_table::{self, Row};
use crate::output::{Output, QUESTIONS, table};

/// The rows of all `--labels` tables. Each names one of the inputs.
#[derive(Default)]
pub struct Answers(Vec<(usize, Row)>);

impl Answers {
    /// Reads tables of `file` and `label`, and of `segment` if files hold several objects.
    pub fn read(tables: &[PathBuf], files: &[PathBuf], by_segment: bool) -> Result<Self> {
        let mut rows = Vec::new();
        for table in tables {
            let filled = label_table::read(table, files, by_segment)?;
            ensure!(!filled.is_empty(), "{}: its `label` column is empty", table.display());
            rows.extend(filled);
        }
        label_table::check_agreement(&rows)?;
        let check = |row: Row| {
            class_name(&row.label)
                .map_err(|fault| anyhow!("{row}: the label {:?}: {fault}", row.label))?;
            let not_an_input =
                || format!("{row}: '{}' is not one of the inputs", row.file.display());
            Ok((row.input.with_context(not_an_input)?, row))
        };
        Ok(Self(rows.into_iter().map(check).collect::<Result<_>>()?))
    }

    /// Each label, with the object that `find` gives for a file's position and a segment's number.
    pub fn resolve<T>(&self, find: impl Fn(usize, usize) -> Option<T>) -> Result<Vec<(T, String)>> {
        let resolve = |(input, row): &(usize, Row)| {
            let none = || {
                format!("{row}: {} has no object with segment {}", row.file.display(), row.segment)
            };
            Ok((find(*input, row.segment).with_context(none)?, row.label.clone()))
        };
        self.0.iter().map(resolve).collect()
    }

    /// The labels by their objects' places, as the report takes them.
    pub fn by_place(
        &self,
        find: impl Fn(usize, usize) -> Option<usize>,
    ) -> Result<BTreeMap<usize, String>> {
        Ok(self.resolve(find)?.into_iter().collect())
    }
}

/// Writes a file and a segment's number for each question. The segments are left out unless
/// `by_segment`.
pub fn write_questions<'a>(
    output: &Output,
    by_segment: bool,
    questions: impl Iterator<Item = (&'a Path, usize)>,
) -> Result<()> {
    let columns: &[_] = if by_segment { &["file", "segment", "label"] } else { &["file", "label"] };
    let rows = questions.map(|(file, segment)| {
        let cells = [
            Some(table::file_cell(file)),
            by_segment.then(|| segment.to_string()),
            Some(String::new()),
        ];
        cells.into_iter().flatten().collect()
    });
    output.write(QUESTIONS, |path| table::write(path, columns, rows))
}
