//! PLY in ASCII and both byte orders. The vertices are the cloud; faces are only passed over.

mod camera;
mod header;
mod write;

pub use write::write_ply;

use objdisc_geometry::Grid;

use self::header::{Element, Encoding, Header, Property};
use crate::CloudFile;
use crate::builder::{Builder, Field};
use crate::error::{Fault, Place, quote, refuse};
use crate::limits::check_points;
use crate::scalar::ByteOrder;
use crate::source::Source;
use crate::text::{Dialect, Rows};

pub(crate) fn read(mut source: Source, keep: &[String]) -> Result<CloudFile, Fault> {
    let Header { encoding, elements, mut grid } = Header::read(&mut source)?;
    let end = Place::Line(source.lines());
    let (mut file, mut viewpoint) = (None, None);
    for element in &elements {
        if element.name.eq_ignore_ascii_case("vertex") && file.is_none() {
            let vertices = read_vertices(&mut source, element, encoding, keep);
            file = Some(vertices.map_err(|fault| fault.at(end))?);
        } else if element.name == "camera" && element.count == 1 && !element.properties.is_empty() {
            let mut values = Vec::new();
            read_record(&mut source, element, encoding, &mut values)?;
            let value = |name: &str| {
                element.scalars().position(|scalar| scalar.name == name).map(|at| values[at])
            };
            viewpoint = camera::viewpoint(value);
            grid = grid.or(camera::grid(value));
        } else {
            skip(&mut source, element, encoding)?;
        }
    }
    let Some(mut file) = file else { refuse!(at end, "the header has no element 'vertex'") };
    if let Some(viewpoint) = viewpoint {
        file.cloud = file.cloud.with_viewpoint(viewpoint);
    }
    // A range image that lists only its valid points does not fill its grid.
    let fills = |grid: &Grid| grid.width.checked_mul(grid.height) == Some(file.cloud.len());
    if let Some(grid) = grid.filter(|grid| grid.height > 1 && fills(grid)) {
        file.cloud = file.cloud.with_grid(grid)?;
    }
    Ok(file)
}

fn read_vertices(
    source: &mut Source,
    element: &Element,
    encoding: Encoding,
    keep: &[String],
) -> Result<CloudFile, Fault> {
    let count = check_points(element.count)?;
    let fixed_order = match encoding {
        Encoding::Binary(order) if element.record_size().is_some() => Some(order),
        _ => None,
    };
    let (mut fields, mut length) = (Vec::new(), 0);
    for Property { name, scalar, .. } in element.scalars() {
        fields.push(Field { name: name.clone(), scalar: *scalar, at: length });
        length += if fixed_order.is_some() { scalar.size() } else { 1 };
    }
    let mut builder = Builder::new(&fields, keep)?;
    let columns = builder.columns();
    let first_list = element.properties.iter().position(|property| property.length.is_some());
    let before_lists = first_list.is_none_or(|list| columns.iter().all(|&column| column < list));

    if let Some(order) = fixed_order {
        builder.read_records(source, count, length, order)?;
    } else if encoding == Encoding::Ascii && before_lists {
        let rows = Rows::plain(&columns, first_list.map_or(length..=length, |at| at..=usize::MAX));
        rows.read_exactly(source, count, |values| builder.push_rows(values, &columns))?;
    } else {
        let (all, mut values) = (Vec::from_iter(0..length), Vec::new());
        for _ in 0..count {
            read_record(source, element, encoding, &mut values)?;
            builder.push_rows(&values, &all)?;
        }
    }
    builder.finish()
}

/// Passes over an element, which shows whether the file is whole.
fn skip(source: &mut Source, element: &Element, encoding: Encoding) -> Result<(), Fault> {
    match (encoding, element.record_size()) {
        (_, Some(0)) => Ok(()),
        (Encoding::Ascii, _) => {
            let count = usize::try_from(element.count).unwrap_or(usize::MAX);
            Rows::plain(&[], 0..=usize::MAX).read_exactly(source, count, |_| Ok(()))
        }
        (Encoding::Binary(_), Some(size)) => source.skip(element.count.saturating_mul(size as u64)),
        (Encoding::Binary(_), None) => {
            let mut values = Vec::new();
            (0..element.count).try_for_each(|_| read_record(source, element, encoding, &mut values))
        }
    }
}

/// Replaces `values` with the scalars of the next record, passing over its lists.
fn read_record(
    source: &mut Source,
    element: &Element,
    encoding: Encoding,
    values: &mut Vec<f64>,
) -> Result<(), Fault> {
    values.clear();
    match encoding {
        Encoding::Binary(order) => read_binary_record(source, element, order, values),
        Encoding::Ascii => loop {
            let end = Place::Line(source.lines() + 1);
            match source.line()? {
                None => refuse!(at end, "the file is cut short in {}", quote(&element.name)),
                Some((_, line)) if Dialect::PLAIN.is_blank(line) => {}
                Some((place, line)) => {
                    return parse_record(line, element, values).map_err(|fault| fault.at(place));
                }
            }
        },
    }
}

fn read_binary_record(
    source: &mut Source,
    element: &Element,
    order: ByteOrder,
    values: &mut Vec<f64>,
) -> Result<(), Fault> {
    for Property { scalar, length, .. } in &element.properties {
        let first = length.unwrap_or(*scalar);
        let value = first.decode(source.take(first.size())?, order);
        match length {
            None => values.push(value),
            Some(_) if value >= 0.0 => {
                source.skip((value as u64).saturating_mul(scalar.size() as u64))?;
            }
            Some(_) => refuse!(at Place::Byte(source.offset()), "a list has {value} entries"),
        }
    }
    Ok(())
}

fn parse_record(line: &[u8], element: &Element, values: &mut Vec<f64>) -> Result<(), Fault> {
    let mut cells = Dialect::PLAIN.cells(line);
    for property in &element.properties {
        let Some(value) = cells.next().and_then(|cell| Dialect::PLAIN.number(cell)) else {
            refuse!("{} has no number for {}", quote(line), quote(&property.name));
        };
        match property.length {
            None => values.push(value),
            Some(_) => cells.by_ref().take(value as usize).for_each(drop),
        }
    }
    Ok(())
}
