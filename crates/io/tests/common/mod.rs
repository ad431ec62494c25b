//! Small valid files of every format, made without the crate's own writers.

use std::io::Cursor;

use image::{DynamicImage, ImageBuffer, ImageFormat, Luma};
use objdisc_geometry::Intrinsics;
use objdisc_io::{DepthCamera, ReadOptions};

/// What each of the [`samples`] holds.
pub const POINTS: [[f32; 3]; 4] =
    [[1.5, -2.0, 0.25], [0.0, 8.0, -3.75], [1024.5, 0.5, 2.0], [-7.0, 7.0, 0.125]];

/// Their colours. With full alpha, the first is a NaN as a float.
pub const COLORS: [[u8; 3]; 4] = [[160, 2, 3], [0, 0, 0], [255, 254, 253], [10, 200, 30]];

pub fn packed([red, green, blue]: [u8; 3]) -> u32 {
    u32::from_be_bytes([255, red, green, blue])
}

/// The rows that `row` makes of each point and its colour.
pub fn rows<T: AsRef<[u8]>>(row: impl Fn([f32; 3], [u8; 3]) -> T) -> Vec<u8> {
    POINTS.into_iter().zip(COLORS).flat_map(|(p, c)| row(p, c).as_ref().to_vec()).collect()
}

pub fn floats(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

/// `fields` are the header's lines from `FIELDS` to `COUNT`.
pub fn pcd(fields: &str, points: usize, encoding: &str, body: &[u8]) -> Vec<u8> {
    let header = format!("{fields}\nWIDTH {points}\nHEIGHT 1\nPOINTS {points}\nDATA {encoding}\n");
    [header.as_bytes(), body].concat()
}

/// The body of a compressed PCD file.
pub fn compressed(columns: &[u8]) -> Vec<u8> {
    let literals = |run: &[u8]| [&[run.len() as u8 - 1], run].concat();
    let packed = lzf::compress(columns);
    let packed = packed.unwrap_or_else(|_| columns.chunks(32).flat_map(literals).collect());
    let [packed_size, size] = [packed.len(), columns.len()].map(|size| (size as u32).to_le_bytes());
    [&packed_size[..], &size, &packed].concat()
}

/// `elements` are the header's lines between `format` and `end_header`.
pub fn ply(format: &str, elements: &str, body: &[u8]) -> Vec<u8> {
    [format!("ply\nformat {format} 1.0\n{elements}\nend_header\n").as_bytes(), body].concat()
}

#[cfg(feature = "las")]
pub fn las(format: u8, compress: bool, points: &[([f64; 3], [u16; 3])]) -> Vec<u8> {
    las_with(format, compress, points, |_| {}, |_| {})
}

/// With changes to the header and to each point.
#[cfg(feature = "las")]
pub fn las_with(
    format: u8,
    compress: bool,
    points: &[([f64; 3], [u16; 3])],
    edit_header: impl FnOnce(&mut las::Builder),
    edit_point: impl Fn(&mut las::Point),
) -> Vec<u8> {
    let mut builder = las::Builder::from((1, if format < 4 { 2 } else { 4 }));
    builder.point_format = las::point::Format::new(format).unwrap();
    builder.point_format.is_compressed = compress;
    builder.point_format.extra_bytes = 3;
    let transform = |offset| las::Transform { scale: 0.125, offset };
    builder.transforms = las::Vector { x: transform(5e5), y: transform(-16.0), z: transform(0.0) };
    edit_header(&mut builder);
    let has = builder.point_format;
    let header = builder.into_header().unwrap();
    let mut writer = las::Writer::new(Cursor::new(Vec::new()), header).unwrap();
    for (index, &([x, y, z], [red, green, blue])) in points.iter().enumerate() {
        let mut point = las::Point {
            intensity: index as u16,
            classification: las::point::Classification::Ground,
            is_synthetic: true,
            gps_time: has.has_gps_time.then_some(index as f64),
            color: has.has_color.then_some(las::Color { red, green, blue }),
            waveform: has.has_waveform.then(Default::default),
            nir: has.has_nir.then_some(7),
            extra_bytes: vec![1, 2, 3],
            ..las::Point { x, y, z, ..Default::default() }
        };
        edit_point(&mut point);
        writer.write_point(point).unwrap();
    }
    writer.into_inner().unwrap().into_inner()
}

pub fn npy(descr: &str, fortran: bool, shape: &str, data: &[u8]) -> Vec<u8> {
    let order = if fortran { "True" } else { "False" };
    let header = format!("{{'descr': {descr}, 'fortran_order': {order}, 'shape': ({shape}), }}\n");
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data]
        .concat()
}

/// A scan of [`POINTS`] and [`COLORS`] for each pose.
#[cfg(feature = "e57")]
pub fn e57(poses: &[Option<e57::Transform>]) -> Vec<u8> {
    use e57::{Record, RecordValue};
    let mut bytes = Cursor::new(Vec::new());
    let mut writer = e57::E57Writer::new(&mut bytes, "file").unwrap();
    for pose in poses {
        let axes = [Record::CARTESIAN_X_F32, Record::CARTESIAN_Y_F32, Record::CARTESIAN_Z_F32];
        let channels = [Record::COLOR_RED_U8, Record::COLOR_GREEN_U8, Record::COLOR_BLUE_U8];
        let mut scan = writer.add_pointcloud("scan", [axes, channels].concat()).unwrap();
        scan.set_transform(pose.clone());
        for (point, color) in POINTS.into_iter().zip(COLORS) {
            let color = color.map(|channel| RecordValue::Integer(channel.into()));
            scan.add_point([point.map(RecordValue::Single), color].concat()).unwrap();
        }
        scan.finalize().unwrap();
    }
    writer.finalize().unwrap();
    drop(writer);
    bytes.into_inner()
}

pub fn encode(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

pub fn depth_png(width: u32, height: u32, depth: impl Fn(u32, u32) -> u16) -> Vec<u8> {
    encode(ImageBuffer::from_fn(width, height, |x, y| Luma([depth(x, y)])), ImageFormat::Png)
}

pub fn with_camera() -> ReadOptions {
    let intrinsics = Intrinsics { fx: 2.0, fy: 4.0, cx: 0.5, cy: 1.0 };
    let camera = DepthCamera { intrinsics, units_per_metre: 500.0, color: None };
    ReadOptions { camera: Some(camera), ..ReadOptions::default() }
}

/// [`POINTS`] and [`COLORS`] in each format and encoding, with a file name.
pub fn samples() -> Vec<(&'static str, Vec<u8>)> {
    let fields = "VERSION 0.7\nFIELDS x y z rgb\nSIZE 4 4 4 4\nTYPE F F F U\nCOUNT 1 1 1 1";
    let packed_text = rows(|[x, y, z], color| format!("{x} {y} {z} {}\n", packed(color)));
    let records = rows(|point, c| [floats(&point), packed(c).to_le_bytes().to_vec()].concat());
    let mut columns: Vec<_> = (0..3).flat_map(|axis| rows(|p, _| p[axis].to_le_bytes())).collect();
    columns.extend(rows(|_, color| packed(color).to_le_bytes()));

    let mesh = "element vertex 4\nproperty float x\nproperty float y\nproperty float z\n\
                property uchar red\nproperty uchar green\nproperty uchar blue\n\
                element face 1\nproperty list uchar uchar vertex_indices";
    let text = rows(|[x, y, z], [r, g, b]| format!("{x} {y} {z} {r} {g} {b}\n"));
    let binary = |bytes: fn(f32) -> [u8; 4]| {
        [rows(|p, color| [p.map(bytes).as_flattened(), &color].concat()), vec![3, 0, 1, 2]].concat()
    };
    let quoted =
        rows(|[x, y, z], [r, g, b]| format!("\"{z}\";{y};{x};{r};{g};{b}\r\n").replace('.', ","));
    let counted = rows(|[x, y, z], [r, g, b]| format!("{x} {y} {z} 9 {r} {g} {b}\n"));

    let samples = [
        ("ascii.pcd", pcd(fields, 4, "ascii", &packed_text)),
        ("binary.pcd", pcd(fields, 4, "binary", &records)),
        ("compressed.pcd", pcd(fields, 4, "binary_compressed", &compressed(&columns))),
        ("ascii.ply", ply("ascii", mesh, &[&text[..], b"3 0 1 2\n"].concat())),
        ("little.ply", ply("binary_little_endian", mesh, &binary(f32::to_le_bytes))),
        ("big.ply", ply("binary_big_endian", mesh, &binary(f32::to_be_bytes))),
        ("plain.xyz", text),
        ("quoted.csv", ["\u{feff}A scan\r\nZ;Y;X;R;G;B\r\n".as_bytes(), &quoted].concat()),
        ("counted.pts", [&b"4\n"[..], &counted].concat()),
    ];
    let mut samples = [samples.to_vec(), las_samples()].concat();
    let numbers = rows(|point, color| floats(&[point, color.map(f32::from)].concat()));
    samples.extend(cfg!(feature = "npy").then(|| ("a.npy", npy("'<f4'", false, "4, 6", &numbers))));
    #[cfg(feature = "e57")]
    samples.push(("a.e57", e57(&[None])));
    samples
}

#[cfg(feature = "las")]
fn las_samples() -> Vec<(&'static str, Vec<u8>)> {
    let wide = COLORS.map(|color| color.map(|value| u16::from(value) * 257));
    let points: Vec<_> = POINTS.iter().map(|point| point.map(f64::from)).zip(wide).collect();
    let kinds = [("old.las", 3), ("new.las", 7), ("pointwise.laz", 3), ("layered.laz", 8)];
    kinds.map(|(name, format)| (name, las(format, name.ends_with('z'), &points))).to_vec()
}

#[cfg(not(feature = "las"))]
fn las_samples() -> Vec<(&'static str, Vec<u8>)> {
    Vec::new()
}
