//! The bytes of each point, whether the file is plain or compressed.

use super::header::{COMPRESSION, Header};
use super::laz;
use crate::builder::records_per_block;
use crate::error::{Fault, Place, refuse};
use crate::source::Source;

/// What is needed of each point. Compressed files decode faster for less.
#[derive(Clone, Copy)]
pub(super) struct Wanted {
    /// From its start.
    pub bytes: usize,
    /// Whether to decode more than position, flags, intensity and colour.
    pub all_fields: bool,
}

/// Hands all points to `sink` in order, many at a time, with the bytes that each of them takes.
pub(super) fn for_each_block(
    source: &mut Source,
    header: &Header,
    wanted: Wanted,
    mut sink: impl FnMut(&[u8], usize) -> Result<(), Fault>,
) -> Result<(), Fault> {
    if header.format.is_compressed && header.points > 0 {
        let Some(description) = header.record(COMPRESSION) else {
            let place = Place::Byte(source.offset());
            refuse!(at place, "the points are compressed, but no record says how");
        };
        let Wanted { bytes, all_fields } = wanted;
        let sink = |records: &[u8]| sink(records, bytes);
        return laz::read(source, header, description, bytes, all_fields, sink);
    }
    let block = records_per_block(header.stride);
    for first in (0..header.points).step_by(block) {
        let count = block.min(header.points - first);
        sink(source.take(count * header.stride)?, header.stride)?;
    }
    Ok(())
}
