//! The formats of clouds, by name and by content.

use std::path::Path;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Format {
    Pcd,
    Ply,
    Las,
    E57,
    Npy,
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
            "e57" => Self::E57,
            "npy" => Self::Npy,
            "bin" => Self::Floats,
            "png" => Self::Depth,
            "xyz" | "xyzn" | "xyzrgb" | "pts" | "csv" | "tsv" | "txt" | "asc" => Self::Text,
            _ => return None,
        })
    }

    /// The feature of this crate that reads it.
    pub fn feature(self) -> &'static str {
        match self {
            Self::Pcd => "pcd",
            Self::Ply => "ply",
            Self::Las => "las",
            Self::E57 => "e57",
            Self::Npy => "npy",
            Self::Floats => "bin",
            Self::Depth => "images",
            Self::Text => "text",
        }
    }

    pub fn of_content(start: &[u8]) -> Option<Self> {
        let signatures: [(&[u8], Self); 8] = [
            (b"# .PCD", Self::Pcd),
            (b"VERSION 0.7", Self::Pcd),
            (b"ply\n", Self::Ply),
            (b"ply\r", Self::Ply),
            (b"LASF", Self::Las),
            (b"ASTM-E57", Self::E57),
            (b"\x93NUMPY", Self::Npy),
            (b"\x89PNG", Self::Depth),
        ];
        signatures.into_iter().find(|(magic, _)| start.starts_with(magic)).map(|(_, kind)| kind)
    }
}

/// In lower case, and empty if there is none.
pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}
