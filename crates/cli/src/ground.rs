//! Checks `--up` against the scans' own ground, since a wrong sign turns every object into junk.

use anyhow::Result;
use objdisc::Cloud;
use objdisc::geometry::vector::dot;
use objdisc::geometry::{Axis, SceneParams, segment};

/// Each check is a second segmentation, so only the first few scans get one.
const CHECKED_SCANS: usize = 3;

/// The cosine of the most that the ground may tilt from a given up.
const AGREES: f32 = 0.5;

/// What one scan's ground says against the given up: the axis that it takes to be up instead.
pub fn objection(scan: usize, cloud: &Cloud, given: Option<Axis>) -> Result<Option<Axis>> {
    let Some(given) = given.filter(|_| scan < CHECKED_SCANS) else { return Ok(None) };
    let Some(up) = segment(cloud, &SceneParams::default())?.up else { return Ok(None) };
    let along = |axis: &Axis| dot(axis.direction(), up);
    let nearest = Axis::ALL.into_iter().max_by(|a, b| along(a).total_cmp(&along(b)));
    Ok(nearest.filter(|_| along(&given) < AGREES))
}

/// A note, if all the scans that were checked object alike.
pub fn doubt(given: Option<Axis>, objections: &[Option<Axis>]) -> Option<String> {
    let (given, found) = given.zip(*objections.first()?)?;
    objections.iter().take(CHECKED_SCANS).all(|other| *other == Some(found)).then(|| {
        format!(
            "Up is set to {given}, but the ground of these scans points along {found}. If the \
             objects look wrong, give --up {found}."
        )
    })
}
