//! NumPy's `.npy`, as a cloud or as a table.

mod array;

use objdisc_geometry::{Cloud, Grid};

use self::array::{Array, Element};
use crate::builder::{Builder, Field};
use crate::error::{Fault, Place, refuse};
use crate::limits::check_points;
use crate::scalar::Scalar;
use crate::source::Source;
use crate::unnamed::{self, Column};
use crate::{CloudFile, MAX_COLUMNS, Table};

/// The numbers that a point may have. Wider rows are images or embeddings.
const WIDTHS: std::ops::RangeInclusive<usize> = 3..=16;

/// The rows from which the meaning of the columns is worked out.
const FIRST_ROWS: usize = 128;

pub(crate) fn read_cloud(mut source: Source, keep: &[String]) -> Result<CloudFile, Fault> {
    let array = Array::read_header(&mut source)?;
    array.check_type()?;
    let Some((grid, width)) = shape_as_cloud(&array) else {
        refuse!(
            at Place::Byte(0),
            "the array has the shape {:?}, but a cloud is (points, 3 to 16 numbers), that \
             transposed, (rows, columns, 3 to 16 numbers), or records with x, y and z",
            array.shape
        );
    };
    let points = check_points((grid.width as u64).saturating_mul(grid.height as u64))?;
    let data = array.read_rows(&mut source, is_transposed(&array.shape))?;
    let (fields, stride) = match &array.element {
        Element::Record(fields) => (fields.clone(), array.size),
        &Element::Number(scalar) => (columns(&data, &array, scalar, width), width * array.size),
        Element::Other(_) => (Vec::new(), 1),
    };
    let mut builder = Builder::new(&fields, keep).map_err(|fault| fault.at(Place::Byte(0)))?;
    builder.reserve(points)?;
    builder.push_records(&data, stride, array.order)?;
    if matches!(array.element, Element::Number(_)) {
        unnamed::confirm(&mut builder)?;
    }
    let mut file = builder.finish()?;
    if grid.height > 1 && points > 0 {
        check_organised(&file.cloud, grid)?;
        file.cloud = file.cloud.with_grid(grid)?;
    }
    Ok(file)
}

/// Whether an array is meant as a cloud, rather than as labels, poses or an image.
pub(crate) fn holds_points(mut source: Source) -> Result<bool, Fault> {
    let array = Array::read_header(&mut source)?;
    let is_matrix = matches!(array.shape[..], [3 | 4, 3 | 4]);
    let has_x = match &array.element {
        Element::Record(fields) => fields.iter().any(|it| it.name.eq_ignore_ascii_case("x")),
        _ => true,
    };
    Ok(has_x && !is_matrix && shape_as_cloud(&array).is_some())
}

pub(crate) fn read_table(mut source: Source) -> Result<Table, Fault> {
    let array = Array::read_header(&mut source)?;
    array.check_type()?;
    let (scalar, rows, width) = match (&array.element, &array.shape[..]) {
        (&Element::Number(scalar), &[rows]) => (scalar, rows, 1),
        (&Element::Number(scalar), &[rows, width @ ..=MAX_COLUMNS]) => (scalar, rows, width),
        _ => refuse!("a table is plain numbers in rows of up to {MAX_COLUMNS}, and this is not"),
    };
    check_points((rows as u64).saturating_mul(width as u64))?;
    let data = array.read_rows(&mut source, false)?;
    let cells = data.chunks_exact(array.size);
    let values: Vec<_> = cells.map(|cell| scalar.decode(cell, array.order)).collect();
    if let Some(at) = values.iter().position(|value| !value.is_finite()) {
        refuse!("the value at [{}, {}] is not finite", at / width, at % width);
    }
    Ok(Table { width: if values.is_empty() { 0 } else { width }, values, names: None })
}

fn is_transposed(shape: &[usize]) -> bool {
    matches!(*shape, [rows, columns] if WIDTHS.contains(&rows) && columns > *WIDTHS.end())
}

/// How the points are laid out, and how many elements each has.
fn shape_as_cloud(array: &Array) -> Option<(Grid, usize)> {
    let (height, width, numbers) = match (&array.element, &array.shape[..]) {
        (Element::Record(_), &[points]) => return Some((Grid { width: points, height: 1 }, 1)),
        (Element::Record(_), &[height, width]) => return Some((Grid { width, height }, 1)),
        // These are pictures, and small matrices in a row are poses.
        (Element::Record(_), _) | (Element::Number(Scalar::U8), [_, _, _]) | (_, [_, ..=4, _]) => {
            return None;
        }
        (_, &[numbers, points]) if is_transposed(&array.shape) => (1, points, numbers),
        (_, &[points, numbers]) => (1, points, numbers),
        (_, &[height, width, numbers]) => (height, width, numbers),
        _ => return None,
    };
    WIDTHS.contains(&numbers).then_some((Grid { width, height }, numbers))
}

/// The columns have the meaning that they would have in text, except that a fourth and last one
/// is the intensity, unless it holds whole numbers as labels do.
fn columns(data: &[u8], array: &Array, scalar: Scalar, width: usize) -> Vec<Field> {
    let rows = data.chunks_exact(width * array.size).take(FIRST_ROWS);
    let value = |row: &[u8], at: usize| scalar.decode(&row[at * array.size..], array.order);
    let first: Vec<Column> =
        (0..width).map(|at| (at, rows.clone().map(|row| value(row, at)).collect())).collect();
    let numeric = unnamed::without_counter(&first);
    let mut names = unnamed::names(width, numeric, unnamed::likeliest_colors(&numeric[3..]));
    if let [_, _, _, (at, values)] = numeric
        && values.iter().any(|value| value.fract() != 0.0)
    {
        names[*at] = "intensity".into();
    }
    names
        .into_iter()
        .zip(0..)
        .map(|(name, at)| Field { name, scalar, at: at * array.size })
        .collect()
}

/// A batch of clouds has the same shape as one organised cloud, but its rows are unrelated.
fn check_organised(cloud: &Cloud, grid: Grid) -> Result<(), Fault> {
    let points = cloud.points();
    let apart = |a: usize, b: usize| -> f32 {
        (0..3).map(|axis| (points[a][axis] - points[b % points.len()][axis]).abs()).sum()
    };
    let sample = (0..points.len() - grid.width).step_by(points.len() / 1000 + 1);
    let (mut near, mut far) = (0, 0);
    for at in sample {
        let (below, across) = (apart(at, at + grid.width), apart(at, at + grid.width * 4 / 3));
        (near, far) = (near + usize::from(below < across), far + usize::from(below > across));
    }
    if far * 3 > near && far > 20 {
        refuse!("the array holds {} separate clouds: save each as a file", grid.height);
    }
    Ok(())
}
