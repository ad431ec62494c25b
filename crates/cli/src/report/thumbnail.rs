//! Small JPEG images of views.

use std::borrow::Cow;

use image::codecs::jpeg::JpegEncoder;
use image::{ImageFormat, RgbImage, imageops};
use objdisc::View;
use objdisc::geometry::{Grid, Rgb};

/// The longer side in pixels, at best and when space is short.
const SIDES: [u32; 5] = [80, 56, 40, 28, 16];
const BACKGROUND: Rgb = [255; 3];
const SILHOUETTE: Rgb = [90; 3];

/// `None` for a view with no pixels.
pub fn of_view(view: &View) -> Option<Vec<u8>> {
    let Grid { width, height } = view.grid();
    let mut colors = match (view.colors(), view.depth(), view.mask()) {
        (Some(colors), ..) => colors.to_vec(),
        (_, Some(depth), mask) => shaded(&depth.metres, mask),
        (.., mask) => vec![SILHOUETTE; mask?.len()],
    };
    for (color, _) in colors.iter_mut().zip(view.mask().unwrap_or_default()).filter(|(_, on)| !**on)
    {
        *color = BACKGROUND;
    }
    let (width, height) = (width.try_into().ok()?, height.try_into().ok()?);
    encode(&RgbImage::from_raw(width, height, colors.into_flattened())?, SIDES[0], 80)
}

/// The image, made smaller if it must be to fit in `bytes`.
pub fn within(jpeg: &[u8], bytes: usize) -> Option<Cow<'_, [u8]>> {
    if jpeg.len() <= bytes {
        return Some(jpeg.into());
    }
    let image = image::load_from_memory_with_format(jpeg, ImageFormat::Jpeg).ok()?.into_rgb8();
    let mut smaller = SIDES[1..].iter().filter_map(|&side| encode(&image, side, 60));
    smaller.find(|jpeg| jpeg.len() <= bytes).map(Cow::from)
}

/// Near is light and far is dark.
fn shaded(metres: &[f32], mask: Option<&[bool]>) -> Vec<Rgb> {
    let is_reading = |depth: f32| depth.is_finite() && depth > 0.0;
    let on_object = (0..metres.len()).filter(|&pixel| mask.is_none_or(|mask| mask[pixel]));
    let readings = on_object.map(|pixel| metres[pixel]).filter(|&depth| is_reading(depth));
    let (near, far) = readings.fold((f32::MAX, 0.0), |(near, far), at| (at.min(near), at.max(far)));
    let grey = |depth: f32| [210 - (170.0 * ((depth - near) / (far - near)).min(1.0)) as u8; 3];
    metres.iter().map(|&depth| if is_reading(depth) { grey(depth) } else { BACKGROUND }).collect()
}

fn encode(image: &RgbImage, side: u32, quality: u8) -> Option<Vec<u8>> {
    let longest = image.width().max(image.height());
    let shrunk =
        |length: u32| (u64::from(length) * u64::from(side)).div_ceil(longest.into()) as u32;
    let small = (longest > side && !image.is_empty())
        .then(|| imageops::thumbnail(image, shrunk(image.width()), shrunk(image.height())));
    let mut jpeg = Vec::new();
    let mut encoder = JpegEncoder::new_with_quality(&mut jpeg, quality);
    encoder.encode_image(small.as_ref().unwrap_or(image)).ok()?;
    Some(jpeg)
}

#[cfg(test)]
mod tests {
    use objdisc::geometry::{Depth, Intrinsics};

    use super::*;

    fn decoded(view: &View) -> RgbImage {
        image::load_from_memory(&of_view(view).unwrap()).unwrap().into_rgb8()
    }

    #[test]
    fn a_view_shows_whatever_it_has() {
        let left: Vec<_> = (0..160 * 40).map(|pixel| pixel % 160 < 80).collect();
        let masked = View::new(160, 40).with_mask(left).unwrap();
        let intrinsics = Intrinsics { fx: 1.0, fy: 1.0, cx: 0.0, cy: 0.0 };
        let metres = (0..160 * 40).map(|pixel| 1.0 + (pixel % 160 / 40) as f32).collect();
        let deep = masked.clone().with_depth(Depth { metres, intrinsics }).unwrap();
        let colored = deep.clone().with_colors(vec![[20, 200, 0]; 160 * 40]).unwrap();
        for (view, red) in [(masked, 90), (deep, 210), (colored, 20)] {
            let image = decoded(&view);
            assert_eq!(image.dimensions(), (80, 20));
            assert!(image[(4, 10)][0].abs_diff(red) < 8 && image[(70, 10)][0] > 247);
        }
    }

    #[test]
    fn a_view_with_no_pixels_has_no_image() {
        assert_eq!(of_view(&View::new(1 << 30, 1 << 30)), None);
        assert_eq!(of_view(&View::new(0, 500).with_colors(vec![]).unwrap()), None);
    }
}
