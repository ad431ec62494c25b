//! Exposure and white balance, read from what surrounds the object.

use objdisc_geometry::Rgb;

use crate::silhouette::Silhouette;
use crate::statistics::mean;

/// The level to which the surroundings are brought.
const WHITE: f32 = 0.7;
const MAX_SAMPLES: usize = 1024;
/// Surroundings are trusted not at all at the first of these lightnesses, and fully at the second.
const BRIGHT_ENOUGH: [f32; 2] = [0.15, 0.3];
/// Likewise for the ratio of their strongest channel to their weakest: past it they are painted.
const PALE_ENOUGH: [f32; 2] = [3.0, 2.0];

/// The gain of each channel that makes the brighter half of the surroundings one neutral grey.
///
/// A black or strongly coloured backdrop says nothing of the light, and gives gains of 1. Trust
/// fades gradually, so that two nearly equal views never fall on two sides of a threshold.
pub(crate) fn gains(colors: &[Rgb], silhouette: &Silhouette) -> [f32; 3] {
    let step = (colors.len() - silhouette.area) / MAX_SAMPLES + 1;
    let outside = colors.iter().zip(silhouette.covers.iter()).filter(|(_, on)| !**on);
    let mut samples: Vec<Rgb> = outside.step_by(step).map(|(color, _)| *color).collect();
    if samples.is_empty() {
        return [1.0; 3];
    }
    // The darker half holds the object's shadow.
    let half = samples.len() / 2;
    samples.select_nth_unstable_by_key(half, |color| color.map(u32::from).iter().sum::<u32>());
    let white: [f32; 3] = std::array::from_fn(|channel| {
        mean(samples[half..].iter().map(|color| f32::from(color[channel]))).max(1.0) / 255.0
    });
    let tint = white.into_iter().fold(0.0, f32::max) / white.into_iter().fold(1.0, f32::min);
    let trust = ramp(mean(white.into_iter()), BRIGHT_ENOUGH) * ramp(tint, PALE_ENOUGH);
    white.map(|level| (WHITE / level).powf(trust))
}

fn ramp(value: f32, [none, full]: [f32; 2]) -> f32 {
    ((value - none) / (full - none)).clamp(0.0, 1.0)
}
