//! The header of a PLY file: its encoding, and the properties of each element.

use objdisc_geometry::Grid;

use crate::error::{Fault, quote, refuse};
use crate::scalar::{ByteOrder, Scalar};
use crate::source::Source;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Encoding {
    Ascii,
    Binary(ByteOrder),
}

pub(super) struct Header {
    pub encoding: Encoding,
    pub elements: Vec<Element>,
    /// From `obj_info num_cols` and `num_rows`, as range scanners and PCL write them.
    pub grid: Option<Grid>,
}

pub(super) struct Element {
    pub name: String,
    pub count: u64,
    pub properties: Vec<Property>,
}

pub(super) struct Property {
    pub name: String,
    pub scalar: Scalar,
    /// For a list, the type of its length.
    pub length: Option<Scalar>,
}

impl Element {
    /// The properties that are not lists.
    pub fn scalars(&self) -> impl Iterator<Item = &Property> {
        self.properties.iter().filter(|property| property.length.is_none())
    }

    /// The bytes in a binary record, unless a list makes them vary.
    pub fn record_size(&self) -> Option<usize> {
        self.properties.iter().map(|p| p.length.is_none().then(|| p.scalar.size())).sum()
    }
}

impl Header {
    pub fn read(source: &mut Source) -> Result<Self, Fault> {
        let (place, magic) = source.header_line("end_header")?;
        if !magic.trim().eq_ignore_ascii_case("ply") {
            refuse!(at place, "a PLY file begins with 'ply', not {}", quote(magic));
        }
        let (mut encoding, mut elements, mut width, mut height) = (None, Vec::new(), None, None);
        loop {
            let (place, line) = source.header_line("end_header")?;
            match line.split_whitespace().collect::<Vec<_>>()[..] {
                ["format", name, ..] => {
                    encoding = Some(parse_encoding(name).map_err(|f| f.at(place))?)
                }
                ["element", ref words @ ..] => {
                    elements.push(parse_element(words).map_err(|fault| fault.at(place))?);
                }
                ["property", ref words @ ..] => match elements.last_mut() {
                    Some(Element { properties, .. }) => {
                        properties.push(parse_property(words).map_err(|fault| fault.at(place))?);
                    }
                    None => refuse!(at place, "a property comes before any element"),
                },
                ["obj_info", "num_cols", count] => width = count.parse().ok(),
                ["obj_info", "num_rows", count] => height = count.parse().ok(),
                ["end_header", ..] => {
                    let Some(encoding) = encoding else {
                        refuse!(at place, "the header has no format line");
                    };
                    let grid = width.zip(height).map(|(width, height)| Grid { width, height });
                    return Ok(Self { encoding, elements, grid });
                }
                // Some exporters leave the word out of their comments, but not among the elements.
                _ if elements.is_empty() => {}
                [] | ["comment" | "obj_info", ..] => {}
                _ => refuse!(at place, "{} is no element, property or comment", quote(line)),
            }
        }
    }
}

fn parse_encoding(name: &str) -> Result<Encoding, Fault> {
    Ok(match name {
        "ascii" => Encoding::Ascii,
        "binary_little_endian" => Encoding::Binary(ByteOrder::Little),
        "binary_big_endian" => Encoding::Binary(ByteOrder::Big),
        _ => refuse!(
            "the format is {}, not ascii, binary_little_endian or binary_big_endian",
            quote(name)
        ),
    })
}

fn parse_element(words: &[&str]) -> Result<Element, Fault> {
    if let [name, count] = *words
        && let Ok(count) = count.parse()
    {
        return Ok(Element { name: name.to_owned(), count, properties: Vec::new() });
    }
    refuse!("an element needs a name and a count, not {}", quote(words.join(" ")))
}

fn parse_property(words: &[&str]) -> Result<Property, Fault> {
    let (length, scalar, name) = match *words {
        ["list", length, scalar, ref name @ ..] => (Some(parse_scalar(length)?), scalar, name),
        [scalar, ref name @ ..] if !name.is_empty() => (None, scalar, name),
        _ => refuse!("a property needs a type and a name, not {}", quote(words.join(" "))),
    };
    Ok(Property { name: name.join(" "), scalar: parse_scalar(scalar)?, length })
}

fn parse_scalar(name: &str) -> Result<Scalar, Fault> {
    Ok(match name {
        "char" | "int8" => Scalar::I8,
        "uchar" | "uint8" | "bool" => Scalar::U8,
        "short" | "int16" => Scalar::I16,
        "ushort" | "uint16" => Scalar::U16,
        "int" | "int32" => Scalar::I32,
        "uint" | "uint32" => Scalar::U32,
        "int64" => Scalar::I64,
        "uint64" => Scalar::U64,
        "float" | "float32" => Scalar::F32,
        "double" | "float64" => Scalar::F64,
        _ => refuse!("{} is no PLY type, such as uchar, int, float or double", quote(name)),
    })
}
