//! The HTML report: one file that holds its own data, style and scripts, and opens offline.

mod files;
mod gallery;
mod labeling;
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

use crate::terminal::counted;
use files::Files;
use gallery::Gallery;
use labeling::Labeling;
use likeness::Likeness;
use text::json;
use truth::Scores;

/// The bytes of data in a page, which leaves room for the rest under 20 MB.
const DATA_BYTES: usize = 18_500_000;

const STYLE: &str = include_str!("page/style.css");
/// One module, in which each file uses only those before it.
const SCRIPT: &str = concat!(
    include_str!("page/page.js"),
    include_str!("page/charts.js"),
    include_str!("page/labels.js"),
    include_str!("page/viewer.js"),
    include_str!("page/steering.js"),
    include_str!("page/pictures.js"),
    include_str!("page/details.js"),
    include_str!("page/gallery.js"),
    include_str!("page/scenery.js"),
    include_str!("page/map.js"),
    include_str!("page/stage.js"),
    include_str!("page/questions.js"),
    include_str!("page/saving.js"),
    include_str!("page/mixtures.js"),
    include_str!("page/likeness.js"),
    include_str!("page/evidence.js"),
);

/// Everything that a report shows. Parts that are empty are left out of the page.
#[derive(Clone, Debug, Default)]
pub struct Report {
    pub title: String,
    /// The saved model that was used, if the classes were not discovered in this run.
    pub model: Option<String>,
    /// The command line that takes the labels which the page saves.
    pub next_command: String,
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
    let mut data = facts(report, &gallery)?;
    data.insert("similarity", json(&likeness)?);
    let scenes = add_drawings(&mut data, report, &gallery)?;

    let mut templates = Environment::new();
    templates.add_filter("count", text::count);
    templates.add_template("report.html", include_str!("page/report.html"))?;
    Ok(templates.get_template("report.html")?.render(context! {
        title => report.title,
        model => report.model,
        notes => report.cautions(),
        settings => report.settings,
        dropped => report.dropped,
        noun => report.noun(),
        total => context! { objects => report.objects.len(), scenes => report.scenes.len() },
        shown => context! { objects => gallery.listed.len(), scenes },
        frames => report.map.as_ref().map(|map| map.frames.len()),
        classes => gallery.classes,
        unknown => gallery.unknown,
        doubtful => gallery.doubtful,
        has_questions => !report.questions.is_empty(),
        has_mixtures => gallery.listed.iter().any(|object| !object.mixture.is_empty()),
        has_evidence => report.candidates.len() > 1,
        compared => likeness.as_ref().map(Likeness::len),
        scores,
        data,
        style => STYLE,
        script => SCRIPT,
    })?)
}

impl Report {
    /// The notes, after one that says so if a saved model knows at most a tenth of the objects.
    pub fn cautions(&self) -> Vec<String> {
        let all = self.objects.iter().filter(|object| !object.descriptor.is_empty()).count();
        let known = self.objects.iter().filter(|object| object.class.is_some()).count();
        let misfit = self.model.as_ref().filter(|_| all > 0 && 10 * known <= all).map(|model| {
            format!(
                "The model {model} knows {known} of {}: the unknown ones are too unlike all its classes. \
                 If it is the model you meant, `objdisc learn` adds new kinds to it.",
                counted(all, self.noun())
            )
        });
        misfit.into_iter().chain(self.notes.iter().cloned()).collect()
    }

    /// What its objects are called.
    fn noun(&self) -> &'static str {
        if self.objects.iter().any(|it| it.picture.is_of_view()) { "view" } else { "object" }
    }
}

/// The JSON that the scripts read, by name.
type Data = BTreeMap<&'static str, String>;

/// The data that cannot be thinned.
fn facts(report: &Report, gallery: &Gallery) -> Result<Data, Error> {
    let candidate = |&Candidate { classes, score, .. }| context! { classes, score };
    let facts = context! {
        noun => report.noun(),
        classes => gallery.classes,
        unknown => gallery.unknown,
        doubtful => gallery.doubtful,
        candidates => report.candidates.iter().map(candidate).collect::<Vec<_>>(),
    };
    let mut files = Files::default();
    Ok(Data::from([
        ("facts", json(&facts)?),
        ("objects", json(&gallery.entries(&mut files))?),
        ("labeling", json(&Labeling::new(report, gallery, &mut files))?),
        ("files", json(&files.paths)?),
    ]))
}

/// Fills the room that is left with the scenes or the map, and the pictures. Returns the number of
/// scenes that are shown.
fn add_drawings(data: &mut Data, report: &Report, gallery: &Gallery) -> Result<usize, Error> {
    let room = |data: &Data| DATA_BYTES.saturating_sub(data.values().map(String::len).sum());
    let pictures: Vec<_> = gallery.listed.iter().map(|object| &object.picture).collect();
    let wanted = pictures.iter().map(|picture| picture.bytes()).sum();
    let bytes = room(data).saturating_sub(wanted).max(room(data) / 2);
    let (scenes, map) = match report.map.as_ref().map(|map| map.shown(gallery, bytes)) {
        Some((scene, map)) => (vec![scene], Some(map)),
        None => (scene::shown(report, gallery, bytes), None),
    };
    data.extend([("scenes", json(&scenes)?), ("map", json(&map)?)]);
    data.insert("pictures", json(&picture::fitted(&pictures, room(data)))?);
    Ok(scenes.len())
}
