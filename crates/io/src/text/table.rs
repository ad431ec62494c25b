//! A text table of numbers, an item to a row.

use super::guess::Content;
use super::layout::Layout;
use super::sample::Sample;
use crate::error::{Fault, refuse};
use crate::source::Source;
use crate::{MAX_POINTS, Table};

pub(crate) fn read_table(source: Source) -> Result<Table, Fault> {
    let mut source = source.into_text();
    let layout = Layout::of(Sample::peek(&mut source)?)?;
    let header = layout.header().map(|(_, names)| names);
    let first_text = layout.above.iter().rfind(|line| layout.is_text(line));
    layout.check_empty(first_text.map(|line| line.place()))?;
    if header.is_none() {
        layout.check_title()?;
    }
    let is_wanted = |&at: &usize| match header.as_ref().map(|names| names[at].is_empty()) {
        _ if layout.rows.is_empty() => false,
        Some(true) if at == 0 => false,
        Some(false) => true,
        _ => layout.columns.get(at).is_some_and(|&content| content != Content::Nothing),
    };
    // The layout leaves out last columns that are empty, which is wrong for those with a name.
    let cells = layout.rows.first().map_or(0, |row| layout.dialect.cells(&row.text).count());
    let width = header.as_ref().map_or(0, Vec::len).min(cells).max(layout.columns.len());
    let wanted: Vec<_> = (0..width).filter(is_wanted).collect();

    let holds_words = |&&at: &&usize| layout.columns.get(at) == Some(&Content::Words);
    if let Some(&words) = wanted.iter().find(holds_words) {
        refuse!(
            at layout.rows[0].place(),
            "column {} holds words, but every column must hold numbers: remove it",
            words + 1
        );
    }

    let mut values = Vec::new();
    layout.read(&mut source, &wanted, width, true, |rows| {
        if values.len() + rows.len() > MAX_POINTS || values.try_reserve(rows.len()).is_err() {
            refuse!("the table has more than {MAX_POINTS} numbers, or more than memory holds");
        }
        values.extend_from_slice(rows);
        Ok(())
    })?;
    let names = header.map(|names| wanted.iter().map(|&at| names[at].clone()).collect());
    Ok(Table { values, width: wanted.len(), names })
}
