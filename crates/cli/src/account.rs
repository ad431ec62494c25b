//! The report's account of a run: the settings that were derived, and what was dropped.

use objdisc::classes::{Candidate, Catalogue};
use objdisc::scans::Summary;
use objdisc::{ClassId, geometry, scans, views};

use crate::invocation::Invocation;
use crate::mismatch;
use crate::report::{Dropped, Report};

const GIVEN: &str = "(given)";
const DERIVED: &str = "(from the data)";
const MODELS: &str = "(the model's)";

/// A report with the parts that both pipelines share.
pub fn report(title: &str, catalogue: &Catalogue, candidates: &[Candidate]) -> Report {
    let name = |class| catalogue.name(ClassId(class));
    let invocation = Invocation::current();
    Report {
        title: title.to_owned(),
        model: invocation.model().map(|path| path.display().to_string()),
        next_command: invocation.with_labels(),
        class_names: (0..catalogue.classes()).map(name).collect(),
        candidates: candidates.to_vec(),
        ..Report::default()
    }
}

pub fn scan_settings(
    params: &scans::Params,
    model: &scans::Model,
    scans: &[Summary],
) -> Vec<(String, String)> {
    let typed = Invocation::current();
    let up = match (typed.value("up"), params.up) {
        _ if mismatch::ignores_up(model, params) => "not used".to_owned(),
        (Some(up), _) => format!("{up} {GIVEN}"),
        (None, Some(axis)) => format!("{axis} {}", origin(&typed, true)),
        (None, None) if params.segmented => "as in the model's scans".to_owned(),
        (None, None) => "away from each scan's ground".to_owned(),
    };
    let of_model = |length, given: Option<f32>| {
        format!("{} {}", span([length]), origin(&typed, given.is_some()))
    };
    let of_scans = |option, length: fn(&Summary) -> f32, fixed: Option<f32>| {
        let origin = match (typed.value(option), fixed) {
            (Some(_), _) => GIVEN,
            (None, Some(_)) => MODELS,
            (None, None) => DERIVED,
        };
        format!("{} {origin}", span(scans.iter().map(length)))
    };
    let mut settings =
        common(&params.method, params.paper, params.classes, model.catalogue(), params.seed);
    settings.extend([
        ("Up", up),
        ("Described by", cues(model)),
        ("Typical object size", of_model(model.scale(), params.scale)),
        ("Spin image support", of_model(model.support(), params.support)),
    ]);
    if !params.segmented && !scans.is_empty() {
        settings.extend([
            (
                "Plane tolerance",
                of_scans("plane_tolerance", |scan| scan.plane_tolerance, params.plane_tolerance),
            ),
            ("Gap", of_scans("gap", |scan| scan.gap, params.gap)),
        ]);
    }
    owned(settings)
}

fn cues(model: &scans::Model) -> String {
    let cues = [
        ("shape", true),
        ("size", !model.params().paper),
        ("colour", model.uses_color()),
        ("intensity", model.uses_intensity()),
    ];
    cues.into_iter().filter_map(|(cue, used)| used.then_some(cue)).collect::<Vec<_>>().join(", ")
}

pub fn view_settings(model: &views::Model) -> Vec<(String, String)> {
    let params = model.params();
    let mut settings =
        common(&params.method, params.paper, params.classes, model.catalogue(), params.seed);
    settings.push(("Distance", format!("{:?}", params.distance()).to_uppercase()));
    owned(settings)
}

fn common(
    method: &dyn std::fmt::Debug,
    paper: bool,
    classes: Option<usize>,
    catalogue: &Catalogue,
    seed: u64,
) -> Vec<(&'static str, String)> {
    let method = format!("{method:?}").to_lowercase() + if paper { ", as published" } else { "" };
    let origin = origin(&Invocation::current(), classes == Some(catalogue.classes()));
    vec![
        ("Method", method),
        ("Classes", format!("{} {origin}", catalogue.classes())),
        ("Seed", seed.to_string()),
    ]
}

fn owned(settings: Vec<(&str, String)>) -> Vec<(String, String)> {
    settings.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()
}

/// Where a value that belongs to the model came from.
fn origin(typed: &Invocation, given: bool) -> &'static str {
    match (typed.model(), given) {
        (Some(_), _) => MODELS,
        (None, true) => GIVEN,
        (None, false) => DERIVED,
    }
}

/// The range of some lengths, to three significant digits.
fn span(lengths: impl IntoIterator<Item = f32>) -> String {
    let short = |length: f32| {
        format!("{length:.*}", (2.0 - length.log10().floor()).clamp(0.0, 9.0) as usize)
    };
    let widen = |(least, most): (f32, f32), length: f32| (least.min(length), most.max(length));
    let (least, most) = lengths.into_iter().fold((f32::INFINITY, 0.0), widen);
    let (least, most) = (short(least), short(most));
    if least == most { least } else { format!("{least} to {most}") }
}

pub fn dropped(scans: &[Summary]) -> Vec<Dropped> {
    type Count = fn(&geometry::Dropped) -> usize;
    let causes: [(Count, &str); 5] = [
        (|dropped| dropped.non_finite, "no reading"),
        (|dropped| dropped.ground, "ground, floor or table top"),
        (|dropped| dropped.walls, "walls"),
        (|dropped| dropped.ceiling, "ceiling"),
        (|dropped| dropped.small, "in pieces too small to be objects"),
    ];
    let total = |(count, why): (Count, &str)| Dropped {
        count: scans.iter().map(|scan| count(&scan.dropped)).sum(),
        what: "points".to_owned(),
        why: why.to_owned(),
    };
    causes.map(total).into_iter().filter(|dropped| dropped.count > 0).collect()
}
