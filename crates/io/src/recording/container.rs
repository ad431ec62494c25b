//! What the three containers share: messages with their places, and compressed chunks.
//!
//! Their own indexes are not used, as a crash leaves none.

use std::fs::File;
use std::io::{BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use super::wire::Encoding;
use crate::error::{Fault, Place, quote, refuse};

/// The most bytes in a message, or in a chunk before or after unpacking.
pub const MAX_CHUNK_BYTES: u64 = 1 << 30;

/// A topic as one file declares it.
pub(super) struct Channel {
    pub topic: String,
    pub type_name: String,
    /// `None` for a serialisation that is not ROS's.
    pub encoding: Option<Encoding>,
}

/// Where in its file a message's bytes are.
#[derive(Clone, Copy, Debug)]
pub(super) enum Location {
    File { start: u64, length: usize },
    Chunk { chunk: Chunk, start: usize, length: usize },
    Row(i64),
}

pub(super) struct Message<'a> {
    pub channel: &'a Channel,
    /// When it was recorded, in seconds.
    pub logged: f64,
    pub bytes: &'a [u8],
    pub location: Location,
}

pub(super) type Visit<'a> = &'a mut dyn FnMut(Message);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Codec {
    Plain,
    Lz4,
    Bz2,
    Zstd,
}

impl Codec {
    pub fn named(name: &[u8]) -> Result<Self, Fault> {
        Ok(match name {
            b"" | b"none" => Self::Plain,
            b"lz4" => Self::Lz4,
            b"bz2" => Self::Bz2,
            b"zstd" => Self::Zstd,
            _ => refuse!(
                "a chunk is compressed with {}, but lz4, bz2 and zstd are accepted",
                quote(name)
            ),
        })
    }

    /// Of bytes that are not `whole`, as much as can be had.
    pub fn unpack(self, packed: Vec<u8>, whole: bool) -> Result<Vec<u8>, Fault> {
        let decoder: Box<dyn Read> = match self {
            Self::Plain => return Ok(packed),
            Self::Lz4 => Box::new(lz4_flex::frame::FrameDecoder::new(&packed[..])),
            Self::Bz2 => Box::new(bzip2::bufread::BzDecoder::new(&packed[..])),
            Self::Zstd => Box::new(zstd::Decoder::with_buffer(&packed[..])?),
        };
        let mut bytes = Vec::with_capacity(2 * packed.len());
        if let (Err(cause), true) =
            (decoder.take(MAX_CHUNK_BYTES + 1).read_to_end(&mut bytes), whole)
        {
            refuse!("a compressed chunk is damaged: {cause}");
        }
        check_size(bytes.len() as u64)?;
        Ok(bytes)
    }
}

fn check_size(bytes: u64) -> Result<(), Fault> {
    if bytes > MAX_CHUNK_BYTES {
        refuse!("a record has more than the {MAX_CHUNK_BYTES} bytes that are accepted");
    }
    Ok(())
}

/// A run of records in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Chunk {
    pub start: u64,
    pub length: u64,
    pub codec: Codec,
    /// Whether the file holds all of it.
    pub whole: bool,
}

impl Chunk {
    pub fn read(&self, reader: &mut Reader) -> Result<Vec<u8>, Fault> {
        reader.seek(self.start)?;
        let unpacked = reader.read(self.length).and_then(|it| self.codec.unpack(it, self.whole));
        unpacked.map_err(|fault| fault.at(Place::Byte(self.start)))
    }

    /// The location of `part`, which ends `after` bytes before the end of the unpacked `records`.
    pub fn locate(&self, records: &[u8], part: &[u8], after: usize) -> Location {
        let (start, length) = (records.len() - after - part.len(), part.len());
        match self.codec {
            Codec::Plain => Location::File { start: self.start + start as u64, length },
            _ => Location::Chunk { chunk: *self, start, length },
        }
    }
}

/// A file that is never asked for more than it holds.
pub(super) struct Reader {
    file: BufReader<File>,
    pub at: u64,
    pub size: u64,
}

impl Reader {
    pub fn open(path: &Path) -> Result<Self, Fault> {
        let file = File::open(path)?;
        Ok(Self { size: file.metadata()?.len(), file: BufReader::new(file), at: 0 })
    }

    pub fn remaining(&self) -> u64 {
        self.size - self.at
    }

    pub fn seek(&mut self, at: u64) -> Result<(), Fault> {
        if at != self.at {
            self.at = self.file.seek(SeekFrom::Start(at.min(self.size)))?;
        }
        Ok(())
    }

    /// Up to `count` bytes: fewer at the end of the file.
    pub fn read(&mut self, count: u64) -> Result<Vec<u8>, Fault> {
        let count = count.min(self.remaining());
        check_size(count)?;
        let mut bytes = vec![0; count as usize];
        self.file.read_exact(&mut bytes)?;
        self.at += count;
        Ok(bytes)
    }

    /// `None` if the file ends first.
    pub fn exactly(&mut self, count: u64) -> Result<Option<Vec<u8>>, Fault> {
        (count <= self.remaining()).then(|| self.read(count)).transpose()
    }

    pub fn array<const N: usize>(&mut self) -> Result<Option<[u8; N]>, Fault> {
        Ok(self.read(N as u64)?.try_into().ok())
    }
}
