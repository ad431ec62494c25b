//! A text table as a cloud: which columns are the coordinates, and which the colour.

use super::dialect::SPACES;
use super::guess::Content;
use super::layout::Layout;
use super::names;
use super::sample::Sample;
use crate::CloudFile;
use crate::builder::{Builder, Field, PADDING};
use crate::error::{Fault, quote, refuse};
use crate::scalar::Scalar;
use crate::source::Source;

const AXES: [&str; 3] = ["x", "y", "z"];

pub(crate) fn read_cloud(
    source: Source,
    extension: &str,
    keep: &[String],
) -> Result<CloudFile, Fault> {
    let mut source = source.into_text();
    let mut layout = Layout::of(Sample::peek(&mut source)?)?;
    // In a table this would be a row, but here it is the count of an empty scan.
    if matches!(&layout.rows[..], [only] if only.text.trim_ascii() == b"0") {
        layout.rows.clear();
    }
    let named = named_columns(&layout)?;
    let guessed = named.is_none() && extension != "xyzrgb";
    let names = named.map_or_else(|| unnamed_columns(&layout, extension), Ok)?;
    let fields = names.iter().enumerate().map(|(at, name)| {
        let packed = name.eq_ignore_ascii_case("rgb") || name.eq_ignore_ascii_case("rgba");
        Field {
            name: name.clone(),
            scalar: if packed { packing(&layout, at) } else { Scalar::F64 },
            at,
        }
    });
    let mut builder = Builder::new(&fields.collect::<Vec<_>>(), keep)?;
    let columns = builder.columns();
    layout
        .read(&mut source, &columns, names.len(), false, |row| builder.push_rows(row, &columns))?;

    if guessed {
        // The whole file has to bear out what its first rows suggested.
        builder.channels.take_if(|channels| {
            let values = channels.as_flattened();
            let unit_normals = channels.iter().all(|color| color.iter().sum::<f32>() == 1.0);
            unit_normals || !values.iter().all(|&value| is_byte(f64::from(value)))
        });
    }
    builder.finish()
}

/// Whether a text file is meant as a cloud, even a damaged one, rather than as notes or labels.
pub(crate) fn holds_points(source: Source) -> Result<bool, Fault> {
    let layout = Layout::of(Sample::peek(&mut source.into_text())?)?;
    let header = layout.header().map(|(_, names)| names).unwrap_or_default();
    let numeric = layout.numeric();
    if numeric.len() < 3 || header.first().is_some_and(|name| names::is_file(name)) {
        return Ok(false);
    }
    let mut filled = layout.columns.iter().filter(|&&content| content != Content::Nothing);
    // A point may also have a name before it and a note after it.
    let has_name = numeric.len() == 3 && filled.clone().count() <= 5;
    let shaped = has_name || (0..3).all(|_| filled.next() == Some(&Content::Numbers));
    let is_label = |&at: &usize| header.get(at).is_some_and(|name| names::is_label(name));
    Ok(named_columns(&layout)?.is_some() || (shaped && !numeric[..3].iter().any(is_label)))
}

/// The columns' names, from the nearest line above the rows that names all three axes.
fn named_columns(layout: &Layout) -> Result<Option<Vec<String>>, Fault> {
    for line in &layout.above {
        let readings = layout.readings(line).map(|names| (names::axes(&names), names));
        let mut readings = readings.filter(|(axes, _)| axes.iter().all(|axis| !axis.is_empty()));
        let Some((axes, mut names)) = readings.next() else { continue };
        if !layout.rows.is_empty() && !layout.fits(&names) {
            let is_sentence = names.len() > layout.columns.len();
            if is_sentence || !layout.is_text(line) {
                continue;
            }
            return layout.too_few_names(line, names.len());
        }
        layout.check_empty(Some(line.place()))?;
        for name in &mut names {
            match names::channel(name) {
                Some(channel) => *name = channel.into(),
                None if name.is_empty() => *name = PADDING.into(),
                None => {}
            }
        }
        for (columns, axis) in axes.iter().zip(AXES) {
            let [column] = columns[..] else {
                refuse!(at line.place(), "several columns could be {axis}: rename all but one");
            };
            names[column] = axis.into();
        }
        return Ok(Some(names));
    }
    Ok(None)
}

/// With no names to go by, the coordinates come first.
fn unnamed_columns(layout: &Layout, extension: &str) -> Result<Vec<String>, Fault> {
    layout.check_empty(None)?;
    let Some(first) = layout.rows.first() else { return Ok(AXES.map(String::from).to_vec()) };
    let mut numeric = layout.numeric();
    match layout.header() {
        // Between spaces it may as well be a title that has as many words as there are columns.
        Some((_, header))
            if layout.dialect.delimiter == SPACES && !names::is_leading(&header[0]) => {}
        Some((place, header)) if numeric.len() >= 3 => {
            numeric.retain(|&at| at > 0 || !header[0].is_empty());
            let some_axis = names::axes(&header).iter().any(|axis| !axis.is_empty());
            let is_other =
                |&at: &usize| names::is_leading(&header[at]) || names::is_label(&header[at]);
            if some_axis || numeric.len() != 3 || numeric.iter().any(is_other) {
                refuse!(
                    at place,
                    "it is not clear which of {} are the coordinates: name them x, y and z",
                    quote(header.join(", "))
                );
            }
        }
        _ => layout.check_title()?,
    }
    if numeric.len() < 3 {
        refuse!(at first.place(), "{} has fewer than the 3 numbers of a point", quote(&first.text));
    }
    let colors = match extension {
        "xyzn" => None,
        "xyzrgb" => numeric.get(3..6),
        "pts" if numeric.len() >= 7 => numeric.get(4..7),
        _ => likeliest_colors(layout, &numeric[3..]),
    };
    Ok(name_columns(layout, &numeric, colors))
}

fn name_columns(layout: &Layout, coordinates: &[usize], colors: Option<&[usize]>) -> Vec<String> {
    let mut names: Vec<_> = (1..=layout.columns.len()).map(|at| format!("column{at}")).collect();
    let colors = colors.unwrap_or_default().iter().zip(["red", "green", "blue"]);
    for (&at, name) in coordinates.iter().zip(AXES).chain(colors) {
        names[at] = name.into();
    }
    names
}

/// Three neighbouring columns of bytes. Of several such runs the greyest wins, since the channels
/// of a colour are more like each other than like an intensity, an alpha or a label.
fn likeliest_colors<'a>(layout: &Layout, columns: &'a [usize]) -> Option<&'a [usize]> {
    const FARTHEST: usize = 8;
    let columns = &columns[..columns.len().min(FARTHEST)];
    let values: Vec<_> = columns.iter().map(|&at| layout.first_values(at)).collect();
    let runs = columns.windows(3).zip(values.windows(3));
    let bytes = runs.filter(|(_, run)| run.iter().flatten().all(|&value| is_byte(value)));
    let spread = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| (a - b).abs()).sum::<f64>();
    let rank = |run: &[Vec<f64>]| {
        let dark = run.iter().flatten().all(|&value| value <= 1.0);
        (dark, (spread(&run[0], &run[1]) + spread(&run[1], &run[2])) as u64)
    };
    bytes.min_by_key(|(_, run)| rank(run)).map(|(columns, _)| columns)
}

/// How a column of packed colours was printed: as whole numbers, or as the floats with their bits.
fn packing(layout: &Layout, column: usize) -> Scalar {
    let values = layout.first_values(column);
    if values.iter().all(|value| value.fract() == 0.0 && value.abs() <= f64::from(u32::MAX)) {
        Scalar::U32
    } else if layout.columns.get(column) == Some(&Content::Numbers) {
        Scalar::F32
    } else {
        // Too wide for a packed colour, so it is left alone.
        Scalar::F64
    }
}

fn is_byte(value: f64) -> bool {
    value == f64::from(value as u8)
}
