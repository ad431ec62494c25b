//! Numbers that start on a cache line. A vector store that straddles two costs several times more.

use std::ops::{Deref, DerefMut, Range};

use super::votes::LANES;

pub(super) struct Aligned {
    storage: Vec<f32>,
    used: Range<usize>,
}

impl Aligned {
    /// At least `count` zeros, in whole vectors.
    pub fn zeros(count: usize) -> Self {
        let count = count.next_multiple_of(LANES);
        let storage = vec![0.0; count + LANES];
        let start = storage.as_ptr().align_offset(size_of::<[f32; LANES]>()).min(LANES);
        Self { storage, used: start..start + count }
    }
}

impl Deref for Aligned {
    type Target = [f32];

    #[inline(always)]
    fn deref(&self) -> &[f32] {
        &self.storage[self.used.clone()]
    }
}

impl DerefMut for Aligned {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [f32] {
        &mut self.storage[self.used.clone()]
    }
}
