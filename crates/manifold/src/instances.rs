//! Clustering in two levels: items into instances, and instances into kinds.

use crate::cluster::{Choice, cluster_distinct};
use crate::items::Items;
use crate::progress::{Progress, Stage};
use crate::rows::Rows;
use crate::whitening::checked;
use crate::{Clustering, Distance, Error, Params, Whitening};

/// Clusters rows that show things in many poses, such as views of objects.
///
/// The first `steady_width` values of a row should change little with pose. They are
/// [whitened](Whitening::along_manifolds), and their neighbour graph knits the rows into instances.
/// Instances then join by how well their whole rows match, pose for pose. So one tree holds both
/// instances and kinds, and with no number of clusters given the result is the instances.
///
/// # Errors
/// As [`cluster_with_progress`](crate::cluster_with_progress). Also if `steady_width` is 0, above
/// `width` or above [`MAX_WHITENED_WIDTH`](crate::MAX_WHITENED_WIDTH), or if the distance is CEMD,
/// since whitened rows are no histograms.
pub fn cluster_instances(
    values: &[f32],
    width: usize,
    steady_width: usize,
    params: &Params,
    progress: Progress,
) -> Result<Clustering, Error> {
    params.check()?;
    let fits = (1..=width).contains(&steady_width);
    Error::check_count("steady_width", steady_width, fits, "from 1 to the width of a row")?;
    if params.distance == Distance::Cemd {
        return Err(Error::WhitenedCemd);
    }
    let stage = Stage::whole(progress);
    let distinct = Rows::new(values, width)?.distinct();
    let rows = distinct.values.chunks_exact(width);
    let steady: Vec<f32> = rows.flat_map(|row| &row[..steady_width]).copied().collect();
    let whitening =
        Whitening::learn(checked(&steady, steady_width)?, params.seed, stage.part(0.0, 0.5))?;
    let whitened = whitening.apply(&steady)?;
    let items = Items::of_rows(Rows::new(&whitened, steady_width)?, params.distance)?;
    let kinds = Items::of_rows(Rows { values: &distinct.values, width }, params.distance)?;
    cluster_distinct(
        Choice::GraphLinkage,
        &distinct,
        &items,
        Some(&kinds),
        params,
        stage.part(0.5, 1.0),
    )
}
