use rayon::prelude::*;

use super::{Kind, MAX_ROOM_OBJECTS, RoomParams, RoomScan, Sensor, scan_room};
use crate::Error;
use crate::random::Random;

const MAX_SCANS: f32 = 100_000.0;

/// Many rooms, among which objects are dealt at random.
#[derive(Clone, Debug, PartialEq)]
pub struct CorpusParams {
    /// The kinds, which share the objects equally. Repeat one to make it commoner.
    pub kinds: Vec<Kind>,
    /// The number of objects in all scans together.
    pub objects: usize,
    /// The number of scans, at most 100,000.
    pub scans: usize,
    /// The laser.
    pub sensor: Sensor,
    /// Decides everything else.
    pub seed: u64,
}

impl CorpusParams {
    /// The size of Endres et al.'s Corpus A: 31 balloons and boxes in 12 scans.
    pub fn paper_a() -> Self {
        Self { kinds: vec![Kind::Balloon, Kind::Box], objects: 31, scans: 12, ..Self::paper_b() }
    }

    /// The size of their Corpus B, and the default: 82 objects of all five kinds in 39 scans.
    pub fn paper_b() -> Self {
        Self {
            kinds: Kind::ALL.to_vec(),
            objects: 82,
            scans: 39,
            sensor: Sensor::default(),
            seed: 0,
        }
    }

    /// The rooms, for a caller who would [scan](scan_room) them one at a time.
    pub fn rooms(&self) -> Result<Vec<RoomParams>, Error> {
        if self.kinds.is_empty() {
            return Err(Error::Empty("kinds"));
        }
        Error::check_range("scans", self.scans as f32, 1.0..=MAX_SCANS)?;
        let most = (self.scans * MAX_ROOM_OBJECTS) as f32;
        Error::check_range("objects", self.objects as f32, 0.0..=most)?;

        let mut random = Random::new(self.seed, 0);
        let mut deck: Vec<_> = self.kinds.iter().copied().cycle().take(self.objects).collect();
        random.shuffle(&mut deck);
        let room = |scan| RoomParams {
            kinds: deck.iter().copied().skip(scan).step_by(self.scans).collect(),
            sensor: self.sensor,
            seed: random.seed(),
        };
        Ok((0..self.scans).map(room).collect())
    }
}

impl Default for CorpusParams {
    fn default() -> Self {
        Self::paper_b()
    }
}

/// Scans every room of a corpus.
pub fn scan_corpus(params: &CorpusParams) -> Result<Vec<RoomScan>, Error> {
    params.sensor.check(params.scans)?;
    params.rooms()?.par_iter().map(scan_room).collect()
}
