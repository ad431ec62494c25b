//! Scans whose unit of length is not that of the rest.

use objdisc_geometry::quantile;

use super::Scan;
use crate::Error;

/// Sizes that are this many times off are in another unit. An inch is a 39th of a metre.
const OTHER_UNIT: f32 = 30.0;
/// Unless steps of at most this factor lead there, from scan to scan. Then the objects merely come
/// in all sizes.
const STEP: f32 = 4.0;

/// Checks that scans have one unit of length, as [`discover`](super::discover) does.
///
/// # Errors
/// [`Error::MixedUnits`] names a scan whose objects are over 30 times larger or smaller than is
/// usual, with no scans of the sizes between.
pub fn check_units(scans: &[Scan]) -> Result<(), Error> {
    let sizes = sizes(scans);
    quantile(sizes.iter().map(|size| size.1), 0.5).map_or(Ok(()), |usual| compare(sizes, usual))
}

/// Checks scans against the `scale` of a model.
pub(super) fn check_against(scans: &[Scan], scale: f32) -> Result<(), Error> {
    let sizes = sizes(scans);
    let ratios = sizes.iter().map(|size| size.1 / scale);
    match quantile(ratios.clone(), 0.5) {
        Some(ratio) if ratios.clone().all(is_other) => Err(Error::OtherUnit { ratio }),
        _ => compare(sizes, scale),
    }
}

fn is_other(ratio: f32) -> bool {
    ratio.max(ratio.recip()) > OTHER_UNIT
}

/// The place and the median object's size of each scan that has objects.
fn sizes(scans: &[Scan]) -> Vec<(usize, f32)> {
    let size = |scan: &Scan| quantile(scan.diameters(), 0.5);
    scans.iter().enumerate().filter_map(|(at, scan)| Some((at, size(scan)?))).collect()
}

fn compare(mut sizes: Vec<(usize, f32)>, usual: f32) -> Result<(), Error> {
    sizes.sort_by(|a, b| a.1.total_cmp(&b.1));
    let runs = sizes.chunk_by(|smaller, larger| larger.1 <= STEP * smaller.1);
    let strays = runs.filter(|run| run.iter().all(|size| is_other(size.1 / usual))).flatten();
    match strays.clone().min_by_key(|size| size.0) {
        Some(&(scan, size)) => {
            Err(Error::MixedUnits { scan, ratio: size / usual, scans: strays.count() })
        }
        None => Ok(()),
    }
}
