//! One remembered class, and how far a descriptor lies from it.

use objdisc_hierarchy::l1;
use serde::{Deserialize, Serialize};

/// A bounded sample of the descriptors of one class.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Class {
    pub exemplars: Vec<Vec<f32>>,
    /// Their mean, by which the classes worth a closer look are picked.
    pub mean: Vec<f32>,
    /// How far an exemplar usually lies from the others.
    pub spread: f32,
    /// Not a `String`, for which a decoder allocates whatever length a damaged file claims.
    pub name: Vec<char>,
}

impl Class {
    /// Keeps the `capacity` exemplars of least hash. That is a uniform sample of all that were
    /// ever added, whatever their order, and an object seen twice counts once.
    pub fn thin(&mut self, capacity: usize, width: usize) {
        self.exemplars.sort_by_cached_key(|exemplar| hash(exemplar));
        self.exemplars.dedup();
        self.exemplars.truncate(capacity);
        let weight = (self.exemplars.len() as f32).recip();
        self.mean = vec![0.0; width];
        for exemplar in &self.exemplars {
            self.mean.iter_mut().zip(exemplar).for_each(|(mean, value)| *mean += weight * value);
        }
    }

    pub fn reach(&self, descriptor: &[f32]) -> Reach {
        Reach::to(self.exemplars.iter(), descriptor)
    }
}

/// The two exemplars nearest to a descriptor, so that one stray cannot speak for its class.
#[derive(Clone, Copy, Debug)]
pub(super) struct Reach {
    nearest: [f32; 2],
    /// Whether the descriptor is itself an exemplar. It then does not count among the nearest.
    pub remembered: bool,
}

impl Reach {
    pub const NONE: Self = Self { nearest: [f32::INFINITY; 2], remembered: false };

    pub fn to(exemplars: impl Iterator<Item = impl AsRef<[f32]>>, descriptor: &[f32]) -> Self {
        exemplars.fold(Self::NONE, |reach, exemplar| reach.with(l1(exemplar.as_ref(), descriptor)))
    }

    pub fn with(self, distance: f32) -> Self {
        if distance == 0.0 {
            return Self { remembered: true, ..self };
        }
        let [first, second] = self.nearest;
        Self { nearest: [first.min(distance), second.min(first.max(distance))], ..self }
    }

    /// The mean distance to the nearest exemplars; infinite if there are none.
    pub fn distance(self) -> f32 {
        let [first, second] = self.nearest;
        if second.is_finite() { first.midpoint(second) } else { first }
    }
}

/// FNV-1a with a final mix. The standard hasher may change between Rust releases.
fn hash(descriptor: &[f32]) -> u64 {
    let fold =
        |hash: u64, value: &f32| (hash ^ u64::from(value.to_bits())).wrapping_mul(0x0100_0000_01b3);
    let hash = descriptor.iter().fold(0xcbf2_9ce4_8422_2325, fold);
    (hash ^ (hash >> 32)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}
