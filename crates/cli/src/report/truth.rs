//! The scores and the confusion matrix, for objects that have a true label.

use std::borrow::Cow;

use objdisc::eval::Confusion;
use serde::Serialize;

use super::gallery::Class;
use super::text::{percent, short_label};
use super::{Error, Report};

/// The most rows, and the most columns, that the page shows.
const MAX_SIDE: usize = 120;

#[derive(Serialize)]
pub(super) struct Scores<'a> {
    labeled: usize,
    accuracy: String,
    nmi: String,
    purity: String,
    clusters: usize,
    /// The classes, each in the order of the label that it is paired with. Unknown may be last.
    columns: Vec<&'a Class<'a>>,
    rows: Vec<Row<'a>>,
    /// Whether rows or columns were left out.
    clipped: bool,
}

#[derive(Serialize)]
struct Row<'a> {
    label: Cow<'a, str>,
    total: usize,
    cells: Vec<Cell>,
}

#[derive(Serialize)]
struct Cell {
    count: usize,
    /// Of the row.
    percent: u8,
    paired: bool,
}

impl Report {
    /// The number of objects that have a true label, and their classes against those labels.
    pub fn confusion(&self) -> Result<Option<(usize, Confusion<&str>)>, Error> {
        let labeled = self.objects.iter().filter_map(|it| Some((it.truth.as_deref()?, it.class)));
        let (truth, found): (Vec<_>, Vec<_>) = labeled.unzip();
        if truth.is_empty() {
            return Ok(None);
        }
        Ok(Some((truth.len(), Confusion::new(&truth, &found)?)))
    }
}

impl<'a> Scores<'a> {
    /// `None` if no object has a label. `classes` are in ascending order.
    pub fn of(
        report: &'a Report,
        classes: &'a [Class],
        unknown: &'a Class,
    ) -> Result<Option<Self>, Error> {
        let Some((labeled, table)) = report.confusion()? else { return Ok(None) };
        let (columns, scores) = (column_order(&table), table.agreement());
        let class = |column: &Option<usize>| {
            let id = column.map(|column| table.clusters()[column]);
            classes.iter().find(|class| class.id == id).unwrap_or(unknown)
        };
        let rows = table.rows().enumerate().take(MAX_SIDE).map(|(row, counts)| {
            let total = counts.iter().sum::<usize>() + table.unknown()[row];
            let cell = |&column: &Option<usize>| {
                let count = column.map_or(table.unknown()[row], |column| counts[column]);
                let paired = column.is_some() && column == table.matching()[row];
                Cell { count, percent: percent(count as f32 / total as f32), paired }
            };
            Row {
                label: short_label(table.labels()[row]),
                total,
                cells: columns.iter().map(cell).collect(),
            }
        });
        Ok(Some(Self {
            labeled,
            accuracy: format!("{:.3}", scores.accuracy),
            nmi: format!("{:.3}", scores.nmi),
            purity: format!("{:.3}", scores.purity),
            clusters: scores.clusters,
            columns: columns.iter().map(class).collect(),
            rows: rows.collect(),
            clipped: table.labels().len().max(scores.clusters) > MAX_SIDE,
        }))
    }
}

/// Paired columns first, so that what is right lies on the diagonal. `None` is the unknown.
fn column_order(table: &Confusion<&str>) -> Vec<Option<usize>> {
    let paired = table.matching().iter().copied().filter(Option::is_some);
    let unpaired =
        (0..table.clusters().len()).map(Some).filter(|column| !table.matching().contains(column));
    let unknown = table.unknown().iter().any(|&count| count > 0).then_some(None);
    paired.chain(unpaired).take(MAX_SIDE).chain(unknown).collect()
}
