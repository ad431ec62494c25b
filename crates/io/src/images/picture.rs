//! PNG and JPEG, decoded within limits.

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, Limits};
use objdisc_geometry::{Grid, Rgb};

use crate::MAX_PIXELS;
use crate::error::{Fault, Place, refuse};
use crate::source::Source;

/// Deflate packs 1,032 bytes into one at best, and a byte holds eight pixels at most. JPEG does
/// less.
const MAX_PIXELS_PER_BYTE: u64 = 1032 * 8;

/// The largest pixel is four channels of 16 bits.
const MAX_BYTES: u64 = MAX_PIXELS as u64 * 8;

pub(crate) struct Picture(DynamicImage);

impl Picture {
    /// Decodes an image by its content, whatever its name, and turns it as its metadata says.
    pub fn read(mut source: Source) -> Result<Self, Fault> {
        let size = source.remaining();
        let format = match image::guess_format(source.peek(16)?) {
            Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg)) => format,
            _ => refuse!(at Place::Byte(0), "this is neither a PNG nor a JPEG image"),
        };
        if size > MAX_BYTES {
            refuse!("the image has {size} bytes, but at most {MAX_BYTES} are accepted");
        }
        let bytes = source.take(size as usize)?;
        if format == ImageFormat::Jpeg && !jpeg_is_whole(bytes) {
            refuse!(at Place::Byte(size), "the image is cut short");
        }
        let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
        let mut limits = Limits::default();
        limits.max_alloc = Some(size.saturating_mul(MAX_PIXELS_PER_BYTE).min(MAX_BYTES));
        reader.limits(limits);

        let mut decoder = reader.into_decoder()?;
        let (width, height) = decoder.dimensions();
        let pixels = u64::from(width) * u64::from(height);
        if pixels > MAX_PIXELS as u64 {
            refuse!(
                "the image has {width} x {height} pixels, but at most {MAX_PIXELS} are accepted"
            );
        }
        if pixels > size * MAX_PIXELS_PER_BYTE {
            refuse!(at Place::Byte(size), "the file is too short for {width} x {height} pixels");
        }
        let orientation = decoder.orientation()?;
        let mut image = DynamicImage::from_decoder(decoder)?;
        image.apply_orientation(orientation);
        Ok(Self(image))
    }

    /// Decodes an image that must match another, pixel for pixel.
    pub fn read_matching(source: Source, expected: Grid) -> Result<Self, Fault> {
        let picture = Self::read(source)?;
        let Grid { width, height } = picture.grid();
        if picture.grid() != expected {
            refuse!(
                "the image has {width} x {height} pixels, but the one that it belongs to has {} x {}",
                expected.width,
                expected.height
            );
        }
        Ok(picture)
    }

    pub fn grid(&self) -> Grid {
        Grid { width: self.0.width() as usize, height: self.0.height() as usize }
    }

    pub fn into_colors(self) -> Vec<Rgb> {
        self.0.into_rgb8().as_chunks().0.to_vec()
    }

    /// The pixels that are at least half opaque, unless all are.
    pub fn opaque(&self) -> Option<Vec<bool>> {
        let pixels = self.0.color().has_alpha().then(|| self.0.to_rgba8())?;
        let mask: Vec<_> = pixels.pixels().map(|pixel| pixel[3] >= 128).collect();
        mask.contains(&false).then_some(mask)
    }

    /// The pixels that are neither black nor transparent.
    pub fn into_mask(self) -> Vec<bool> {
        let pixels = self.0.into_luma_alpha16();
        pixels.pixels().map(|pixel| pixel[0] > 0 && pixel[1] > 0).collect()
    }

    /// Depth in metres, with zero for no reading, which sensors mark as 0 or as 65,535.
    pub fn into_metres(self, units_per_metre: f64) -> Result<Vec<f32>, Fault> {
        let color = self.0.color();
        let DynamicImage::ImageLuma16(units) = self.0 else {
            refuse!(
                "a depth image needs one channel of 16 bits, but this has {} of {} bits",
                color.channel_count(),
                color.bits_per_pixel() / u16::from(color.channel_count())
            );
        };
        let read = units.iter().map(|&depth| if depth == u16::MAX { 0 } else { depth });
        Ok(read.map(|depth| (f64::from(depth) / units_per_metre) as f32).collect())
    }
}

/// Whether a file begins as a PNG of 16-bit grey does. `None` if it is too damaged to tell.
pub(crate) fn is_depth(start: &[u8]) -> Option<bool> {
    match image::guess_format(start).ok()? {
        ImageFormat::Png => Some(start.get(24..26)? == [16, 0]),
        _ => Some(false),
    }
}

/// Whether the end marker follows the first scan. The decoder would paint what is missing grey.
fn jpeg_is_whole(bytes: &[u8]) -> bool {
    const START_OF_SCAN: u8 = 0xDA;
    // Segments are stepped over by their length, since one may hold a whole thumbnail.
    let mut rest = &bytes[2..];
    while let [first, marker, high, low, ..] = *rest {
        let step = match (first, marker) {
            (0xFF, START_OF_SCAN) => return memchr::memmem::find(rest, b"\xFF\xD9").is_some(),
            (0xFF, 0xC0..=0xFE) => 2 + usize::from(u16::from_be_bytes([high, low])),
            _ => 1,
        };
        rest = rest.get(step..).unwrap_or_default();
    }
    false
}

impl From<image::ImageError> for Fault {
    fn from(cause: image::ImageError) -> Self {
        Self::Invalid(None, format!("the image is damaged or cut short: {cause}"))
    }
}
