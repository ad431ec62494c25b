//! A segment reduced to a few evenly spread points.

use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;
use objdisc_geometry::{Point, quantile, spread_sample};

/// The most points that a [`Sample`] may keep.
pub const MAX_SAMPLE_POINTS: usize = 1024;

/// Points that compete for each place in a sample.
const CANDIDATES_EACH: usize = 4;

/// A point is a stray if it lies this many times farther out than nine in ten of the others.
const STRAY_DISTANCE: f64 = 4.0;

/// A point is a loner if its second neighbour is this many times farther off than is usual.
const LONER_GAP: f32 = 3.0;

/// The low bits of a squared distance that give way to an index, so that one integer comparison
/// finds both the extreme distance and its owner.
const INDEX_MASK: u32 = (MAX_SAMPLE_POINTS * CANDIDATES_EACH - 1) as u32;

/// Evenly spread points of one segment, in which parts that the sensor saw densely count for less.
///
/// Each point is the farthest from those before it, so every prefix is evenly spread too. The
/// points are centred on their mean and measured in diameters, which makes all that follows
/// independent of position and unit.
#[derive(Clone, Debug, PartialEq)]
pub struct Sample {
    points: Vec<Point>,
    center: [f64; 3],
    diameter: f32,
}

impl Sample {
    /// Keeps up to `count` of `points`, and never more than [`MAX_SAMPLE_POINTS`].
    ///
    /// Non-finite points and far strays are left out. There is no sample of fewer than three
    /// distinct points. The cost is `count` squared, however many points there are.
    pub fn new(points: &[Point], count: usize) -> Option<Self> {
        let count = count.min(MAX_SAMPLE_POINTS);
        let candidates = spread_sample(points, count * CANDIDATES_EACH);
        let candidates: Vec<_> = candidates.iter().map(|&index| points[index as usize]).collect();
        let (middle, reach) = bulk(&candidates)?;
        let candidates: Vec<Point> = (candidates.iter())
            .filter(|point| squared_distance(point, middle).sqrt() <= STRAY_DISTANCE * reach)
            .map(|point| relative(point, middle, reach))
            .collect();
        let columns = Columns::new(&candidates);
        let chosen = dispatch!(Level::new(), simd => farthest_first(simd, &columns, count));
        let chosen = without_loners(chosen);
        if chosen.len() < 3 {
            return None;
        }
        let share = 1.0 / chosen.len() as f64;
        let mean: [f64; 3] = std::array::from_fn(|axis| {
            chosen.iter().map(|point| f64::from(point[axis]) * share).sum()
        });
        let variance: f64 = chosen.iter().map(|point| squared_distance(point, mean) * share).sum();
        let diameter = (12.0 * variance).sqrt();
        let sample = Self {
            points: chosen.iter().map(|point| relative(point, mean, diameter)).collect(),
            center: std::array::from_fn(|axis| middle[axis] + mean[axis] * reach),
            diameter: (diameter * reach) as f32,
        };
        sample.diameter.is_normal().then_some(sample)
    }

    /// The points, as offsets from their mean in units of the [`diameter`](Self::diameter).
    pub fn points(&self) -> &[Point] {
        &self.points
    }

    /// The diagonal of a solid box with the same spread, in the unit of the input.
    pub fn diameter(&self) -> f32 {
        self.diameter
    }

    /// For each of `points`, in the frame of the input, the nearest of the first `among` points of
    /// the sample. It carries what is known about those few back to the whole segment.
    pub fn nearest(&self, points: &[Point], among: usize) -> Vec<u16> {
        let targets = &self.points[..among.clamp(1, self.points.len())];
        let (center, factor) = (self.center.map(|value| value as f32), self.diameter.recip());
        let mut nearest = Vec::with_capacity(points.len());
        for block in points.chunks(BLOCK) {
            let mut columns = [[0.0; BLOCK]; 3];
            for (lane, point) in block.iter().enumerate() {
                for axis in 0..3 {
                    columns[axis][lane] = (point[axis] - center[axis]) * factor;
                }
            }
            let found = dispatch!(Level::new(), simd => nearest_targets(simd, &columns, targets));
            nearest.extend(found[..block.len()].iter().map(|&found| untag(found) as u16));
        }
        nearest
    }
}

/// Points with each coordinate in its own array, as vector instructions want them.
struct Columns([Vec<f32>; 3]);

impl Columns {
    fn new(points: &[Point]) -> Self {
        Self(std::array::from_fn(|axis| points.iter().map(|point| point[axis]).collect()))
    }

    /// The squared distance from `from` to each point, tagged with the point's index.
    #[inline(always)]
    fn tagged_distances(&self, from: Point) -> impl Iterator<Item = u32> {
        let [xs, ys, zs] = &self.0;
        let points = xs.iter().zip(ys).zip(zs).enumerate();
        points.map(move |(index, ((&x, &y), &z))| tagged_distance([x, y, z], from, index))
    }
}

#[inline(always)]
fn tagged_distance(a: Point, b: Point, index: usize) -> u32 {
    let [x, y, z] = [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
    (x * x + y * y + z * z).to_bits() & !INDEX_MASK | index as u32
}

/// The index in a tagged distance.
#[inline]
fn untag(tagged: u32) -> usize {
    (tagged & INDEX_MASK) as usize
}

/// The middle of the points and the distance from it within which nine in ten lie.
fn bulk(points: &[Point]) -> Option<([f64; 3], f64)> {
    let quantile = |mut values: Vec<f64>, share: f64| {
        let rank = (values.len() as f64 * share) as usize;
        *values.select_nth_unstable_by(rank, f64::total_cmp).1
    };
    let few: Vec<_> = points.iter().step_by((points.len() / 64) | 1).collect();
    if few.is_empty() {
        return None;
    }
    let middle = std::array::from_fn(|axis| {
        quantile(few.iter().map(|point| f64::from(point[axis])).collect(), 0.5)
    });
    let reach = quantile(few.iter().map(|point| squared_distance(point, middle)).collect(), 0.9);
    (reach > 0.0).then(|| (middle, reach.sqrt()))
}

fn squared_distance(point: &Point, to: [f64; 3]) -> f64 {
    (0..3).map(|axis| (f64::from(point[axis]) - to[axis]).powi(2)).sum()
}

fn relative(point: &Point, origin: [f64; 3], unit: f64) -> Point {
    std::array::from_fn(|axis| ((f64::from(point[axis]) - origin[axis]) / unit) as f32)
}

/// Farthest-point sampling. It stops early when only repeated points are left.
#[simd]
fn farthest_first<S: Simd>(_: S, candidates: &Columns, count: usize) -> Vec<Point> {
    let mut gaps = vec![u32::MAX; candidates.0[0].len()];
    let mut chosen = Vec::with_capacity(count);
    let mut farthest = u32::MAX << INDEX_MASK.count_ones();
    while chosen.len() < count && farthest > INDEX_MASK {
        let point = candidates.0.each_ref().map(|column| column[untag(farthest)]);
        chosen.push(point);
        farthest = 0;
        for (gap, distance) in gaps.iter_mut().zip(candidates.tagged_distances(point)) {
            *gap = distance.min(*gap);
            farthest = farthest.max(*gap);
        }
    }
    chosen
}

/// Farthest-point sampling takes the stray points around an object first. They are told by their
/// second neighbour, which is much farther off than that of a point on the surface.
fn without_loners(mut points: Vec<Point>) -> Vec<Point> {
    let columns = Columns::new(&points);
    let gaps = dispatch!(Level::new(), simd => second_gaps(simd, &columns, &points));
    let usual = quantile(gaps.iter().copied(), 0.5).unwrap_or_default();
    let mut gaps = gaps.into_iter();
    points.retain(|_| gaps.next().is_some_and(|gap| gap <= LONER_GAP * LONER_GAP * usual));
    points
}

/// For each point, the squared distance to the second nearest of the others.
#[simd]
fn second_gaps<S: Simd>(_: S, columns: &Columns, points: &[Point]) -> Vec<f32> {
    let (mut first, mut second) = (vec![u32::MAX; points.len()], vec![u32::MAX; points.len()]);
    for &point in points {
        let nearest = first.iter_mut().zip(&mut second);
        for ((first, second), distance) in nearest.zip(columns.tagged_distances(point)) {
            let distance = if distance > INDEX_MASK { distance } else { u32::MAX };
            *second = distance.max(*first).min(*second);
            *first = distance.min(*first);
        }
    }
    second.into_iter().map(|gap| f32::from_bits(gap & !INDEX_MASK)).collect()
}

/// Points whose nearest targets are sought together.
const BLOCK: usize = 64;

#[simd]
fn nearest_targets<S: Simd>(_: S, block: &[[f32; BLOCK]; 3], targets: &[Point]) -> [u32; BLOCK] {
    let mut nearest = [u32::MAX; BLOCK];
    for (index, &target) in targets.iter().enumerate() {
        for (lane, nearest) in nearest.iter_mut().enumerate() {
            let point = [block[0][lane], block[1][lane], block[2][lane]];
            *nearest = tagged_distance(point, target, index).min(*nearest);
        }
    }
    nearest
}
