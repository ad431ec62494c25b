//! `map.csv`, `objects.csv` and `map.pcd`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use objdisc::map::{Map, Object};
use objdisc::{Cloud, io};

use super::sightings::{Objects, Placed, Summary};
use crate::output::table::{self, OBJECT_COLUMNS, box_cells, class_cell, file_cell, name_cell};
use crate::report::class_color;

#[rustfmt::skip]
const MAP_COLUMNS: &[&str] = &[
    "instance", "class", "confidence", "sightings", "moving", "x", "y", "z", "length", "width",
    "height", "yaw", "name", "gone", "vx", "vy", "vz",
];

/// Within this distance of zero, `f32` resolves a millimetre in metres.
const SINGLE_PRECISION: f64 = 8192.0;

pub fn write_map(path: &Path, map: &Map, objects: &Objects) -> Result<()> {
    let row = |object: &Object| {
        let mut cells = vec![
            object.instance.to_string(),
            class_cell(object.class),
            format!("{:.3}", object.confidence),
            object.sightings.to_string(),
            u8::from(object.moving).to_string(),
        ];
        cells.extend(object.bounds.center.map(|at| format!("{at:.4}")));
        cells.extend(box_cells(&object.bounds));
        cells.extend([name(map, object), u8::from(object.gone).to_string()]);
        cells.extend(object.velocity.map(|speed| format!("{speed:.3}")));
        cells
    };
    table::write(path, MAP_COLUMNS, objects.values().map(row))
}

pub fn write_sightings(
    path: &Path,
    map: &Map,
    objects: &Objects,
    files: &[PathBuf],
    frames: &[Summary],
) -> Result<()> {
    let row = |file: &Path, segment: usize, sighting: &Placed| {
        let object = objects.get(&sighting.instance)?;
        let mut cells = vec![
            file_cell(file),
            segment.to_string(),
            class_cell(object.class),
            format!("{:.3}", object.confidence),
            sighting.points.to_string(),
        ];
        cells.extend(sighting.centroid.map(|at| format!("{at:.4}")));
        cells.push(name(map, object));
        cells.extend(box_cells(&sighting.bounds));
        cells.push(object.instance.to_string());
        Some(cells)
    };
    let rows = files.iter().zip(frames).flat_map(|(file, frame)| {
        frame.sightings.iter().enumerate().filter_map(|(segment, it)| row(file, segment, it))
    });
    table::write(path, &[OBJECT_COLUMNS, &["instance"]].concat(), rows)
}

fn name(map: &Map, object: &Object) -> String {
    map.model().map(|model| name_cell(object.class, model.catalogue())).unwrap_or_default()
}

/// The surfaces of the objects that are not gone, coloured by class.
pub fn write_cloud(path: &Path, map: &Map, objects: &Objects) -> Result<()> {
    let (mut positions, mut colors, mut instances, mut classes) = (vec![], vec![], vec![], vec![]);
    for object in objects.values().filter(|object| !object.gone) {
        let class = object.class.map(|class| class.0);
        positions.extend(map.shape(object.instance).unwrap_or_default().positions());
        colors.resize(positions.len(), class_color(class));
        instances.resize(positions.len(), object.instance.0 as i32);
        classes.resize(positions.len(), class.map_or(-1, |class| class as i32));
    }
    let cloud: Cloud = match positions.as_flattened().iter().all(|at| at.abs() < SINGLE_PRECISION) {
        true => positions.iter().map(|position| position.map(|at| at as f32)).collect(),
        false => positions.into(),
    };
    let fields: [(_, &[i32]); 2] = [("instance", &instances), ("class", &classes)];
    io::write_labeled(path, "", &cloud.with_colors(colors)?, &fields)?;
    Ok(())
}
