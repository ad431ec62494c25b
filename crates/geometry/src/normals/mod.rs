//! Surface normals by principal component analysis of each point's neighbours.

mod eigen;
mod gather;
mod listed;
mod moments;
mod totals;

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use self::gather::{Gatherer, Search};
pub(crate) use self::listed::listed_normals;
use crate::lanes::LANES;
use crate::tree::Tree;
use crate::vector::{canonical, centroid, dot, sub};
use crate::{Error, Point, is_finite};

/// The most neighbours that [`Neighborhood::Nearest`] may ask for.
pub const MAX_NEAREST: usize = 1024;

/// Which points shape a point's normal. The point itself is always one of them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Neighborhood {
    /// All within this distance.
    Radius(f32),
    /// This many of the nearest, from 3 to [`MAX_NEAREST`].
    Nearest(usize),
}

/// How [`normals`] are found.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NormalParams {
    /// The 20 nearest points by default, which suits any unit and density.
    pub neighborhood: Neighborhood,
    /// The position that normals face, such as [`Cloud::sensor`](crate::Cloud::sensor).
    ///
    /// Without one they face away from the cloud's centroid. Where that decides nothing, as on a
    /// flat cloud, a normal's largest component is positive.
    pub viewpoint: Option<Point>,
}

impl Default for NormalParams {
    fn default() -> Self {
        Self { neighborhood: Neighborhood::Nearest(20), viewpoint: None }
    }
}

/// The surface at a point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Normal {
    /// The unit direction in which the neighbours vary least.
    pub direction: Point,
    /// That direction's share of their variance: 0 on a plane, and at most 1/3.
    pub curvature: f32,
}

/// The oriented normal of each point.
///
/// A point has none if it is not finite, or if its neighbours single out no direction: they are
/// fewer than three, coincide or lie on a line. Time is O(n log n), plus for each point k² or the
/// points near the rim of its radius.
pub fn normals(points: &[Point], params: &NormalParams) -> Result<Vec<Option<Normal>>, Error> {
    params.check()?;
    Error::check_count(points)?;
    let facing = match params.viewpoint {
        Some(viewpoint) => Facing::Towards(viewpoint),
        None => Facing::AwayFrom(centroid(points.iter().copied()).unwrap_or_default()),
    };
    let tree = Tree::new(points);
    let search = Search::new(&tree, params.neighborhood);
    let leaves = (0..tree.leaves.len()).into_par_iter().with_min_len(32);
    let by_leaf = leaves.map_init(Gatherer::default, |gatherer, leaf| {
        let block = &tree.leaves[leaf];
        let mut found = dispatch!(Level::new(), simd => {
            let moments = gatherer.moments(simd, &tree, leaf, &search);
            eigen::least_directions(simd, &moments, block)
        });
        for (lane, normal) in found.iter_mut().enumerate() {
            if let Some(normal) = normal {
                normal.direction = facing.orient(normal.direction, block.point(lane));
            }
        }
        found
    });
    let by_leaf: Vec<[Option<Normal>; LANES]> = by_leaf.collect();
    let mut normals = vec![None; points.len()];
    for (&index, &normal) in tree.order.iter().zip(by_leaf.as_flattened()) {
        normals[index as usize] = normal;
    }
    Ok(normals)
}

impl NormalParams {
    fn check(&self) -> Result<(), Error> {
        if let Some(viewpoint) = self.viewpoint.filter(|viewpoint| !is_finite(viewpoint)) {
            return Err(Error::Vector {
                name: "the viewpoint",
                value: viewpoint,
                accepted: "finite",
            });
        }
        match self.neighborhood {
            Neighborhood::Radius(radius) => Error::check_distance("the normals' radius", radius),
            Neighborhood::Nearest(3..=MAX_NEAREST) => Ok(()),
            Neighborhood::Nearest(count) => Err(Error::Parameter {
                name: "the number of nearest points",
                value: count as f64,
                accepted: "from 3 to 1024",
            }),
        }
    }
}

#[derive(Clone, Copy)]
enum Facing {
    Towards(Point),
    AwayFrom(Point),
}

impl Facing {
    #[inline]
    fn orient(self, direction: Point, at: Point) -> Point {
        /// A squared cosine below which rounding would decide the side.
        const EDGE_ON: f32 = 1e-10;
        let wanted = match self {
            Self::Towards(viewpoint) => sub(viewpoint, at),
            Self::AwayFrom(center) => sub(at, center),
        };
        let agreement = dot(direction, wanted);
        if agreement * agreement <= EDGE_ON * dot(wanted, wanted) {
            return canonical(direction);
        }
        direction.map(|value| value * 1.0_f32.copysign(agreement))
    }
}
