//! A robot's loop: from the bytes of ROS `PointCloud2` messages and poses to a map of objects.

use objdisc::geometry::Viewpoint;
use objdisc::io::{PointCloud2, PointField};
use objdisc::map::{Map, Params};
use objdisc::sim::{Walk, WalkFrame, WalkParams};
use objdisc::{Cloud, UNWATCHED};

const FIELDS: [PointField; 3] = [
    PointField { name: "x", offset: 0, datatype: PointField::FLOAT32 },
    PointField { name: "y", offset: 4, datatype: PointField::FLOAT32 },
    PointField { name: "z", offset: 8, datatype: PointField::FLOAT32 },
];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let walk = Walk::new(&WalkParams { rooms: 1, people: 1, ..WalkParams::default() })?;
    // `Map::load` would go on with an earlier run.
    let mut map = Map::new(Params::default());

    for frame in 0..40 {
        let WalkFrame { cloud, pose, time, .. } = walk.frame(frame);
        let data = message_body(&cloud);
        let message = PointCloud2 {
            height: 1,
            width: data.len() as u32 / 12,
            fields: &FIELDS,
            is_bigendian: false,
            point_step: 12,
            row_step: data.len() as u32,
            data: &data,
        };
        let cloud = message.decode()?.with_viewpoint(Viewpoint::at([0.0; 3]));
        for seen in map.observe(&cloud, pose, time)? {
            if seen.velocity != [0.0; 3] && frame % 10 == 0 {
                println!(
                    "{time:.1} s: object {} moves at {:.1?} m/s",
                    seen.instance, seen.velocity
                );
            }
        }
    }

    map.find_classes(UNWATCHED)?;
    for object in map.objects() {
        let class = object.class.map_or("unknown".to_owned(), |class| class.to_string());
        let (center, size) = (object.bounds.center, object.bounds.size);
        println!("object {}: class {class}, at {center:.2?}, size {size:.2?}", object.instance);
    }
    let folder = tempfile::tempdir()?;
    Ok(map.save(folder.path().join("office.objdisc"))?)
}

/// Stands in for the sensor's driver.
fn message_body(cloud: &Cloud) -> Vec<u8> {
    cloud.points().as_flattened().iter().flat_map(|value| value.to_le_bytes()).collect()
}
