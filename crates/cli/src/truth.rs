//! The labels of `--truth`. They go to the report and the summary, and reach no algorithm.

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::label_table::{self, Row};

/// The true label of an object, by the position of its file and the number of its segment.
#[derive(Default)]
pub struct Truth(pub HashMap<(usize, usize), String>);

impl Truth {
    /// Rows of files that are not among the inputs are passed over.
    pub fn read(table: Option<&PathBuf>, files: &[PathBuf], by_segment: bool) -> Result<Self> {
        let Some(table) = table else { return Ok(Self::default()) };
        let rows = label_table::read(table, files, by_segment)?;
        label_table::check_agreement(&rows)?;
        let entry = |Row { input, segment, label, .. }| Some(((input?, segment), label));
        let labels: HashMap<_, _> = rows.into_iter().filter_map(entry).collect();
        ensure!(
            !labels.is_empty(),
            "{}: no row of its `file` column names one of the inputs",
            table.display()
        );
        Ok(Self(labels))
    }

    pub fn label(&self, file: usize, segment: usize) -> Option<String> {
        self.0.get(&(file, segment)).cloned()
    }
}
