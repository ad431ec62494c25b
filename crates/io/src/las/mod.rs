//! LAS 1.0 to 1.4 with point formats 0 to 10, plain or compressed as LAZ.

mod header;
mod laz;

use self::header::Header;
use crate::CloudFile;
use crate::builder::Builder;
use crate::error::Fault;
use crate::scalar::ByteOrder;
use crate::source::Source;

pub(crate) fn read(mut source: Source, keep: &[String]) -> Result<CloudFile, Fault> {
    let header = Header::read(&mut source)?;
    let mut builder = Builder::new(&header.fields(), keep)?;
    match &header.compression {
        _ if header.points == 0 => {}
        Some(description) => laz::read(&mut source, &header, description, keep, &mut builder)?,
        None => {
            builder.read_records(&mut source, header.points, header.stride, ByteOrder::Little)?
        }
    }
    for position in builder.doubles.iter_mut().flatten() {
        *position = std::array::from_fn(|axis| header.coordinate(axis, position[axis]));
    }
    let mut file = builder.finish()?;
    for (name, values) in keep.iter().zip(&mut file.kept) {
        if let Some(axis) = ["x", "y", "z"].iter().position(|x| name.eq_ignore_ascii_case(x)) {
            values.iter_mut().for_each(|value| *value = header.coordinate(axis, *value));
        } else if name.eq_ignore_ascii_case("classification") && !header.is_extended() {
            // The upper three bits are flags.
            values.iter_mut().for_each(|value| *value %= 32.0);
        }
    }
    Ok(file)
}
