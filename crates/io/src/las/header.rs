//! The public header block of a LAS file, and the one variable-length record that LAZ needs.

use crate::builder::Field;
use crate::error::{Fault, Place, refuse};
use crate::limits::check_points;
use crate::scalar::{Scalar, array};
use crate::source::Source;

// Where the header keeps what.
const MINOR_VERSION: usize = 25;
const HEADER_SIZE: usize = 94;
const DATA_OFFSET: usize = 96;
const RECORD_COUNT: usize = 100;
const POINT_FORMAT: usize = 104;
const POINT_SIZE: usize = 105;
const POINT_COUNT: usize = 107;
const SCALES: usize = 131;
const OFFSETS: usize = 155;
const SHORTEST_HEADER: usize = 227;
const TRAILING_RECORD_COUNT: usize = 243;
const LONG_POINT_COUNT: usize = 247;

/// The bytes that each point format needs. A file may add more.
const POINT_SIZES: [usize; 11] = [20, 28, 26, 34, 57, 63, 30, 36, 38, 59, 67];

pub(super) struct Header {
    pub points: usize,
    pub stride: usize,
    format: u8,
    scales: [f64; 3],
    offsets: [f64; 3],
    /// For LAZ, the record that describes the compression.
    pub compression: Option<Vec<u8>>,
}

impl Header {
    /// Consumes everything before the points.
    pub fn read(source: &mut Source) -> Result<Self, Fault> {
        let start = source.peek(4)?;
        if !b"LASF".starts_with(start) {
            refuse!(at Place::Byte(0), "a LAS file begins with 'LASF', and this does not");
        }
        let mut block = source.take(SHORTEST_HEADER)?.to_vec();
        let size = usize::from(u16::from_le_bytes(array(&block, HEADER_SIZE)));
        block.extend_from_slice(source.take(size.saturating_sub(SHORTEST_HEADER))?);
        let mut header = Self::parse(&block)?;

        let [data, records] = [DATA_OFFSET, RECORD_COUNT].map(|at| u32_at(&block, at));
        if block[POINT_FORMAT] != header.format {
            header.compression = Some(find_compression(source, records)?);
        }
        let Some(gap) = u64::from(data).checked_sub(source.offset()) else {
            refuse!(at place(DATA_OFFSET), "the points begin at byte {data}, inside the header");
        };
        source.skip(gap)?;

        let has_trailer = is_long(&block) && u32_at(&block, TRAILING_RECORD_COUNT) > 0;
        if header.points == 0 && !has_trailer && source.remaining() >= 2 * header.stride as u64 {
            refuse!(at place(POINT_COUNT), "the header counts no points, yet some follow: it is unfinished");
        }
        Ok(header)
    }

    fn parse(block: &[u8]) -> Result<Self, Fault> {
        // The top two bits mark compression.
        let format = block[POINT_FORMAT] & 0x3F;
        let Some(&needed) = POINT_SIZES.get(usize::from(format)) else {
            refuse!(at place(POINT_FORMAT), "the point format is {format}, but 0 to 10 are accepted");
        };
        let stride = usize::from(u16::from_le_bytes(array(block, POINT_SIZE)));
        if stride < needed {
            refuse!(at place(POINT_SIZE), "a point has {stride} bytes, but format {format} needs {needed}");
        }
        let long = is_long(block).then(|| u64::from_le_bytes(array(block, LONG_POINT_COUNT)));
        let points = match long {
            Some(count @ 1..) => check_points(count).map_err(|f| f.at(place(LONG_POINT_COUNT)))?,
            _ => check_points(u32_at(block, POINT_COUNT).into())
                .map_err(|f| f.at(place(POINT_COUNT)))?,
        };
        let [scales, offsets] = [SCALES, OFFSETS]
            .map(|at| [0, 8, 16].map(|axis| f64::from_le_bytes(array(block, at + axis))));
        if !(scales.iter().all(|scale| scale.is_normal())
            && offsets.iter().all(|at| at.is_finite()))
            && points > 0
        {
            refuse!(
                at place(SCALES),
                "the scales are {scales:?} and the offsets {offsets:?}, but both must be finite \
                 and no scale zero"
            );
        }
        Ok(Self { points, stride, format, scales, offsets, compression: None })
    }

    /// Whether the points have one of the formats that LAS 1.4 added.
    pub fn is_extended(&self) -> bool {
        self.format >= 6
    }

    pub fn coordinate(&self, axis: usize, stored: f64) -> f64 {
        stored * self.scales[axis] + self.offsets[axis]
    }

    /// The fields that fill whole bytes.
    pub fn fields(&self) -> Vec<Field> {
        use Scalar::{F64, I32, U8, U16};
        let (class, source, time) = if self.is_extended() { (16, 20, 22) } else { (15, 18, 20) };
        let mut fields = vec![("x", I32, 0), ("y", I32, 4), ("z", I32, 8), ("intensity", U16, 12)];
        fields.extend([("classification", U8, class), ("user_data", U8, 17)]);
        fields.push(("point_source_id", U16, source));
        let mut end = time;
        if !matches!(self.format, 0 | 2) {
            fields.push(("gps_time", F64, time));
            end += 8;
        }
        if matches!(self.format, 2 | 3 | 5 | 7 | 8 | 10) {
            fields.extend([("red", U16, end), ("green", U16, end + 2), ("blue", U16, end + 4)]);
        }
        if matches!(self.format, 8 | 10) {
            fields.push(("nir", U16, end + 6));
        }
        fields
            .into_iter()
            .map(|(name, scalar, at)| Field { name: name.into(), scalar, at })
            .collect()
    }
}

fn find_compression(source: &mut Source, records: u32) -> Result<Vec<u8>, Fault> {
    for _ in 0..records {
        let head = source.take(54)?;
        let [id, length] = [18, 20].map(|at| u16::from_le_bytes(array(head, at)));
        let describes = head[2..].starts_with(b"laszip encoded") && id == 22204;
        let body = source.take(length.into())?;
        if describes {
            return Ok(body.to_vec());
        }
    }
    refuse!(at Place::Byte(source.offset()), "the points are compressed, but no record says how")
}

/// Whether the header has what LAS 1.4 added.
fn is_long(block: &[u8]) -> bool {
    block[MINOR_VERSION] >= 4 && block.len() >= LONG_POINT_COUNT + 8
}

fn u32_at(block: &[u8], at: usize) -> u32 {
    u32::from_le_bytes(array(block, at))
}

fn place(at: usize) -> Place {
    Place::Byte(at as u64)
}
