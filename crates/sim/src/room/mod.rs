//! A pan-tilt laser in a furnished room.

mod chairs;
mod corpus;
mod kind;
mod layout;
mod person;
mod sensor;

pub use corpus::{CorpusParams, scan_corpus};
pub use kind::Kind;
use objdisc_geometry::Cloud;
pub use sensor::Sensor;

use crate::Error;
use crate::random::Random;
use layout::Room;

/// The most objects in one room.
pub const MAX_ROOM_OBJECTS: usize = 200;

/// What stands in a room, and what scans it.
#[derive(Clone, Debug, PartialEq)]
pub struct RoomParams {
    /// One object is made for each entry. By default, one of each kind.
    pub kinds: Vec<Kind>,
    /// The laser.
    pub sensor: Sensor,
    /// Decides the objects' shapes and places, the room and the noise.
    pub seed: u64,
}

impl Default for RoomParams {
    fn default() -> Self {
        Self { kinds: Kind::ALL.to_vec(), sensor: Sensor::default(), seed: 0 }
    }
}

/// One scan with its ground truth.
#[derive(Clone, Debug)]
pub struct RoomScan {
    /// An organised cloud in metres, NaN where a beam was lost. The floor is z = 0, z is up, and
    /// the viewpoint is above the origin, facing x.
    pub cloud: Cloud,
    /// For each point, its object as an index into `kinds`; `None` for the room and lost beams.
    pub object_of: Vec<Option<u32>>,
    /// The kind of each object.
    pub kinds: Vec<Kind>,
}

/// One object's own points.
#[derive(Clone, Debug)]
pub struct LabeledCloud {
    /// The points, where they were in the scan, with its viewpoint.
    pub cloud: Cloud,
    /// What the object is.
    pub kind: Kind,
}

/// Builds a room around new objects and scans it.
pub fn scan_room(params: &RoomParams) -> Result<RoomScan, Error> {
    scan(params, Room::furnish)
}

/// As [`scan_room`], but the objects stand in a row before the sensor, so that none hides another.
///
/// The row takes up to 90 degrees of the view.
pub fn scan_lineup(params: &RoomParams) -> Result<RoomScan, Error> {
    scan(params, Room::line_up)
}

fn scan(
    params: &RoomParams,
    arrange: fn(&[Kind], &Sensor, &mut Random) -> Room,
) -> Result<RoomScan, Error> {
    let RoomParams { kinds, sensor, seed } = params;
    sensor.check(1)?;
    Error::check_range("the number of objects", kinds.len() as f32, 0.0..=MAX_ROOM_OBJECTS as f32)?;
    let mut random = Random::new(*seed, 0);
    let room = arrange(kinds, sensor, &mut random);
    let (cloud, object_of) = sensor.scan(&room, random.seed())?;
    Ok(RoomScan { cloud, object_of, kinds: kinds.clone() })
}

impl RoomScan {
    /// Each object as a perfect segmentation would cut it out. One that no beam met is empty.
    pub fn cut_out(&self) -> Vec<LabeledCloud> {
        let mut points = vec![Vec::new(); self.kinds.len()];
        for (point, object) in self.cloud.points().iter().zip(&self.object_of) {
            if let Some(own) = object.and_then(|object| points.get_mut(object as usize)) {
                own.push(*point);
            }
        }
        let clouds = points.into_iter().map(Cloud::from);
        let clouds = clouds.map(|cloud| match self.cloud.viewpoint() {
            Some(viewpoint) => cloud.with_viewpoint(viewpoint),
            None => cloud,
        });
        clouds.zip(&self.kinds).map(|(cloud, &kind)| LabeledCloud { cloud, kind }).collect()
    }

    /// The object that a segment stands for: the one whose intersection with these distinct point
    /// indices is over half of their union.
    pub fn object_matching(&self, indices: &[u32]) -> Option<usize> {
        let owners = indices.iter().filter_map(|&index| *self.object_of.get(index as usize)?);
        let owners: Vec<_> = owners.collect();
        let count = |object| owners.iter().filter(|&&owner| owner == object).count();
        let (shared, object) = (0..self.kinds.len() as u32).map(|o| (count(o), o)).max()?;
        let size = self.object_of.iter().filter(|&&owner| owner == Some(object)).count();
        (3 * shared > size + indices.len()).then_some(object as usize)
    }
}
