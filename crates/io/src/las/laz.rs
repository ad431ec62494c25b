//! The compressed points of a LAZ file, a chunk to a thread.
//!
//! The `laz` crate does the arithmetic decoding. It trusts every size that it meets, so each is
//! checked here first.

use std::io::{self, Cursor, Read};

use laz::laszip::ChunkTable;
use laz::record::{
    LayeredPointRecordDecompressor, RecordDecompressor, SequentialPointRecordDecompressor,
};
use laz::{DecompressionSelection, LazItemRecordBuilder, LazItemType, LazVlr};
use rayon::prelude::*;

use super::header::Header;
use crate::error::{Fault, Place, contain, refuse};
use crate::scalar::array;
use crate::source::Source;

/// Every byte of a point gets statistical models of several kilobytes.
const MAX_POINT_BYTES: usize = 1024;

/// The chunks that are held decompressed at a time.
const BATCH: usize = 32;

/// The place of the GPS times among a chunk's layers.
const TIME_LAYER: usize = 8;

/// Points that are compressed together.
struct Chunk<'a> {
    bytes: &'a [u8],
    points: usize,
    place: Place,
}

struct Codec {
    description: LazVlr,
    layered: bool,
    selection: DecompressionSelection,
    stride: usize,
    /// The bytes at the start of each point that hold everything wanted.
    kept: usize,
}

/// Hands the first `kept` bytes of each point to `sink`. It consumes nothing of the source.
pub(super) fn read(
    source: &mut Source,
    header: &Header,
    description: &[u8],
    kept: usize,
    all_fields: bool,
    mut sink: impl FnMut(&[u8]) -> Result<(), Fault>,
) -> Result<(), Fault> {
    let start = source.offset();
    let codec = Codec::new(header, description, all_fields, kept);
    let codec = codec.map_err(|fault| fault.at(Place::Byte(start)))?;
    let data = source.peek(usize::try_from(source.remaining()).unwrap_or(usize::MAX))?;
    let chunks = match description {
        // The oldest compressor has no chunks.
        [1, 0, ..] => vec![Chunk { bytes: data, points: header.points, place: Place::Byte(start) }],
        _ => split(data, start, header, &codec.description)?,
    };
    for batch in chunks.chunks(BATCH) {
        let decoded: Vec<_> = batch.par_iter().map(|chunk| codec.decode(chunk)).collect();
        for (chunk, records) in batch.iter().zip(decoded) {
            let Some(records) = records else {
                refuse!(at chunk.place, "the compressed points that begin here are damaged");
            };
            sink(&records)?;
        }
    }
    Ok(())
}

/// Cuts `data`, which begins at `start` in the file, as its chunk table says.
fn split<'a>(
    data: &'a [u8],
    start: u64,
    header: &Header,
    description: &LazVlr,
) -> Result<Vec<Chunk<'a>>, Fault> {
    let variable = description.uses_variable_size_chunks();
    let Some((mut rest, table)) = chunk_table(data, start, variable) else {
        refuse!(at Place::Byte(start + data.len() as u64), "the file is cut short, or its chunk table is damaged");
    };
    let (mut chunks, mut left, mut offset) = (Vec::new(), header.points, start + 8);
    for entry in table.as_ref() {
        let place = Place::Byte(offset);
        let Some(bytes) = usize::try_from(entry.byte_count).ok().and_then(|n| rest.split_off(..n))
        else {
            refuse!(at place, "a chunk has {} bytes, but {} are left", entry.byte_count, rest.len());
        };
        let points = if variable { entry.point_count } else { description.chunk_size().into() };
        let points = points.min(left as u64) as usize;
        chunks.extend((points > 0).then_some(Chunk { bytes, points, place }));
        (left, offset) = (left - points, offset + entry.byte_count);
    }
    if left > 0 {
        refuse!(at Place::Byte(offset), "the chunks lack {left} of the {} points", header.points);
    }
    Ok(chunks)
}

/// The bytes of all chunks, and the table that follows them.
fn chunk_table(data: &[u8], start: u64, variable: bool) -> Option<(&[u8], ChunkTable)> {
    let (pointer, rest) = data.split_first_chunk()?;
    // A writer that could not seek leaves -1, and puts the pointer last.
    let pointer = if *pointer == [0xFF; 8] { rest.last_chunk()? } else { pointer };
    let length = u64::from_le_bytes(*pointer).checked_sub(start + 8)?;
    let (chunks, table) = rest.split_at_checked(usize::try_from(length).ok()?)?;
    let count = u32::from_le_bytes(array(table.get(..8)?, 4));
    // Each chunk begins with a whole point.
    if count as usize > chunks.len() / 20 + 1 || is_impossible(&table[8..]) {
        return None;
    }
    Some((chunks, contain(|| ChunkTable::read(&mut Cursor::new(table), variable).ok())?))
}

impl Codec {
    fn new(header: &Header, bytes: &[u8], all_fields: bool, kept: usize) -> Result<Self, Fault> {
        let stride = header.stride;
        if stride > MAX_POINT_BYTES {
            refuse!(
                "a compressed point has {stride} bytes, but at most {MAX_POINT_BYTES} are accepted"
            );
        }
        let description = match LazVlr::from_buffer(bytes) {
            Ok(description) => description,
            Err(cause) => refuse!("the description of the compression is damaged: {cause}"),
        };
        let items = description.items();
        let standard = |kind| LazItemRecordBuilder::new().add_item(kind).build()[0].size();
        let layered = header.format.is_extended;
        let first = if layered { LazItemType::Point14 } else { LazItemType::Point10 };
        let consistent = items.iter().map(|item| usize::from(item.size())).sum::<usize>() == stride
            && items
                .iter()
                .all(|item| item.size() > 0 && item.size() == standard(item.item_type()))
            && items[0].item_type() == first;
        if !consistent {
            refuse!("the compression is described for other points than the header's");
        }
        let selection = match all_fields {
            true => DecompressionSelection::all(),
            false => {
                let usual = DecompressionSelection::base().decompress_z().decompress_flags();
                usual.decompress_intensity().decompress_rgb()
            }
        };
        Ok(Self { description, layered, selection, stride, kept })
    }

    /// The wanted bytes of each point, unless the chunk is damaged.
    fn decode(&self, chunk: &Chunk) -> Option<Vec<u8>> {
        contain(|| {
            if self.layered {
                self.check_layers(chunk)?;
                self.run(
                    LayeredPointRecordDecompressor::new(Cursor::new(chunk.bytes)),
                    chunk.points,
                )
            } else {
                if is_impossible(chunk.bytes.get(self.stride..)?) {
                    return None;
                }
                let input = Shallow { bytes: chunk.bytes, base: stack_position() };
                self.run(SequentialPointRecordDecompressor::new(input), chunk.points)
            }
        })
    }

    fn run<R>(&self, mut decoder: impl RecordDecompressor<R>, points: usize) -> Option<Vec<u8>> {
        decoder.set_fields_from(self.description.items()).ok()?;
        decoder.set_selection(self.selection);
        // The count is only a claim, so memory grows with the points that really come.
        let (mut records, mut record) = (Vec::new(), vec![0; self.stride]);
        for _ in 0..points {
            decoder.decompress_next(&mut record).ok()?;
            records.try_reserve(self.kept).ok()?;
            records.extend_from_slice(&record[..self.kept]);
        }
        Some(records)
    }

    /// A layered chunk is its first point, a count, the size of each layer, and the layers.
    fn check_layers(&self, chunk: &Chunk) -> Option<()> {
        let layers = self.description.items().iter().map(|item| match item.item_type() {
            LazItemType::Point14 => 9,
            LazItemType::RGBNIR14 => 2,
            LazItemType::Byte14(bytes) => usize::from(bytes),
            _ => 1,
        });
        let after_count = chunk.bytes.get(self.stride + 4..)?;
        let (sizes, mut rest) = after_count.split_at_checked(4 * layers.sum::<usize>())?;
        sizes.as_chunks().0.iter().enumerate().try_for_each(|(index, &size)| {
            let layer = rest.split_off(..u32::from_le_bytes(size) as usize)?;
            // A layer is decoded from a private copy, where `Shallow` could not guard the stack.
            let recurses =
                index == TIME_LAYER && memchr::memmem::find(layer, &[0xFF; 16]).is_some();
            (!is_impossible(layer) && !recurses).then_some(())
        })
    }
}

/// Whether an arithmetic code begins outside its range, which would lead the decoder out of its
/// tables.
fn is_impossible(code: &[u8]) -> bool {
    code.starts_with(&[0xFF; 4])
}

/// Input that ends when the stack grows deep. The decoder of GPS times calls itself for a symbol
/// that sound data never repeats, and a run of 0xFF would overflow the stack.
struct Shallow<'a> {
    bytes: &'a [u8],
    base: usize,
}

impl Read for Shallow<'_> {
    #[inline]
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.read_exact(buffer).map(|()| buffer.len())
    }

    #[inline]
    fn read_exact(&mut self, buffer: &mut [u8]) -> io::Result<()> {
        const DEEPEST: usize = 1 << 17;
        if stack_position().abs_diff(self.base) > DEEPEST {
            return Err(io::ErrorKind::InvalidData.into());
        }
        self.bytes.read_exact(buffer)
    }
}

#[inline]
fn stack_position() -> usize {
    let marker = 0_u8;
    std::ptr::from_ref(&marker).addr()
}
