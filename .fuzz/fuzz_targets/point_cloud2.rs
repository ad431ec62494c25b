#![no_main]

use objdisc_io::{PointCloud2, PointField};

type Input<'a> = ([u32; 4], bool, [(u8, u8); 7], &'a [u8]);

libfuzzer_sys::fuzz_target!(|input: Input| {
    let ([height, width, point_step, row_step], is_bigendian, places, data) = input;
    let names = ["x", "y", "z", "rgb", "r", "g", "b"].into_iter().zip(places);
    let fields =
        names.map(|(name, (at, datatype))| PointField { name, offset: at.into(), datatype });
    let fields = &fields.collect::<Vec<_>>();
    let message = PointCloud2 { height, width, fields, is_bigendian, point_step, row_step, data };
    if let Ok(cloud) = message.decode() {
        assert_eq!(cloud.len(), height as usize * width as usize);
    }
});
