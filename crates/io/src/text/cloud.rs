//! A text table as a cloud: which columns are the coordinates, and which the colour.

use super::dialect::{SPACES, comment};
use super::layout::{Content, Layout};
use super::names;
use super::sample::Sample;
use crate::CloudFile;
use crate::builder::{Builder, Field, PADDING};
use crate::error::{Fault, Place, quote, refuse};
use crate::scalar::Scalar;
use crate::source::Source;

const AXES: [&str; 3] = ["x", "y", "z"];

pub(crate) fn read_cloud(
    source: Source,
    extension: &str,
    keep: &[String],
) -> Result<CloudFile, Fault> {
    let mut source = source.into_text();
    let layout = Layout::of(Sample::peek(&mut source)?)?;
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
    let lists_files = |(_, names): (Place, Vec<String>)| names[0].eq_ignore_ascii_case("file");
    if layout.header().filter(|(_, names)| !names.is_empty()).is_some_and(lists_files) {
        return Ok(false);
    }
    let mut filled = layout.columns.iter().filter(|&&content| content != Content::Nothing);
    let begins_with_numbers = (0..3).all(|_| filled.next() == Some(&Content::Numbers));
    let has_rows = !layout.rows.is_empty();
    let lacks_axis = layout.header().is_some() && layout.numeric().len() < 3;
    Ok(begins_with_numbers
        || (has_rows && !lacks_axis && matches!(named_columns(&layout), Ok(Some(_)))))
}

/// The columns' names, from the nearest line above the rows that names all three axes.
fn named_columns(layout: &Layout) -> Result<Option<Vec<String>>, Fault> {
    for line in &layout.above {
        let readings = layout.readings(line).map(|names| (names::axes(&names), names));
        let mut readings = readings.filter(|(axes, _)| axes.iter().all(|axis| !axis.is_empty()));
        let Some((axes, mut names)) = readings.next() else { continue };
        if !layout.rows.is_empty() && !layout.fits(&names) {
            let is_sentence = names.len() > layout.columns.len();
            if is_sentence || comment(&line.text).is_some() {
                continue;
            }
            refuse!(
                at line.place(),
                "the header names {} columns, but the rows have {}: name every column, and put \
                 semicolons between numbers with decimal commas",
                names.len(),
                layout.columns.len()
            );
        }
        for name in &mut names {
            match names::channel(name) {
                Some(channel) if name.len() > 1 => *name = channel.into(),
                _ if name.is_empty() => *name = PADDING.into(),
                _ => {}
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
    let Some(first) = layout.rows.first() else {
        return match layout.above.iter().find(|line| layout.is_text(line)) {
            Some(line) => refuse!(at line.place(), "{} is no row of numbers", quote(&line.text)),
            None => Ok(AXES.map(String::from).to_vec()),
        };
    };
    let numeric = layout.numeric();
    if numeric.len() < 3 {
        refuse!(at first.place(), "{} has fewer than the 3 numbers of a point", quote(&first.text));
    }
    if let Some((place, header)) = layout.header() {
        // Between spaces it may as well be a title that has as many words as there are columns.
        let is_title = layout.dialect.delimiter == SPACES && !names::is_leading(&header[0]);
        let some_axis = names::axes(&header).iter().any(|axis| !axis.is_empty());
        let is_index = |&at: &usize| header[at].is_empty();
        if (some_axis && !is_title)
            || (numeric.iter().filter(|at| !is_index(at)).count() != 3 && !is_title)
        {
            refuse!(
                at place,
                "it is not clear which of {} are the coordinates: name them x, y and z",
                quote(header.join(", "))
            );
        }
        if numeric.len() == 4 && is_index(&numeric[0]) {
            return Ok(name_columns(layout, &numeric[1..], None));
        }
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
        Scalar::F64
    }
}

fn is_byte(value: f64) -> bool {
    value == f64::from(value as u8)
}
