//! The labels of `--truth`. They go to the report and the summary, and reach no algorithm.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};

struct Row {
    file: PathBuf,
    segment: usize,
    label: String,
}

/// The true label of an object, by the position of its file and the number of its segment.
#[derive(Default)]
pub struct Truth(pub HashMap<(usize, usize), String>);

impl Truth {
    /// Reads a table of `file` and `label`, and of `segment` if files hold several objects.
    pub fn read(table: Option<&PathBuf>, files: &[PathBuf], by_segment: bool) -> Result<Self> {
        let Some(table) = table else { return Ok(Self::default()) };
        let records = objdisc::io::read_records(table)?;
        let matched = rows(&records, by_segment).and_then(|rows| Self::matched(rows, files));
        matched.with_context(|| table.display().to_string())
    }

    pub fn label(&self, file: usize, segment: usize) -> Option<String> {
        self.0.get(&(file, segment)).cloned()
    }

    /// A row's path and a file's match when one is the end of the other. An exact match wins.
    fn matched(rows: Vec<Row>, files: &[PathBuf]) -> Result<Self> {
        let files: Vec<_> = files.iter().map(|file| without_dots(file)).collect();
        let exact: HashMap<_, _> = files.iter().zip(0..).collect();
        let mut by_name = HashMap::<Option<OsString>, Vec<usize>>::new();
        for (position, file) in files.iter().enumerate() {
            by_name.entry(file.file_name().map(Into::into)).or_default().push(position);
        }
        let mut labels = HashMap::new();
        for Row { file, segment, label } in rows {
            let namesakes = match exact.get(&file) {
                Some(position) => std::slice::from_ref(position),
                None => {
                    by_name.get(&file.file_name().map(Into::into)).map_or(&[][..], Vec::as_slice)
                }
            };
            let mut matches = (namesakes.iter())
                .filter(|&&at| files[at].ends_with(&file) || file.ends_with(&files[at]));
            let Some(&position) = matches.next() else { continue };
            let file = file.display();
            ensure!(matches.next().is_none(), "{file} matches several inputs: give its folder too");
            match labels.insert((position, segment), label.clone()) {
                Some(other) if other != label => bail!("{file} is both '{other}' and '{label}'"),
                _ => {}
            }
        }
        ensure!(!labels.is_empty(), "no row of its `file` column names one of the inputs");
        Ok(Self(labels))
    }
}

fn rows(records: &[Vec<String>], by_segment: bool) -> Result<Vec<Row>> {
    let (header, records) = records.split_first().context("the table is empty")?;
    let column = |name: &str| {
        let found = header.iter().position(|cell| cell.eq_ignore_ascii_case(name));
        found.with_context(|| format!("there is no `{name}` column among {}", header.join(", ")))
    };
    let (file, label) = (column("file")?, column("label")?);
    let segment = by_segment.then(|| column("segment")).transpose().map_err(|error| {
        anyhow!("{error}: whole scans need one; add --segmented if each file is one object")
    })?;
    let row = |record: &Vec<String>| {
        let cell = |column: usize| record.get(column).map_or("", String::as_str);
        let segment = segment.map_or("0", cell);
        let segment =
            segment.parse().with_context(|| format!("'{segment}' is no segment number"))?;
        let file = without_dots(Path::new(cell(file)));
        Ok(Row { file, segment, label: cell(label).to_owned() })
    };
    let labeled = |record: &&Vec<String>| record.get(label).is_some_and(|cell| !cell.is_empty());
    records.iter().filter(labeled).map(row).collect()
}

fn without_dots(path: &Path) -> PathBuf {
    path.components().filter(|&part| part != Component::CurDir).collect()
}
