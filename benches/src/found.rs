//! How many of the objects that are known in some scans come out as segments.

use std::collections::HashMap;

use objdisc::geometry::{Role, Scene, SceneParams, segment};

use crate::Result;
use crate::labeled_scans::SMALLEST_OBJECT;
use crate::marked::Marked;

/// SemanticKITTI's classes of ground, and those that are not scored: unlabelled, and vegetation.
const GROUND: [u32; 6] = [40, 44, 48, 49, 60, 72];
const NOT_SCORED: [u32; 3] = [0, 1, 70];

/// What segmentation made of some scans.
#[derive(Clone, Copy, Debug, Default)]
pub struct Found {
    /// The share of the objects that a segment overlaps by over half of their union.
    pub found: f64,
    /// The share that one overlaps by over 0.8.
    pub whole: f64,
    /// Known objects a scan.
    pub objects: f64,
    /// Segments a scan.
    pub segments: f64,
    /// The mean F1 of the ground, and the mean share of points that it has wrong. NaN if unknown.
    pub ground: [f64; 2],
}

impl Found {
    /// Segments every scan with nothing set but the seed, and scores it.
    pub fn of(scans: &[Marked], seed: u64) -> Result<Self> {
        Self::with(scans, &SceneParams { seed, ..SceneParams::default() })
    }

    /// Segments every scan and scores it.
    pub fn with(scans: &[Marked], params: &SceneParams) -> Result<Self> {
        let (mut overlaps, mut sums) = (Vec::new(), Self::default());
        for scan in scans {
            let scene = segment(&scan.cloud, params)?;
            overlaps.extend(best_overlaps(&scene, &scan.truth));
            sums.segments += scene.segments.len() as f64;
            let ground = ground(&scene, &scan.semantic);
            sums.ground = [0, 1].map(|at| sums.ground[at] + ground[at]);
        }
        let over = |least| {
            overlaps.iter().filter(|&&overlap| overlap > least).count() as f64
                / overlaps.len() as f64
        };
        let each = |sum: f64| sum / scans.len() as f64;
        let (objects, segments) = (each(overlaps.len() as f64), each(sums.segments));
        Ok(Self {
            found: over(0.5),
            whole: over(0.8),
            objects,
            segments,
            ground: sums.ground.map(each),
        })
    }
}

/// For each object that is large enough to score, its best intersection over union with a segment.
fn best_overlaps(scene: &Scene, truth: &[usize]) -> Vec<f64> {
    let mut sizes = vec![0; truth.iter().max().map_or(0, |last| last + 1)];
    truth.iter().for_each(|&object| sizes[object] += 1);
    let mut best = vec![0.0_f64; sizes.len()];
    for segment in &scene.segments {
        let mut shared = HashMap::<_, usize>::new();
        for run in segment.indices.chunk_by(|&a, &b| truth[a as usize] == truth[b as usize]) {
            *shared.entry(truth[run[0] as usize]).or_default() += run.len();
        }
        for (object, both) in shared {
            let union = sizes[object] + segment.indices.len() - both;
            best[object] = best[object].max(both as f64 / union as f64);
        }
    }
    let scored = best.into_iter().zip(sizes).skip(1).filter(|&(_, size)| size >= SMALLEST_OBJECT);
    scored.map(|(overlap, _)| overlap).collect()
}

fn ground(scene: &Scene, semantic: &[u32]) -> [f64; 2] {
    let (mut hits, mut wrong, mut scored) = (0.0, 0.0, 0.0);
    for (class, &role) in
        semantic.iter().zip(&scene.roles).filter(|(class, _)| !NOT_SCORED.contains(class))
    {
        let (truth, found) = (GROUND.contains(class), role == Role::Ground);
        hits += f64::from(truth && found);
        wrong += f64::from(truth != found);
        scored += 1.0;
    }
    [2.0 * hits / (2.0 * hits + wrong), wrong / scored]
}
