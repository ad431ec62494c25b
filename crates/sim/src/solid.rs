//! Objects as unions of stretched and turned unit shapes.

use nalgebra::{Matrix3, Rotation3};

use crate::Vector;
use crate::shape::{Ray, Shape};

#[derive(Clone, Copy)]
pub(crate) struct Part {
    shape: Shape,
    center: Vector,
    /// From the unit shape to the part.
    stretch: Matrix3<f64>,
    /// Whether the surface is polished metal, which mirrors most laser beams away.
    metal: bool,
}

impl Part {
    /// A shape that fills an axis-aligned box of this size.
    pub fn new(shape: Shape, center: impl Into<Vector>, size: [f64; 3]) -> Self {
        let stretch = Matrix3::from_diagonal(&(Vector::from(size) / 2.0));
        Self { shape, center: center.into(), stretch, metal: false }
    }

    pub fn cuboid(center: impl Into<Vector>, size: [f64; 3]) -> Self {
        Self::new(Shape::Cube, center, size)
    }

    pub fn ellipsoid(center: impl Into<Vector>, size: [f64; 3]) -> Self {
        Self::new(Shape::Sphere, center, size)
    }

    /// An upright cylinder.
    pub fn disc(center: impl Into<Vector>, size: [f64; 3]) -> Self {
        Self::new(Shape::Cone { bottom: 1.0, top: 1.0, lid: true }, center, size)
    }

    /// A round bar with these diameters at its two ends.
    pub fn rod(from: impl Into<Vector>, to: impl Into<Vector>, diameters: [f64; 2]) -> Self {
        let (from, to) = (from.into(), to.into());
        let widest = diameters[0].max(diameters[1]);
        let [bottom, top] = diameters.map(|diameter| diameter / widest);
        let size = [widest, widest, (to - from).norm()];
        // Only a rod that points straight down has no shortest turn from z.
        let turn = Rotation3::rotation_between(&Vector::z(), &(to - from))
            .unwrap_or_else(|| Rotation3::new(Vector::x() * std::f64::consts::PI));
        Self::new(Shape::Cone { bottom, top, lid: true }, [0.0; 3], size)
            .turned(turn)
            .moved((from + to) / 2.0)
    }

    pub fn metal(self, metal: bool) -> Self {
        Self { metal, ..self }
    }

    /// Turned about the origin.
    pub fn turned(self, turn: Rotation3<f64>) -> Self {
        Self { center: turn * self.center, stretch: turn * self.stretch, ..self }
    }

    pub fn moved(self, by: impl Into<Vector>) -> Self {
        Self { center: self.center + by.into(), ..self }
    }

    pub fn scaled(self, factor: f64) -> Self {
        Self { center: self.center * factor, stretch: self.stretch * factor, ..self }
    }

    /// How far the part extends along a unit direction.
    pub fn reach(&self, direction: Vector) -> f64 {
        let local = self.stretch.tr_mul(&direction);
        let from_center = match self.shape {
            Shape::Cube => local.abs().sum(),
            Shape::Sphere => local.norm(),
            Shape::Cone { bottom, top, .. } => {
                (bottom * local.xy().norm() - local.z).max(top * local.xy().norm() + local.z)
            }
        };
        self.center.dot(&direction) + from_center
    }
}

/// How far a set of parts extends along a unit direction.
pub(crate) fn reach(parts: &[Part], direction: Vector) -> f64 {
    parts.iter().map(|part| part.reach(direction)).fold(f64::NEG_INFINITY, f64::max)
}

/// A turn about the vertical.
pub(crate) fn yaw(angle: f64) -> Rotation3<f64> {
    Rotation3::from_axis_angle(&Vector::z_axis(), angle)
}

/// A turn that tips the top towards positive x.
pub(crate) fn pitch(angle: f64) -> Rotation3<f64> {
    Rotation3::from_axis_angle(&Vector::y_axis(), angle)
}

/// The first surface along a ray.
#[derive(Clone, Copy)]
pub(crate) struct Hit {
    pub distance: f64,
    /// Of unit length, facing the ray.
    pub normal: Vector,
    pub metal: bool,
}

/// Parts made ready for casting: most rays miss the whole object's ball, or at least each part's.
pub(crate) struct Solid {
    ball: Ball,
    parts: Vec<(Ball, Part, Matrix3<f64>)>,
}

impl Solid {
    pub fn new(parts: &[Part]) -> Self {
        let prepare =
            |part: &Part| Some((Ball::around(&[*part]), *part, part.stretch.try_inverse()?));
        Self { ball: Ball::around(parts), parts: parts.iter().filter_map(prepare).collect() }
    }

    /// The ray's direction must be of unit length.
    #[inline]
    pub fn cast(&self, ray: &Ray) -> Option<Hit> {
        if self.ball.meets(ray) { self.cast_parts(ray) } else { None }
    }

    fn cast_parts(&self, ray: &Ray) -> Option<Hit> {
        let near = self.parts.iter().filter(|(ball, ..)| ball.meets(ray));
        let hits = near.filter_map(|(_, part, shrink)| {
            let origin = shrink * (ray.origin - part.center);
            let (distance, normal) =
                part.shape.hit(&Ray { origin, direction: shrink * ray.direction })?;
            Some((distance, shrink.tr_mul(&normal), part.metal))
        });
        let (distance, normal, metal) = hits.min_by(|a, b| a.0.total_cmp(&b.0))?;
        let normal = normal / normal.norm().copysign(-normal.dot(&ray.direction));
        Some(Hit { distance, normal, metal })
    }
}

struct Ball {
    center: Vector,
    radius_squared: f64,
}

impl Ball {
    fn around(parts: &[Part]) -> Self {
        let side =
            |sign: f64| Vector::from_fn(|axis, _| sign * reach(parts, Vector::ith(axis, sign)));
        let (low, high) = (side(-1.0), side(1.0));
        Self { center: (low + high) / 2.0, radius_squared: (high - low).norm_squared() / 4.0 }
    }

    #[inline]
    fn meets(&self, ray: &Ray) -> bool {
        let to_center = self.center - ray.origin;
        to_center.norm_squared() - to_center.dot(&ray.direction).powi(2) <= self.radius_squared
    }
}

#[cfg(test)]
mod tests {
    use approx::assert_abs_diff_eq;

    use super::*;
    use crate::Kind;
    use crate::random::Random;

    #[test]
    fn a_rod_runs_between_its_ends() {
        for direction in [Vector::z(), -Vector::z(), Vector::new(0.6, 0.0, -0.8)] {
            let rod = Part::rod(direction, direction * 3.0, [0.2, 0.1]);
            assert_abs_diff_eq!(rod.reach(direction), 3.0, epsilon = 1e-9);
            let hit = Solid::new(&[rod]).cast(&Ray { origin: Vector::zeros(), direction }).unwrap();
            assert_abs_diff_eq!(hit.distance, 1.0, epsilon = 1e-9);
            assert_abs_diff_eq!(hit.normal.dot(&direction), -1.0, epsilon = 1e-9);
        }
    }

    #[test]
    fn the_bounding_balls_lose_no_hit() {
        let mut random = Random::new(0, 0);
        for kind in Kind::ALL {
            let parts = kind.build(&mut random);
            let (fast, mut naive) = (Solid::new(&parts), Solid::new(&parts));
            naive.parts.iter_mut().for_each(|(ball, ..)| ball.radius_squared = f64::INFINITY);
            let mut hits = 0;
            for _ in 0..20_000 {
                let origin = yaw(random.angle()) * Vector::new(3.0, 0.0, 1.0);
                let target = Vector::from_fn(|_, _| random.between(-1.0, 1.0)) + Vector::z();
                let ray = Ray { origin, direction: (target - origin).normalize() };
                let expected = naive.cast_parts(&ray).map(|hit| hit.distance);
                assert_eq!(fast.cast(&ray).map(|hit| hit.distance), expected);
                hits += usize::from(expected.is_some());
            }
            assert!(hits > 50, "{kind}");
        }
    }
}
