//! The Earth Mover's Distance: exact, greedy, and with a ground cost fitted from data.

mod cemd;
mod correlation;
mod exact;
mod greedy;
mod simplex;
mod tree;

pub use cemd::Cemd;
pub use exact::emd;

use crate::{Error, Number};

/// The most bins in a histogram. Costs for every pair of them are held.
pub const MAX_BINS: usize = 8_192;

/// The largest mass or cost, so that sums of them stay finite.
const LARGEST: f64 = 1e300;

/// The mass of a histogram that has at most [`MAX_BINS`] bins, none negative and not all empty.
fn checked_mass<T: Number>(item: usize, histogram: &[T]) -> Result<f64, Error> {
    if histogram.len() > MAX_BINS {
        return Err(Error::TooManyBins(histogram.len()));
    }
    let masses = || histogram.iter().map(|&mass| mass.to_f64());
    if let Some((bin, value)) =
        masses().enumerate().find(|(_, mass)| !(0.0..=LARGEST).contains(mass))
    {
        return Err(Error::Mass { item, bin, value });
    }
    let mass: f64 = masses().sum();
    if mass > 0.0 { Ok(mass) } else { Err(Error::EmptyHistogram(item)) }
}
