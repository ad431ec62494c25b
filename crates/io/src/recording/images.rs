//! `Image` and `CompressedImage` messages, as depth or colour.

use objdisc_geometry::{Grid, Rgb};

use super::messages::Kind;
use super::wire::Wire;
use crate::MAX_PIXELS;
use crate::error::{Fault, quote, refuse};
use crate::images::picture::{Picture, is_depth};
use crate::source::Source;

/// What `compressedDepth` puts before its PNG: a format number, and two floats that scale it.
const DEPTH_HEADER: usize = 12;

/// What follows the header.
pub(super) enum Image<'a> {
    Raw { grid: Grid, encoding: &'a str, big_endian: bool, step: usize, data: &'a [u8] },
    Compressed { format: &'a str, data: &'a [u8] },
}

impl<'a> Image<'a> {
    pub fn parse(wire: &mut Wire<'a>, kind: Kind) -> Result<Self, Fault> {
        if kind == Kind::CompressedImage {
            return Ok(Self::Compressed { format: wire.text()?, data: wire.bytes()? });
        }
        let (height, width) = (wire.u32()? as usize, wire.u32()? as usize);
        let (encoding, big_endian, step) = (wire.text()?, wire.u8()? != 0, wire.u32()? as usize);
        Ok(Self::Raw {
            grid: Grid { width, height },
            encoding,
            big_endian,
            step,
            data: wire.bytes()?,
        })
    }

    /// Sixteen-bit grey may as well be infrared, so there the topic's name decides.
    pub fn is_depth(&self, topic: &str) -> bool {
        let named = topic.to_lowercase().contains("depth");
        match *self {
            Self::Raw { encoding, .. } => {
                matches!(encoding, "16UC1" | "32FC1") || (named && encoding == "mono16")
            }
            Self::Compressed { format, data } => {
                format.contains("compressedDepth")
                    || ((named || format.contains("16UC1")) && is_depth(data) == Some(true))
            }
        }
    }

    pub fn is_color(&self) -> bool {
        match *self {
            Self::Raw { encoding, .. } => channels(encoding).is_some(),
            Self::Compressed { format, .. } => !format.contains("mono"),
        }
    }

    /// `units_per_metre` is that of whole numbers. Floats are metres.
    pub fn metres(&self, units_per_metre: f64) -> Result<(Grid, Vec<f32>), Fault> {
        let whole = |units: u16| {
            if units == u16::MAX { 0.0 } else { (f64::from(units) / units_per_metre) as f32 }
        };
        match *self {
            Self::Raw { encoding: "32FC1", big_endian: true, .. } => {
                self.pixels(f32::from_be_bytes)
            }
            Self::Raw { encoding: "32FC1", .. } => self.pixels(f32::from_le_bytes),
            Self::Raw { encoding: "16UC1" | "mono16", big_endian: true, .. } => {
                self.pixels(|it| whole(u16::from_be_bytes(it)))
            }
            Self::Raw { encoding: "16UC1" | "mono16", .. } => {
                self.pixels(|it| whole(u16::from_le_bytes(it)))
            }
            Self::Raw { encoding, .. } => refuse!(
                "a depth image has the encoding {}, but 16UC1 and 32FC1 are accepted",
                quote(encoding)
            ),
            Self::Compressed { format, data } => compressed_metres(format, data, units_per_metre),
        }
    }

    pub fn colors(&self) -> Result<(Grid, Vec<Rgb>), Fault> {
        match *self {
            Self::Raw { encoding, .. } => match channels(encoding) {
                Some((3, order)) => self.pixels(|pixel: [u8; 3]| order.map(|at| pixel[at])),
                Some((_, order)) => self.pixels(|pixel: [u8; 4]| order.map(|at| pixel[at])),
                None => refuse!("a colour image has the encoding {}", quote(encoding)),
            },
            Self::Compressed { data, .. } => picture(data).map(|it| (it.grid(), it.into_colors())),
        }
    }

    fn pixels<const N: usize, T>(
        &self,
        read: impl Fn([u8; N]) -> T,
    ) -> Result<(Grid, Vec<T>), Fault> {
        let Self::Raw { grid, step, data, .. } = *self else { refuse!("the image is compressed") };
        let Grid { width, height } = grid;
        if !(1..=MAX_PIXELS).contains(&width.saturating_mul(height)) {
            refuse!("an image has {width} x {height} pixels, but 1 to {MAX_PIXELS} are accepted");
        }
        let step = if step == 0 { width * N } else { step };
        if step < width * N || data.len() / step < height {
            refuse!(
                "an image of {width} x {height} pixels has {} bytes in rows of {step}",
                data.len()
            );
        }
        let mut pixels = Vec::with_capacity(width * height);
        for row in data.chunks(step).take(height) {
            pixels.extend(row.as_chunks().0[..width].iter().map(|&pixel| read(pixel)));
        }
        Ok((grid, pixels))
    }
}

/// The bytes of a pixel, and the places of red, green and blue.
fn channels(encoding: &str) -> Option<(usize, [usize; 3])> {
    match encoding {
        "rgb8" => Some((3, [0, 1, 2])),
        "bgr8" | "8UC3" => Some((3, [2, 1, 0])),
        "rgba8" => Some((4, [0, 1, 2])),
        "bgra8" => Some((4, [2, 1, 0])),
        _ => None,
    }
}

fn picture(data: &[u8]) -> Result<Picture, Fault> {
    Picture::read(Source::new(data, data.len() as u64))
}

fn compressed_metres(
    format: &str,
    data: &[u8],
    units_per_metre: f64,
) -> Result<(Grid, Vec<f32>), Fault> {
    if format.contains("rvl") {
        refuse!("depth is compressed with RVL, but only PNG is accepted");
    }
    let mut wire = Wire::packed(data);
    let header =
        if is_depth(data).is_some() { &[0; DEPTH_HEADER] } else { wire.take(DEPTH_HEADER)? };
    let picture = picture(wire.rest())?;
    let grid = picture.grid();
    if !format.contains("32FC1") {
        return Ok((grid, picture.into_metres(units_per_metre)?));
    }
    // Floats are stored as whole numbers that are linear in the inverse of depth.
    let [a, b] = [1, 2].map(|at| f32::from_le_bytes(header.as_chunks().0[at]));
    let depth = |stored: f32| if stored == 0.0 { 0.0 } else { a / (stored - b) };
    Ok((grid, picture.into_metres(1.0)?.into_iter().map(depth).collect()))
}
