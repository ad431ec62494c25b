//! Spin images (Johnson and Hebert), and the angular variant of Endres et al.

mod aligned;
mod canvas;
mod coarse;
mod fine;
mod params;
mod spheres;
mod voters;
mod votes;

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};

use fearless_simd::{Level, dispatch};
use objdisc_geometry::{Normal, Point};
use rayon::prelude::*;

use self::canvas::Canvas;
pub use self::params::{ImageParams, Kind, MAX_RASTER_SIDE, Raster};
use self::voters::Voters;
use crate::Error;

/// The most values in all the images of one call: 4 GB. Ask for more in batches.
pub const MAX_IMAGE_VALUES: usize = 1 << 30;

/// Centres that one task takes at a time. No more than this are done on the calling thread.
const BATCH: usize = 128;

/// Where an image is taken.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Center {
    /// The middle of the image's cylinder. It need not be one of the points.
    pub position: Point,
    /// The direction of its axis: a normal, or up.
    pub axis: Point,
}

/// One spin image for each centre.
#[derive(Clone, Debug, PartialEq)]
pub struct Images {
    kind: Kind,
    raster: Raster,
    values: Vec<f32>,
    voters: Vec<u32>,
}

impl Images {
    /// What the images hold.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// Their nodes.
    pub fn raster(&self) -> Raster {
        self.raster
    }

    /// The number of values in an image.
    #[inline]
    pub fn width(&self) -> usize {
        self.raster.nodes()
    }

    /// All the images, one after another. A centre with no image has zeros.
    #[inline]
    pub fn values(&self) -> &[f32] {
        &self.values
    }

    /// [`values`](Self::values), without a copy.
    pub fn into_values(self) -> Vec<f32> {
        self.values
    }

    /// For each centre, the number of neighbours that voted.
    #[inline]
    pub fn voters(&self) -> &[u32] {
        &self.voters
    }

    /// The image of each centre, or `None` where no neighbour voted.
    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Option<&[f32]>> {
        let images = self.values.chunks_exact(self.width()).zip(&self.voters);
        images.map(|(image, &voters)| (voters > 0).then_some(image))
    }
}

/// The spin image of every point, about its own normal. A point with no normal has no image.
///
/// Time follows the number of points times the number within the support, so thin a dense cloud
/// first.
///
/// # Errors
/// If a setting is out of range, the normals do not match the points, or the images would be too
/// many.
pub fn spin_images(
    points: &[Point],
    normals: &[Option<Normal>],
    params: &ImageParams,
) -> Result<Images, Error> {
    spin_images_with_progress(points, normals, params, &|_| ControlFlow::Continue(()))
}

/// [`spin_images`], reporting the share done to a callback that can cancel the job.
///
/// # Errors
/// If a parameter is out of range, there is not one normal for each point, or `progress` breaks.
pub fn spin_images_with_progress(
    points: &[Point],
    normals: &[Option<Normal>],
    params: &ImageParams,
    progress: &(dyn Fn(f32) -> ControlFlow<()> + Sync),
) -> Result<Images, Error> {
    let center = |(&position, normal): (&Point, &Option<Normal>)| Center {
        position,
        axis: normal.map_or([f32::NAN; 3], |normal| normal.direction),
    };
    let centers: Vec<_> = points.iter().zip(normals).map(center).collect();
    draw_all(points, Some(normals), &centers, params, progress)
}

/// The spin images of `points` at chosen centres.
///
/// Standard images with a support cosine of 0 need no `normals`; in any other, a point with no
/// normal does not vote. Nor does a point at the centre itself. A small job builds no index and
/// starts no task, so it is cheap to call this once for each segment and support.
///
/// # Errors
/// As [`spin_images`], or if normals are needed and not given.
pub fn spin_images_at(
    points: &[Point],
    normals: Option<&[Option<Normal>]>,
    centers: &[Center],
    params: &ImageParams,
) -> Result<Images, Error> {
    draw_all(points, normals, centers, params, &|_| ControlFlow::Continue(()))
}

fn draw_all(
    points: &[Point],
    normals: Option<&[Option<Normal>]>,
    centers: &[Center],
    params: &ImageParams,
    progress: &(dyn Fn(f32) -> ControlFlow<()> + Sync),
) -> Result<Images, Error> {
    params.validate()?;
    let width = params.raster.nodes();
    let total = width.saturating_mul(centers.len());
    Error::check(
        total <= MAX_IMAGE_VALUES,
        "the number of image values",
        total as f64,
        "at most 2^30",
    )?;
    let cloud = Voters::new(points, normals, centers.len(), params)?;
    let (mut values, mut voters) = (vec![0.0; total], vec![0; centers.len()]);
    let draw = |canvas: &mut Canvas, ((centers, values), voters)| {
        dispatch!(Level::new(), simd => canvas.draw(simd, &cloud, centers, values, voters));
    };
    if centers.len() <= BATCH {
        draw(&mut Canvas::new(params), ((centers, &mut values[..]), &mut voters[..]));
    } else {
        let batches = centers.par_chunks(BATCH).zip(values.par_chunks_mut(BATCH * width));
        let done = AtomicUsize::new(0);
        let watched = |canvas: &mut Canvas, batch| {
            let share = done.fetch_add(BATCH, Ordering::Relaxed) as f32 / centers.len() as f32;
            progress(share).continue_value().map(|()| draw(canvas, batch)).ok_or(Error::Cancelled)
        };
        batches
            .zip(voters.par_chunks_mut(BATCH))
            .try_for_each_init(|| Canvas::new(params), watched)?;
    }
    Ok(Images { kind: params.kind, raster: params.raster, values, voters })
}
