use objdisc_geometry::Grid;
use objdisc_io::{PointCloud2, PointField, ReadOptions, read_bytes};

use crate::common::{COLORS, POINTS, floats, packed, rows};
use crate::{assert_refused, assert_says, cloud};

const FIELDS: [PointField; 4] = [
    PointField { name: "rgb", offset: 0, datatype: PointField::FLOAT32 },
    PointField { name: "x", offset: 16, datatype: PointField::FLOAT64 },
    PointField { name: "y", offset: 4, datatype: PointField::FLOAT32 },
    PointField { name: "z", offset: 8, datatype: PointField::FLOAT32 },
];

const MESSAGE: PointCloud2 = PointCloud2 {
    height: 2,
    width: 2,
    fields: &FIELDS,
    is_bigendian: false,
    point_step: 24,
    row_step: 53,
    data: &[0; 106],
};

#[test]
fn a_message_is_decoded_in_either_byte_order_with_padded_rows() {
    for is_bigendian in [false, true] {
        let points = rows(|[x, y, z], color| {
            let color = packed(color).to_le_bytes().to_vec();
            let x = f64::from(x).to_le_bytes().to_vec();
            let mut fields = [color, floats(&[y]), floats(&[z]), vec![9; 4], x];
            fields.iter_mut().filter(|_| is_bigendian).for_each(|field| field.reverse());
            fields.concat()
        });
        let data = [&points[..48], &[9; 5], &points[48..]].concat();
        let cloud = PointCloud2 { is_bigendian, data: &data, ..MESSAGE }.decode().unwrap();
        assert_eq!((cloud.points(), cloud.colors()), (&POINTS[..], Some(&COLORS[..])));
        assert_eq!(cloud.grid(), Some(Grid { width: 2, height: 2 }));
    }
}

#[test]
fn a_message_that_contradicts_itself_is_refused() {
    let unknown = [PointField { datatype: 0, ..FIELDS[1] }];
    let cases = [
        (
            PointCloud2 { data: &[0; 100], ..MESSAGE },
            "data has 100 bytes, but 2 x 2 points need 101",
        ),
        (PointCloud2 { row_step: 47, ..MESSAGE }, "row_step is 47"),
        (PointCloud2 { point_step: 0, ..MESSAGE }, "'rgb' ends at byte 4, but point_step is 0"),
        (PointCloud2 { fields: &FIELDS[..3], ..MESSAGE }, "no field 'z'"),
        (PointCloud2 { fields: &unknown, ..MESSAGE }, "datatype 0"),
        (PointCloud2 { width: u32::MAX, ..MESSAGE }, "are accepted"),
    ];
    cases.into_iter().for_each(|(message, words)| assert_says(message.decode(), words));
    assert!(
        PointCloud2 { width: 0, fields: &[], data: &[], ..MESSAGE }.decode().unwrap().is_empty()
    );
}

#[test]
fn bare_floats_go_by_name_or_option() {
    let four = rows(|[x, y, z], _| floats(&[x, y, z, 0.5]));
    let five = rows(|[x, y, z], _| floats(&[x, y, z, 0.5, 31.0]));
    assert_eq!(cloud("a.bin", &four).points(), POINTS);
    assert_eq!(cloud("a.bin", &four).sensor(), Some([0.0; 3]));
    assert_eq!(cloud("a.PCD.bin", &five).points(), POINTS);
    let with = |count| ReadOptions { floats_per_point: Some(count), ..ReadOptions::default() };
    assert_eq!(read_bytes("a.bin", &five, &with(5)).unwrap().cloud.points(), POINTS);
    assert_says(read_bytes("a.bin", &five, &with(0)), "the floats per point are 0");
    assert_refused(
        "a.pcd.bin",
        four,
        "byte 60: 64 bytes are no whole number of points of 5 floats",
    );
}

#[cfg(unix)]
#[test]
fn too_many_points_are_refused_before_any_is_read() {
    let folder = crate::Folder::new();
    let sparse = std::fs::File::create(folder.path("a.bin")).unwrap();
    sparse.set_len(16 * (objdisc_io::MAX_POINTS as u64 + 1)).unwrap();
    assert_says(objdisc_io::read(folder.path("a.bin")), "there are 500000001 points");
}
