use std::f32::consts::TAU;

/// `atan2(y, x)` in turns, from -0.5 to 0.5, within 2e-6 of a turn. Zero at the origin.
///
/// Unlike the standard library's it has no branch, so loops over it vectorise.
#[inline(always)]
pub(crate) fn turns(y: f32, x: f32) -> f32 {
    let steep = y.abs() > x.abs();
    let (small, large) = if steep { (x.abs(), y.abs()) } else { (y.abs(), x.abs()) };
    let slope = small / (large + f32::MIN_POSITIVE);
    let square = slope * slope;
    // Abramowitz and Stegun, 4.4.47.
    let series = 0.180_141 + square * (-0.085_133 + square * 0.020_835_1);
    let octant = slope * (0.999_866 + square * (-0.330_299_5 + square * series)) * (1.0 / TAU);
    let quadrant = if steep { 0.25 - octant } else { octant };
    (if x < 0.0 { 0.5 - quadrant } else { quadrant }).copysign(y)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_the_standard_library() {
        for step in -999..1000 {
            let (y, x) = (step as f32 / 2000.0 * TAU).sin_cos();
            assert!((turns(3.0 * y, 3.0 * x) - y.atan2(x) / TAU).abs() < 2e-6, "step {step}");
        }
        assert_eq!(turns(0.0, 0.0), 0.0);
    }
}
