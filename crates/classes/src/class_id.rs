use std::cmp::Reverse;
use std::fmt;

use serde::{Deserialize, Serialize};

/// The number of a class, from 0. A class keeps its number for the life of its model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ClassId(pub usize);

impl ClassId {
    /// Numbers groups by falling size and then by first member, which no seed affects.
    pub(crate) fn by_falling_size(labels: &[usize]) -> Vec<Self> {
        let groups = labels.iter().max().map_or(0, |last| last + 1);
        let (mut sizes, mut firsts) = (vec![0_usize; groups], vec![usize::MAX; groups]);
        for (object, &label) in labels.iter().enumerate() {
            sizes[label] += 1;
            firsts[label] = firsts[label].min(object);
        }
        let mut order: Vec<usize> = (0..groups).collect();
        order.sort_by_key(|&label| (Reverse(sizes[label]), firsts[label]));
        let mut class_of = vec![Self(0); groups];
        order.into_iter().enumerate().for_each(|(class, label)| class_of[label] = Self(class));
        labels.iter().map(|&label| class_of[label]).collect()
    }
}

impl fmt::Display for ClassId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}
