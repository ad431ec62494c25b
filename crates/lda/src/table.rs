//! Counts with a row for each word or document and a column for each topic.

/// The lanes of the vectors that hold a row: narrow ones for a few topics, else wide ones.
pub(crate) const NARROW: usize = 8;
pub(crate) const WIDE: usize = 16;

/// The length of a row, padded with zeros to whole vectors.
pub(crate) fn stride(topics: usize) -> usize {
    if topics <= NARROW { NARROW } else { topics.next_multiple_of(WIDE) }
}

/// Whole numbers held as `f32`, in rows whose vectors never straddle a cache line.
pub(crate) struct Table {
    buffer: Vec<f32>,
    /// The values before the first aligned one.
    skipped: usize,
    stride: usize,
}

impl Table {
    pub(crate) fn zeros(rows: usize, topics: usize) -> Self {
        let stride = stride(topics);
        let mut buffer = vec![0.0f32; rows * stride + WIDE];
        let skipped = buffer.as_ptr().align_offset(WIDE * size_of::<f32>()).min(WIDE);
        buffer.truncate(skipped + rows * stride);
        Self { buffer, skipped, stride }
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = &[f32]> {
        self.buffer[self.skipped..].chunks_exact(self.stride)
    }

    pub(crate) fn row_mut(&mut self, row: usize) -> &mut [f32] {
        &mut self.buffer[self.skipped + row * self.stride..][..self.stride]
    }

    /// The rows between each two of `bounds`, which start at zero.
    pub(crate) fn split(&mut self, bounds: &[usize]) -> Vec<&mut [f32]> {
        let mut rest = &mut self.buffer[self.skipped..];
        bounds
            .windows(2)
            .filter_map(|pair| rest.split_off_mut(..(pair[1] - pair[0]) * self.stride))
            .collect()
    }
}
