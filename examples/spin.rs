//! Describes objects by the words of their spin images, with `objdisc-spin` and no pipeline.

use std::collections::HashSet;

use objdisc_geometry::{NormalParams, normals};
use objdisc_sim::{Kind, RoomParams, scan_room};
use objdisc_spin::{DiscreteVocabulary, ImageParams, spin_images};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let room = scan_room(&RoomParams { kinds: Kind::ALL.to_vec(), ..RoomParams::default() })?;
    for object in room.cut_out() {
        let points = object.cloud.points();
        let normals = normals(points, &NormalParams::default())?;
        let images =
            spin_images(points, &normals, &ImageParams { support: 0.2, ..Default::default() })?;
        let words = DiscreteVocabulary::fit([&images], 5)?.words(&images)?;
        let different: HashSet<_> = words.iter().flatten().collect();
        println!(
            "a {} of {} points has {} different words",
            object.kind,
            points.len(),
            different.len()
        );
    }
    Ok(())
}
