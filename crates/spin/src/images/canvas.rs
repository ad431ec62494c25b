//! Draws one image after another in the same scratch memory.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;
use objdisc_geometry::is_finite;
use objdisc_geometry::vector::{dot, unit};

use super::fine::FineTally;
use super::spheres::{Frontier, GROUP};
use super::voters::{Sight, Voters};
use super::votes::Totals;
use super::{Center, ImageParams, Kind, Raster, coarse};

pub(super) struct Canvas {
    kind: Kind,
    width: usize,
    frontier: Frontier,
    tally: Tally,
    totals: Totals,
}

/// Each is compiled apart, so that none does work that only another needs.
enum Tally {
    Coarse,
    CoarseByNormals,
    Fine(Box<FineTally<4>>),
    FineByNormals(Box<FineTally<8>>),
}

impl Canvas {
    pub fn new(params: &ImageParams) -> Self {
        let ImageParams { kind, raster, .. } = *params;
        let tally = match (raster, params.needs_normals()) {
            (Raster::THREE_BY_THREE, false) => Tally::Coarse,
            (Raster::THREE_BY_THREE, true) => Tally::CoarseByNormals,
            (_, false) => Tally::Fine(Box::new(FineTally::new(raster))),
            (_, true) => Tally::FineByNormals(Box::new(FineTally::new(raster))),
        };
        let (frontier, totals) = (Frontier::default(), Totals::new(raster));
        Self { kind, width: raster.nodes(), frontier, tally, totals }
    }

    /// Fills in the image and the number of voters of each centre that has any.
    #[simd]
    pub fn draw<S: Simd>(
        &mut self,
        simd: S,
        voters: &Voters,
        centers: &[Center],
        values: &mut [f32],
        counts: &mut [u32],
    ) {
        let Self { kind, width, frontier, tally, totals } = self;
        let results = values.chunks_exact_mut(*width).zip(counts);
        let mut jobs = centers
            .iter()
            .zip(results)
            .filter_map(|(&center, result)| Some((usable(center)?, result)));
        let mut group: (Vec<_>, Vec<_>) = (Vec::with_capacity(GROUP), Vec::with_capacity(GROUP));
        loop {
            group.extend(jobs.by_ref().take(GROUP));
            let (centers, results) = &mut group;
            if centers.is_empty() {
                return;
            }
            let blocks = voters.tree.blocks_near(simd, centers, frontier);
            for ((center, blocks), (image, count)) in
                centers.drain(..).zip(blocks).zip(results.drain(..))
            {
                *count = tally.fill(simd, voters.seen_from(center, blocks), totals);
                if *count > 0 {
                    totals.write(simd, *kind, *count, image);
                }
            }
        }
    }
}

impl Tally {
    /// Fills `totals` and returns the number of voters.
    #[inline(always)]
    fn fill<S: Simd>(&mut self, simd: S, sight: Sight, totals: &mut Totals) -> u32 {
        match self {
            Self::Coarse => coarse::tally::<S, false>(simd, sight, totals),
            Self::CoarseByNormals => coarse::tally::<S, true>(simd, sight, totals),
            Self::Fine(fine) => fine.tally(simd, sight, totals),
            Self::FineByNormals(fine) => fine.tally(simd, sight, totals),
        }
    }
}

/// A finite centre with a unit axis. An axis that is one already keeps its bits.
#[inline(always)]
fn usable(Center { position, axis }: Center) -> Option<Center> {
    let axis = if (dot(axis, axis) - 1.0).abs() < 1e-5 { axis } else { unit(axis)? };
    is_finite(&position).then_some(Center { position, axis })
}
