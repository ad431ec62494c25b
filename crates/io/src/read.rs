//! The entry for clouds: works out the format and hands over to its reader.

use std::path::Path;

use objdisc_geometry::Cloud;

use crate::error::{Fault, refuse};
use crate::source::{Source, parse_file};
use crate::{DepthCamera, Error, depth, floats, pcd, ply, text};

/// What a file cannot say about itself, and what else is wanted from it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ReadOptions {
    /// The camera behind a depth image. Other formats ignore it.
    pub camera: Option<DepthCamera>,
    /// The floats that each point of a `.bin` file has, x, y and z first. By default five for
    /// `.pcd.bin` (nuScenes) and four otherwise (KITTI).
    pub floats_per_point: Option<usize>,
    /// Fields to return in [`CloudFile::kept`], such as `intensity`. A missing one is an error.
    pub keep: Vec<String>,
}

/// A cloud with what else its file held.
#[derive(Clone, Debug, PartialEq)]
pub struct CloudFile {
    /// Every point in the file's order, finite or not.
    pub cloud: Cloud,
    /// The names of the fields that each point has in the file.
    pub fields: Vec<String>,
    /// For each name in [`ReadOptions::keep`], that field's value at each point.
    pub kept: Vec<Vec<f64>>,
}

/// Reads a cloud from PCD, PLY, LAS, LAZ, `.bin` or text. A depth image needs [`read_with`].
pub fn read(path: impl AsRef<Path>) -> Result<Cloud, Error> {
    Ok(read_with(path, &ReadOptions::default())?.cloud)
}

/// Reads a cloud in any format, with options.
pub fn read_with(path: impl AsRef<Path>, options: &ReadOptions) -> Result<CloudFile, Error> {
    let path = path.as_ref();
    parse_file(path, |source| decode(source, path, options))
}

/// Reads a cloud from a file's content. `name` gives the extension, and appears in errors.
pub fn read_bytes(
    name: impl AsRef<Path>,
    bytes: &[u8],
    options: &ReadOptions,
) -> Result<CloudFile, Error> {
    let name = name.as_ref();
    let source = Source::new(bytes, bytes.len() as u64);
    decode(source, name, options).map_err(|fault| fault.in_file(name))
}

fn decode(mut source: Source, path: &Path, options: &ReadOptions) -> Result<CloudFile, Fault> {
    let named = Format::of_name(path);
    let format = match named {
        // Bare floats could spell anything.
        Some(Format::Floats) => named,
        _ => Format::of_content(source.peek(64)?).or(named),
    };
    match format {
        Some(Format::Pcd) => pcd::read(source, &options.keep),
        Some(Format::Ply) => ply::read(source, &options.keep),
        #[cfg(feature = "las")]
        Some(Format::Las) => crate::las::read(source, &options.keep),
        #[cfg(not(feature = "las"))]
        Some(Format::Las) => refuse!("LAS and LAZ need the feature `las` of objdisc-io"),
        Some(Format::Floats) => floats::read(source, path, options),
        Some(Format::Depth) => depth::read(source, path, options),
        Some(Format::Text) => text::read_cloud(source, &extension(path), &options.keep),
        None if path.extension().is_none() => text::read_cloud(source, "", &options.keep),
        None => refuse!(
            "this is no known kind of cloud: accepted are .pcd, .ply, .las, .laz, .bin, .xyz, \
             .pts, .csv, .tsv, .txt, .asc and 16-bit depth images in .png"
        ),
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Format {
    Pcd,
    Ply,
    Las,
    Floats,
    Depth,
    Text,
}

impl Format {
    pub fn of_name(path: &Path) -> Option<Self> {
        Some(match extension(path).as_str() {
            "pcd" => Self::Pcd,
            "ply" => Self::Ply,
            "las" | "laz" => Self::Las,
            "bin" => Self::Floats,
            "png" => Self::Depth,
            "xyz" | "xyzn" | "xyzrgb" | "pts" | "csv" | "tsv" | "txt" | "asc" => Self::Text,
            _ => return None,
        })
    }

    pub fn of_content(start: &[u8]) -> Option<Self> {
        let signatures: [(&[u8], Self); 6] = [
            (b"# .PCD", Self::Pcd),
            (b"VERSION 0.7", Self::Pcd),
            (b"ply\n", Self::Ply),
            (b"ply\r", Self::Ply),
            (b"LASF", Self::Las),
            (b"\x89PNG", Self::Depth),
        ];
        signatures.into_iter().find(|(magic, _)| start.starts_with(magic)).map(|(_, kind)| kind)
    }
}

/// In lower case, and empty if there is none.
pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}
