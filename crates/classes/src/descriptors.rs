//! The objects that every stage works on.

use rayon::prelude::*;

use crate::Error;

/// Objects as rows of finite numbers, whose L1 distances say how unlike they are.
#[derive(Clone, Debug)]
pub struct Descriptors<'a> {
    pub(crate) rows: Vec<&'a [f32]>,
    pub(crate) width: usize,
    pub(crate) resolution: f32,
    pub(crate) cluttered: bool,
}

impl<'a> Descriptors<'a> {
    /// The rows of a row-major matrix.
    ///
    /// # Errors
    /// If the values do not make whole rows, or one is not finite.
    pub fn new(values: &'a [f32], width: usize) -> Result<Self, Error> {
        check(values, width, values.len().checked_div(width).unwrap_or(0))?;
        Ok(Self {
            rows: values.chunks(width.max(1)).collect(),
            width,
            resolution: 0.0,
            cluttered: false,
        })
    }

    /// Rows that lie apart in memory.
    ///
    /// # Errors
    /// If one has another width, or a value that is not finite.
    pub fn from_rows(
        rows: impl IntoIterator<Item = &'a [f32]>,
        width: usize,
    ) -> Result<Self, Error> {
        let rows: Vec<_> = rows.into_iter().collect();
        match rows.par_iter().position_first(|row| check(row, width, 1).is_err()) {
            None => Ok(Self { rows, width, resolution: 0.0, cluttered: false }),
            Some(at) if rows[at].len() == width => Err(Error::NonFiniteDescriptor(at)),
            Some(at) => Err(Error::DescriptorLength { found: rows[at].len(), expected: width }),
        }
    }

    /// Says how far apart two descriptions of one object can be through noise alone. Nearer ones
    /// are near copies, and many of them count for little more than one. It is zero at first.
    #[must_use]
    pub fn with_resolution(self, resolution: f32) -> Self {
        Self { resolution: resolution.max(0.0), ..self }
    }

    /// Says whether clutter may lie among the objects, as among the segments of whole scans. If no
    /// classes then stand clearly apart, many small ones are made, so that it gets some of its own.
    #[must_use]
    pub fn with_clutter(self, cluttered: bool) -> Self {
        Self { cluttered, ..self }
    }

    /// The number of objects.
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// Whether there are no objects.
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// Passes a list that has an entry for each object.
    pub(crate) fn check_one_each(&self, entries: usize) -> Result<(), Error> {
        let (found, expected) = (self.len() * self.width, entries * self.width);
        if found == expected { Ok(()) } else { Err(Error::DescriptorLength { found, expected }) }
    }
}

pub(crate) fn check(descriptors: &[f32], width: usize, objects: usize) -> Result<(), Error> {
    let expected = width.max(1).saturating_mul(objects);
    if descriptors.len() != expected || (width == 0 && objects > 0) {
        return Err(Error::DescriptorLength { found: descriptors.len(), expected });
    }
    // Counting has no early exit, so it is vectorised.
    if descriptors.iter().filter(|value| !value.is_finite()).count() == 0 {
        return Ok(());
    }
    let position = descriptors.iter().position(|value| !value.is_finite());
    Err(Error::NonFiniteDescriptor(position.unwrap_or(0) / width))
}

/// An order of descriptors that is as good as random, and the same however they were given.
///
/// FNV-1a with a final mix. The standard hasher may change between Rust releases.
pub(crate) fn hash(descriptor: &[f32]) -> u64 {
    let fold =
        |hash: u64, value: &f32| (hash ^ u64::from(value.to_bits())).wrapping_mul(0x0100_0000_01b3);
    let hash = descriptor.iter().fold(0xcbf2_9ce4_8422_2325, fold);
    (hash ^ (hash >> 32)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}
