//! The ROS 1 bag, format 2.0: records that each have a header of `name=value` fields, and data.

use std::collections::HashMap;

use super::container::{Channel, Chunk, Codec, Location, Message, Reader, Visit};
use super::wire::{Encoding, Wire};
use crate::error::{Fault, Place, refuse};

pub(super) const MAGIC: &[u8] = b"#ROSBAG V2.0\n";

const MESSAGE: u8 = 2;
const BAG_HEADER: u8 = 3;
const CHUNK: u8 = 5;
const CONNECTION: u8 = 7;

/// Visits every message. Returns whether the bag was closed properly.
pub(super) fn scan(reader: &mut Reader, visit: Visit) -> Result<bool, Fault> {
    reader.seek(MAGIC.len() as u64)?;
    let mut bag = Bag { connections: HashMap::new(), visit, index: 0 };
    while reader.remaining() > 0 {
        let place = Place::Byte(reader.at);
        if bag.next_record(reader).map_err(|fault| fault.at(place))?.is_none() {
            return Ok(false);
        }
    }
    Ok((1..=reader.size).contains(&bag.index))
}

struct Bag<'a> {
    connections: HashMap<u32, Channel>,
    visit: Visit<'a>,
    /// Where the index begins, which is written when the bag is closed.
    index: u64,
}

impl Bag<'_> {
    /// `None` if the file ends within the record.
    fn next_record(&mut self, reader: &mut Reader) -> Result<Option<()>, Fault> {
        // A power cut can leave zeros.
        let Some(length @ 1..) = reader.array()?.map(u32::from_le_bytes) else { return Ok(None) };
        let Some(header) = reader.exactly(length.into())? else { return Ok(None) };
        let Some(length) = reader.array()?.map(u32::from_le_bytes) else { return Ok(None) };
        let (start, length) = (reader.at, u64::from(length));
        if field(&header, "op")?.u8()? != CHUNK {
            let Some(data) = reader.exactly(length)? else { return Ok(None) };
            return self
                .record(&header, &data, Location::File { start, length: data.len() })
                .map(Some);
        }
        let codec = Codec::named(field(&header, "compression")?.rest())?;
        // A chunk's length is filled in when it is full.
        let is_open = length == 0 && codec != Codec::Plain;
        let whole = !is_open && length <= reader.remaining();
        let chunk =
            Chunk { start, length: if whole { length } else { reader.remaining() }, codec, whole };
        let records = chunk.read(reader)?;
        let mut wire = Wire::packed(&records);
        while !wire.rest().is_empty() {
            match wire.bytes().and_then(|header| Ok((header, wire.bytes()?))) {
                Ok((header, data)) => {
                    self.record(header, data, chunk.locate(&records, data, wire.rest().len()))?
                }
                Err(_) if whole => refuse!("a chunk is damaged: its last record runs past its end"),
                Err(_) => break,
            }
        }
        Ok(whole.then_some(()))
    }

    fn record(&mut self, header: &[u8], data: &[u8], location: Location) -> Result<(), Fault> {
        match field(header, "op")?.u8()? {
            BAG_HEADER if field(header, "encryptor").is_ok() => {
                refuse!("the bag is encrypted: decrypt it first")
            }
            BAG_HEADER => self.index = field(header, "index_pos")?.u64()?,
            CONNECTION => {
                let text = |fields, name| {
                    Ok::<_, Fault>(
                        String::from_utf8_lossy(field(fields, name)?.rest()).into_owned(),
                    )
                };
                let (topic, type_name) = (text(header, "topic")?, text(data, "type")?);
                let channel = Channel { topic, type_name, encoding: Some(Encoding::Ros1) };
                self.connections.insert(field(header, "conn")?.u32()?, channel);
            }
            MESSAGE => {
                let Some(channel) = self.connections.get(&field(header, "conn")?.u32()?) else {
                    refuse!("a message comes before its topic is declared");
                };
                (self.visit)(Message {
                    channel,
                    logged: field(header, "time")?.time()?,
                    bytes: data,
                    location,
                });
            }
            _ => {}
        }
        Ok(())
    }
}

fn field<'a>(fields: &'a [u8], name: &str) -> Result<Wire<'a>, Fault> {
    let mut wire = Wire::packed(fields);
    while let Ok(field) = wire.bytes() {
        if let Some([b'=', value @ ..]) = field.strip_prefix(name.as_bytes()) {
            return Ok(Wire::packed(value));
        }
    }
    refuse!("a record is damaged: it has no field '{name}'")
}
