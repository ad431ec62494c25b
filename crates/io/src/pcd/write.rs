//! Binary PCD 0.7.

use std::io::{self, Write};
use std::path::Path;

use objdisc_geometry::{Cloud, Grid, Viewpoint};

use crate::Error;
use crate::write::{Records, write_cloud};

/// Writes a binary PCD file, whole or not at all, with every point in order.
///
/// The fields are `x y z`, then `rgb` if the cloud has colours, then a signed 32-bit field for each
/// of `labels`, which gives its name and one value for each point. Grid and viewpoint are kept.
/// Coordinates are `f32`, unless that would round one of 1,024 or more: then all are `f64`.
///
/// # Errors
/// If a label has a bad name or not one value for each point, or the file cannot be written.
pub fn write_pcd(
    path: impl AsRef<Path>,
    cloud: &Cloud,
    labels: &[(&str, &[i32])],
) -> Result<(), Error> {
    write_cloud(path.as_ref(), cloud, labels, |records, file| {
        write_header(records, file)?;
        records.write(file, |[red, green, blue]| [blue, green, red, u8::MAX])
    })
}

fn write_header(records: &Records, file: &mut dyn Write) -> io::Result<()> {
    let Records { cloud, labels, doubles } = *records;
    let coordinates = ["x", "y", "z"].map(|name| [name, if doubles { "8" } else { "4" }, "F", "1"]);
    let color = cloud.colors().map(|_| ["rgb", "4", "U", "1"]);
    let labels = labels.iter().map(|&(name, _)| [name, "4", "I", "1"]);
    let fields: Vec<_> = coordinates.into_iter().chain(color).chain(labels).collect();

    writeln!(file, "# .PCD v0.7 - Point Cloud Data file format\nVERSION 0.7")?;
    for (index, key) in ["FIELDS", "SIZE", "TYPE", "COUNT"].into_iter().enumerate() {
        let values: Vec<_> = fields.iter().map(|field| field[index]).collect();
        writeln!(file, "{key} {}", values.join(" "))?;
    }
    let Grid { width, height } = cloud.grid().unwrap_or(Grid { width: cloud.len(), height: 1 });
    writeln!(file, "WIDTH {width}\nHEIGHT {height}")?;
    // Version 0.7 has no way to say that the pose is unknown.
    let Viewpoint { position: [x, y, z], orientation: [w, i, j, k] } =
        cloud.viewpoint().unwrap_or(Viewpoint::at([0.0; 3]));
    writeln!(file, "VIEWPOINT {x} {y} {z} {w} {i} {j} {k}")?;
    writeln!(file, "POINTS {}\nDATA binary", cloud.len())
}
