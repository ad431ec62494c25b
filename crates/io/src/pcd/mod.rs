//! The Point Cloud Library's own format, in its three encodings.

mod header;
mod lzf;
mod write;

pub use write::write_pcd;

use self::header::{Encoding, Header};
use crate::CloudFile;
use crate::builder::{Builder, records_per_block};
use crate::error::{Fault, Place, refuse};
use crate::scalar::{ByteOrder, array};
use crate::source::{Lines, Source};
use crate::text::{Dialect, Rows};

pub(crate) fn read(mut source: Source, keep: &[String]) -> Result<CloudFile, Fault> {
    let header = Header::read(&mut source)?;
    let builder = match header.encoding {
        _ if header.points == 0 => header.builder(true, keep)?.0,
        Encoding::Ascii => read_ascii(&mut source, &header, keep)?,
        Encoding::Binary => {
            let (mut builder, stride) = header.builder(true, keep)?;
            builder.read_records(&mut source, header.points, stride, ByteOrder::Little)?;
            builder
        }
        Encoding::Compressed => read_compressed(&mut source, &header, keep)?,
    };
    let mut file = builder.finish()?;
    if let Some(viewpoint) = header.viewpoint {
        file.cloud = file.cloud.with_viewpoint(viewpoint);
    }
    if let Some(grid) = header.grid {
        file.cloud = file.cloud.with_grid(grid)?;
    }
    Ok(file)
}

fn read_ascii(source: &mut Source, header: &Header, keep: &[String]) -> Result<Builder, Fault> {
    // Writers disagree on whether padding is spelled out.
    let first = Lines(source.peek_lines(128)?).next().unwrap_or_default();
    let padded = Dialect::PLAIN.cells(first).count() != header.record_length(false);
    let (mut builder, width) = header.builder(padded, keep)?;
    let columns = builder.columns();
    let rows = Rows::plain(&columns, width..=width);
    rows.read_exactly(source, header.points, |values| builder.push_rows(values, &columns))?;
    while let Some((place, line)) = source.line()? {
        if !Dialect::PLAIN.is_blank(line) {
            refuse!(at place, "the header gives {} points, but more follow", header.points);
        }
    }
    Ok(builder)
}

/// The payload holds all of one field, then all of the next.
fn read_compressed(
    source: &mut Source,
    header: &Header,
    keep: &[String],
) -> Result<Builder, Fault> {
    let (place, points) = (Place::Byte(source.offset()), header.points);
    let sizes = source.take(8)?;
    let [packed, size] = [0, 4].map(|at| u64::from(u32::from_le_bytes(array(sizes, at))));
    // PCL leaves padding out of the payload, and pypcd keeps it.
    let padded = size != points as u64 * header.record_length(false) as u64;
    let (mut builder, stride) = header.builder(padded, keep)?;
    let needed = points as u64 * stride as u64;
    if size != needed {
        refuse!(at place, "the data expands to {size} bytes, but {points} points need {needed}");
    }
    let mut expander = lzf::Expander::new(source, packed, size)?;
    builder.reserve(points)?;

    let mut position = 0;
    let picks = builder.picks();
    for same in picks.chunk_by(|a, b| a.at == b.at) {
        let (start, length) = (same[0].at * points, header.length_at(same[0].at, padded));
        expander.skip(start - position)?;
        for first in (0..points).step_by(records_per_block(length)) {
            let values = expander.take((points - first).min(records_per_block(length)) * length)?;
            for mut pick in same.iter().copied() {
                pick.at = 0;
                builder.set_field(pick, first, values, length, ByteOrder::Little)?;
            }
        }
        position = start + points * length;
    }
    expander.skip(size as usize - position)?;
    expander.finish()?;
    Ok(builder)
}
