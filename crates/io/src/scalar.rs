//! The number types that binary formats store.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scalar {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F32,
    F64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ByteOrder {
    Little,
    Big,
}

/// Receives a column of numbers. A trait rather than a closure, so that each type gets its own
/// loop.
pub(crate) trait Sink {
    fn accept(self, values: impl Iterator<Item = f64>);
}

impl Sink for &mut f64 {
    #[inline]
    fn accept(self, mut values: impl Iterator<Item = f64>) {
        *self = values.next().unwrap_or(f64::NAN);
    }
}

impl Scalar {
    pub fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 | Self::F64 => 8,
        }
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::F32 | Self::F64)
    }

    /// The number that `bytes` begin with.
    #[inline]
    pub fn decode(self, bytes: &[u8], order: ByteOrder) -> f64 {
        let mut value = 0.0;
        self.decode_column(bytes, self.size(), 0, order, &mut value);
        value
    }

    /// Decodes the number that lies at `offset` in each record of `stride` bytes.
    #[inline]
    pub fn decode_column(
        self,
        records: &[u8],
        stride: usize,
        offset: usize,
        order: ByteOrder,
        sink: impl Sink,
    ) {
        macro_rules! column {
            ($type:ty) => {{
                let cells = records.chunks_exact(stride).map(|record| array(record, offset));
                match order {
                    ByteOrder::Little => {
                        sink.accept(cells.map(|b| <$type>::from_le_bytes(b) as f64))
                    }
                    ByteOrder::Big => sink.accept(cells.map(|b| <$type>::from_be_bytes(b) as f64)),
                }
            }};
        }
        match self {
            Self::I8 => column!(i8),
            Self::U8 => column!(u8),
            Self::I16 => column!(i16),
            Self::U16 => column!(u16),
            Self::I32 => column!(i32),
            Self::U32 => column!(u32),
            Self::I64 => column!(i64),
            Self::U64 => column!(u64),
            Self::F32 => column!(f32),
            Self::F64 => column!(f64),
        }
    }
}

/// The `N` bytes at `offset`, which the caller knows to be there.
#[inline]
pub(crate) fn array<const N: usize>(bytes: &[u8], offset: usize) -> [u8; N] {
    let mut array = [0; N];
    array.copy_from_slice(&bytes[offset..offset + N]);
    array
}
