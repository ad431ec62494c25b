//! Tables of `file`, `label` and perhaps `segment`, as `--truth` and `--labels` take them.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fmt;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};

/// A row that has a label.
#[derive(Clone)]
pub struct Row {
    table: PathBuf,
    /// From 1 for the header, without the empty rows.
    number: usize,
    pub file: PathBuf,
    /// The position of that file among the inputs, if it is one.
    pub input: Option<usize>,
    pub segment: usize,
    pub label: String,
}

impl fmt::Display for Row {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}, row {}", self.table.display(), self.number)
    }
}

/// Reads the rows that have a label. They need a `segment` if files hold several objects.
pub fn read(table: &Path, files: &[PathBuf], by_segment: bool) -> Result<Vec<Row>> {
    let records = objdisc::io::read_records(table)?;
    let in_table = || table.display().to_string();
    let (header, records) =
        records.split_first().context("the table is empty").with_context(in_table)?;
    let (file, label, segment) = columns(header, by_segment).with_context(in_table)?;
    let inputs = Inputs::new(files);
    let row = |(number, record): (usize, &Vec<String>)| {
        let (table, file) = (table.to_owned(), without_dots(Path::new(&record[file])));
        let mut row =
            Row { table, number, file, input: None, segment: 0, label: unguarded(&record[label]) };
        row.input = inputs.find(&row.file).with_context(|| row.to_string())?;
        if let Some(cell) = segment.map(|column| &record[column]) {
            row.segment = whole_number(cell)
                .with_context(|| format!("{row}: '{cell}' is no segment number"))?;
        }
        Ok(row)
    };
    (2..).zip(records).filter(|(_, record)| !record[label].is_empty()).map(row).collect()
}

/// Refuses two rows that give one object different labels.
pub fn check_agreement(rows: &[Row]) -> Result<()> {
    let mut firsts = HashMap::new();
    for row in rows.iter().filter(|row| row.input.is_some()) {
        let first = *firsts.entry((row.input, row.segment)).or_insert(row);
        ensure!(
            first.label == row.label,
            "{row}: {} is both '{}' and '{}', after {first}",
            row.file.display(),
            first.label,
            row.label
        );
    }
    Ok(())
}

fn columns(header: &[String], by_segment: bool) -> Result<(usize, usize, Option<usize>)> {
    let column = |name: &str| {
        let found = header.iter().position(|cell| cell.eq_ignore_ascii_case(name));
        found.with_context(|| format!("there is no `{name}` column among {}", header.join(", ")))
    };
    let (file, label) = (column("file")?, column("label")?);
    let segment = by_segment.then(|| column("segment")).transpose().map_err(|error| {
        anyhow!("{error}: whole scans need one; add --segmented if each file is one object")
    })?;
    Ok((file, label, segment))
}

/// A column with gaps comes back from pandas as `3.0`.
fn whole_number(cell: &str) -> Option<usize> {
    cell.strip_suffix(".0").unwrap_or(cell).parse().ok()
}

/// Without the `'` that keeps a spreadsheet from taking it for a formula.
fn unguarded(cell: &str) -> String {
    cell.strip_prefix('\'')
        .filter(|rest| rest.starts_with(['=', '+', '-', '@']))
        .unwrap_or(cell)
        .into()
}

struct Inputs {
    files: Vec<PathBuf>,
    exact: HashMap<PathBuf, usize>,
    by_name: HashMap<Option<OsString>, Vec<usize>>,
}

impl Inputs {
    fn new(files: &[PathBuf]) -> Self {
        let files: Vec<_> = files.iter().map(|file| without_dots(file)).collect();
        let mut by_name = HashMap::<_, Vec<_>>::new();
        for (position, file) in files.iter().enumerate() {
            by_name.entry(file.file_name().map(Into::into)).or_default().push(position);
        }
        Self { exact: files.iter().cloned().zip(0..).collect(), files, by_name }
    }

    /// A row's path and a file's match when one is the end of the other. An exact match wins.
    fn find(&self, file: &Path) -> Result<Option<usize>> {
        if let Some(&position) = self.exact.get(file) {
            return Ok(Some(position));
        }
        let namesakes = self.by_name.get(&file.file_name().map(Into::into)).into_iter().flatten();
        let mut matches = namesakes
            .filter(|&&at| self.files[at].ends_with(file) || file.ends_with(&self.files[at]));
        let found = matches.next().copied();
        ensure!(
            matches.next().is_none(),
            "{} matches several inputs: give its folder too",
            file.display()
        );
        Ok(found)
    }
}

fn without_dots(path: &Path) -> PathBuf {
    path.components().filter(|&part| part != Component::CurDir).collect()
}
