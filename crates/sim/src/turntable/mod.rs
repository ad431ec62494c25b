//! An RGB-D camera that looks down on objects as they turn.

mod camera;
mod category;
mod paint;

use std::f64::consts::TAU;

pub use category::Category;
use objdisc_geometry::View;
use rayon::prelude::*;

use crate::Error;
use crate::random::Random;
use camera::Camera;
use category::Item;

const MAX_COUNT: f32 = 100_000.0;

/// The objects to photograph, and the cameras.
#[derive(Clone, Debug, PartialEq)]
pub struct TurntableParams {
    /// The number of objects. They take the categories in turn, so the seventh is a second
    /// instance of the first's. Default 6.
    pub objects: usize,
    /// The views of each object, shared among the cameras. Each camera sees a whole turn. Default
    /// 72.
    pub views_each: usize,
    /// One camera for each entry, in degrees above the table. Default 30 and 45.
    pub elevations: Vec<f32>,
    /// The focal length in pixels. Default 350, at which a view is some 40 to 120 pixels wide.
    pub focal_length: f32,
    /// How far each camera's exposure may differ from the norm, in stops. Its white balance
    /// differs by a quarter as much. Default 0.3.
    pub exposure_spread: f32,
    /// The standard deviation of a depth, in metres. Default 0.001.
    pub depth_noise: f32,
    /// Decides the objects' shapes and colours, the exposures and the noise.
    pub seed: u64,
}

impl Default for TurntableParams {
    fn default() -> Self {
        Self {
            objects: 6,
            views_each: 72,
            elevations: vec![30.0, 45.0],
            focal_length: 350.0,
            exposure_spread: 0.3,
            depth_noise: 0.001,
            seed: 0,
        }
    }
}

impl TurntableParams {
    fn check(&self) -> Result<(), Error> {
        if self.elevations.is_empty() {
            return Err(Error::Empty("elevations"));
        }
        for &elevation in &self.elevations {
            Error::check_range("an elevation", elevation, 0.0..=90.0)?;
        }
        Error::check_range("objects", self.objects as f32, 0.0..=MAX_COUNT)?;
        Error::check_range("views_each", self.views_each as f32, 0.0..=MAX_COUNT)?;
        Error::check_range("focal_length", self.focal_length, 50.0..=5000.0)?;
        Error::check_range("exposure_spread", self.exposure_spread, 0.0..=4.0)?;
        Error::check_range("depth_noise", self.depth_noise, 0.0..=0.05)?;
        let views = self.objects as f64 * self.views_each as f64;
        Error::check_rays(views * camera::usual_pixels(self.focal_length.into()))
    }
}

/// One view with its ground truth.
#[derive(Clone, Debug, PartialEq)]
pub struct LabeledView {
    /// Colour, depth and mask, cropped to the object.
    pub view: View,
    /// Which object it shows, from 0.
    pub object: usize,
    /// What that object is.
    pub category: Category,
    /// Which camera took it, as an index into the elevations.
    pub camera: usize,
}

/// Photographs new objects on a turntable. The views come object by object, in order of angle.
///
/// One seed gives the same objects and exposures however many objects and views are asked for.
pub fn turntable(params: &TurntableParams) -> Result<Vec<LabeledView>, Error> {
    params.check()?;
    let mut random = Random::new(params.seed, 0);
    let cameras = params.elevations.iter().map(|&angle| Camera::new(angle, params, &mut random));
    let cameras: Vec<_> = cameras.collect();

    let photograph = |object: usize| {
        let mut random = Random::new(params.seed, 1 + object);
        let category = Category::ALL[object % Category::ALL.len()];
        let (item, start, seed) = (Item::new(category, &mut random), random.angle(), random.seed());
        let cameras = &cameras;
        (0..params.views_each).into_par_iter().map(move |index| {
            let angle = start + TAU * index as f64 / params.views_each as f64;
            let camera = index % cameras.len();
            let view = cameras[camera].shoot(&item, angle, &mut Random::new(seed, index))?;
            Ok(LabeledView { view, object, category, camera })
        })
    };
    (0..params.objects).into_par_iter().flat_map(photograph).collect()
}
