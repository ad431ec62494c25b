//! `objects.csv` and `views.csv`.

use std::path::Path;

use anyhow::Result;
use objdisc::ClassId;
use objdisc::classes::Catalogue;
use objdisc::geometry::OrientedBox;

pub const OBJECT_COLUMNS: &[&str] = &[
    "file",
    "segment",
    "class",
    "confidence",
    "points",
    "x",
    "y",
    "z",
    "name",
    "length",
    "width",
    "height",
    "yaw",
];
pub const VIEW_COLUMNS: &[&str] = &["file", "class", "confidence", "name"];

/// What makes a spreadsheet take a cell for a formula.
const FORMULA_STARTS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];

pub fn write(path: &Path, columns: &[&str], rows: impl Iterator<Item = Vec<String>>) -> Result<()> {
    Ok(objdisc::io::write_atomically(path, |file| {
        let mut table = csv::Writer::from_writer(file);
        table.write_record(columns)?;
        rows.into_iter().try_for_each(|row| table.write_record(row))?;
        table.flush()
    })?)
}

/// The path as found. One that reads as a formula gets `./`, which names the same file.
pub fn file_cell(path: &Path) -> String {
    as_text(&path.to_string_lossy(), "./")
}

/// Length, width, height and yaw.
pub fn box_cells(bounds: &OrientedBox) -> [String; 4] {
    let [length, width, height] = bounds.size;
    [length, width, height, bounds.yaw()].map(|value| format!("{value:.4}"))
}

pub fn class_cell(class: Option<ClassId>) -> String {
    class.map_or_else(|| "unknown".to_owned(), |class| class.to_string())
}

pub fn name_cell(class: Option<ClassId>, catalogue: &Catalogue) -> String {
    as_text(&class.and_then(|class| catalogue.name(class)).unwrap_or_default(), "'")
}

fn as_text(text: &str, guard: &str) -> String {
    let formula = text.trim_start_matches(' ').starts_with(FORMULA_STARTS);
    format!("{}{text}", if formula { guard } else { "" })
}
