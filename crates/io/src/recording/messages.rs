//! The ROS messages that are understood.

use objdisc_geometry::nalgebra::Isometry3;
use objdisc_geometry::{Grid, Intrinsics};

use super::wire::Wire;
use crate::error::{Fault, refuse};
use crate::poses::pose_from_parts;
use crate::{CloudFile, PointCloud2, PointField};

/// More fields than any point has.
const MAX_FIELDS: u32 = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Cloud,
    Image,
    CompressedImage,
    CameraInfo,
    Transforms,
    Odometry,
}

impl Kind {
    pub fn of_type(name: &str) -> Option<Self> {
        Some(match name.replace("/msg/", "/").as_str() {
            "sensor_msgs/PointCloud2" => Self::Cloud,
            "sensor_msgs/Image" => Self::Image,
            "sensor_msgs/CompressedImage" => Self::CompressedImage,
            "sensor_msgs/CameraInfo" => Self::CameraInfo,
            "tf2_msgs/TFMessage" | "tf/tfMessage" => Self::Transforms,
            "nav_msgs/Odometry" => Self::Odometry,
            _ => return None,
        })
    }
}

pub(super) struct Header<'a> {
    pub stamp: f64,
    pub frame: &'a str,
}

pub(super) fn header<'a>(wire: &mut Wire<'a>) -> Result<Header<'a>, Fault> {
    if wire.is_ros1() {
        let _sequence = wire.u32()?;
    }
    Ok(Header { stamp: wire.time()?, frame: frame_name(wire.text()?) })
}

/// To TF, `/map` and `map` are one frame.
pub(super) fn frame_name(name: &str) -> &str {
    name.trim_start_matches('/')
}

/// What follows the header of a `PointCloud2`.
pub(super) fn cloud(wire: &mut Wire) -> Result<CloudFile, Fault> {
    let (height, width, count) = (wire.u32()?, wire.u32()?, wire.u32()?);
    if count > MAX_FIELDS {
        refuse!("a point has {count} fields, but at most {MAX_FIELDS} are accepted");
    }
    let mut fields = Vec::new();
    for _ in 0..count {
        fields.push(PointField { name: wire.text()?, offset: wire.u32()?, datatype: wire.u8()? });
        let _elements = wire.u32()?;
    }
    let (is_bigendian, point_step, row_step) = (wire.u8()? != 0, wire.u32()?, wire.u32()?);
    let message = PointCloud2 {
        height,
        width,
        fields: &fields,
        is_bigendian,
        point_step,
        row_step,
        data: wire.bytes()?,
    };
    let fields = fields.iter().map(|field| field.name.to_owned()).collect();
    Ok(CloudFile { cloud: message.build()?, fields, kept: Vec::new() })
}

/// What follows the header of a `CameraInfo`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Camera {
    /// Of the images as they are published, after binning and cropping.
    pub grid: Grid,
    pub raw: Intrinsics,
    pub rectified: Intrinsics,
}

pub(super) fn camera(wire: &mut Wire) -> Result<Camera, Fault> {
    let (height, width, _distortion_model) = (wire.u32()?, wire.u32()?, wire.text()?);
    for _ in 0..wire.u32()? {
        let _distortion = wire.f64s::<1>()?;
    }
    let (k, _rotation, p) = (wire.f64s::<9>()?, wire.f64s::<9>()?, wire.f64s::<12>()?);
    let [across, down] = [wire.u32()?, wire.u32()?].map(|binning| binning.max(1));
    let [left, top, rows, columns] = [wire.u32()?, wire.u32()?, wire.u32()?, wire.u32()?];
    let (width, height) = if rows == 0 || columns == 0 { (width, height) } else { (columns, rows) };
    let published = |[fx, fy, cx, cy]: [f64; 4]| Intrinsics {
        fx: fx / f64::from(across),
        fy: fy / f64::from(down),
        cx: (cx - f64::from(left)) / f64::from(across),
        cy: (cy - f64::from(top)) / f64::from(down),
    };
    let raw = published([k[0], k[4], k[2], k[5]]);
    let rectified = if p[0] == 0.0 { raw } else { published([p[0], p[5], p[2], p[6]]) };
    Ok(Camera {
        grid: Grid { width: (width / across) as usize, height: (height / down) as usize },
        raw,
        rectified,
    })
}

/// A `TransformStamped`, or the start of an `Odometry`, which is laid out alike.
pub(super) struct Transform<'a> {
    pub header: Header<'a>,
    pub child: &'a str,
    /// `None` if it is not rigid, as before a localiser has started.
    pub pose: Option<Isometry3<f64>>,
}

pub(super) fn transform<'a>(wire: &mut Wire<'a>) -> Result<Transform<'a>, Fault> {
    let (header, child) = (header(wire)?, frame_name(wire.text()?));
    Ok(Transform { header, child, pose: pose_from_parts(wire.f64s()?, wire.f64s()?) })
}
