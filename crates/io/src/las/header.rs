//! What stands before and after the points of a LAS file, as the `las` crate parses it.

use las::point::Format;
use las::raw;

use crate::builder::Field;
use crate::error::{Fault, Place, refuse};
use crate::limits::check_points;
use crate::scalar::{Scalar, array};
use crate::source::Source;

/// The byte of a point that holds its flags.
pub(super) const FLAGS_AT: usize = 15;

/// The bytes before the content of a variable-length record, and of an extended one.
const RECORD_HEADS: [usize; 2] = [54, 60];

/// The user and the number that identify a variable-length record.
pub(super) type RecordId = (&'static str, u16);

pub(super) const COMPRESSION: RecordId = ("laszip encoded", 22204);

pub(super) struct Header {
    pub raw: raw::Header,
    pub format: Format,
    pub points: usize,
    pub stride: usize,
    /// The variable-length records before the points.
    pub records: Vec<raw::Vlr>,
    /// The extended ones after them, once [`read_trailer`](Self::read_trailer) has run.
    pub trailer: Vec<raw::Vlr>,
}

impl Header {
    /// Consumes everything before the points.
    pub fn read(source: &mut Source) -> Result<Self, Fault> {
        let mut rest = source.peek(usize::from(u16::MAX))?;
        let length = rest.len();
        let raw = match raw::Header::read_from(&mut rest) {
            Ok(raw) => raw,
            Err(las::Error::Io(_)) => {
                refuse!(at Place::Byte(length as u64), "the file is cut short")
            }
            Err(_) => {
                refuse!(at Place::Byte(0), "a LAS file begins with 'LASF', and this does not")
            }
        };
        let consumed = length - rest.len();
        source.consume(consumed, 0);
        let mut header = Self::check(raw).map_err(|fault| fault.at(Place::Byte(0)))?;
        for _ in 0..header.raw.number_of_variable_length_records {
            // Some writers count more records than they write.
            if source.offset() < header.raw.offset_to_point_data.into() {
                header.records.push(read_record(source, false)?);
            }
        }
        skip_to(source, header.raw.offset_to_point_data.into())?;
        let follow = header.raw.evlr.is_none() && source.remaining() >= 2 * header.stride as u64;
        if header.points == 0 && follow {
            let place = Place::Byte(source.offset());
            refuse!(at place, "the header counts no points, yet some follow: it is unfinished");
        }
        Ok(header)
    }

    fn check(raw: raw::Header) -> Result<Self, Fault> {
        // The top two bits mark compression.
        let number = raw.point_data_record_format & 0x3F;
        let Ok(format) = Format::new(number) else {
            refuse!("the point format is {number}, but 0 to 10 are accepted");
        };
        let (stride, needed) = (raw.point_data_record_length, format.len());
        if stride < needed {
            refuse!("a point has {stride} bytes, but format {number} needs {needed}");
        }
        let long = raw.large_file.map(|large| large.number_of_point_records).filter(|&it| it > 0);
        let points = check_points(long.unwrap_or(raw.number_of_point_records.into()))?;
        let format = Format { is_compressed: number != raw.point_data_record_format, ..format };
        let (records, trailer) = (Vec::new(), Vec::new());
        let header = Self { raw, format, points, stride: stride.into(), records, trailer };
        let (scales, offsets) = (header.scales(), header.offsets());
        let usable = (0..3).all(|axis| scales[axis].is_normal() && offsets[axis].is_finite());
        if points > 0 && !usable {
            refuse!(
                "the scales are {scales:?} and the offsets {offsets:?}, but both must be finite \
                 and no scale zero"
            );
        }
        Ok(header)
    }

    /// Consumes the extended records, and any points that stand before them.
    pub fn read_trailer(&mut self, source: &mut Source) -> Result<(), Fault> {
        let Some(trailer) = self.raw.evlr else { return Ok(()) };
        skip_to(source, trailer.start_of_first_evlr)?;
        for _ in 0..trailer.number_of_evlrs {
            self.trailer.push(read_record(source, true)?);
        }
        Ok(())
    }

    /// The content of a record before or after the points.
    pub fn record(&self, id: RecordId) -> Option<&[u8]> {
        let mut records = self.records.iter().chain(&self.trailer);
        Some(&records.find(|record| is_record(record, id))?.data)
    }

    pub fn scales(&self) -> [f64; 3] {
        [self.raw.x_scale_factor, self.raw.y_scale_factor, self.raw.z_scale_factor]
    }

    pub fn offsets(&self) -> [f64; 3] {
        [self.raw.x_offset, self.raw.y_offset, self.raw.z_offset]
    }

    /// The bit at [`FLAGS_AT`] that marks a point as deleted.
    pub fn withheld_bit(&self) -> u8 {
        if self.format.is_extended { 0x04 } else { 0x80 }
    }

    /// The fields that fill whole bytes.
    pub fn fields(&self) -> Vec<Field> {
        use Scalar::{F64, I32, U8, U16};
        let Format { is_extended, has_gps_time, has_color, has_nir, .. } = self.format;
        let (class, source, time) = if is_extended { (16, 20, 22) } else { (15, 18, 20) };
        let mut fields = vec![("x", I32, 0), ("y", I32, 4), ("z", I32, 8), ("intensity", U16, 12)];
        fields.extend([("classification", U8, class), ("user_data", U8, 17)]);
        fields.push(("point_source_id", U16, source));
        fields.extend(has_gps_time.then_some(("gps_time", F64, time)));
        let end = if has_gps_time { time + 8 } else { time };
        if has_color {
            fields.extend([("red", U16, end), ("green", U16, end + 2), ("blue", U16, end + 4)]);
        }
        fields.extend(has_nir.then_some(("nir", U16, end + 6)));
        let field = |(name, scalar, at): (&str, _, _)| Field { name: name.into(), scalar, at };
        fields.into_iter().map(field).collect()
    }
}

pub(super) fn is_record(record: &raw::Vlr, (user, number): RecordId) -> bool {
    record.record_id == number && unpadded(&record.user_id).eq_ignore_ascii_case(user.as_bytes())
}

/// A text of fixed length, up to its first zero.
pub(super) fn unpadded(text: &[u8]) -> &[u8] {
    text.split(|&byte| byte == 0).next().unwrap_or_default()
}

/// The crate would set memory aside for any length, so the file has to bear it out first.
fn read_record(source: &mut Source, extended: bool) -> Result<raw::Vlr, Fault> {
    let head = RECORD_HEADS[usize::from(extended)];
    let length = match source.peek(head)? {
        start if start.len() < head => 0,
        start if extended => u64::from_le_bytes(array(start, 20)),
        start => u16::from_le_bytes(array(start, 20)).into(),
    };
    let whole = usize::try_from(length).unwrap_or(usize::MAX).saturating_add(head);
    Ok(raw::Vlr::read_from(source.take(whole)?, extended).map_err(std::io::Error::other)?)
}

fn skip_to(source: &mut Source, offset: u64) -> Result<(), Fault> {
    let Some(gap) = offset.checked_sub(source.offset()) else {
        let place = Place::Byte(source.offset());
        refuse!(at place, "the header puts the next part at byte {offset}, inside this one");
    };
    source.skip(gap)
}
