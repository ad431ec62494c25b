use crate::{Cloud, Error, Grid, Point, Rgb, Viewpoint};

/// One camera image of an object: any of colour, depth and a mask, each row by row.
#[derive(Clone, Debug, PartialEq)]
pub struct View {
    grid: Grid,
    colors: Option<Vec<Rgb>>,
    depth: Option<Depth>,
    mask: Option<Vec<bool>>,
}

/// A depth image with the camera that took it.
#[derive(Clone, Debug, PartialEq)]
pub struct Depth {
    /// Distance along the optical axis in metres. Zero or non-finite is no reading.
    pub metres: Vec<f32>,
    /// The camera.
    pub intrinsics: Intrinsics,
}

/// A pinhole camera in pixels: x right, y down, z forward, the first pixel's centre at (0, 0).
///
/// For a crop, the principal point is measured from the crop's own corner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Intrinsics {
    /// Horizontal focal length. A negative one mirrors x.
    pub fx: f64,
    /// Vertical focal length. A negative one mirrors y.
    pub fy: f64,
    /// Column of the principal point.
    pub cx: f64,
    /// Row of the principal point.
    pub cy: f64,
}

impl Intrinsics {
    /// The point seen at a pixel, or NaN where `depth` is no reading.
    #[inline]
    pub fn unproject(&self, column: usize, row: usize, depth: f32) -> Point {
        if !(depth.is_finite() && depth > 0.0) {
            return [f32::NAN; 3];
        }
        let x = (column as f64 - self.cx) * f64::from(depth) / self.fx;
        let y = (row as f64 - self.cy) * f64::from(depth) / self.fy;
        [x as f32, y as f32, depth]
    }

    fn check(&self) -> Result<(), Error> {
        Error::check_positive("the size of fx", self.fx.abs())?;
        Error::check_positive("the size of fy", self.fy.abs())?;
        match [("cx", self.cx), ("cy", self.cy)].into_iter().find(|(_, at)| !at.is_finite()) {
            Some((name, value)) => Err(Error::Parameter { name, value, accepted: "finite" }),
            None => Ok(()),
        }
    }
}

impl View {
    /// A view of this size that holds nothing yet.
    pub fn new(width: usize, height: usize) -> Self {
        Self { grid: Grid { width, height }, colors: None, depth: None, mask: None }
    }

    /// Attaches the colour image.
    pub fn with_colors(self, colors: Vec<Rgb>) -> Result<Self, Error> {
        self.check_pixels("the colour image", colors.len())?;
        Ok(Self { colors: Some(colors), ..self })
    }

    /// Attaches the depth image.
    pub fn with_depth(self, depth: Depth) -> Result<Self, Error> {
        self.check_pixels("the depth image", depth.metres.len())?;
        depth.intrinsics.check()?;
        Ok(Self { depth: Some(depth), ..self })
    }

    /// Attaches the mask, which is true on the object.
    pub fn with_mask(self, mask: Vec<bool>) -> Result<Self, Error> {
        self.check_pixels("the mask", mask.len())?;
        Ok(Self { mask: Some(mask), ..self })
    }

    /// The image's size.
    pub fn grid(&self) -> Grid {
        self.grid
    }

    /// The colour image, if any.
    pub fn colors(&self) -> Option<&[Rgb]> {
        self.colors.as_deref()
    }

    /// The depth image, if any.
    pub fn depth(&self) -> Option<&Depth> {
        self.depth.as_ref()
    }

    /// The mask, if any.
    pub fn mask(&self) -> Option<&[bool]> {
        self.mask.as_deref()
    }

    /// An organised cloud in the camera's frame, NaN off the mask and where depth has no reading.
    /// `None` without depth.
    pub fn cloud(&self) -> Option<Cloud> {
        let Depth { metres, intrinsics } = self.depth.as_ref()?;
        let width = self.grid.width;
        let points = metres.iter().enumerate().map(|(pixel, &depth)| {
            let depth = if self.mask().is_none_or(|mask| mask[pixel]) { depth } else { 0.0 };
            intrinsics.unproject(pixel % width, pixel / width, depth)
        });
        let cloud = Cloud::from(points.collect::<Vec<_>>()).with_viewpoint(Viewpoint::at([0.0; 3]));
        let cloud = cloud.with_grid(self.grid).ok()?;
        match &self.colors {
            Some(colors) => cloud.with_colors(colors.clone()).ok(),
            None => Some(cloud),
        }
    }

    fn check_pixels(&self, name: &'static str, found: usize) -> Result<(), Error> {
        Error::check_length(name, found, self.grid.width.saturating_mul(self.grid.height))
    }
}
