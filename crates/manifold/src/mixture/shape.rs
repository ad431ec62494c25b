//! The model of one patch: a Gaussian on its principal axes, which may be bent into a parabola, a
//! paraboloid or a circle.

use std::array::from_fn;

use super::algebra::{Vector, dot, minus, plus_scaled, rejected, scaled, unit};

/// A point, and the share of it that belongs to a patch.
pub(super) type Member = (u32, f32);

/// The terms of a quadratic in the two leading coordinates: 1, t, t², u, tu, u². The first three
/// are those of a curve.
pub(super) const TERMS: usize = 6;

/// A patch thinner than this follows a curve or a surface. Two round blobs side by side are a
/// little thicker.
const THIN: f32 = 0.22;

/// A patch thicker than this has no direction to speak of.
const ROUND: f32 = 0.5;

/// A circle in the plane of a patch's first two axes. Its centre lies `depth` from the mean,
/// against the second axis.
#[derive(Clone, Copy)]
pub(super) struct Circle {
    pub depth: f32,
    pub radius: f32,
}

impl Circle {
    /// Replaces the first two coordinates by the length along the circle and the distance outside
    /// it.
    #[inline]
    pub fn unrolled<const D: usize>(self, mut local: Vector<D>) -> Vector<D> {
        let (x, y) = (local[0], local[1] + self.depth);
        (local[0], local[1]) = (self.radius * x.atan2(y), (x * x + y * y).sqrt() - self.radius);
        local
    }
}

#[derive(Clone, Copy)]
pub(super) struct Shape<const D: usize> {
    /// The sum of the members' shares.
    pub mass: f32,
    pub mean: Vector<D>,
    /// Unit axes, widest first.
    pub axes: [Vector<D>; D],
    /// One over the standard deviation along each axis, about the bent surface. Unused axes have 0.
    pub sharpness: Vector<D>,
    /// How far the surface is displaced along each axis, as a quadratic in the standardised leading
    /// coordinates.
    pub bends: [Vector<TERMS>; D],
    /// The circle that the patch follows instead.
    pub circle: Option<Circle>,
    /// The dimension of the manifold that the patch follows: the axes before the last steep drop in
    /// width, or else before the steepest.
    pub dimension: usize,
    /// That drop: the patch's thickness over its narrowest extent along the manifold. It is near 1
    /// for a blob.
    pub thickness: f32,
    /// The logarithm of the points per unit volume at the centre, up to a constant.
    pub log_peak: f32,
    /// The length of the shape's own description, in nats.
    pub own_cost: f32,
}

/// What a Gaussian in `width` dimensions with `extra` more parameters costs to describe, in nats:
/// the Bayesian information criterion, with a floor because that is too lenient to a few points.
pub(super) fn description_cost(mass: f32, width: usize, extra: usize) -> f32 {
    ((width + 1) * (width + 2) / 2 + extra) as f32 * (0.5 * mass.ln()).max(1.5)
}

impl<const D: usize> Shape<D> {
    /// A flat Gaussian in the first `width` axes.
    pub fn flat(
        mass: f32,
        mean: Vector<D>,
        axes: [Vector<D>; D],
        variances: Vector<D>,
        width: usize,
    ) -> Self {
        let sharpness: Vector<D> =
            from_fn(|axis| if axis < width { variances[axis].sqrt().recip() } else { 0.0 });
        let peak = sharpness[..width]
            .iter()
            .fold(f64::from(mass), |product, &factor| product * f64::from(factor));
        let drops = (1..width).map(|axis| (axis, sharpness[axis - 1] / sharpness[axis]));
        let steep =
            drops.clone().rfind(|drop| drop.1 < THIN).or(drops.min_by(|a, b| a.1.total_cmp(&b.1)));
        let (dimension, thickness) = steep.unwrap_or((1, 1.0));
        let (log_peak, own_cost) = (peak.ln() as f32, description_cost(mass, width, 0));
        Self {
            mass,
            mean,
            axes,
            sharpness,
            bends: [[0.0; TERMS]; D],
            circle: None,
            dimension,
            thickness,
            log_peak,
            own_cost,
        }
    }

    /// The length of the description of the shape and its members, in nats, up to a constant for
    /// each member.
    pub fn cost(&self) -> f32 {
        self.own_cost - self.mass * self.log_peak
    }

    pub fn is_thin(&self) -> bool {
        self.thickness < THIN
    }

    pub fn is_round(&self) -> bool {
        self.thickness > ROUND
    }

    /// The standard deviation along an axis in use.
    pub fn deviation(&self, axis: usize) -> f32 {
        self.sharpness[axis].recip()
    }

    /// The standard deviation of the members about the surface.
    pub fn noise(&self) -> f32 {
        self.deviation(self.dimension)
    }

    /// How far from one of its points the patch still runs about straight.
    pub fn span(&self) -> f32 {
        (2.0 * self.deviation(self.dimension - 1))
            .min(self.circle.map_or(f32::MAX, |circle| circle.radius))
    }

    /// The point's coordinates on the patch's axes.
    #[inline]
    pub fn local(&self, point: &Vector<D>) -> Vector<D> {
        let offset = minus(point, &self.mean);
        from_fn(|axis| dot(&self.axes[axis], &offset))
    }

    #[inline]
    pub fn terms(&self, local: &Vector<D>) -> Vector<TERMS> {
        // Far outside the patch the quadratic means nothing, and would overflow.
        let [t, u] = [0, 1].map(|axis| (local[axis] * self.sharpness[axis]).clamp(-1e3, 1e3));
        [1.0, t, t * t, u, t * u, u * u]
    }

    /// The point's coordinates with the bend taken out.
    #[inline]
    fn unbent(&self, point: &Vector<D>) -> Vector<D> {
        let local = self.local(point);
        if let Some(circle) = self.circle {
            return circle.unrolled(local);
        }
        let terms = self.terms(&local);
        from_fn(
            |axis| if axis == 0 { local[0] } else { local[axis] - dot(&self.bends[axis], &terms) },
        )
    }

    /// The logarithm of the patch's density, up to a constant, at a point that is blurred by a
    /// variance of `blur`.
    #[inline]
    pub fn log_density(&self, point: &Vector<D>, blur: f32) -> f32 {
        let unbent = self.unbent(point);
        let squared: f32 =
            (0..D).map(|axis| (unbent[axis].powi(2) + blur) * self.sharpness[axis].powi(2)).sum();
        self.log_peak - 0.5 * squared.min(f32::MAX)
    }

    /// As `log_density`, if a thin patch went on at its mean density to a little beyond its edge.
    pub fn log_reach(&self, point: &Vector<D>, blur: f32) -> f32 {
        /// Evenly spread points end at 1.7 standard deviations.
        const EDGE: f32 = 2.0;
        let unbent = self.unbent(point);
        let along = (0..if self.is_thin() { self.dimension } else { 0 })
            .map(|axis| unbent[axis].abs() * self.sharpness[axis]);
        let regained =
            |position: f32| 0.5 * (position * position - 1.0) - (position - EDGE).max(0.0).powi(2);
        self.log_density(point, blur)
            + along.map(|position| regained(position.min(1e3)).max(0.0)).sum::<f32>()
    }

    /// The squared distance of a point from the patch's surface: Erai's embedding error, for a bent
    /// patch.
    pub fn squared_error(&self, point: &Vector<D>) -> f32 {
        self.unbent(point)[self.dimension..].iter().map(|offset| offset * offset).sum()
    }

    /// An orthonormal basis of the surface's tangent space beside a point. Those past `dimension`
    /// are zero.
    pub fn tangents(&self, point: &Vector<D>) -> [Vector<D>; D] {
        let local = self.local(point);
        let mut axes = self.axes;
        if let Some(circle) = self.circle {
            let (x, y) = (local[0], local[1] + circle.depth);
            let mixed = |first: f32, second: f32| {
                plus_scaled(&scaled(first, &self.axes[0]), second, &self.axes[1])
            };
            (axes[0], axes[1]) = (mixed(y, -x), mixed(x, y));
        }
        let [_, t, _, u, ..] = self.terms(&local);
        let derivatives = [[0.0, 1.0, 2.0 * t, 0.0, u, 0.0], [0.0, 0.0, 0.0, 1.0, t, 2.0 * u]];
        let mut tangents = [[0.0; D]; D];
        for along in 0..self.dimension {
            let by_term =
                scaled(self.sharpness[along], derivatives.get(along).unwrap_or(&[0.0; TERMS]));
            let sloped = (0..D).fold(axes[along], |sum, axis| {
                plus_scaled(&sum, dot(&self.bends[axis], &by_term), &self.axes[axis])
            });
            tangents[along] = unit(rejected(&sloped, &tangents[..along]));
        }
        tangents
    }
}
