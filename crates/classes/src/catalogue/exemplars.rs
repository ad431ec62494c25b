use objdisc_hierarchy::l1;
use serde::{Deserialize, Serialize};

/// How many of a class's exemplars speak for it: more than one, so that a stray cannot.
const WITNESSES: usize = 3;

/// A bounded sample of the descriptors of one class.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Exemplars(pub Vec<Vec<f32>>);

impl Exemplars {
    /// Keeps the `capacity` descriptors of least hash. That is a uniform sample of all that were
    /// ever added, whatever their order, and an object seen twice counts once.
    pub fn thin(&mut self, capacity: usize) {
        self.0.sort_by_cached_key(|descriptor| hash(descriptor));
        self.0.dedup();
        self.0.truncate(capacity);
    }

    pub fn reach(&self, descriptor: &[f32]) -> Reach {
        Reach::over(self.0.iter().map(|exemplar| l1(exemplar, descriptor)))
    }
}

/// How far a descriptor lies from a class.
#[derive(Clone, Copy, Debug)]
pub(super) struct Reach {
    /// The mean distance to the nearest exemplars other than itself; infinite with none.
    pub distance: f32,
    /// Whether it is one of the exemplars.
    pub remembered: bool,
}

impl Reach {
    pub fn over(distances: impl Iterator<Item = f32>) -> Self {
        let mut nearest = [f32::INFINITY; WITNESSES];
        let mut remembered = false;
        for distance in distances {
            if distance == 0.0 {
                remembered = true;
            } else if distance < nearest[WITNESSES - 1] {
                nearest[WITNESSES - 1] = distance;
                nearest.sort_unstable_by(f32::total_cmp);
            }
        }
        let found = &nearest[..nearest.partition_point(|distance| distance.is_finite()).max(1)];
        Self { distance: found.iter().sum::<f32>() / found.len() as f32, remembered }
    }
}

/// FNV-1a with a final mix. The standard hasher may change between Rust releases.
fn hash(descriptor: &[f32]) -> u64 {
    let fold =
        |hash: u64, value: &f32| (hash ^ u64::from(value.to_bits())).wrapping_mul(0x0100_0000_01b3);
    let hash = descriptor.iter().fold(0xcbf2_9ce4_8422_2325, fold);
    (hash ^ (hash >> 32)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}
