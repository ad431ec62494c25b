//! LAS 1.0 to 1.4 with point formats 0 to 10, plain or compressed as LAZ.

mod extra;
mod header;
mod laz;
mod records;
mod units;
mod write;

pub(crate) use write::extension_of;
pub use write::write_las;

use objdisc_geometry::Cloud;

use self::header::{FLAGS_AT, Header};
use self::records::Wanted;
use self::units::Units;
use crate::CloudFile;
use crate::builder::Builder;
use crate::error::{Fault, IN_DEGREES, Place, refuse};
use crate::scalar::ByteOrder;
use crate::source::Source;

pub(crate) fn read(mut source: Source, keep: &[String]) -> Result<CloudFile, Fault> {
    let mut header = Header::read(&mut source)?;
    let mut builder = Builder::new(&header.fields(), keep)?;
    read_points(&mut source, &header, &mut builder, !keep.is_empty())?;
    header.read_trailer(&mut source)?;
    let mut file = builder.finish()?;
    for (name, values) in keep.iter().zip(&mut file.kept) {
        if let Some(axis) = ["x", "y", "z"].iter().position(|x| name.eq_ignore_ascii_case(x)) {
            let (scale, offset) = (header.scales()[axis], header.offsets()[axis]);
            values.iter_mut().for_each(|value| *value = *value * scale + offset);
        } else if name.eq_ignore_ascii_case("classification") && !header.format.is_extended {
            // The upper three bits are flags.
            values.iter_mut().for_each(|value| *value %= 32.0);
        }
    }
    Ok(CloudFile { cloud: in_one_unit(file.cloud, Units::of(&header))?, ..file })
}

/// A withheld point is a deleted one. It keeps its place, with no position.
fn read_points(
    source: &mut Source,
    header: &Header,
    builder: &mut Builder,
    all_fields: bool,
) -> Result<(), Fault> {
    let ends = builder.picks().into_iter().map(|pick| pick.at + pick.scalar.size());
    let wanted = Wanted { bytes: ends.fold(FLAGS_AT + 1, usize::max), all_fields };
    if !header.format.is_compressed {
        source.expect(header.points, header.stride)?;
        builder.reserve(header.points)?;
    }
    let (scales, offsets, withheld) = (header.scales(), header.offsets(), header.withheld_bit());
    records::for_each_block(source, header, wanted, |records, stride| {
        builder.push_records(records, stride, ByteOrder::Little)?;
        let positions = builder.doubles.iter_mut().flat_map(|all| all.iter_mut().rev());
        for (position, record) in positions.zip(records.chunks_exact(stride).rev()) {
            *position = match record[FLAGS_AT] & withheld {
                0 => std::array::from_fn(|axis| position[axis] * scales[axis] + offsets[axis]),
                _ => [f64::NAN; 3],
            };
        }
        Ok(())
    })
}

fn in_one_unit(cloud: Cloud, units: Units) -> Result<Cloud, Fault> {
    // Files that were projected but kept their old coordinate system are common.
    let could_be_degrees = || !cloud.positions().any(|[x, y, _]| x.abs().max(y.abs()) > 360.0);
    let cloud = match units {
        Units::Degrees if could_be_degrees() => refuse!(at Place::Byte(0), "{IN_DEGREES}"),
        Units::Degrees | Units::Unknown => cloud,
        Units::Projected { .. } => cloud.with_up([0.0, 0.0, 1.0])?,
    };
    Ok(match units.z_unit() {
        Some(unit) => cloud.with_z_unit(unit)?,
        None => cloud,
    })
}
