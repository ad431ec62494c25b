//! The entry for clouds: works out the format and hands over to its reader.

use std::path::Path;

use objdisc_geometry::Cloud;

use crate::error::{Fault, IN_DEGREES, refuse};
use crate::format::{Format, extension};
use crate::source::{Source, parse_file};
use crate::{CloudFile, Error, ReadOptions};

/// Reads a cloud from PCD, PLY, LAS, LAZ, E57, NumPy, `.bin` or text. A depth image needs
/// [`read_with`].
///
/// # Errors
/// If the file cannot be read, is damaged or ambiguous, is in degrees, or is past a limit, or if
/// its format's feature is off.
pub fn read(path: impl AsRef<Path>) -> Result<Cloud, Error> {
    Ok(read_with(path, &ReadOptions::default())?.cloud)
}

/// Reads a cloud in any format, with options.
///
/// # Errors
/// As [`read`], and if a depth image has no camera or a field to keep is missing.
pub fn read_with(path: impl AsRef<Path>, options: &ReadOptions) -> Result<CloudFile, Error> {
    let path = path.as_ref();
    parse_file(path, |source| decode(source, path, options))
}

/// Reads a cloud from a file's content. `name` gives the extension, and appears in errors.
///
/// # Errors
/// As [`read_with`].
pub fn read_bytes(
    name: impl AsRef<Path>,
    bytes: &[u8],
    options: &ReadOptions,
) -> Result<CloudFile, Error> {
    let name = name.as_ref();
    let source = Source::new(bytes, bytes.len() as u64);
    decode(source, name, options).map_err(|fault| fault.in_file(name))
}

/// Reads a table of numbers, from a NumPy file or from text in any form that a cloud may have.
///
/// Empty columns without a name are left out, and so is an unnamed first column: the index of
/// pandas and R.
///
/// # Errors
/// If the file cannot be read, or has a word, an empty cell or a NaN among the numbers.
#[cfg(feature = "text")]
pub fn read_table(path: impl AsRef<Path>) -> Result<crate::Table, Error> {
    parse_file(path.as_ref(), |mut source| match Format::of_content(source.peek(64)?) {
        #[cfg(feature = "npy")]
        Some(Format::Npy) => crate::npy::read_table(source),
        _ => crate::text::read_table(source),
    })
}

fn decode(mut source: Source, path: &Path, options: &ReadOptions) -> Result<CloudFile, Fault> {
    let named = Format::of_name(path).or(path.extension().is_none().then_some(Format::Text));
    let format = match named {
        // Bare floats could spell anything.
        Some(Format::Floats) => named,
        _ => Format::of_content(source.peek(64)?).or(named),
    };
    let Some(format) = format else {
        refuse!(
            "this is no known kind of cloud: accepted are .pcd, .ply, .las, .laz, .e57, .npy, \
             .bin, .xyz, .pts, .csv, .tsv, .txt, .asc and 16-bit depth images in .png"
        );
    };
    let file = decode_as(format, source, path, options)?;
    if is_in_degrees(&file.cloud) {
        refuse!("{IN_DEGREES}");
    }
    Ok(file)
}

fn decode_as(
    format: Format,
    source: Source,
    path: &Path,
    options: &ReadOptions,
) -> Result<CloudFile, Fault> {
    match format {
        #[cfg(feature = "pcd")]
        Format::Pcd => crate::pcd::read(source, &options.keep),
        #[cfg(feature = "ply")]
        Format::Ply => crate::ply::read(source, &options.keep),
        #[cfg(feature = "las")]
        Format::Las => crate::las::read(source, &options.keep),
        #[cfg(feature = "e57")]
        Format::E57 => crate::e57::read(source, &options.keep),
        #[cfg(feature = "npy")]
        Format::Npy => crate::npy::read_cloud(source, &options.keep),
        #[cfg(feature = "bin")]
        Format::Floats => crate::floats::read(source, path, options),
        #[cfg(feature = "images")]
        Format::Depth => crate::images::depth::read(source, path, options),
        #[cfg(feature = "text")]
        Format::Text => crate::text::read_cloud(source, &extension(path), &options.keep),
        #[allow(unreachable_patterns, reason = "all features may be on")]
        _ => refuse!("this format needs the feature `{}` of objdisc-io", format.feature()),
    }
}

/// Longitude, latitude and height make a needle: a degree is 100 km, so the heights spread
/// hundreds of times as far as the rest. A real pole is not also so far from the origin.
fn is_in_degrees(cloud: &Cloud) -> bool {
    const SAMPLE: usize = 256;
    const SLENDERNESS: f32 = 200.0;
    let sampled = cloud.points().iter().step_by(cloud.len() / SAMPLE + 1);
    let sample: Vec<_> = sampled.filter(|point| objdisc_geometry::is_finite(point)).collect();
    if sample.len() < SAMPLE / 8 {
        return false;
    }
    let [x, y, z] = [0, 1, 2].map(|axis| {
        let mut values: Vec<f32> = sample.iter().map(|point| point[axis]).collect();
        values.sort_unstable_by(f32::total_cmp);
        values[values.len() - 1 - values.len() / 20] - values[values.len() / 20]
    });
    let [east, north, _] = cloud.to_world(*sample[0]);
    let (width, distance) = (x.max(y), east.abs().max(north.abs()) as f32);
    x.min(y) > 0.0 && z > SLENDERNESS * width && (SLENDERNESS * width..=360.0).contains(&distance)
}
