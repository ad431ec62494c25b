//! The `camera` element, in which PCL and MeshLab keep the sensor's pose.

use nalgebra::{Matrix3, Quaternion, Rotation3, UnitQuaternion};
use objdisc_geometry::{Grid, Viewpoint};

/// The position, then the rotation matrix row by row.
pub(super) const POSE_NAMES: [&str; 12] = [
    "view_px", "view_py", "view_pz", "x_axisx", "x_axisy", "x_axisz", "y_axisx", "y_axisy",
    "y_axisz", "z_axisx", "z_axisy", "z_axisz",
];

/// The pose, from a look-up of the element's properties.
pub(super) fn viewpoint(value: impl Fn(&str) -> Option<f64>) -> Option<Viewpoint> {
    let [x, y, z, axes @ ..] = POSE_NAMES.map(value);
    let mut viewpoint = Viewpoint::at([x?, y?, z?]);
    let matrix = Matrix3::from_row_iterator(axes.map(|entry| entry.unwrap_or(f64::NAN)));
    if matrix.is_special_orthogonal(1e-3) {
        let turn = UnitQuaternion::from_rotation_matrix(&Rotation3::from_matrix_unchecked(matrix));
        viewpoint.orientation = [turn.w, turn.i, turn.j, turn.k];
    }
    Some(viewpoint)
}

/// The size of an organised cloud, which PCL keeps as the viewport.
pub(super) fn grid(value: impl Fn(&str) -> Option<f64>) -> Option<Grid> {
    Some(Grid { width: value("viewportx")? as usize, height: value("viewporty")? as usize })
}

/// The values of [`POSE_NAMES`].
pub(super) fn pose_values(viewpoint: Viewpoint) -> Vec<f64> {
    let [w, i, j, k] = viewpoint.orientation;
    let turn = UnitQuaternion::from_quaternion(Quaternion::new(w, i, j, k)).to_rotation_matrix();
    [&viewpoint.position, turn.matrix().transpose().as_slice()].concat()
}
