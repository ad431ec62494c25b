//! Chooses the shape that describes a patch's members most briefly.

use std::array::from_fn;

use super::algebra::{Vector, combined, dot, eigen, plus_scaled, scaled, solve};
use super::moments::Moments;
use super::sample::Sample;
use super::shape::{Circle, Member, Shape, TERMS, description_cost};

/// A patch may bend once it has this many points for each of its dimensions.
const POINTS_TO_BEND: f32 = 9.0;

/// The most that a parabola may sag at one standard deviation along it, in those deviations. Its
/// ends then differ in direction by a little over a right angle. A sharper one would round the
/// corner between two manifolds that cross.
const MAX_SAG: f32 = 0.4;

/// The points that a circle needs, and the most noise that it may have as a share of its radius.
const POINTS_FOR_CIRCLE: f32 = 20.0;
const MAX_CIRCLE_NOISE: f32 = 0.12;

/// Flat, a bent curve, a bent surface or an arc of a circle.
pub(super) fn fit<const D: usize>(sample: &Sample<D>, members: &[Member]) -> Shape<D> {
    let moments = Moments::of(sample, members);
    let Moments { mass, blur, .. } = moments;
    let (flat, spreads) = principal(sample, &moments);
    if mass < POINTS_TO_BEND || sample.width < 2 {
        return flat;
    }
    let fit = Fit::new(sample, members, flat, spreads, blur);
    let dimensions =
        (1..sample.width.min(3)).filter(|&dimension| mass >= POINTS_TO_BEND * dimension as f32);
    let bent = dimensions.filter_map(|dimension| fit.quadratic(dimension)).chain(fit.arc());
    bent.fold(flat, |best, shape| if shape.cost() < best.cost() { shape } else { best })
}

/// The Gaussian with these moments.
pub(super) fn flat<const D: usize>(sample: &Sample<D>, moments: &Moments<D>) -> Shape<D> {
    principal(sample, moments).0
}

/// The flat patch, and the variance along each of its axes without the blur.
fn principal<const D: usize>(sample: &Sample<D>, moments: &Moments<D>) -> (Shape<D>, Vector<D>) {
    let Moments { mass, mean, scatter, blur } = *moments;
    let pairs = eigen(scatter);
    let (spreads, axes) = (pairs.map(|pair| pair.0), pairs.map(|pair| pair.1));
    let variances = spreads.map(|spread| spread + blur);
    (Shape::flat(mass, mean, axes, variances, sample.width), spreads)
}

/// A flat patch, with the sums that are needed to bend it.
struct Fit<'a, const D: usize> {
    sample: &'a Sample<D>,
    members: &'a [Member],
    flat: Shape<D>,
    /// The members' variance along each axis, without their blur.
    spreads: Vector<D>,
    blur: f32,
    /// The mean products of the quadratic's terms with each other, and with each coordinate.
    gram: [Vector<TERMS>; TERMS],
    products: [Vector<TERMS>; D],
}

impl<'a, const D: usize> Fit<'a, D> {
    fn new(
        sample: &'a Sample<D>,
        members: &'a [Member],
        flat: Shape<D>,
        spreads: Vector<D>,
        blur: f32,
    ) -> Self {
        let (mut gram, mut products) = ([[0.0; TERMS]; TERMS], [[0.0; TERMS]; D]);
        let per_mass = flat.mass.recip();
        for &(point, share) in members {
            let local = flat.local(&sample.points[point as usize]);
            let terms = flat.terms(&local);
            let weighted = scaled(share * per_mass, &terms);
            gram = from_fn(|row| plus_scaled(&gram[row], terms[row], &weighted));
            products = from_fn(|axis| plus_scaled(&products[axis], local[axis], &weighted));
        }
        Self { sample, members, flat, spreads, blur, gram, products }
    }

    /// The patch with its other coordinates regressed on a quadratic in the first `dimension`.
    fn quadratic(&self, dimension: usize) -> Option<Shape<D>> {
        let Self { flat, blur, products, .. } = self;
        let (normals, extra) = (dimension..self.sample.width, 2 * dimension - 1);
        // A little ridge keeps the system solvable when the points lie on a conic.
        let gram = from_fn(|row| {
            from_fn(|column| self.gram[row][column] + if row == column { 1e-4 } else { 0.0 })
        });
        let fitted: [_; D] = from_fn(|axis| {
            solve(gram, products[axis], if normals.contains(&axis) { 3 * dimension } else { 0 })
        });

        // What the bend leaves has principal axes of its own: those of a rolled strip, for one.
        let left = |row: usize, column: usize| {
            let before = if row == column { self.spreads[row] + blur } else { 0.0 };
            let after = before - dot(&fitted[row.min(column)], &products[row.max(column)]);
            if normals.contains(&row) && normals.contains(&column) { f64::from(after) } else { 0.0 }
        };
        let (mut axes, mut bends, mut variances) =
            (flat.axes, fitted, self.spreads.map(|spread| spread + blur));
        for (axis, (variance, mix)) in
            normals.clone().zip(eigen::<D>(from_fn(|row| from_fn(|column| left(row, column)))))
        {
            (axes[axis], bends[axis]) = (combined(&mix, &flat.axes), combined(&mix, &fitted));
            // Least squares flatters a small patch, which the ratio of points to free ones undoes.
            variances[axis] =
                (variance - blur).max(0.0) * flat.mass / (flat.mass - extra as f32) + blur;
        }
        let gentle = bends.iter().all(|bend| bend[2].abs() <= MAX_SAG * flat.deviation(0));
        gentle.then(|| Shape { bends, ..self.reshaped(axes, variances, extra * normals.len()) })
    }

    /// The patch bent round a circle, if the members keep close to one. Unlike a parabola it can go
    /// all the way round, and so carry a ring through a crowd of crossings.
    fn arc(&self) -> Option<Shape<D>> {
        let Self { flat, spreads, gram, products, .. } = self;
        // Kasa's fit regresses the squared radius on the two coordinates, which on principal axes
        // are uncorrelated.
        let [wide, narrow] = [0, 1].map(|axis| flat.deviation(axis).powi(2));
        let center = [0, 1].map(|axis| {
            (wide * products[axis][2] + narrow * products[axis][5]) / (2.0 * spreads[axis])
        });
        let (depth, squared) = (dot(&center, &center).sqrt(), spreads[0] + spreads[1]);
        let radius = (depth * depth + squared).sqrt();
        let fourth = wide * wide * gram[2][2]
            + 2.0 * wide * narrow * gram[2][5]
            + narrow * narrow * gram[5][5];
        let explained = squared * squared
            + 4.0 * (center[0].powi(2) * spreads[0] + center[1].powi(2) * spreads[1]);
        let rough_variance = (fourth - explained) / (2.0 * radius).powi(2);
        let close = rough_variance < (MAX_CIRCLE_NOISE * radius).powi(2).min(spreads[1] / 4.0);
        if !(close && depth > 0.0 && flat.mass >= POINTS_FOR_CIRCLE) {
            return None;
        }

        let circle = Circle { depth, radius };
        let [sine, cosine] = center.map(|at| -at / depth);
        let mut turned = *flat;
        turned.axes[0] = plus_scaled(&scaled(cosine, &flat.axes[0]), -sine, &flat.axes[1]);
        turned.axes[1] = plus_scaled(&scaled(cosine, &flat.axes[1]), sine, &flat.axes[0]);
        let mut variances = [self.blur; D];
        for &(point, share) in self.members {
            let unrolled = circle.unrolled(turned.local(&self.sample.points[point as usize]));
            variances = plus_scaled(&variances, share / flat.mass, &unrolled.map(|at| at * at));
        }
        Some(Shape {
            circle: Some(circle),
            ..self.reshaped(turned.axes, variances, self.sample.width - 1)
        })
    }

    fn reshaped(
        &self,
        axes: [Vector<D>; D],
        variances: Vector<D>,
        extra_parameters: usize,
    ) -> Shape<D> {
        let (Shape { mass, mean, .. }, width) = (self.flat, self.sample.width);
        Shape {
            own_cost: description_cost(mass, width, extra_parameters),
            ..Shape::flat(mass, mean, axes, variances, width)
        }
    }
}
