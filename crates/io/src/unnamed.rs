//! What the columns of a table or array mean when nothing names them.

use crate::builder::Builder;
use crate::error::{Fault, refuse};

pub(crate) const AXES: [&str; 3] = ["x", "y", "z"];
pub(crate) const CHANNELS: [&str; 3] = ["red", "green", "blue"];

/// Later columns are not looked at.
pub(crate) const FARTHEST: usize = 12;

/// A column's place, and its values in the first rows.
pub(crate) type Column = (usize, Vec<f64>);

/// Whether the values go up by one from row to row.
pub(crate) fn counts_rows(values: impl ExactSizeIterator<Item = f64>) -> bool {
    let mut values = values.zip(0..).map(|(value, row)| value - f64::from(row));
    let (first, rows) = (values.next(), values.size_hint().0 + 1);
    rows >= 3 && first.is_some_and(|first| first.fract() == 0.0 && values.all(|it| it == first))
}

/// Drops a first column that numbers the points. The x of a regular grid counts too, but then y
/// stands still.
pub(crate) fn without_counter(columns: &[Column]) -> &[Column] {
    match columns {
        [(_, first), (_, next), _, _, ..]
            if counts_rows(first.iter().copied()) && next.iter().any(|&it| it != next[0]) =>
        {
            &columns[1..]
        }
        _ => columns,
    }
}

/// Names `width` columns: the first three of `numeric` are the coordinates.
pub(crate) fn names(width: usize, numeric: &[Column], colors: Option<&[Column]>) -> Vec<String> {
    let mut names: Vec<_> = (1..=width).map(|at| format!("column{at}")).collect();
    let colors = colors.unwrap_or_default().iter().zip(CHANNELS);
    for ((at, _), name) in numeric.iter().zip(AXES).chain(colors) {
        names[*at] = name.into();
    }
    names
}

/// Three neighbouring columns of bytes. Of several such runs the greyest wins, since the channels
/// of a colour are more like each other than like an intensity, an alpha or a label.
pub(crate) fn likeliest_colors(columns: &[Column]) -> Option<&[Column]> {
    let all = |run: &[Column], test: fn(f64) -> bool| {
        run.iter().all(|(_, values)| values.iter().copied().all(test))
    };
    let spread = |a: &Column, b: &Column| {
        a.1.iter().zip(&b.1).map(|(a, b)| (a - b).abs()).sum::<f64>() as u64
    };
    columns.windows(3).filter(|run| all(run, is_byte)).min_by_key(|run| {
        (all(run, |value| value <= 1.0), spread(&run[0], &run[1]) + spread(&run[1], &run[2]))
    })
}

/// The whole file has to bear out what its first rows suggested.
pub(crate) fn confirm(builder: &mut Builder) -> Result<(), Fault> {
    /// Fewer points than this may well be a hand-written example.
    const TELLING: usize = 16;
    builder.channels.take_if(|channels| {
        let unit_normals = channels.iter().all(|color| color.iter().sum::<f32>() == 1.0);
        unit_normals || !channels.as_flattened().iter().all(|&value| is_byte(f64::from(value)))
    });
    let points = builder.doubles.as_deref().filter(|it| it.len() >= TELLING).unwrap_or_default();
    if let Some(axis) = (0..3).find(|&axis| counts_rows(points.iter().map(|point| point[axis]))) {
        let axis = AXES[axis];
        refuse!("the column for {axis} only counts the rows: remove it, or name x, y and z");
    }
    Ok(())
}

fn is_byte(value: f64) -> bool {
    value == f64::from(value as u8)
}
