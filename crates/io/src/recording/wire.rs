//! Reads the fields of a message or record in place. ROS 1 and CDR differ only in alignment, byte
//! order and a zero after each string, so one reader serves both.

use crate::error::{Fault, refuse};

/// How a topic's messages are serialised.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Encoding {
    Ros1,
    Cdr,
}

pub(super) struct Wire<'a> {
    bytes: &'a [u8],
    at: usize,
    big_endian: bool,
    /// Numbers start at multiples of their size, or of this if it is less.
    alignment: usize,
}

impl<'a> Wire<'a> {
    /// Little-endian fields with no padding.
    pub fn packed(bytes: &'a [u8]) -> Self {
        Self { bytes, at: 0, big_endian: false, alignment: 1 }
    }

    pub fn message(bytes: &'a [u8], encoding: Encoding) -> Result<Self, Fault> {
        match (encoding, bytes) {
            (Encoding::Ros1, _) => Ok(Self::packed(bytes)),
            (Encoding::Cdr, [0, kind @ (0 | 1 | 6 | 7), _, _, bytes @ ..]) => {
                let alignment = if *kind < 2 { 8 } else { 4 };
                Ok(Self { bytes, at: 0, big_endian: kind % 2 == 0, alignment })
            }
            (Encoding::Cdr, _) => refuse!("a message does not begin as plain CDR does"),
        }
    }

    pub fn is_ros1(&self) -> bool {
        self.alignment == 1
    }

    pub fn rest(&self) -> &'a [u8] {
        self.bytes.get(self.at..).unwrap_or_default()
    }

    pub fn take(&mut self, count: usize) -> Result<&'a [u8], Fault> {
        let Some(taken) = self.rest().get(..count) else {
            refuse!("a field of {count} bytes runs past the end of its message");
        };
        self.at += count;
        Ok(taken)
    }

    fn number<const N: usize>(&mut self) -> Result<[u8; N], Fault> {
        self.at = self.at.next_multiple_of(N.min(self.alignment));
        let mut bytes = [0; N];
        bytes.copy_from_slice(self.take(N)?);
        if self.big_endian {
            bytes.reverse();
        }
        Ok(bytes)
    }

    pub fn u8(&mut self) -> Result<u8, Fault> {
        self.number().map(u8::from_le_bytes)
    }

    pub fn u16(&mut self) -> Result<u16, Fault> {
        self.number().map(u16::from_le_bytes)
    }

    pub fn u32(&mut self) -> Result<u32, Fault> {
        self.number().map(u32::from_le_bytes)
    }

    pub fn u64(&mut self) -> Result<u64, Fault> {
        self.number().map(u64::from_le_bytes)
    }

    pub fn f64s<const N: usize>(&mut self) -> Result<[f64; N], Fault> {
        let mut values = [0.0; N];
        for value in &mut values {
            *value = f64::from_le_bytes(self.number()?);
        }
        Ok(values)
    }

    /// Bytes after their count.
    pub fn bytes(&mut self) -> Result<&'a [u8], Fault> {
        let count = self.u32()?;
        self.take(count as usize)
    }

    pub fn text(&mut self) -> Result<&'a str, Fault> {
        match std::str::from_utf8(self.bytes()?) {
            Ok(text) => Ok(text.trim_end_matches('\0')),
            Err(_) => refuse!("a name is not UTF-8"),
        }
    }

    /// Seconds and nanoseconds, as seconds.
    pub fn time(&mut self) -> Result<f64, Fault> {
        Ok(f64::from(self.u32()?) + f64::from(self.u32()?) * 1e-9)
    }
}
