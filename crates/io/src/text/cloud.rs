//! A text table as a cloud: which columns are the coordinates, and which the colour.

use super::dialect::SPACES;
use super::guess::Content;
use super::layout::Layout;
use super::names;
use super::sample::{Line, Sample};
use crate::CloudFile;
use crate::builder::{Builder, Field, PADDING};
use crate::error::{Fault, Place, quote, refuse};
use crate::scalar::Scalar;
use crate::source::Source;
use crate::unnamed::{self, AXES, CHANNELS, Column};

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

    if let Some(first) = layout.rows.first() {
        let confirmed = if guessed { unnamed::confirm(&mut builder) } else { Ok(()) };
        let checked = confirmed.and_then(|()| check_channels(&mut builder));
        checked.map_err(|fault| fault.at(first.place()))?;
    }
    builder.finish()
}

/// Three empty channels are a cloud without colours, but fewer would give it wrong ones.
fn check_channels(builder: &mut Builder) -> Result<(), Fault> {
    let Some(colors) = &builder.channels else { return Ok(()) };
    let empty = [0, 1, 2].map(|channel| colors.iter().all(|color| color[channel].is_nan()));
    if empty == [true; 3] {
        builder.channels = None;
    } else if let Some((name, _)) = CHANNELS.into_iter().zip(empty).find(|(_, empty)| *empty) {
        refuse!("the {name} column is empty in every row: fill it, or remove the colour columns");
    }
    Ok(())
}

/// Whether a text file is meant as a cloud, even a damaged one, rather than as notes or labels.
pub(crate) fn holds_points(source: Source) -> Result<bool, Fault> {
    let layout = Layout::of(Sample::peek(&mut source.into_text())?)?;
    let header = layout.header().or_else(|| commented_header(&layout));
    let header = header.map(|(_, names)| names).unwrap_or_default();
    let numeric = layout.numeric();
    let lists_files = header.first().is_some_and(|name| names::is_file(name));
    if numeric.len() < 3
        || lists_files
        || header.iter().any(|name| names::is_motion(name))
        || holds_poses(&layout)
    {
        return Ok(false);
    }
    let mut filled = layout.columns.iter().filter(|&&content| content != Content::Nothing);
    // A point may also have a name before it and a note after it.
    let has_name = numeric.len() == 3 && filled.clone().count() <= 5;
    let shaped = has_name || (0..3).all(|_| filled.next() == Some(&Content::Numbers));
    let is_label = |&at: &usize| header.get(at).is_some_and(|name| names::is_label(name));
    Ok(named_columns(&layout)?.is_some() || (shaped && !numeric[..3].iter().any(is_label)))
}

/// Whether the rows are KITTI's 3 x 4 poses, TUM's with their quaternions, or one pose or camera
/// matrix.
fn holds_poses(layout: &Layout) -> bool {
    let width = layout.columns.len();
    let columns: Vec<_> = (0..width.min(12)).map(|at| layout.first_values(at)).collect();
    let is_unit = |part: std::ops::Range<usize>| {
        let square = |row: usize| {
            columns[part.clone()].iter().filter_map(|it| it.get(row)).map(|it| it * it).sum::<f64>()
        };
        (0..layout.rows.len()).all(|row| (square(row) - 1.0).abs() < 0.01)
    };
    let last_row = columns.iter().map(|column| column.last().copied());
    match width {
        12 | 16 => [0..3, 4..7, 8..11].into_iter().all(is_unit),
        // A normal beside an empty column is a unit too, but points are not ordered as times are.
        8 => is_unit(4..8) && columns[0].is_sorted_by(|a, b| a < b),
        3 | 4 => {
            layout.rows.len() == width
                && last_row.eq((1..=width).map(|at| Some(f64::from(at == width))))
        }
        _ => false,
    }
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
            match names::channel(name).or_else(|| names::intensity(name)) {
                Some(known) => *name = known.into(),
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

/// The nearest comment above the rows that has one name for each column, and is no prose.
fn commented_header(layout: &Layout) -> Option<(Place, Vec<String>)> {
    let delimited = layout.dialect.delimiter != SPACES;
    layout.above.iter().filter(|line| !layout.is_text(line)).find_map(|line| {
        // The first reading is by the rows' own delimiter.
        let (_, names) = layout.readings(line).enumerate().find(|(reading, cells)| {
            let listed = delimited && *reading == 0 && cells.iter().all(|it| names::is_name(it));
            cells.len() == layout.columns.len() && (listed || names::are_usual(cells))
        })?;
        Some((line.place(), names))
    })
}

/// With no names to go by, the coordinates come first.
fn unnamed_columns(layout: &Layout, extension: &str) -> Result<Vec<String>, Fault> {
    layout.check_empty(None)?;
    let Some(first) = layout.rows.first() else { return Ok(AXES.map(String::from).to_vec()) };
    let mut numeric = layout.numeric();
    // Between spaces it may as well be a title that has as many words as there are columns.
    let is_header = |(_, words): &(Place, Vec<String>)| {
        layout.dialect.delimiter != SPACES
            || names::is_leading(&words[0])
            || names::are_usual(words)
    };
    if layout.header().is_none() {
        layout.check_title()?;
    }
    if let Some((place, header)) =
        layout.header().filter(is_header).or_else(|| commented_header(layout))
        && numeric.len() >= 3
    {
        numeric.retain(|&at| !names::is_leading(&header[at]) && (at > 0 || !header[0].is_empty()));
        let some_axis = names::axes(&header).iter().any(|axis| !axis.is_empty());
        let is_other = |&at: &usize| names::is_other(&header[at]);
        if some_axis || numeric.len() != 3 || numeric.iter().any(is_other) {
            refuse!(
                at place,
                "it is not clear which of {} are the coordinates: name them x, y and z",
                quote(header.join(", "))
            );
        }
    }
    if numeric.len() < 3 {
        let is_number = |cell: &&[u8]| layout.dialect.number(cell).is_some();
        let is_short = |row: &&Line| layout.dialect.cells(&row.text).filter(is_number).count() < 3;
        let row = layout.rows.iter().find(is_short).unwrap_or(first);
        refuse!(at row.place(), "{} has fewer than the 3 numbers of a point", quote(&row.text));
    }
    let first = |&at: &usize| (at, layout.first_values(at));
    let numeric: Vec<Column> = numeric.iter().take(unnamed::FARTHEST).map(first).collect();
    let numeric = unnamed::without_counter(&numeric);
    let colors = match extension {
        "xyzn" => None,
        "xyzrgb" => numeric.get(3..6),
        "pts" if numeric.len() >= 7 => numeric.get(4..7),
        _ => unnamed::likeliest_colors(&numeric[3..]),
    };
    let mut names = unnamed::names(layout.columns.len(), numeric, colors);
    if extension == "pts" && matches!(numeric.len(), 4 | 7) {
        names[numeric[3].0] = "intensity".into();
    }
    Ok(names)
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
