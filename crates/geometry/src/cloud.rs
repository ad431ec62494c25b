use std::ops::RangeInclusive;

use nalgebra::{Isometry3, Point3, Quaternion, UnitQuaternion, Vector3};

use crate::vector::unit;
use crate::{Error, Point, Rgb};

/// Points from one scan, with what the sensor knows about them.
///
/// Algorithms compute on [`points`](Self::points), which are `f32` offsets from an `f64`
/// [`origin`](Self::origin), so a cloud in map coordinates keeps its millimetres. Non-finite points
/// keep their place, and every index refers to the caller's own order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cloud {
    origin: [f64; 3],
    points: Vec<Point>,
    /// The caller's coordinates when `f32` cannot hold them, so that they are written unrounded.
    exact: Option<Vec<[f64; 3]>>,
    /// The caller's unit of z in their unit of x and y, if they differ.
    z_unit: Option<f64>,
    colors: Option<Vec<Rgb>>,
    intensities: Option<Vec<f32>>,
    viewpoint: Option<Viewpoint>,
    up: Option<Point>,
    range: Option<RangeInclusive<f32>>,
    grid: Option<Grid>,
}

/// The sensor's pose, in the caller's coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewpoint {
    /// Where the sensor stood.
    pub position: [f64; 3],
    /// How it was turned, as the quaternion w, x, y, z.
    pub orientation: [f64; 4],
}

impl Viewpoint {
    /// An unturned sensor at `position`.
    pub fn at(position: [f64; 3]) -> Self {
        Self { position, orientation: [1.0, 0.0, 0.0, 0.0] }
    }
}

/// The image that an organised cloud's points fill, row by row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    /// Points in a row.
    pub width: usize,
    /// Rows.
    pub height: usize,
}

impl Cloud {
    /// Attaches one colour to each point.
    pub fn with_colors(self, colors: Vec<Rgb>) -> Result<Self, Error> {
        Error::check_length("colors", colors.len(), self.len())?;
        Ok(Self { colors: Some(colors), ..self })
    }

    /// Attaches the strength of each lidar return, on any scale.
    ///
    /// # Errors
    /// If there is not one for each point.
    pub fn with_intensities(self, intensities: Vec<f32>) -> Result<Self, Error> {
        Error::check_length("intensities", intensities.len(), self.len())?;
        Ok(Self { intensities: Some(intensities), ..self })
    }

    /// Says which way is up in the cloud's frame: against gravity, as an IMU measures it at rest.
    ///
    /// # Errors
    /// If the vector is zero or not finite. Its length does not matter.
    pub fn with_up(self, up: Point) -> Result<Self, Error> {
        let refusal = Error::Vector { name: "up", value: up, accepted: "finite and not zero" };
        Ok(Self { up: Some(unit(up).ok_or(refusal)?), ..self })
    }

    /// Says at which distances from the sensor a point counts. Segmentation passes over the others.
    ///
    /// The sensor is at the viewpoint, or else at zero.
    ///
    /// # Errors
    /// If the range is empty or begins below zero.
    pub fn with_range(self, range: RangeInclusive<f32>) -> Result<Self, Error> {
        let (least, most) = (*range.start(), *range.end());
        if !(least >= 0.0 && least < most) {
            let accepted = "at least zero, and less than the greatest";
            return Err(Error::Parameter {
                name: "the least range",
                value: least.into(),
                accepted,
            });
        }
        Ok(Self { range: Some(range), ..self })
    }

    /// Says that one unit of z is `unit` units of x and y: 0.3048 for heights in feet over metres.
    ///
    /// [`points`](Self::points), and so every length, are then in the unit of x and y, while
    /// [`positions`](Self::positions) and [`to_world`](Self::to_world) keep the caller's.
    ///
    /// # Errors
    /// If `unit` is not a finite number above zero.
    pub fn with_z_unit(mut self, unit: f64) -> Result<Self, Error> {
        Error::check_positive("the unit of z", unit)?;
        let exact = self.exact.take().unwrap_or_else(|| self.positions().collect());
        self.z_unit = Some(unit);
        self.points = exact.iter().map(|&position| self.to_offset(position)).collect();
        Ok(Self { exact: Some(exact), ..self })
    }

    fn to_offset(&self, position: [f64; 3]) -> Point {
        let [x, y, z] = offset(position, self.origin);
        [x, y, z * self.z_unit.unwrap_or(1.0) as f32]
    }

    /// The same cloud in another frame. `pose` takes this frame to that one.
    ///
    /// The viewpoint and up move with the points. A cloud with no viewpoint is taken to be in its
    /// sensor's frame, so the pose becomes its viewpoint.
    #[must_use]
    pub fn transformed(&self, pose: &Isometry3<f64>) -> Self {
        let moved = |[x, y, z]: [f64; 3]| {
            <[f64; 3]>::from(pose * Point3::new(x, y, z * self.z_unit.unwrap_or(1.0)))
        };
        let Viewpoint { position, orientation: [w, x, y, z] } =
            self.viewpoint.unwrap_or(Viewpoint::at([0.0; 3]));
        let turn = pose.rotation * UnitQuaternion::from_quaternion(Quaternion::new(w, x, y, z));
        let orientation = [turn.w, turn.i, turn.j, turn.k];
        Self {
            colors: self.colors.clone(),
            intensities: self.intensities.clone(),
            viewpoint: Some(Viewpoint { position: moved(position), orientation }),
            up: self.up.map(|up| (pose.rotation.cast::<f32>() * Vector3::from(up)).into()),
            range: self.range.clone(),
            grid: self.grid,
            ..self.positions().map(moved).collect()
        }
    }

    /// The points with these indices, which must be in the cloud, and all that is known of them.
    pub(crate) fn select(&self, indices: &[u32]) -> Self {
        fn pick<T: Copy>(values: &[T], indices: &[u32]) -> Vec<T> {
            indices.iter().map(|&index| values[index as usize]).collect()
        }
        Self {
            points: pick(&self.points, indices),
            exact: self.exact.as_ref().map(|exact| pick(exact, indices)),
            colors: self.colors().map(|colors| pick(colors, indices)),
            intensities: self.intensities().map(|intensities| pick(intensities, indices)),
            range: self.range(),
            grid: None,
            ..*self
        }
    }

    /// Says where the sensor stood.
    #[must_use]
    pub fn with_viewpoint(self, viewpoint: Viewpoint) -> Self {
        Self { viewpoint: Some(viewpoint), ..self }
    }

    /// Says that the points fill an image.
    pub fn with_grid(self, grid: Grid) -> Result<Self, Error> {
        Error::check_length("the grid", grid.width.saturating_mul(grid.height), self.len())?;
        Ok(Self { grid: Some(grid), ..self })
    }

    /// The number of points, finite or not.
    pub fn len(&self) -> usize {
        self.points.len()
    }

    /// Whether there are no points at all.
    pub fn is_empty(&self) -> bool {
        self.points.is_empty()
    }

    /// The points, as offsets from [`origin`](Self::origin).
    pub fn points(&self) -> &[Point] {
        &self.points
    }

    /// What was subtracted from the caller's coordinates: zero if `f32` holds them exactly.
    pub fn origin(&self) -> [f64; 3] {
        self.origin
    }

    /// The points exactly as the caller gave them.
    pub fn positions(&self) -> impl ExactSizeIterator<Item = [f64; 3]> + Clone + '_ {
        (0..self.len()).map(|index| match &self.exact {
            Some(exact) => exact[index],
            None => self.points[index].map(f64::from),
        })
    }

    /// Whether [`positions`](Self::positions) would be rounded by `f32`.
    pub fn needs_f64(&self) -> bool {
        self.exact.is_some()
    }

    /// An offset from the origin, in the caller's coordinates.
    pub fn to_world(&self, offset: Point) -> [f64; 3] {
        let ([x, y, z], [x0, y0, z0]) = (offset.map(f64::from), self.origin);
        [x0 + x, y0 + y, z0 + z / self.z_unit.unwrap_or(1.0)]
    }

    /// One colour for each point, if the sensor gave any.
    pub fn colors(&self) -> Option<&[Rgb]> {
        self.colors.as_deref()
    }

    /// The strength of each return, if the sensor gave it.
    pub fn intensities(&self) -> Option<&[f32]> {
        self.intensities.as_deref()
    }

    /// The unit vector that points up, if known.
    pub fn up(&self) -> Option<Point> {
        self.up
    }

    /// The distances from the sensor at which a point counts, if they were limited.
    pub fn range(&self) -> Option<RangeInclusive<f32>> {
        self.range.clone()
    }

    /// The sensor's pose, if known.
    pub fn viewpoint(&self) -> Option<Viewpoint> {
        self.viewpoint
    }

    /// The sensor's position as an offset from the origin, if known.
    pub fn sensor(&self) -> Option<Point> {
        self.viewpoint.map(|pose| self.to_offset(pose.position)).filter(crate::is_finite)
    }

    /// The image that the points fill, if the cloud is organised.
    pub fn grid(&self) -> Option<Grid> {
        self.grid
    }
}

fn offset(position: [f64; 3], origin: [f64; 3]) -> Point {
    std::array::from_fn(|axis| (position[axis] - origin[axis]) as f32)
}

/// The median of a sample on each axis, which a stray point cannot drag away from the rest.
fn middle(positions: &[[f64; 3]]) -> [f64; 3] {
    let finite = positions.iter().filter(|position| position.iter().all(|value| value.is_finite()));
    let mut sample: Vec<_> = finite.step_by(positions.len() / 1024 + 1).collect();
    std::array::from_fn(|axis| {
        sample.sort_unstable_by(|a, b| a[axis].total_cmp(&b[axis]));
        sample.get(sample.len() / 2).map_or(0.0, |position| position[axis])
    })
}

impl From<Vec<[f32; 3]>> for Cloud {
    fn from(points: Vec<[f32; 3]>) -> Self {
        Self { points, ..Self::default() }
    }
}

impl From<Vec<[f64; 3]>> for Cloud {
    fn from(positions: Vec<[f64; 3]>) -> Self {
        let fits = |value: &f64| value.is_nan() || f64::from(*value as f32) == *value;
        let rounds = !positions.as_flattened().iter().all(fits);
        let origin = if rounds { middle(&positions) } else { [0.0; 3] };
        let points = positions.iter().map(|&position| offset(position, origin)).collect();
        Self { origin, points, exact: rounds.then_some(positions), ..Self::default() }
    }
}

impl<T: nalgebra::Scalar> From<Vec<Point3<T>>> for Cloud
where
    Self: From<Vec<[T; 3]>>,
{
    fn from(points: Vec<Point3<T>>) -> Self {
        points.into_iter().map(<[T; 3]>::from).collect::<Vec<_>>().into()
    }
}

impl<T: Copy> From<&[[T; 3]]> for Cloud
where
    Self: From<Vec<[T; 3]>>,
{
    fn from(points: &[[T; 3]]) -> Self {
        points.to_vec().into()
    }
}

/// Collects arrays. The points of any version of nalgebra, glam or mint convert with `into`.
impl<T> FromIterator<[T; 3]> for Cloud
where
    Self: From<Vec<[T; 3]>>,
{
    fn from_iter<I: IntoIterator<Item = [T; 3]>>(points: I) -> Self {
        Vec::from_iter(points).into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pose_moves_the_points_the_sensor_and_up() {
        let cloud = Cloud::from(&[[0.0_f32, 1.0, 0.0]][..]).with_up([0.0, 9.8, 0.0]).unwrap();
        let roll = Vector3::x() * std::f64::consts::FRAC_PI_2;
        let moved = cloud.transformed(&Isometry3::new(Vector3::new(5e6, 0.0, 0.0), roll));
        let position = moved.positions().next().unwrap();
        approx::assert_abs_diff_eq!(position[..], [5e6, 0.0, 1.0][..], epsilon = 1e-9);
        approx::assert_abs_diff_eq!(moved.up().unwrap()[..], [0.0, 0.0, 1.0][..], epsilon = 1e-6);
        assert_eq!(moved.viewpoint().unwrap().position, [5e6, 0.0, 0.0]);
    }

    #[test]
    fn map_coordinates_keep_their_millimetres() {
        let given = vec![[500_000.001, 4_900_000.0, 10.0], [500_000.002, 4_900_000.0, 10.0]];
        let cloud = Cloud::from(given.clone());
        assert!((cloud.points()[1][0] - cloud.points()[0][0] - 0.001).abs() < 1e-7);
        assert_eq!(cloud.positions().collect::<Vec<_>>(), given);
    }

    #[test]
    fn nalgebra_points_make_the_same_cloud() {
        let arrays = Cloud::from(vec![[1.0_f32, 2.0, 3.0]]);
        assert_eq!(Cloud::from(vec![Point3::new(1.0_f64, 2.0, 3.0)]), arrays);
    }

    #[test]
    fn colors_must_match_the_points() {
        let error = Cloud::from(vec![[0.0_f32; 3]]).with_colors(vec![]).unwrap_err();
        assert_eq!(error.to_string(), "colors has 0 entries, but 1 are needed");
    }
}
