//! The exact distance, as a transportation problem in whole numbers.
//!
//! With no rounding inside the solver, every pivot is a true gain and it must end.

use super::simplex::{Flow, Transport};
use super::{LARGEST, checked_mass};
use crate::{Error, Number};

/// The lighter histogram's mass in the solver's units, to within a factor of two.
const UNITS: f64 = (1u128 << 80) as f64;

/// Costs are rounded again, more finely, if their step is more than this share of the result.
const COARSE: f64 = 1e-11;

/// The Earth Mover's Distance: the least mean cost of moving as much mass as the lighter histogram
/// has.
///
/// `cost` has a row for each bin of `a` and a column for each bin of `b`. It may be any finite
/// matrix: it need not be square, symmetric, positive or a metric. Errors call `a` item 0 and `b`
/// item 1.
///
/// # Errors
/// A histogram is all zero, too long, or has a mass that is negative or not finite; or `cost` has
/// the wrong size or a value that is not finite.
pub fn emd<T: Number>(a: &[T], b: &[T], cost: &[T]) -> Result<f64, Error> {
    if a.len().checked_mul(b.len()) != Some(cost.len()) {
        return Err(Error::CostShape { costs: cost.len(), rows: a.len(), columns: b.len() });
    }
    let is_bad = |cost: &T| !(-LARGEST..=LARGEST).contains(&cost.to_f64());
    if let Some(place) = cost.iter().position(is_bad) {
        return Err(Error::Cost {
            row: place / b.len(),
            column: place % b.len(),
            value: cost[place].to_f64(),
        });
    }
    emd_by(a, b, |row, column| cost[row * b.len() + column].to_f64())
}

/// [`emd`] for a finite cost given as a function of a bin of `a` and a bin of `b`.
pub(super) fn emd_by<T: Number>(
    a: &[T],
    b: &[T],
    cost: impl Fn(usize, usize) -> f64,
) -> Result<f64, Error> {
    let moved = checked_mass(0, a)?.min(checked_mass(1, b)?);
    let (a, b) = (Filled::new(a, moved), Filled::new(b, moved));
    Ok(if a.total() <= b.total() {
        solve(&a, &b, cost)
    } else {
        solve(&b, &a, |sink, source| cost(source, sink))
    })
}

/// The filled bins of a histogram.
struct Filled {
    bins: Vec<usize>,
    units: Vec<i128>,
}

impl Filled {
    fn new<T: Number>(histogram: &[T], moved: f64) -> Self {
        // Dividing by a power of two rounds nothing, so masses that balance still do.
        let scale =
            f64::from_bits(moved.to_bits() & f64::INFINITY.to_bits()).max(f64::MIN_POSITIVE);
        // No bin can give more than is moved in all, so a cap changes nothing and prevents
        // overflow.
        let units =
            histogram.iter().map(|&mass| ((mass.to_f64() / scale).min(4.0) * UNITS) as i128);
        let (bins, units) = units.enumerate().filter(|&(_, units)| units > 0).unzip();
        Self { bins, units }
    }

    fn total(&self) -> i128 {
        self.units.iter().sum()
    }
}

/// Fills the sinks from the sources, which hold at least as much. `cost` takes the sink's bin
/// first.
fn solve(sinks: &Filled, sources: &Filled, cost: impl Fn(usize, usize) -> f64) -> f64 {
    let (mut floor, mut ceiling) = (0.0, 0.0);
    for &sink in &sinks.bins {
        for cost in sources.bins.iter().map(|&source| cost(sink, source)) {
            (floor, ceiling) = (
                if cost < floor { cost } else { floor },
                if cost > ceiling { cost } else { ceiling },
            );
        }
    }
    let nodes = (sinks.bins.len() + sources.bins.len() + 1) as f64;
    // A cycle has no more arcs than there are nodes, so its cost fits an i64.
    let steps = (1u64 << 62) as f64 / nodes;
    let mut range = (ceiling - floor).max(f64::MIN_POSITIVE);
    loop {
        let mut costs = Vec::with_capacity((sinks.bins.len() + 1) * sources.bins.len());
        for &sink in &sinks.bins {
            let rounded =
                |&source: &usize| (((cost(sink, source) - floor) / range).min(1.0) * steps) as i64;
            costs.extend(sources.bins.iter().map(rounded));
        }
        let flows = Transport::new(&sources.units, &sinks.units, costs).solve();
        let cost_of = |flow: &Flow| cost(sinks.bins[flow.sink], sources.bins[flow.source]);
        let total = sinks.total() as f64;
        let distance: f64 =
            flows.iter().map(|flow| flow.units as f64 / total * cost_of(flow)).sum();
        // An arc that costs more than a whole cycle of this plan's arcs is in no optimal plan.
        // Capping such costs keeps a few huge ones from blurring all the others.
        let needed = nodes * flows.iter().map(|flow| cost_of(flow) - floor).fold(0.0, f64::max);
        if range / steps <= COARSE * distance.abs() || needed == 0.0 || needed > range / 2.0 {
            return distance;
        }
        range = needed;
    }
}
