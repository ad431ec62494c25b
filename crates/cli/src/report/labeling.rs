//! What the page needs to take labels: the questions, the labels so far, and the command to run next.

use std::hash::{DefaultHasher, Hash, Hasher};

use serde::Serialize;

use super::Report;
use super::files::Files;
use super::gallery::Gallery;

#[derive(Serialize)]
pub(super) struct Labeling<'a> {
    /// Places in the gallery's list.
    questions: Vec<usize>,
    /// A place in the page's files, a segment and its label. A sampled page still has them all.
    given: Vec<(usize, usize, &'a str)>,
    command: &'a str,
    /// The browser keeps answers under this, which is the same for any report of these objects.
    subject: String,
    /// Tells reports of the same objects apart, since a class's number holds only in one of them.
    result: String,
}

impl<'a> Labeling<'a> {
    pub fn new(report: &'a Report, gallery: &Gallery, files: &mut Files<'a>) -> Self {
        let objects = &report.objects;
        let given = report.labels.iter().map(|(&at, label)| {
            (files.place_of(&objects[at].file), objects[at].segment.unwrap_or(0), label.as_str())
        });
        let identities: Vec<_> =
            objects.iter().map(|it| (&it.file, it.segment, it.picture.bytes())).collect();
        let classes: Vec<_> = objects.iter().map(|object| object.class).collect();
        Self {
            questions: report.questions.iter().filter_map(|&at| gallery.place_of[at]).collect(),
            given: given.collect(),
            command: &report.next_command,
            subject: fingerprint(identities),
            result: fingerprint((classes, &report.class_names, &report.labels)),
        }
    }
}

fn fingerprint(value: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}
