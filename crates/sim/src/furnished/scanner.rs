//! The beams and the noise of some common sensors.

use nalgebra::{Isometry3, UnitQuaternion};
use rayon::prelude::*;

use super::{Station, World};
use crate::Vector;
use crate::random::Random;
use crate::shape::Ray;

/// Beams that share a stream of random numbers.
const BATCH: usize = 1024;

const IMAGE: [usize; 2] = [400, 300];
const FOCAL_LENGTH: f64 = 330.0;

/// A kind of sensor. A lidar has z up, and a camera looks along z with y down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scanner {
    /// A spinning lidar with 16 rings from -15° to 15°.
    Rings16,
    /// A spinning lidar with 64 rings from -25° to 15°.
    Rings64,
    /// A Livox-like lidar, whose beams fill a cone of 70° in no rows, most densely in the middle.
    Livox,
    /// A lidar 0.5 m above the ground that looks all round and mostly up, from -7° to 52°.
    Dome,
    /// A structured-light camera.
    DepthCamera,
    /// A stereo camera, whose noise is four times as large and comes in waves.
    Stereo,
}

impl Scanner {
    /// All six.
    pub const ALL: [Self; 6] =
        [Self::Rings16, Self::Rings64, Self::Livox, Self::Dome, Self::DepthCamera, Self::Stereo];

    fn is_camera(self) -> bool {
        matches!(self, Self::DepthCamera | Self::Stereo)
    }

    /// The pose of the sensor at a station. A spinning lidar is level, and the others are aimed.
    pub(super) fn mount(self, station: &Station, random: &mut Random) -> Isometry3<f64> {
        let ahead = (station.target - station.position).normalize();
        let pitch = if self == Self::Livox { -ahead.z.asin() } else { 0.0 };
        let turn = match self.is_camera() {
            true => UnitQuaternion::face_towards(&ahead, &-Vector::z()),
            false => UnitQuaternion::from_euler_angles(0.0, pitch, ahead.y.atan2(ahead.x)),
        };
        let shake = UnitQuaternion::new(Vector::from_fn(|_, _| random.normal(0.02)));
        let height = if self == Self::Dome { 0.5 } else { station.position.z };
        Isometry3::from_parts(station.position.xy().push(height).into(), turn * shake)
    }

    /// The position of each return in the world, and its object.
    pub(super) fn scan(
        self,
        world: &World,
        pose: &Isometry3<f64>,
        seed: u64,
    ) -> Vec<(Vector, Option<u32>)> {
        let beams = self.beams();
        let batches = beams.par_chunks(BATCH).enumerate().flat_map_iter(|(batch, beams)| {
            let mut random = Random::new(seed, batch);
            beams.iter().filter_map(move |beam| {
                let ray = Ray { origin: pose.translation.vector, direction: pose * beam };
                let (hit, object) = world.cast(&ray)?;
                let range = hit.distance + self.error(beam, hit.distance, &mut random);
                let (reach, grazing) = if self.is_camera() { (8.0, 0.12) } else { (70.0, 0.02) };
                let seen = hit.distance < reach && -hit.normal.dot(&ray.direction) > grazing;
                seen.then(|| (ray.at(range), object))
            })
        });
        batches.collect()
    }

    /// Unit vectors in the sensor's frame.
    fn beams(self) -> Vec<Vector> {
        let spun = |rings: usize, [lowest, highest]: [f64; 2], columns: usize| {
            let beam = move |at: usize| {
                let rise = lowest + (highest - lowest) * (at / columns) as f64 / (rings - 1) as f64;
                let (rise, turn) =
                    (rise.to_radians(), (360.0 * at as f64 / columns as f64).to_radians());
                Vector::new(turn.cos(), turn.sin(), rise.tan()).normalize()
            };
            (0..rings * columns).map(beam).collect()
        };
        // Two prisms that turn at unrelated speeds draw a rosette.
        let rosette = |at: u32| {
            let [a, b] = [0.0311, -0.019_73].map(|speed| speed * f64::from(at));
            Vector::new(1.0, 0.35 * (a.cos() + b.cos()), 0.35 * (a.sin() + b.sin())).normalize()
        };
        let [width, height] = IMAGE;
        let pixel = |at: usize| {
            let from_middle = |at: usize, of: usize| at as f64 - of as f64 / 2.0;
            let (x, y) = (from_middle(at % width, width), from_middle(at / width, height));
            Vector::new(x, y, FOCAL_LENGTH).normalize()
        };
        match self {
            Self::Rings16 => spun(16, [-15.0, 15.0], 1800),
            Self::Rings64 => spun(64, [-25.0, 15.0], 1500),
            Self::Dome => spun(60, [-7.0, 52.0], 400),
            Self::Livox => (0..48_000).map(rosette).collect(),
            Self::DepthCamera | Self::Stereo => (0..width * height).map(pixel).collect(),
        }
    }

    /// A lidar's error is the same at any range, and a camera's grows with its square.
    fn error(self, beam: &Vector, range: f64, random: &mut Random) -> f64 {
        let wave = || (70.0 * beam.x + 9.0 * beam.y).sin() * (55.0 * beam.y).cos();
        match self {
            Self::DepthCamera => range * range * random.normal(0.001),
            Self::Stereo => range * range * (0.005 * wave() + random.normal(0.003)),
            _ => random.normal(0.015),
        }
    }
}
