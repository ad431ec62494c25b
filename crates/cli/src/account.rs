//! The report's account of a run: the settings that were derived, and what was dropped.

use objdisc::classes::{Candidate, Catalogue};
use objdisc::scans::Summary;
use objdisc::{ClassId, geometry, scans, views};

use crate::mismatch;
use crate::report::{Dropped, Report};

/// A report with the parts that both pipelines share.
pub fn report(title: &str, catalogue: &Catalogue, candidates: &[Candidate]) -> Report {
    let name = |class| catalogue.name(ClassId(class));
    Report {
        title: title.to_owned(),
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
    let up = match params.up {
        _ if mismatch::ignores_up(model, params) => "not used".to_owned(),
        Some(axis) => format!("{axis} (given)"),
        None if params.segmented => "as in the model's scans".to_owned(),
        None => "away from each scan's ground".to_owned(),
    };
    let mut settings =
        common(&params.method, params.paper, params.classes, model.catalogue(), params.seed);
    settings.extend([
        ("Up", up),
        ("Typical object size", origin(span([model.scale()]), params.scale)),
        ("Spin image support", origin(span([model.support()]), params.support)),
    ]);
    if !params.segmented {
        let tolerances = span(scans.iter().map(|scan| scan.plane_tolerance));
        settings.push(("Plane tolerance", origin(tolerances, params.plane_tolerance)));
        settings.push(("Gap", origin(span(scans.iter().map(|scan| scan.gap)), params.gap)));
    }
    owned(settings)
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
    let given = classes.filter(|&classes| classes == catalogue.classes());
    vec![
        ("Method", method),
        ("Classes", origin(catalogue.classes().to_string(), given)),
        ("Seed", seed.to_string()),
    ]
}

fn owned(settings: Vec<(&str, String)>) -> Vec<(String, String)> {
    settings.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()
}

fn origin<T>(value: String, given: Option<T>) -> String {
    value + if given.is_some() { " (given)" } else { " (from the data)" }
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
