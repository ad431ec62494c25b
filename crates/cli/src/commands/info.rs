use std::fmt::Write as _;
use std::io::{Write as _, stdout};

use anyhow::{Context, Result};
use objdisc::geometry;
use objdisc::io::{self, CloudFile};
use serde_json::{Value, json};

use crate::args::Info;
use crate::terminal::note;
use crate::{inputs, sources};

pub fn info(args: &Info) -> Result<()> {
    let facts = match io::is_recording(&args.file) {
        true => recording_facts(args)?,
        false => facts(&io::read_with(&args.file, &inputs::read_options(&args.reading))?).to_vec(),
    };
    let mut text = String::new();
    if args.json {
        writeln!(text, "{}", facts.into_iter().collect::<Value>())?;
    } else {
        for (name, value) in facts.iter().filter(|(_, value)| !value.is_null()) {
            writeln!(text, "{name:<10} {}", plain(value))?;
        }
    }
    Ok(stdout().write_all(text.as_bytes())?)
}

/// Those of the first message, then the topic and the number of its messages.
fn recording_facts(Info { file, reading, .. }: &Info) -> Result<Vec<(&'static str, Value)>> {
    let recording = sources::open(file, reading)?;
    recording.cuts().iter().for_each(|cut| note(format_args!("{cut}.")));
    let mut first = recording.read(0)?;
    if let Some(frame) = &reading.frame {
        let pose = recording.placement(Some(frame))?.and_then(|placement| placement.poses[0]);
        first.cloud = first.cloud.transformed(
            &pose.with_context(|| format!("the first message has no pose in {frame:?}"))?,
        );
    }
    let own = [("topic", json!(recording.topic())), ("messages", json!(recording.frames()))];
    Ok(facts(&first).into_iter().chain(own).collect())
}

/// A fact as a person would write it.
fn plain(value: &Value) -> String {
    match value {
        Value::Array(items) => items.iter().map(plain).collect::<Vec<_>>().join(" "),
        Value::Object(bounds) => format!("{} to {}", plain(&bounds["min"]), plain(&bounds["max"])),
        Value::String(text) => text.escape_debug().to_string(),
        Value::Number(number) if number.is_f64() => short(number.as_f64().unwrap_or_default()),
        other => other.to_string(),
    }
}

/// Four significant digits, but at least three decimals: map coordinates keep their millimetres.
fn short(number: f64) -> String {
    let decimals = (3.0 - number.abs().log10().floor()).clamp(3.0, 12.0) as usize;
    format!("{number:.decimals$}").trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// Centroid, colour and bounds are those of the finite points.
fn facts(CloudFile { cloud, fields, .. }: &CloudFile) -> [(&'static str, Value); 9] {
    let is_finite = |position: &[f64; 3]| position.iter().all(|value| value.is_finite());
    let finite = cloud.positions().filter(is_finite);
    let mean_rgb = cloud.colors().and_then(|colors| {
        let seen = cloud.positions().zip(colors).filter(|(position, _)| is_finite(position));
        mean(seen.map(|(_, color)| color.map(f64::from)))
    });
    let corner = |pick| finite.clone().reduce(|a, b| combine(a, b, pick));
    let bounds = corner(f64::min).map(|min| json!({ "min": min, "max": corner(f64::max) }));
    [
        ("points", json!(cloud.len())),
        ("finite", json!(finite.clone().count())),
        ("centroid", json!(mean(finite.clone()))),
        ("mean_rgb", json!(mean_rgb)),
        ("bounds", json!(bounds)),
        ("spacing", json!(geometry::spacing(cloud.points()))),
        ("fields", json!(fields)),
        ("grid", json!(cloud.grid().map(|grid| [grid.width, grid.height]))),
        ("viewpoint", json!(cloud.viewpoint().map(|pose| pose.position))),
    ]
}

fn combine(a: [f64; 3], b: [f64; 3], with: fn(f64, f64) -> f64) -> [f64; 3] {
    std::array::from_fn(|axis| with(a[axis], b[axis]))
}

fn mean(values: impl Iterator<Item = [f64; 3]>) -> Option<[f64; 3]> {
    let add = |(sum, count), value| (combine(sum, value, |a, b| a + b), count + 1.0);
    let (sum, count) = values.fold(([0.0; 3], 0.0), add);
    (count > 0.0).then(|| sum.map(|total| total / count))
}
