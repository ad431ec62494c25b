use nalgebra::Matrix3;
use objdisc_geometry::{Depth, Grid, Intrinsics, Rgb, View};

use super::TurntableParams;
use super::category::Item;
use super::paint::Color;
use crate::random::Random;
use crate::shape::Ray;
use crate::solid::{reach, yaw};
use crate::{Error, Vector};

/// Metres from the camera to the object's middle.
const DISTANCE: f64 = 0.7;
/// Pixels of background around the object.
const MARGIN: f64 = 3.0;
/// A surface seen at a smaller cosine than this (80 degrees) gives no depth.
const GRAZING: f64 = 0.17;
/// The standard deviation of a colour value, out of 255.
const COLOR_NOISE: f64 = 2.0;
const AMBIENT_LIGHT: f64 = 0.35;
const TABLE: Color = Color::new(0.55, 0.53, 0.5);
/// Towards the lamp, in the camera's frame: above and to the left of it.
const LAMP: Vector = Vector::new(-0.36, -0.48, -0.8);

/// The size of a view of an object 18 cm across.
pub(super) fn usual_pixels(focal_length: f64) -> f64 {
    (focal_length * 0.18 / DISTANCE + 2.0 * MARGIN).powi(2)
}

pub(super) struct Camera {
    /// Its right, down and forward directions as columns, with the table unturned.
    axes: Matrix3<f64>,
    focal_length: f64,
    gain: Color,
    depth_noise: f64,
}

impl Camera {
    pub fn new(elevation: f32, params: &TurntableParams, random: &mut Random) -> Self {
        let (rise, level) = f64::from(elevation).to_radians().sin_cos();
        let (right, forward) = (Vector::y(), Vector::new(-level, 0.0, -rise));
        let spread = f64::from(params.exposure_spread);
        let exposure = random.between(-spread, spread);
        Self {
            axes: Matrix3::from_columns(&[right, forward.cross(&right), forward]),
            focal_length: params.focal_length.into(),
            gain: Color::from_fn(|_, _| (exposure + random.between(-spread, spread) / 4.0).exp2()),
            depth_noise: params.depth_noise.into(),
        }
    }

    /// Works in the object's frame, where it is the camera and the lamp that turn.
    pub fn shoot(&self, item: &Item, angle: f64, random: &mut Random) -> Result<View, Error> {
        let axes = yaw(-angle) * self.axes;
        let origin = Vector::z() * item.height / 2.0 - axes.column(2) * DISTANCE;
        let (Grid { width, height }, intrinsics) = self.crop(item, &axes, &origin);
        let lamp = axes * LAMP;

        let (mut colors, mut metres, mut mask) = (Vec::new(), Vec::new(), Vec::new());
        for pixel in 0..width * height {
            let sight = intrinsics.unproject(pixel % width, pixel / width, 1.0);
            let sight = Vector::from(sight.map(f64::from)).normalize();
            let ray = Ray { origin, direction: axes * sight };
            let hit = item.solid.cast(&ray);
            let (distance, normal, color) = match hit {
                Some(hit) => (hit.distance, hit.normal, item.paint.at(&ray.at(hit.distance))),
                None => (-origin.z / ray.direction.z, Vector::z(), TABLE),
            };
            let light = AMBIENT_LIGHT + (1.0 - AMBIENT_LIGHT) * normal.dot(&lamp).max(0.0);
            let depth = distance * sight.z + random.normal(self.depth_noise);
            colors.push(self.expose(color * light, random));
            metres.push(if -normal.dot(&ray.direction) > GRAZING { depth as f32 } else { 0.0 });
            mask.push(hit.is_some());
        }
        let view = View::new(width, height).with_colors(colors)?.with_mask(mask)?;
        Ok(view.with_depth(Depth { metres, intrinsics })?)
    }

    /// The part of the image that holds the object.
    fn crop(&self, item: &Item, axes: &Matrix3<f64>, origin: &Vector) -> (Grid, Intrinsics) {
        // Pixels from the principal point to one edge: a plane through the camera is swung until
        // it touches the object, which a few steps settle as the object is small and far.
        let edge = |axis: usize, sign: f64| {
            let slope = (0..4).fold(0.0, |slope: f64, _| {
                let normal: Vector = axes.column(axis) * sign - axes.column(2) * slope;
                slope + (reach(&item.parts, normal) - normal.dot(origin)) / DISTANCE
            });
            (slope * self.focal_length + MARGIN).ceil()
        };
        let (cx, cy) = (edge(0, -1.0), edge(1, -1.0));
        let [width, height] = [cx + edge(0, 1.0), cy + edge(1, 1.0)].map(|span| span as usize + 1);
        (
            Grid { width, height },
            Intrinsics { fx: self.focal_length, fy: self.focal_length, cx, cy },
        )
    }

    /// The square root stands in for a camera's gamma curve.
    fn expose(&self, light: Color, random: &mut Random) -> Rgb {
        let values = light.component_mul(&self.gain);
        values.map(|value| (255.0 * value.sqrt() + random.normal(COLOR_NOISE)).round() as u8).into()
    }
}
