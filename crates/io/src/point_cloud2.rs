//! The body of a ROS `sensor_msgs/PointCloud2`, without ROS.

use objdisc_geometry::{Cloud, Grid};

use crate::Error;
use crate::builder::{Builder, Field};
use crate::error::{Fault, quote, refuse};
use crate::limits::check_points;
use crate::scalar::{ByteOrder, Scalar};

/// One field of a [`PointCloud2`], as in `sensor_msgs/PointField`. Of an array, the first element
/// is used, so the count is not needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PointField<'a> {
    /// `x`, `y` and `z` are needed. Colour is `rgb`, `rgba`, or `r`, `g` and `b`. The strength
    /// of a return is `intensity` or `reflectivity`.
    pub name: &'a str,
    /// Bytes from the start of the point.
    pub offset: u32,
    /// The message's code for the type, such as [`PointField::FLOAT32`].
    pub datatype: u8,
}

impl PointField<'_> {
    /// `i8`.
    pub const INT8: u8 = 1;
    /// `u8`.
    pub const UINT8: u8 = 2;
    /// `i16`.
    pub const INT16: u8 = 3;
    /// `u16`.
    pub const UINT16: u8 = 4;
    /// `i32`.
    pub const INT32: u8 = 5;
    /// `u32`.
    pub const UINT32: u8 = 6;
    /// `f32`.
    pub const FLOAT32: u8 = 7;
    /// `f64`.
    pub const FLOAT64: u8 = 8;

    fn locate(&self, point_step: u32) -> Result<Field, Fault> {
        use Scalar::{F32, F64, I8, I16, I32, I64, U8, U16, U32, U64};
        let Self { name, offset, datatype } = *self;
        // Recent messages add 64-bit integers and a boolean.
        let scalars = [I8, U8, I16, U16, I32, U32, F32, F64, I64, U64, U8];
        let Some(&scalar) = scalars.get(usize::from(datatype).wrapping_sub(1)) else {
            refuse!("field {} has datatype {datatype}, but 1 to 11 are accepted", quote(name));
        };
        let end = u64::from(offset) + scalar.size() as u64;
        if end > u64::from(point_step) {
            refuse!("field {} ends at byte {end}, but point_step is {point_step}", quote(name));
        }
        Ok(Field { name: name.to_owned(), scalar, at: offset as usize })
    }
}

/// A borrowed `sensor_msgs/PointCloud2`. The members have the message's names and types.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PointCloud2<'a> {
    /// Rows: 1 for an unorganised cloud.
    pub height: u32,
    /// Points in a row.
    pub width: u32,
    /// What each point holds.
    pub fields: &'a [PointField<'a>],
    /// The byte order.
    pub is_bigendian: bool,
    /// Bytes from one point to the next.
    pub point_step: u32,
    /// Bytes from one row to the next. Zero means that rows follow each other with no gap.
    pub row_step: u32,
    /// The points.
    pub data: &'a [u8],
}

impl PointCloud2<'_> {
    /// The cloud, organised if there are several rows.
    ///
    /// The message does not say where the sensor stood. If the points are in the sensor's frame,
    /// add that with [`Cloud::with_viewpoint`].
    ///
    /// # Errors
    /// If `x`, `y` or `z` is missing, or the fields, the steps and the data contradict each other.
    pub fn decode(&self) -> Result<Cloud, Error> {
        self.build().map_err(Fault::in_buffer)
    }

    pub(crate) fn build(&self) -> Result<Cloud, Fault> {
        let Self { height, width, point_step, row_step, data, .. } = *self;
        let count = check_points(u64::from(width) * u64::from(height))?;
        if count == 0 {
            return Ok(Cloud::default());
        }
        let fields = self.fields.iter().map(|field| field.locate(point_step));
        let mut builder = Builder::new(&fields.collect::<Result<Vec<_>, _>>()?, &[])?;

        let row = u64::from(width) * u64::from(point_step);
        // Drivers often leave the step of a single row unset or stale.
        let step = if row_step == 0 || height == 1 { row } else { u64::from(row_step) };
        if step < row {
            refuse!("row_step is {step}, but {width} points of {point_step} bytes need {row}");
        }
        let needed = step * u64::from(height - 1) + row;
        if needed > data.len() as u64 {
            refuse!("data has {} bytes, but {width} x {height} points need {needed}", data.len());
        }

        let order = if self.is_bigendian { ByteOrder::Big } else { ByteOrder::Little };
        builder.reserve(count)?;
        for padded in data.chunks(step as usize).take(height as usize) {
            builder.push_records(&padded[..row as usize], point_step as usize, order)?;
        }
        let cloud = builder.finish()?.cloud;
        let grid = Grid { width: width as usize, height: height as usize };
        Ok(if height > 1 { cloud.with_grid(grid)? } else { cloud })
    }
}
