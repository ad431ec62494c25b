//! The cues of which a descriptor is made, and their weights.

use std::ops::Range;

use objdisc_classes::{Contrast, Descriptors, Label, fill_missing};
use objdisc_geometry::quantile;
use objdisc_spin::{Describer, Layout, PALETTE_WIDTH};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::Error;

struct Cue {
    width: usize,
    weight: f32,
    /// How far apart in it two scans of one unmoved object usually are, before it is weighted.
    noise: f32,
}

const WORDS: usize = 0;
const COLOR: usize = 5;
const INTENSITY: usize = 6;

/// Words, size, extent, grid, rings, colour and intensity. The last two must earn their weights.
const CUES: [Cue; 7] = [
    Cue { width: Describer::WORDS, weight: 1.0, noise: 0.235 },
    Cue { width: Describer::WIDTH - Describer::WORDS, weight: 0.65, noise: 0.02 },
    Cue { width: 3, weight: 0.09, noise: 0.06 },
    Cue { width: 54, weight: 0.11, noise: 0.38 },
    Cue { width: 60, weight: 0.05, noise: 0.7 },
    Cue { width: PALETTE_WIDTH, weight: 0.62, noise: 0.1 },
    Cue { width: 5, weight: 0.06, noise: 0.05 },
];

/// Colour or intensity has no weight if objects of like shape differ in it by this share of what
/// all objects do, and its whole weight from the second share down.
const CHANCE: [f32; 2] = [0.96, 0.85];
/// The better that shape sorts the objects, the less colour is needed. It has its whole weight if
/// the words of the nearest shapes differ by the second of these shares of what those of all do.
const VAGUE_SHAPE: [f32; 2] = [0.25, 0.5];
/// Between these shares shape comes to tell nothing, and colour counts even if it does not agree.
const ONE_SHAPE: [f32; 2] = [0.8, 0.9];
/// The share of its whole weight that colour keeps beside a telling shape, and from which labels
/// can raise a cue that earned none.
const SLIGHT: f32 = 0.2;
/// Intensities that are this many times off are on another scale.
const OTHER_SCALE: f32 = 32.0;

/// What a segment's points carry besides their places.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Appearance {
    pub palette: Option<[f32; PALETTE_WIDTH]>,
    pub intensities: Option<[f32; 5]>,
}

/// The weight of each cue. One of no weight is not in the descriptor.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Weights {
    of_cues: [f32; CUES.len()],
    /// The usual intensity of an object.
    intensity_unit: f32,
}

impl Weights {
    /// Those of model format 1.
    pub const WORDS_AND_SIZE: Self =
        Self { of_cues: [1.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0], intensity_unit: 1.0 };

    /// The whole weight for each cue that most of the objects have.
    pub fn full(appearances: &[&Appearance]) -> Self {
        let colored = appearances.iter().filter(|each| each.palette.is_some()).count();
        let bright: Vec<_> =
            appearances.iter().filter_map(|each| Some(each.intensities?[4])).collect();
        let is_usual = |count: usize| 2 * count > appearances.len();
        let unit = quantile(bright.iter().copied(), 0.5);
        let unit = unit.filter(|&unit| unit.is_normal() && unit > 0.0 && is_usual(bright.len()));
        let mut of_cues = CUES.map(|cue| cue.weight);
        of_cues[COLOR] *= f32::from(is_usual(colored));
        of_cues[INTENSITY] *= f32::from(unit.is_some());
        Self { of_cues, intensity_unit: unit.unwrap_or(1.0) }
    }

    /// The descriptor that continues the [`Describer`]'s own. What the segment lacks is NaN.
    pub fn describe(&self, own: &[f32], layout: &Layout, appearance: &Appearance) -> Vec<f32> {
        let unit = self.intensity_unit;
        let on_scale =
            |levels: &[f32; 5]| (unit / OTHER_SCALE..unit * OTHER_SCALE).contains(&levels[4]);
        let level = |intensity: f32| (intensity / unit).clamp(0.0, 4.0).sqrt();
        let intensities = appearance.intensities.filter(on_scale).map(|levels| levels.map(level));
        let (words, size) = own.split_at(Describer::WORDS);
        let palette = appearance.palette.unwrap_or([f32::NAN; PALETTE_WIDTH]);
        let intensities = intensities.unwrap_or([f32::NAN; 5]);
        let cues =
            [words, size, &layout.extent, &layout.grid, &layout.rings, &palette, &intensities];
        let mut descriptor = Vec::with_capacity(self.width());
        for (values, weight) in cues.into_iter().zip(self.of_cues).filter(|cue| cue.1 > 0.0) {
            descriptor.extend(values.iter().map(|value| value * weight));
        }
        descriptor
    }

    /// These weights, with colour and intensity cut down to what they add for these objects.
    pub fn earned(self, objects: &Descriptors) -> Self {
        let columns = self.columns();
        if columns[COLOR].is_empty() && columns[INTENSITY].is_empty() {
            return self;
        }
        let cues = [WORDS, COLOR, INTENSITY].map(|cue| columns[cue].clone());
        let contrasts = objects.contrasts(0..columns[COLOR].start, &cues);
        let [words, color, intensity] = [0, 1, 2].map(|at| Contrast::ratio(contrasts[at]));
        let ramp =
            |ratio: f32, [none, all]: [f32; 2]| ((ratio - none) / (all - none)).clamp(0.0, 1.0);
        let unless_one_shape = ramp(words, ONE_SHAPE) * f32::from(contrasts[1].all > 0.0);
        let mut earned = self;
        earned.of_cues[COLOR] *=
            ramp(color, CHANCE).max(unless_one_shape) * ramp(words, VAGUE_SHAPE).max(SLIGHT);
        earned.of_cues[INTENSITY] *= ramp(intensity, CHANCE);
        earned
    }

    /// The weights that suit some labels, starting from the `earned` ones. The `rows` have these.
    pub fn taught(self, earned: Self, rows: &[Vec<f32>], labels: &[Label]) -> Result<Self, Error> {
        let mut taught = earned;
        for (weight, full) in taught.of_cues.iter_mut().zip(self.of_cues) {
            *weight = weight.max(SLIGHT * full);
        }
        let labeled: Vec<_> =
            labels.iter().map(|of| self.convert(&rows[of.object], taught)).collect();
        let names: Vec<_> = labels.iter().map(|label| &label.name).collect();
        let factors = taught.descriptors(&labeled)?.cue_factors(&taught.columns(), &names);
        // The words keep their weight, so that a descriptor still tells its document.
        for (weight, factor) in taught.of_cues.iter_mut().zip(&factors) {
            *weight *= factor / factors[WORDS];
        }
        Ok(taught)
    }

    /// A descriptor with these weights, under others that use no further cue.
    pub fn convert(&self, descriptor: &[f32], to: Self) -> Vec<f32> {
        let mut converted = Vec::with_capacity(to.width());
        for (cue, columns) in
            self.columns().into_iter().enumerate().filter(|of| to.of_cues[of.0] > 0.0)
        {
            let factor = to.of_cues[cue] / self.of_cues[cue];
            converted.extend(descriptor[columns].iter().map(|value| value * factor));
        }
        converted
    }

    /// Checks descriptors with these weights, and says how near their near copies are.
    pub fn descriptors<'a>(
        &self,
        rows: impl IntoIterator<Item = &'a Vec<f32>>,
    ) -> Result<Descriptors<'a>, Error> {
        let rows = Descriptors::from_rows(rows.into_iter().map(Vec::as_slice), self.width())?;
        Ok(rows.with_resolution(self.resolution()))
    }

    pub fn resolution(&self) -> f32 {
        CUES.iter().zip(self.of_cues).map(|(cue, weight)| cue.noise * weight).sum::<f32>()
    }

    pub fn width(&self) -> usize {
        self.columns()[CUES.len() - 1].end
    }

    pub fn uses_color(&self) -> bool {
        self.of_cues[COLOR] > 0.0
    }

    pub fn uses_intensity(&self) -> bool {
        self.of_cues[INTENSITY] > 0.0
    }

    pub fn is_sound(&self) -> bool {
        let is_weight = |weight: &f32| (0.0..1e6).contains(weight);
        self.of_cues[WORDS] == 1.0
            && self.of_cues.iter().all(is_weight)
            && self.intensity_unit > 0.0
    }

    fn columns(&self) -> [Range<usize>; CUES.len()] {
        let mut end = 0;
        std::array::from_fn(|cue| {
            let start = end;
            end += if self.of_cues[cue] > 0.0 { CUES[cue].width } else { 0 };
            start..end
        })
    }
}

/// The most objects that lend their colours and intensities to the others.
const LENDERS: usize = 512;

/// Gives objects that lack a cue that of the most similar ones that have it.
pub(super) fn complete(rows: &mut [Vec<f32>]) {
    let (whole, lacking): (Vec<_>, Vec<_>) =
        rows.iter_mut().partition(|row| !row.iter().any(|value| value.is_nan()));
    let step = whole.len().div_ceil(LENDERS).max(1);
    let lenders: Vec<_> = whole.iter().step_by(step).map(|row| &row[..]).collect();
    lacking.into_par_iter().for_each(|row| fill_missing(row, lenders.iter().copied()));
}
