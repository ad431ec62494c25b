//! The header of a `.npy` file, which the `npyz` crate parses, and its elements in row order.

use std::borrow::Cow;

use npyz::{DType, Endianness, NpyHeader, Order, TypeChar, TypeStr};

use crate::builder::Field;
use crate::error::{Fault, Place, contain, quote, refuse};
use crate::scalar::{ByteOrder, Scalar, array};
use crate::source::Source;

/// What NumPy itself accepts by default.
const MAX_HEADER_BYTES: usize = 10_000;

/// The parser's time doubles with each level of brackets. Records of arrays need four.
const MAX_NESTING: i32 = 6;

pub(super) enum Element {
    Number(Scalar),
    Record(Vec<Field>),
    /// A type that cannot be read, as NumPy describes it.
    Other(String),
}

pub(super) struct Array {
    pub shape: Vec<usize>,
    pub element: Element,
    /// The bytes of an element.
    pub size: usize,
    pub order: ByteOrder,
    column_major: bool,
}

impl Array {
    pub fn read_header(source: &mut Source) -> Result<Self, Fault> {
        let header = parse(source).map_err(|fault| fault.at(Place::Byte(0)))?;
        let dtype = header.dtype();
        let mut types = Vec::new();
        let element = match &dtype {
            DType::Plain(kind) => {
                types.push(kind);
                scalar(kind).map(Element::Number)
            }
            DType::Record(members) => Some(Element::Record(fields(members, &mut types))),
            DType::Array(..) => None,
        };
        let has = |order| types.iter().any(|kind| kind.endianness() == order);
        let order = if has(Endianness::Big) { ByteOrder::Big } else { ByteOrder::Little };
        let mixed = has(Endianness::Big) && has(Endianness::Little);
        let size = dtype.num_bytes().unwrap_or(0);
        let element = element.filter(|_| size > 0 && !mixed);
        let element = element.unwrap_or_else(|| Element::Other(dtype.descr()));
        let shape = header.shape().iter().map(|&n| usize::try_from(n).unwrap_or(usize::MAX));
        let column_major = header.order() == Order::Fortran;
        Ok(Self { shape: shape.collect(), element, size, order, column_major })
    }

    pub fn check_type(&self) -> Result<(), Fault> {
        if let Element::Other(name) = &self.element {
            let name = quote(name.trim_matches('\''));
            refuse!(at Place::Byte(0), "the type is {name}: save the array as float32 or float64");
        }
        Ok(())
    }

    /// The elements with the last index running fastest, or if `transposed` the first.
    pub fn read_rows<'a>(
        &self,
        source: &'a mut Source,
        transposed: bool,
    ) -> Result<Cow<'a, [u8]>, Fault> {
        let count = self.shape.iter().fold(1, |count: usize, &length| count.saturating_mul(length));
        let data = source.take(count.saturating_mul(self.size))?;
        if self.column_major == transposed || count == 0 {
            return Ok(Cow::Borrowed(data));
        }
        // Either way, the axes are stored in the reverse of the order that is wanted.
        let mut lengths = self.shape.clone();
        if !transposed {
            lengths.reverse();
        }
        let stored_at = |index: usize| {
            let step = |(rest, at), length: &usize| (rest / length, at * length + rest % length);
            lengths.iter().fold((index, 0), step).1 * self.size
        };
        let mut rows = Vec::with_capacity(data.len());
        (0..count).for_each(|index| rows.extend_from_slice(&data[stored_at(index)..][..self.size]));
        Ok(Cow::Owned(rows))
    }
}

fn parse(source: &mut Source) -> Result<NpyHeader, Fault> {
    let length = match source.peek(12)? {
        start @ [0x93, _, _, _, _, _, 1, _, _, _, _, _] => {
            10 + usize::from(u16::from_le_bytes(array(start, 8)))
        }
        start @ [0x93, _, _, _, _, _, _, _, _, _, _, _] => {
            (u32::from_le_bytes(array(start, 8)) as usize).saturating_add(12)
        }
        _ => refuse!("this does not begin as a NumPy file does"),
    };
    if length > MAX_HEADER_BYTES {
        refuse!("the header has {length} bytes, but at most {MAX_HEADER_BYTES} are accepted");
    }
    let bytes = source.take(length)?;
    let mut depths = bytes[10..].iter().scan(0, |depth, byte| {
        *depth += i32::from(b"([{".contains(byte)) - i32::from(b")]}".contains(byte));
        Some(*depth)
    });
    if depths.any(|depth| depth > MAX_NESTING) {
        refuse!("the array's type is nested too deeply");
    }
    match contain(|| NpyHeader::from_reader(bytes).ok()) {
        Some(header) => Ok(header),
        None => refuse!("the NumPy header is damaged"),
    }
}

/// The members that are plain numbers, whose types are added to `types`.
fn fields<'a>(members: &'a [npyz::Field], types: &mut Vec<&'a TypeStr>) -> Vec<Field> {
    let (mut fields, mut at) = (Vec::new(), 0_usize);
    for member in members {
        if let DType::Plain(kind) = &member.dtype
            && let Some(scalar) = scalar(kind)
        {
            types.push(kind);
            fields.push(Field { name: member.name.clone(), scalar, at });
        }
        at = at.saturating_add(member.dtype.num_bytes().unwrap_or(0));
    }
    fields
}

fn scalar(kind: &TypeStr) -> Option<Scalar> {
    Some(match (kind.type_char(), kind.size_field()) {
        (TypeChar::Float, 4) => Scalar::F32,
        (TypeChar::Float, 8) => Scalar::F64,
        (TypeChar::Int, 1) => Scalar::I8,
        (TypeChar::Int, 2) => Scalar::I16,
        (TypeChar::Int, 4) => Scalar::I32,
        (TypeChar::Int, 8) => Scalar::I64,
        (TypeChar::Uint | TypeChar::Bool, 1) => Scalar::U8,
        (TypeChar::Uint, 2) => Scalar::U16,
        (TypeChar::Uint, 4) => Scalar::U32,
        (TypeChar::Uint, 8) => Scalar::U64,
        _ => return None,
    })
}
