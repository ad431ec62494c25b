//! The header of PCD 0.5 to 0.7. Only `FIELDS`, a number of points and `DATA` are needed.

use std::str::FromStr;

use objdisc_geometry::{Grid, Viewpoint};

use crate::MAX_LINE_BYTES;
use crate::builder::{Builder, Field, PADDING};
use crate::error::{Fault, Place, quote, refuse};
use crate::limits::check_points;
use crate::scalar::Scalar;
use crate::source::Source;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Encoding {
    Ascii,
    Binary,
    Compressed,
}

pub(super) struct Header {
    fields: Vec<Declared>,
    pub points: usize,
    pub grid: Option<Grid>,
    pub viewpoint: Option<Viewpoint>,
    pub encoding: Encoding,
    end: Place,
}

struct Declared {
    name: String,
    scalar: Scalar,
    /// Columns in text, bytes otherwise.
    length: usize,
}

/// The header's lines, before they are checked against each other.
#[derive(Default)]
struct Entries {
    names: Vec<String>,
    sizes: Option<Vec<u32>>,
    types: Option<Vec<char>>,
    counts: Option<Vec<u32>>,
    width: Option<u64>,
    height: Option<u64>,
    points: Option<u64>,
    viewpoint: Option<Viewpoint>,
}

impl Header {
    pub fn read(source: &mut Source) -> Result<Self, Fault> {
        let mut entries = Entries::default();
        loop {
            let (place, line) = source.header_line("DATA")?;
            let words: Vec<_> =
                line.split_whitespace().take_while(|w| !w.starts_with('#')).collect();
            let Some((key, values)) = words.split_first() else { continue };
            if key.eq_ignore_ascii_case("DATA") {
                return entries.finish(&values.join(" "), place).map_err(|fault| fault.at(place));
            }
            entries.set(key, values).map_err(|fault| fault.at(place))?;
        }
    }

    /// The fields that take up room, with where each begins.
    fn layout(&self, padded: bool) -> impl Iterator<Item = (&Declared, usize)> {
        let present =
            move |field: &&Declared| field.length > 0 && (padded || field.name != PADDING);
        self.fields.iter().filter(present).scan(0, |end, field| {
            *end += field.length;
            Some((field, *end - field.length))
        })
    }

    /// The columns in a row of text, or the bytes in a binary record.
    pub fn record_length(&self, padded: bool) -> usize {
        self.layout(padded).map(|(field, _)| field.length).sum()
    }

    /// The length of the field that begins at `offset`.
    pub fn length_at(&self, offset: usize, padded: bool) -> usize {
        self.layout(padded).find(|&(_, at)| at == offset).map_or(1, |(field, _)| field.length)
    }

    /// A builder for these fields, and the length of a record.
    pub fn builder(&self, padded: bool, keep: &[String]) -> Result<(Builder, usize), Fault> {
        let fields = self.layout(padded).map(|(Declared { name, scalar, .. }, at)| Field {
            name: name.clone(),
            scalar: *scalar,
            at,
        });
        let builder = Builder::new(&fields.collect::<Vec<_>>(), keep);
        Ok((builder.map_err(|fault| fault.at(self.end))?, self.record_length(padded)))
    }
}

impl Entries {
    fn set(&mut self, key: &str, values: &[&str]) -> Result<(), Fault> {
        match key.to_ascii_uppercase().as_str() {
            "VERSION" => {}
            "FIELDS" | "COLUMNS" => self.names = parse(key, values, "names")?,
            "SIZE" => self.sizes = Some(parse(key, values, "whole numbers")?),
            "TYPE" => self.types = Some(parse(key, values, "the letters I, U and F")?),
            "COUNT" => self.counts = Some(parse(key, values, "whole numbers")?),
            "WIDTH" => self.width = Some(parse_count(key, values)?),
            "HEIGHT" => self.height = Some(parse_count(key, values)?),
            "POINTS" => self.points = Some(parse_count(key, values)?),
            "VIEWPOINT" => {
                let [x, y, z, w, i, j, k] = parse(key, values, "numbers")?[..] else {
                    refuse!("VIEWPOINT has {} numbers, but needs 7", values.len());
                };
                self.viewpoint = Some(Viewpoint { position: [x, y, z], orientation: [w, i, j, k] });
            }
            _ => refuse!("{} is no entry of a PCD header, such as FIELDS or DATA", quote(key)),
        }
        Ok(())
    }

    fn finish(self, encoding: &str, end: Place) -> Result<Header, Fault> {
        let encoding = match encoding.to_ascii_lowercase().as_str() {
            "ascii" => Encoding::Ascii,
            "binary" => Encoding::Binary,
            "binary_compressed" => Encoding::Compressed,
            _ => refuse!("DATA is {}, not ascii, binary or binary_compressed", quote(encoding)),
        };
        let height = self.height.unwrap_or(1);
        let area = self.width.map(|width| width * height);
        let points = match (self.points, area) {
            (Some(points), Some(area)) if area != 0 && area != points => {
                refuse!("POINTS is {points}, but WIDTH times HEIGHT is {area}");
            }
            (Some(points), _) | (None, Some(points)) => check_points(points)?,
            (None, None) => refuse!("the header has neither POINTS nor WIDTH"),
        };
        let organized = height > 1 && area.is_some_and(|area| area > 0);
        let height = height as usize;
        let grid = organized.then(|| Grid { width: points / height, height });
        let fields = self.fields(encoding)?;
        Ok(Header { fields, points, grid, viewpoint: self.viewpoint, encoding, end })
    }

    fn fields(&self, encoding: Encoding) -> Result<Vec<Declared>, Fault> {
        let sizes = self.for_each_field("SIZE", &self.sizes, 4)?;
        let types = self.for_each_field("TYPE", &self.types, 'F')?;
        let counts = self.for_each_field("COUNT", &self.counts, 1)?;
        let mut bytes = 0;
        let declare = |(index, name): (usize, &String)| {
            let (letter, size, count) = (types[index], sizes[index], u64::from(counts[index]));
            bytes += count * u64::from(size);
            if bytes > MAX_LINE_BYTES as u64 {
                refuse!("a point has more than the {MAX_LINE_BYTES} bytes that are accepted");
            }
            let scalar = match scalar(letter, size) {
                Some(scalar) => scalar,
                None if name == PADDING && size > 0 => Scalar::U8,
                None => refuse!(
                    "field {} has TYPE {letter:?} and SIZE {size}, but accepted are I and U of 1, \
                     2, 4 or 8 bytes, and F of 4 or 8",
                    quote(name)
                ),
            };
            let length = if encoding == Encoding::Ascii { count } else { count * u64::from(size) };
            Ok(Declared { name: name.clone(), scalar, length: length as usize })
        };
        self.names.iter().enumerate().map(declare).collect()
    }

    fn for_each_field<T: Copy>(
        &self,
        key: &str,
        values: &Option<Vec<T>>,
        default: T,
    ) -> Result<Vec<T>, Fault> {
        let fields = self.names.len();
        let values = values.clone().unwrap_or_else(|| vec![default; fields]);
        if values.len() != fields {
            refuse!("{key} has {} entries, but FIELDS has {fields}", values.len());
        }
        Ok(values)
    }
}

fn scalar(letter: char, size: u32) -> Option<Scalar> {
    Some(match (letter.to_ascii_uppercase(), size) {
        ('I', 1) => Scalar::I8,
        ('I', 2) => Scalar::I16,
        ('I', 4) => Scalar::I32,
        ('I', 8) => Scalar::I64,
        ('U', 1) => Scalar::U8,
        ('U', 2) => Scalar::U16,
        ('U', 4) => Scalar::U32,
        ('U', 8) => Scalar::U64,
        ('F', 4) => Scalar::F32,
        ('F', 8) => Scalar::F64,
        _ => return None,
    })
}

fn parse<T: FromStr>(key: &str, values: &[&str], accepted: &str) -> Result<Vec<T>, Fault> {
    let parse_one = |value: &&str| match value.parse() {
        Ok(value) => Ok(value),
        Err(_) => refuse!("{key} has {}, but takes {accepted}", quote(value)),
    };
    values.iter().map(parse_one).collect()
}

fn parse_count(key: &str, values: &[&str]) -> Result<u64, Fault> {
    let [count] = parse(key, values, "a whole number")?[..] else {
        refuse!("{key} has {} numbers, but needs one", values.len());
    };
    check_points(count).map(|_| count)
}
