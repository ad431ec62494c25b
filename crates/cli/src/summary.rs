//! How a command ends: the report is written, the results move into place, and a summary follows.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use objdisc::eval::Agreement;
use objdisc::io;

use crate::output::{Output, REPORT};
use crate::report::{self, Report};
use crate::terminal::{counted, note, say};

/// The rest are in the report.
const LISTED_CLASSES: usize = 12;

/// `subject` says what was worked on, such as `288 views`.
pub fn publish(report: &Report, subject: &str, output: Output) -> Result<()> {
    let page = report::render(report)?;
    output
        .write(REPORT, |path| io::write_atomically(path, |file| file.write_all(page.as_bytes())))?;
    print(report, subject, &output.commit()?)
}

fn print(report: &Report, subject: &str, out: &Path) -> Result<()> {
    let mut sizes = BTreeMap::<usize, usize>::new();
    for class in report.objects.iter().filter_map(|object| object.class) {
        *sizes.entry(class).or_default() += 1;
    }
    let unknown = report.objects.len() - sizes.values().sum::<usize>();
    say(format_args!("{subject}: {}, {unknown} unknown.", counted(sizes.len(), "class")));
    for (&class, &size) in sizes.iter().take(LISTED_CLASSES) {
        let name = report.class_names[class].as_ref().map(|name| format!(" {name:?}"));
        say(format_args!("  class {class}{}: {size}", name.unwrap_or_default()));
    }
    if sizes.len() > LISTED_CLASSES {
        say(format_args!("  and {} more", sizes.len() - LISTED_CLASSES));
    }

    if let Some((labeled, table)) = report.confusion()? {
        let Agreement { accuracy, nmi, purity, .. } = table.agreement();
        let labels = counted(labeled, "true label");
        say(format_args!(
            "Against {labels}: accuracy {accuracy:.3}, NMI {nmi:.3}, purity {purity:.3}."
        ));
    }
    report.cautions().iter().for_each(note);
    say(format_args!("Open {} to see them.", out.join(REPORT).display()));
    Ok(())
}
