//! The record that describes the extra bytes of each point.

use super::header::{RecordId, unpadded};

pub(super) const EXTRA_BYTES: RecordId = ("LASF_Spec", 4);

type Descriptor = [u8; 192];

// Where a descriptor keeps what.
const TYPE: usize = 2;
const OPTIONS: usize = 3;
const NAME: std::ops::Range<usize> = 4..36;
const DESCRIPTION: std::ops::Range<usize> = 160..192;

const UNDOCUMENTED: u8 = 0;
const I32: u8 = 6;

/// The description by which a label is known when a result is read and labelled again.
const OURS: &[u8] = b"objdisc label";

/// The extra dimensions of a point.
pub(super) struct ExtraBytes {
    descriptors: Vec<Descriptor>,
}

impl ExtraBytes {
    /// From a file's record, for points that have `length` extra bytes. Those that it does not
    /// describe are marked as undocumented.
    pub fn new(record: &[u8], length: usize) -> Self {
        let mut extra = Self { descriptors: Vec::new() };
        for descriptor in record.as_chunks().0 {
            if size(descriptor).is_none_or(|size| extra.length() + size > length) {
                break;
            }
            extra.descriptors.push(*descriptor);
        }
        while extra.length() < length {
            let name = format!("extra_bytes_{}", extra.length());
            // Larger counts have bits that some readers take for options.
            let bytes = (length - extra.length()).min(7) as u8;
            extra.descriptors.push(descriptor(name.as_bytes(), UNDOCUMENTED, bytes, b""));
        }
        extra
    }

    pub fn length(&self) -> usize {
        self.descriptors.iter().filter_map(size).sum()
    }

    /// Makes room for a label, and returns its offset among the extra bytes. One that an earlier
    /// run wrote is reused, and another dimension of that name becomes `input_<name>`.
    pub fn add_label(&mut self, name: &str) -> usize {
        let ours = descriptor(name.as_bytes(), I32, 0, OURS);
        let mut offset = 0;
        for other in &mut self.descriptors {
            if unpadded(&other[NAME]) == name.as_bytes() {
                if other[TYPE] == I32 && unpadded(&other[DESCRIPTION]) == OURS {
                    *other = ours;
                    return offset;
                }
                set_text(&mut other[NAME], format!("input_{name}").as_bytes());
            }
            offset += size(other).unwrap_or(0);
        }
        self.descriptors.push(ours);
        offset
    }

    pub fn into_record(self) -> Vec<u8> {
        self.descriptors.into_flattened()
    }
}

fn descriptor(name: &[u8], kind: u8, options: u8, description: &[u8]) -> Descriptor {
    let mut descriptor = [0; 192];
    (descriptor[TYPE], descriptor[OPTIONS]) = (kind, options);
    set_text(&mut descriptor[NAME], name);
    set_text(&mut descriptor[DESCRIPTION], description);
    descriptor
}

pub(super) fn set_text(field: &mut [u8], text: &[u8]) {
    let padded = text.iter().copied().chain(std::iter::repeat(0));
    field.iter_mut().zip(padded).for_each(|(byte, letter)| *byte = letter);
}

/// Types 1 to 10 are single numbers, and the next twenty are pairs and triples of them.
fn size(descriptor: &Descriptor) -> Option<usize> {
    const SIZES: [usize; 10] = [1, 1, 2, 2, 4, 4, 8, 8, 4, 8];
    match usize::from(descriptor[TYPE]) {
        0 => Some(descriptor[OPTIONS].into()),
        kind @ 1..=30 => Some(SIZES[(kind - 1) % 10] * kind.div_ceil(10)),
        _ => None,
    }
}
