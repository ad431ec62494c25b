//! Merges neighbouring regions, best first, under any score.

use rayon::prelude::*;

use super::border::{Border, combine};
use super::region::Region;

/// No merging takes more rounds, although each may double a region.
const MAX_ROUNDS: usize = 40;

/// Regions, and the borders between them.
pub(super) struct Partition {
    pub regions: Vec<Region>,
    pub borders: Vec<Border>,
    /// The region of each patch.
    pub region_of: Vec<u32>,
}

impl Partition {
    pub fn of_patches(regions: Vec<Region>, borders: Vec<Border>) -> Self {
        Self { region_of: (0..regions.len() as u32).collect(), regions, borders }
    }

    /// For each region, the value that its patches have in common.
    pub fn spread<T: Copy + Default>(&self, of_patches: &[T]) -> Vec<T> {
        let mut values = vec![T::default(); self.regions.len()];
        self.region_of
            .iter()
            .zip(of_patches)
            .for_each(|(&region, &value)| values[region as usize] = value);
        values
    }

    /// Merges in rounds while some border scores above zero. `score` takes the smaller region first.
    ///
    /// The first rounds take only scores above the `thresholds`, so that doubtful borders are judged
    /// between regions that have already grown.
    pub fn merge(
        &mut self,
        thresholds: &[f32],
        score: impl Fn(&Region, &Region, &Border) -> f32 + Sync,
    ) {
        self.regions.iter_mut().for_each(Region::fit);
        let mut changed = vec![true; self.regions.len()];
        for round in 0..MAX_ROUNDS {
            let threshold = thresholds.get(round).copied().unwrap_or(0.0);
            let best = self.best_neighbors(&changed, &score);
            if best.iter().all(|&(score, _)| score == 0.0) {
                return;
            }
            changed = self.apply(&best, threshold);
        }
    }

    /// For each region, the score and number of its best larger neighbour, among those `changed`.
    fn best_neighbors(
        &mut self,
        changed: &[bool],
        score: impl Fn(&Region, &Region, &Border) -> f32 + Sync,
    ) -> Vec<(f32, u32)> {
        self.regions.iter_mut().for_each(|region| region.perimeter = 0.0);
        for border in &self.borders {
            border
                .ends
                .iter()
                .for_each(|&end| self.regions[end as usize].perimeter += border.contact);
        }
        let scored = self.borders.par_iter().with_min_len(1024).map(|border| {
            let [a, b] = border.ends.map(|end| end as usize);
            let [small, large] =
                if self.regions[a].voxels < self.regions[b].voxels { [a, b] } else { [b, a] };
            let score = if changed[a] | changed[b] {
                score(&self.regions[small], &self.regions[large], border)
            } else {
                0.0
            };
            (score, small as u32, large as u32)
        });
        let mut best = vec![(0.0, u32::MAX); self.regions.len()];
        for (score, small, large) in scored.collect::<Vec<_>>() {
            if score > best[small as usize].0 {
                best[small as usize] = (score, large);
            }
        }
        best
    }

    /// Lets regions join their `best` neighbours. Returns which have changed, or still wait to.
    fn apply(&mut self, best: &[(f32, u32)], threshold: f32) -> Vec<bool> {
        let mut order: Vec<_> =
            (0..best.len() as u32).filter(|&at| best[at as usize].0 > threshold).collect();
        order.sort_unstable_by_key(|&at| (!best[at as usize].0.to_bits(), at));
        let mut owner: Vec<_> = (0..best.len() as u32).collect();
        let mut gained = vec![0.0; best.len()];
        for small in order.into_iter().map(|at| at as usize) {
            let large = best[small].1 as usize;
            // A score holds only while both regions are about what they were.
            if gained[small] == 0.0
                && owner[large] as usize == large
                && 2.0 * gained[large] < self.regions[large].voxels
            {
                let absorbed = self.regions[small];
                self.regions[large].absorb(&absorbed);
                gained[large] += absorbed.voxels;
                owner[small] = large as u32;
            }
        }
        let (mut number, mut changed) = (vec![0; best.len()], Vec::new());
        for at in (0..best.len()).filter(|&at| owner[at] as usize == at) {
            number[at] = changed.len() as u32;
            self.regions[changed.len()] = self.regions[at];
            if gained[at] > 0.0 {
                self.regions[changed.len()].fit();
            }
            changed.push(gained[at] > 0.0 || best[at].0 > 0.0);
        }
        self.regions.truncate(changed.len());
        let renumbered = |old: u32| number[owner[old as usize] as usize];
        self.region_of.iter_mut().for_each(|region| *region = renumbered(*region));
        let borders = self
            .borders
            .iter()
            .map(|border| Border { ends: border.ends.map(renumbered), ..*border });
        self.borders = combine(borders, changed.len());
        changed
    }
}
