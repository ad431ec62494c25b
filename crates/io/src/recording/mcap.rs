//! MCAP: records that each have a code, a length and a body.

use std::collections::HashMap;

use super::container::{Channel, Chunk, Codec, Location, Message, Reader, Visit};
use super::wire::{Encoding, Wire};
use crate::error::{Fault, Place, refuse};

pub(super) const MAGIC: &[u8] = b"\x89MCAP0\r\n";

const FOOTER: u8 = 2;
const SCHEMA: u8 = 3;
const CHANNEL: u8 = 4;
const MESSAGE: u8 = 5;
const CHUNK: u8 = 6;
const DATA_END: u8 = 15;

/// What comes before the bytes of a message: channel, sequence number and two times.
const MESSAGE_HEADER: usize = 22;
/// What comes before the name of a chunk's codec: two times, size, checksum and the name's length.
const CHUNK_HEADER: u64 = 32;

/// Visits every message. Returns whether the file was closed properly.
pub(super) fn scan(reader: &mut Reader, visit: Visit) -> Result<bool, Fault> {
    reader.seek(MAGIC.len() as u64)?;
    let mut file = Mcap { schemas: HashMap::new(), channels: HashMap::new(), visit };
    loop {
        let place = Place::Byte(reader.at);
        // A power cut can leave zeros.
        let Some([code @ 1..=255, length @ ..]) = reader.array::<9>()? else { return Ok(false) };
        let (start, length) = (reader.at, u64::from_le_bytes(length));
        let whole = length <= reader.remaining();
        match code {
            FOOTER | DATA_END => return Ok(true),
            CHUNK => file.chunk(reader, whole).map_err(|fault| fault.at(place))?,
            SCHEMA | CHANNEL | MESSAGE if whole => {
                let body = reader.read(length)?;
                let locate = |part: &[u8]| Location::File {
                    start: start + MESSAGE_HEADER as u64,
                    length: part.len(),
                };
                file.record(code, &body, locate).map_err(|fault| fault.at(place))?;
            }
            _ => {}
        }
        if !whole {
            return Ok(false);
        }
        reader.seek(start + length)?;
    }
}

struct Mcap<'a> {
    schemas: HashMap<u16, String>,
    channels: HashMap<u16, Channel>,
    visit: Visit<'a>,
}

impl Mcap<'_> {
    fn chunk(&mut self, reader: &mut Reader, whole: bool) -> Result<(), Fault> {
        let Some(header) = reader.exactly(CHUNK_HEADER)? else { return Ok(()) };
        let mut wire = Wire::packed(&header[24..]);
        let (checksum, name_length) = (wire.u32()?, wire.u32()?);
        let codec = reader.read(name_length.min(64).into())?;
        let Some(length) = reader.array()?.map(u64::from_le_bytes) else { return Ok(()) };
        let length = if whole { length } else { reader.remaining() };
        let chunk = Chunk { start: reader.at, length, codec: Codec::named(&codec)?, whole };
        let records = chunk.read(reader)?;
        if whole && checksum != 0 && crc32fast::hash(&records) != checksum {
            refuse!("a chunk is damaged: it does not match its checksum");
        }
        let mut wire = Wire::packed(&records);
        while !wire.rest().is_empty() {
            let mut next = || {
                let (code, length) = (wire.u8()?, wire.u64()?);
                Ok::<_, Fault>((code, wire.take(length.try_into().unwrap_or(usize::MAX))?))
            };
            match next() {
                Ok((code, body)) => {
                    self.record(code, body, |part| chunk.locate(&records, part, wire.rest().len()))?
                }
                Err(_) if whole => refuse!("a chunk is damaged: its last record runs past its end"),
                Err(_) => break,
            }
        }
        Ok(())
    }

    fn record(
        &mut self,
        code: u8,
        body: &[u8],
        locate: impl Fn(&[u8]) -> Location,
    ) -> Result<(), Fault> {
        let mut wire = Wire::packed(body);
        match code {
            SCHEMA => _ = self.schemas.insert(wire.u16()?, wire.text()?.to_owned()),
            CHANNEL => {
                let (id, schema, topic) = (wire.u16()?, wire.u16()?, wire.text()?.to_owned());
                let encoding = match wire.text()? {
                    "ros1" => Some(Encoding::Ros1),
                    "cdr" => Some(Encoding::Cdr),
                    _ => None,
                };
                let name = self.schemas.get(&schema).map_or("", String::as_str);
                self.channels.insert(
                    id,
                    Channel { topic, type_name: name.chars().take(256).collect(), encoding },
                );
            }
            MESSAGE => {
                let (id, _sequence, logged, _published) =
                    (wire.u16()?, wire.u32()?, wire.u64()?, wire.u64()?);
                let Some(channel) = self.channels.get(&id) else {
                    refuse!("a message comes before its topic is declared");
                };
                let bytes = wire.rest();
                (self.visit)(Message {
                    channel,
                    logged: logged as f64 * 1e-9,
                    bytes,
                    location: locate(bytes),
                });
            }
            _ => {}
        }
        Ok(())
    }
}
