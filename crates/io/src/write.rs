//! What the PCD and PLY writers share: the checks, the precision and the binary records.

use std::io::{self, Write};
use std::path::Path;

use objdisc_geometry::{Cloud, Rgb};

use crate::error::{Fault, quote, refuse};
use crate::source::BLOCK_BYTES;
use crate::{Error, write_atomically};

/// Below this, `f32` rounds a coordinate by 0.00003 at most. PCL's point types hold only `f32`, so
/// `f64` is written only where it matters.
const LARGE_COORDINATE: f64 = 1024.0;

const RESERVED_NAMES: [&str; 9] = ["x", "y", "z", "rgb", "rgba", "red", "green", "blue", "_"];

/// A cloud and its labels, fit to be written.
pub(crate) struct Records<'a> {
    pub cloud: &'a Cloud,
    pub labels: &'a [(&'a str, &'a [i32])],
    /// Whether coordinates are written as `f64`.
    pub doubles: bool,
}

/// Checks the labels, then has `write` make the file, whole or not at all.
pub(crate) fn write_cloud(
    path: &Path,
    cloud: &Cloud,
    labels: &[(&str, &[i32])],
    write: impl FnOnce(&Records, &mut dyn Write) -> io::Result<()>,
) -> Result<(), Error> {
    check_labels(labels, cloud.len()).map_err(|fault| fault.in_file(path))?;
    let doubles = needs_doubles(cloud);
    write_atomically(path, |file| write(&Records { cloud, labels, doubles }, file))
}

pub(crate) fn needs_doubles(cloud: &Cloud) -> bool {
    let large = |value: f64| value.abs() >= LARGE_COORDINATE && f64::from(value as f32) != value;
    cloud.needs_f64() && cloud.positions().flatten().any(large)
}

pub(crate) fn check_labels(labels: &[(&str, &[i32])], points: usize) -> Result<(), Fault> {
    for (index, (name, values)) in labels.iter().enumerate() {
        let mut taken = labels[..index].iter().map(|label| label.0).chain(RESERVED_NAMES);
        let word = !name.is_empty() && name.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_');
        if !word || taken.any(|other| other.eq_ignore_ascii_case(name)) {
            refuse!(
                "a label is named {}, but needs an unused name of letters, digits and underscores",
                quote(name)
            );
        }
        if values.len() != points {
            refuse!("label '{name}' has {} values, but there are {points} points", values.len());
        }
    }
    Ok(())
}

impl Records<'_> {
    /// Writes each point in little-endian order: coordinates, the bytes of its colour, labels.
    pub fn write<const COLOR: usize>(
        &self,
        file: &mut dyn Write,
        color_bytes: impl Fn(Rgb) -> [u8; COLOR],
    ) -> io::Result<()> {
        let mut block = Vec::with_capacity(2 * BLOCK_BYTES);
        for (index, position) in self.cloud.positions().enumerate() {
            if self.doubles {
                block.extend_from_slice(position.map(f64::to_le_bytes).as_flattened());
            } else {
                block.extend_from_slice(position.map(|v| (v as f32).to_le_bytes()).as_flattened());
            }
            if let Some(colors) = self.cloud.colors() {
                block.extend_from_slice(&color_bytes(colors[index]));
            }
            for (_, values) in self.labels {
                block.extend_from_slice(&values[index].to_le_bytes());
            }
            if block.len() >= BLOCK_BYTES {
                file.write_all(&block)?;
                block.clear();
            }
        }
        file.write_all(&block)
    }
}
