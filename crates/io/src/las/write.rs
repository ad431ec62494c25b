//! A copy of a LAS or LAZ file, with labels as extra dimensions.

use std::io::{self, Cursor, Write};
use std::path::Path;

use las::raw::header::Evlr;
use las::raw::vlr::RecordLength;
use las::raw::{self, Vlr};
use laz::{LazVlr, LazVlrBuilder, ParLasZipCompressor};

use super::extra::{EXTRA_BYTES, ExtraBytes, set_text};
use super::header::{COMPRESSION, Header, RecordId, is_record};
use super::records::{Wanted, for_each_block};
use crate::error::{Fault, refuse};
use crate::source::{Source, parse_file};
use crate::write::check_labels;
use crate::{Error, write_atomically};

const WAVEFORMS: RecordId = ("LASF_Spec", 65535);

/// Records that the copy makes anew, and COPC's index, whose chunks it does not keep.
const NOT_COPIED: [RecordId; 4] = [COMPRESSION, EXTRA_BYTES, ("copc", 1), ("copc", 1000)];

/// Copies the LAS or LAZ file `input` to `path`, whole or not at all, with a signed 32-bit extra
/// dimension for each of `labels`.
///
/// The version, point format, compression, coordinate system and every attribute are kept. An
/// extra dimension of the input that has a label's name becomes `input_<name>`.
///
/// # Errors
/// If `input` cannot be read, a label has a bad name or not one value for each point, or the file
/// cannot be written.
pub fn write_las(
    path: impl AsRef<Path>,
    input: impl AsRef<Path>,
    labels: &[(&str, &[i32])],
) -> Result<(), Error> {
    let copy = parse_file(input.as_ref(), |source| copy(source, labels))?;
    write_atomically(path, |file| copy.write(file))
}

/// `las` or `laz`, if the file holds either and can be read again.
pub(crate) fn extension_of(input: &Path) -> Option<&'static str> {
    let read_header = |mut source: Source| Header::read(&mut source);
    let header = input.is_file().then(|| parse_file(input, read_header).ok())??;
    Some(if header.format.is_compressed { "laz" } else { "las" })
}

struct Copy {
    header: raw::Header,
    records: Vec<Vlr>,
    points: Vec<u8>,
    compression: Option<LazVlr>,
    trailer: Vec<Vlr>,
}

fn copy(mut source: Source, labels: &[(&str, &[i32])]) -> Result<Copy, Fault> {
    let mut input = Header::read(&mut source)?;
    check_labels(labels, input.points)?;
    let standard = usize::from(input.format.len());
    let described = input.record(EXTRA_BYTES).unwrap_or_default();
    let mut extra = ExtraBytes::new(described, input.stride - standard);
    let places: Vec<_> = labels.iter().map(|(name, _)| standard + extra.add_label(name)).collect();
    let stride = standard + extra.length();
    let described = extra.into_record();
    if stride.max(described.len()) > u16::MAX.into() {
        refuse!("the points have too many extra dimensions to take the labels as well");
    }

    let mut points = widened(&mut source, &input, stride)?;
    for (&at, (_, values)) in places.iter().zip(labels) {
        for (point, value) in points.chunks_exact_mut(stride).zip(*values) {
            point[at..at + 4].copy_from_slice(&value.to_le_bytes());
        }
    }
    input.read_trailer(&mut source)?;

    let Header { raw, format, mut records, mut trailer, .. } = input;
    let is_copied = |record: &Vlr| !NOT_COPIED.iter().any(|&id| is_record(record, id));
    records.retain(is_copied);
    trailer.retain(is_copied);
    records.push(record(EXTRA_BYTES, described));
    let number = raw.point_data_record_format & 0x3F;
    let describe =
        || LazVlrBuilder::default().with_point_format(number, (stride - standard) as u16);
    let compression = format.is_compressed.then(describe).transpose().map_err(io::Error::other)?;
    let compression = compression.map(LazVlrBuilder::build);
    if let Some(compression) = &compression {
        let mut description = Vec::new();
        compression.write_to(&mut description)?;
        records.push(record(COMPRESSION, description));
    }
    let header = raw::Header { point_data_record_length: stride as u16, ..raw };
    Ok(Copy { header, records, points, compression, trailer })
}

/// Every point, filled up with zeros to `stride` bytes.
fn widened(source: &mut Source, input: &Header, stride: usize) -> Result<Vec<u8>, Fault> {
    let mut points = Vec::new();
    let wanted = Wanted { bytes: input.stride, all_fields: true };
    for_each_block(source, input, wanted, |records, length| {
        points.try_reserve(records.len() / length * stride).map_err(io::Error::from)?;
        for record in records.chunks_exact(length) {
            points.extend_from_slice(record);
            points.resize(points.len() + stride - length, 0);
        }
        Ok(())
    })?;
    Ok(points)
}

fn record((user, record_id): RecordId, data: Vec<u8>) -> Vlr {
    let record_length_after_header = RecordLength::Vlr(data.len() as u16);
    let mut record = Vlr { record_id, record_length_after_header, data, ..Vlr::default() };
    set_text(&mut record.user_id, user.as_bytes());
    record
}

impl Copy {
    fn write(self, file: &mut dyn Write) -> io::Result<()> {
        let Self { mut header, records, points, compression, trailer } = self;
        // The header gives the place of what follows it, so it is filled in last.
        let mut start = Cursor::new(Vec::new());
        header.write_to(&mut start).map_err(io::Error::other)?;
        header.header_size = start.position() as u16;
        records.iter().try_for_each(|it| it.write_to(&mut start)).map_err(io::Error::other)?;
        header.number_of_variable_length_records = records.len() as u32;
        header.offset_to_point_data = start.position().try_into().map_err(io::Error::other)?;
        let plain = match compression {
            Some(compression) => {
                let mut compressor =
                    ParLasZipCompressor::new(&mut start, compression).map_err(io::Error::other)?;
                compressor.reserve_offset_to_chunk_table()?;
                compressor.compress_many(&points)?;
                compressor.done().map_err(io::Error::other)?;
                &[][..]
            }
            None => &points,
        };

        let start_of_first_evlr = (start.get_ref().len() + plain.len()) as u64;
        let number_of_evlrs = trailer.len() as u32;
        header.evlr =
            (number_of_evlrs > 0).then_some(Evlr { start_of_first_evlr, number_of_evlrs });
        header.start_of_waveform_data_packet_record = None;
        let mut end = Vec::new();
        for record in &trailer {
            if is_record(record, WAVEFORMS) {
                let place = start_of_first_evlr + end.len() as u64;
                header.start_of_waveform_data_packet_record = Some(place);
            }
            record.write_to(&mut end).map_err(io::Error::other)?;
        }
        start.set_position(0);
        header.write_to(&mut start).map_err(io::Error::other)?;
        [start.get_ref(), plain, &end].into_iter().try_for_each(|part| file.write_all(part))
    }
}
