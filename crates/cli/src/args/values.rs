//! Parsers for the values of options. A value that they refuse is bad usage.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use objdisc::geometry::Intrinsics;
use objdisc::{scans, views};

pub fn count(text: &str) -> Result<usize, &'static str> {
    text.parse().ok().filter(|&count| count > 0).ok_or("it must be a whole number from 1")
}

pub fn floats(text: &str) -> Result<usize, &'static str> {
    text.parse().ok().filter(|&count| count >= 3).ok_or("it must be a whole number from 3")
}

pub fn class_name(text: &str) -> Result<String, &'static str> {
    if text.contains(char::is_control) {
        Err("it must be one line, without control characters")
    } else if text.trim().eq_ignore_ascii_case("unknown") {
        Err("that is what objects of no class are called: choose another name")
    } else {
        Ok(text.to_owned())
    }
}

pub fn positive(text: &str) -> Result<f32, &'static str> {
    let value = text.parse::<f32>().ok().filter(|value| value.is_finite() && *value > 0.0);
    value.ok_or("it must be a finite number above zero")
}

pub fn intrinsics(text: &str) -> Result<Intrinsics, &'static str> {
    let number = |part: &str| part.trim().parse::<f64>().ok().filter(|value| value.is_finite());
    match text.split(',').map(number).collect::<Option<Vec<_>>>().as_deref() {
        Some(&[fx, fy, cx, cy]) if fx != 0.0 && fy != 0.0 => Ok(Intrinsics { fx, fy, cx, cy }),
        _ => Err("it must be four numbers with commas between, the first two not zero"),
    }
}

pub fn scan_method() -> impl TypedValueParser<Value = scans::Method> {
    use scans::Method::{Growing, Hierarchy, Lda, Manifold, Rank};
    one_of(&[
        ("rank", Rank),
        ("lda", Lda),
        ("growing", Growing),
        ("hierarchy", Hierarchy),
        ("manifold", Manifold),
    ])
}

pub fn view_method() -> impl TypedValueParser<Value = views::Method> {
    use views::Method::{Growing, Hierarchy, KMeans, Manifold};
    one_of(&[
        ("manifold", Manifold),
        ("growing", Growing),
        ("kmeans", KMeans),
        ("hierarchy", Hierarchy),
    ])
}

pub fn distance() -> impl TypedValueParser<Value = views::Distance> {
    use views::Distance::{Cemd, L1, L2};
    one_of(&[("cemd", Cemd), ("l1", L1), ("l2", L2)])
}

fn one_of<T: Copy + Send + Sync>(
    choices: &'static [(&str, T)],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().map(|(name, _)| name)).map(|chosen| {
        choices.iter().find(|(name, _)| *name == chosen).expect("clap checked the name").1
    })
}
