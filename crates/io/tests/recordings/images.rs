use std::io::Cursor;

use image::{ImageBuffer, ImageFormat, Luma};
use objdisc_geometry::Cloud;
use objdisc_io::Error;

use crate::writer::Bag;

fn first(bag: &Bag) -> Result<Cloud, Error> {
    let (recording, _folder) = bag.open()?;
    Ok(recording.read(0)?.cloud)
}

fn png(value: u16) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    ImageBuffer::from_pixel(1, 1, Luma([value])).write_to(&mut bytes, ImageFormat::Png).unwrap();
    bytes.into_inner()
}

#[test]
fn depth_is_read_in_each_encoding() {
    let depth = |add: &dyn Fn(&mut Bag) -> &mut Bag| {
        first(add(Bag::default().camera("/depth/camera_info", 500.0))).unwrap().points()[0][2]
    };
    let raw: [(_, _, &[u8]); 4] = [
        ("16UC1", true, &2500_u16.to_be_bytes()),
        ("mono16", false, &2500_u16.to_le_bytes()),
        ("32FC1", false, &2.5_f32.to_le_bytes()),
        ("32FC1", true, &2.5_f32.to_be_bytes()),
    ];
    for (encoding, big_endian, pixel) in raw {
        assert_eq!(depth(&|bag| bag.image("/depth/image", 1.0, encoding, big_endian, pixel)), 2.5);
    }
    let whole = [vec![0; 12], png(2500)].concat();
    assert_eq!(depth(&|bag| bag.compressed("/depth/image", "16UC1; compressedDepth", &whole)), 2.5);
    let inverse = [[0.0, 1000.0, -100.0].map(f32::to_le_bytes).concat(), png(300)].concat();
    assert_eq!(
        depth(&|bag| bag.compressed("/depth/image", "32FC1; compressedDepth", &inverse)),
        2.5
    );
}

#[test]
fn depth_needs_its_own_calibration() {
    let mut bag = Bag::default();
    bag.image("/depth/image", 1.0, "16UC1", false, &[1, 1]);
    assert!(matches!(first(&bag), Err(Error::NoCamera { .. })));
}

#[test]
fn colour_is_the_nearest_in_time_and_only_if_registered() {
    let color = |times: [f64; 2], focal| {
        let mut bag = Bag::default();
        bag.image("/depth/image", 2.0, "16UC1", false, &[1, 1]);
        bag.camera("/depth/camera_info", 500.0).camera("/color/camera_info", focal);
        bag.image("/color/image", times[0], "rgb8", false, &[1; 3]);
        bag.image("/color/image", times[1], "rgba8", false, &[2; 4]);
        first(&bag).unwrap().colors().map(|colors| colors[0][0])
    };
    assert_eq!(color([1.99, 2.02], 500.0), Some(1));
    assert_eq!(color([1.97, 2.02], 500.0), Some(2));
    assert_eq!(color([1.5, 2.5], 500.0), None);
    assert_eq!(color([1.99, 2.02], 600.0), None);
}
