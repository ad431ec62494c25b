//! A robot's loop: from the bytes of a ROS `PointCloud2` message to classes and oriented boxes.

use objdisc::Cloud;
use objdisc::geometry::Viewpoint;
use objdisc::io::{PointCloud2, PointField};
use objdisc::scans::{Params, discover};
use objdisc::sim::{CorpusParams, Kind, RoomParams, scan_corpus, scan_room};

const FIELDS: [PointField; 3] = [
    PointField { name: "x", offset: 0, datatype: PointField::FLOAT32 },
    PointField { name: "y", offset: 4, datatype: PointField::FLOAT32 },
    PointField { name: "z", offset: 8, datatype: PointField::FLOAT32 },
];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // A robot would call `Model::load` here.
    let rooms = scan_corpus(&CorpusParams::paper_b())?;
    let clouds: Vec<_> = rooms.into_iter().map(|room| room.cloud).collect();
    let model = discover(&clouds, &Params::default())?.model;

    for frame in 0..3 {
        let room =
            RoomParams { kinds: vec![Kind::Person, Kind::Box], seed: frame, ..Default::default() };
        let data = message_body(&scan_room(&room)?.cloud);
        let message = PointCloud2 {
            height: 1,
            width: data.len() as u32 / 12,
            fields: &FIELDS,
            is_bigendian: false,
            point_step: 12,
            row_step: data.len() as u32,
            data: &data,
        };
        // These points are in the robot's frame, so say where in it the sensor is.
        let sensor = Viewpoint::at([0.0, 0.0, room.sensor.height.into()]);
        for object in model.classify(&message.decode()?.with_viewpoint(sensor))? {
            let Some(class) = object.class else { continue };
            let (center, size) = (object.bounds.center, object.bounds.size);
            println!("frame {frame}: class {class} at {center:.2?}, size {size:.2?}");
        }
    }
    Ok(())
}

/// Stands in for the sensor's driver.
fn message_body(cloud: &Cloud) -> Vec<u8> {
    cloud.points().as_flattened().iter().flat_map(|value| value.to_le_bytes()).collect()
}
