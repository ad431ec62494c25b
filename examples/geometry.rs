//! Cuts a scan into objects and puts a box around each, with `objdisc-geometry` alone.

use objdisc_geometry::{OrientedBox, SceneParams, segment};
use objdisc_sim::{Kind, RoomParams, scan_room};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let cloud =
        scan_room(&RoomParams { kinds: Kind::ALL.to_vec(), ..RoomParams::default() })?.cloud;

    let scene = segment(&cloud, &SceneParams::default())?;
    println!("up is {:.2?}; left out: {:?}", scene.up, scene.dropped);
    for object in scene.segments.iter().filter(|segment| !segment.scrap) {
        if let Some(bounds) = OrientedBox::around(&cloud, &object.indices, scene.up) {
            println!("{} points in a box of {:.2?}", object.indices.len(), bounds.size);
        }
    }
    Ok(())
}
