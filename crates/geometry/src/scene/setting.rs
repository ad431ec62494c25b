//! The kind of place that a scan shows, which decides how much its gap can resolve.

use super::background::Background;

/// Things lower than this share of the sensor's height are goods, and not furniture.
const GOODS: f32 = 0.25;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Setting {
    /// Low things seen from above. They lie in heaps, which hide their feet.
    Table,
    /// A closed place, or one within a depth camera's range. Furniture is many gaps wide and hides
    /// parts of itself.
    Room,
    /// An open place around a lidar. The gap is a person's width: too coarse to show a seam, and
    /// what stands behind a thing is another thing.
    Street,
    /// An open place with no plausible sensor.
    Unknown,
}

impl Setting {
    /// `height` is the median height of the things in the scene.
    pub fn of(background: &Background, height: Option<f32>) -> Self {
        let sensor_height = background.sensor().and_then(|sensor| background.height(sensor));
        let goods =
            height.zip(sensor_height).is_some_and(|(things, sensor)| things < GOODS * sensor);
        match background.sight {
            _ if goods => Self::Table,
            _ if background.is_closed() => Self::Room,
            Some(sight) if sight.is_camera() => Self::Room,
            Some(_) => Self::Street,
            None => Self::Unknown,
        }
    }

    pub fn is_indoors(self) -> bool {
        matches!(self, Self::Table | Self::Room)
    }
}
