//! The HTML report: one file that holds its own data, style and scripts, and opens offline.

mod gallery;
mod likeness;
mod map;
mod palette;
mod picture;
mod points;
mod sample;
mod scene;
#[cfg(test)]
mod tests;
mod text;
mod thumbnail;
mod truth;

use std::collections::BTreeMap;

pub use map::{Frame, Instance, Map, Sighting};
use minijinja::{Environment, context};
use objdisc::classes::Candidate;
pub use palette::class_color;
pub use picture::Picture;
pub use scene::Scene;
use serde::Serialize;

use gallery::Gallery;
use likeness::Likeness;
use text::json;
use truth::Scores;

/// The bytes of data in a page, which leaves room for the rest under 20 MB.
const DATA_BYTES: usize = 18_500_000;

const STYLE: &str = include_str!("page/style.css");
const SCRIPT: &str = concat!(
    include_str!("page/page.js"),
    include_str!("page/points.js"),
    include_str!("page/gallery.js"),
    include_str!("page/scenes.js"),
    include_str!("page/mixtures.js"),
    include_str!("page/likeness.js"),
    include_str!("page/evidence.js"),
);

/// Everything that a report shows. Parts that are empty are left out of the page.
#[derive(Clone, Debug, Default)]
pub struct Report {
    pub title: String,
    /// What the reader should know before trusting the result.
    pub notes: Vec<String>,
    /// Names and values.
    pub settings: Vec<(String, String)>,
    pub dropped: Vec<Dropped>,
    /// One entry for each class of the model.
    pub class_names: Vec<Option<String>>,
    pub candidates: Vec<Candidate>,
    pub objects: Vec<Object>,
    /// Places in `objects`, the most worth labelling first.
    pub questions: Vec<usize>,
    /// The labels that the user gave, by place in `objects`.
    pub labels: BTreeMap<usize, String>,
    pub scenes: Vec<Scene>,
    pub map: Option<Map>,
}

/// Input that took no part in the result.
#[derive(Clone, Debug, Serialize)]
pub struct Dropped {
    pub count: usize,
    /// What was counted, such as "points".
    pub what: String,
    pub why: String,
}

/// A segment, a cut-out object or a view.
#[derive(Clone, Debug, Default)]
pub struct Object {
    pub file: String,
    /// Its number in a whole scan, which with `file` ties it to a [`Scene`].
    pub segment: Option<usize>,
    pub class: Option<usize>,
    pub confidence: f32,
    /// Each class's share of its words; empty where there are no topics.
    pub mixture: Vec<f32>,
    /// The L1 distance between two of these is the objects' unlikeness.
    pub descriptor: Vec<f32>,
    /// Its true label. The scores cover the objects that have one.
    pub truth: Option<String>,
    pub picture: Picture,
}

/// Why a report could not be made.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot score the classes against the true labels: {0}")]
    Scores(#[from] objdisc::eval::Error),
    #[error("cannot build the report's merge tree: {0}")]
    Tree(#[from] objdisc::hierarchy::Error),
    #[error("cannot encode the report's data: {0}")]
    Data(#[from] serde_json::Error),
    #[error("cannot fill the report's page: {0}")]
    Page(#[from] minijinja::Error),
}

/// The page. However much there is to show, it stays under 20 MB: pictures and scenes are thinned
/// to fit, and past a limit they are sampled, which the page then says.
pub fn render(report: &Report) -> Result<String, Error> {
    let gallery = Gallery::new(report);
    let likeness = Likeness::of_sample(&gallery.listed)?;
    let scores = Scores::of(report, &gallery.classes, &gallery.unknown)?;
    let candidate = |&Candidate { classes, score }| context! { classes, score };
    let facts = json(&context! {
        classes => gallery.classes,
        unknown => gallery.unknown,
        doubtful => gallery.doubtful,
        candidates => report.candidates.iter().map(candidate).collect::<Vec<_>>(),
    })?;
    let (objects, similarity) = (json(&gallery.entries())?, json(&likeness)?);

    let room = DATA_BYTES.saturating_sub(facts.len() + objects.len() + similarity.len());
    let wanted = gallery.listed.iter().map(|object| object.picture.bytes()).sum();
    let shown = scene::shown(report, &gallery, room.saturating_sub(wanted).max(room * 2 / 5));
    let scenes = json(&shown)?;
    let pictures = json(&picture::fitted(&gallery.listed, room.saturating_sub(scenes.len())))?;

    let mut templates = Environment::new();
    templates.add_filter("count", text::count);
    templates.add_template("report.html", include_str!("page/report.html"))?;
    Ok(templates.get_template("report.html")?.render(context! {
        title => report.title,
        notes => report.notes,
        settings => report.settings,
        dropped => report.dropped,
        total => context! { objects => report.objects.len(), scenes => report.scenes.len() },
        shown => context! { objects => gallery.listed.len(), scenes => shown.len() },
        classes => gallery.classes,
        unknown => gallery.unknown,
        doubtful => gallery.doubtful,
        has_mixtures => gallery.listed.iter().any(|object| !object.mixture.is_empty()),
        has_evidence => report.candidates.len() > 1,
        compared => likeness.as_ref().map(Likeness::len),
        scores,
        data => context! { facts, objects, similarity, scenes, pictures },
        style => STYLE,
        script => SCRIPT,
    })?)
}
