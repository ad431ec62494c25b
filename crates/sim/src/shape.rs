//! Rays against the unit shapes from which every object is stretched.

use crate::Vector;

/// Distances along a ray are in lengths of its direction, so they survive an affine map.
#[derive(Clone, Copy)]
pub(crate) struct Ray {
    pub origin: Vector,
    pub direction: Vector,
}

impl Ray {
    pub fn at(&self, distance: f64) -> Vector {
        self.origin + self.direction * distance
    }

    /// Where the ray's line enters and leaves an axis-aligned box, if it meets it.
    pub fn through_box(&self, low: &Vector, high: &Vector) -> Option<[f64; 2]> {
        let (mut enter, mut leave) = (f64::NEG_INFINITY, f64::INFINITY);
        for axis in 0..3 {
            let inverse = self.direction[axis].recip();
            let [a, b] = [low, high].map(|side| (side[axis] - self.origin[axis]) * inverse);
            (enter, leave) = (enter.max(a.min(b)), leave.min(a.max(b)));
        }
        (enter <= leave).then_some([enter, leave])
    }
}

/// A surface that fills the cube from -1 to 1.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Shape {
    Cube,
    Sphere,
    /// Round about z, with these radii (at most 1) at its ends. It always has a bottom.
    Cone {
        bottom: f64,
        top: f64,
        lid: bool,
    },
}

impl Shape {
    /// The distance to the first surface ahead, and a normal there of any length and sign.
    pub fn hit(self, ray: &Ray) -> Option<(f64, Vector)> {
        let Ray { origin, direction } = ray;
        match self {
            Self::Cube => {
                let corner = Vector::repeat(1.0);
                let distance = first_ahead(ray.through_box(&-corner, &corner)?)?;
                Some((distance, Vector::ith(ray.at(distance).iamax(), 1.0)))
            }
            Self::Sphere => {
                let (a, b) = (direction.norm_squared(), origin.dot(direction));
                let distance = first_ahead(roots(a, b, origin.norm_squared() - 1.0)?)?;
                Some((distance, ray.at(distance)))
            }
            Self::Cone { bottom, top, lid } => {
                let lid = lid.then(|| hit_disc(ray, 1.0, top)).flatten();
                let hits = [hit_side(ray, bottom, top), hit_disc(ray, -1.0, bottom), lid];
                hits.into_iter().flatten().min_by(|a, b| a.0.total_cmp(&b.0))
            }
        }
    }
}

fn first_ahead(distances: [f64; 2]) -> Option<f64> {
    distances.into_iter().find(|&distance| distance > 0.0)
}

/// The real roots of `a t^2 + 2 b t + c`, ascending. This form stays exact as `a` nears zero.
fn roots(a: f64, b: f64, c: f64) -> Option<[f64; 2]> {
    let discriminant = b * b - a * c;
    (discriminant >= 0.0).then(|| {
        let q = -(b + discriminant.sqrt().copysign(b));
        let (first, second) = (q / a, c / q);
        [first.min(second), first.max(second)]
    })
}

fn hit_disc(ray: &Ray, height: f64, radius: f64) -> Option<(f64, Vector)> {
    let distance = (height - ray.origin.z) / ray.direction.z;
    let inside = ray.at(distance).xy().norm_squared() <= radius * radius;
    (distance > 0.0 && inside).then_some((distance, Vector::z()))
}

fn hit_side(ray: &Ray, bottom: f64, top: f64) -> Option<(f64, Vector)> {
    let Ray { origin, direction } = ray;
    let slope = (top - bottom) / 2.0;
    let radius_at = |height: f64| bottom + slope * (height + 1.0);
    let (radius, growth) = (radius_at(origin.z), slope * direction.z);
    let crossings = roots(
        direction.xy().norm_squared() - growth * growth,
        origin.xy().dot(&direction.xy()) - radius * growth,
        origin.xy().norm_squared() - radius * radius,
    )?;
    let distance = crossings.into_iter().find(|&t| t > 0.0 && ray.at(t).z.abs() <= 1.0)?;
    let point = ray.at(distance);
    Some((distance, Vector::new(point.x, point.y, -slope * radius_at(point.z))))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    /// Negative inside the shape.
    fn level(shape: Shape, point: Vector) -> f64 {
        match shape {
            Shape::Cube => point.amax() - 1.0,
            Shape::Sphere => point.norm() - 1.0,
            Shape::Cone { bottom, top, .. } => {
                let radius = bottom + (top - bottom) * (point.z + 1.0) / 2.0;
                (point.xy().norm() - radius).max(point.z.abs() - 1.0)
            }
        }
    }

    #[test]
    fn hits_and_normals_agree_with_marching_along_the_ray() {
        let cone = |bottom, top| Shape::Cone { bottom, top, lid: true };
        let mut random = Random::new(0, 0);
        for shape in [Shape::Cube, Shape::Sphere, cone(1.0, 1.0), cone(1.0, 0.2), cone(0.0, 1.0)] {
            for _ in 0..300 {
                let origin = Vector::from_fn(|_, _| random.normal(1.0)).normalize() * 3.0;
                let target = Vector::from_fn(|_, _| random.between(-1.2, 1.2));
                let ray = Ray { origin, direction: (target - origin).normalize() };
                let mut steps = (0..6000).map(|step| f64::from(step) * 1e-3);
                let marched = steps.find(|&distance| level(shape, ray.at(distance)) < 0.0);
                let hit = shape.hit(&ray);
                assert_eq!(hit.is_some(), marched.is_some(), "{shape:?}");
                let (Some((distance, normal)), Some(marched)) = (hit, marched) else { continue };
                assert!((distance - marched).abs() <= 1e-3, "{shape:?}");
                let beside = |axis| level(shape, ray.at(distance) + Vector::ith(axis, 1e-7));
                let gradient = Vector::from_fn(|axis, _| beside(axis)).normalize();
                assert!(gradient.dot(&normal.normalize()).abs() > 0.999, "{shape:?}");
            }
        }
    }

    #[test]
    fn a_cone_without_a_lid_shows_its_bottom() {
        let down = Ray { origin: Vector::z() * 3.0, direction: -Vector::z() };
        let depth = |lid| Shape::Cone { bottom: 0.5, top: 1.0, lid }.hit(&down).unwrap().0;
        assert_eq!([depth(true), depth(false)], [2.0, 4.0]);
    }
}
