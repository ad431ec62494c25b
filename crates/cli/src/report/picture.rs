use objdisc::geometry::Point;
use objdisc::{Cloud, View};
use rayon::prelude::*;
use serde::Serialize;

use super::points::{self, Bounds, Upright};
use super::sample::fair_shares;
use super::{Object, text, thumbnail};

const MAX_POINTS: usize = 1200;
/// The most bytes of JSON around a picture's data.
const WRAPPING: usize = 72;

/// A few kilobytes that show one object, so that its cloud or image need not be kept.
#[derive(Clone, Debug, Default)]
pub struct Picture(Content);

#[derive(Clone, Debug, Default)]
enum Content {
    #[default]
    Nothing,
    /// Any beginning of the codes is an even sample of the object.
    Points {
        size: Point,
        codes: Vec<u32>,
    },
    Jpeg(Vec<u8>),
}

/// A picture as the page reads it.
#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum Encoded {
    Points { size: Point, points: String },
    Image { jpeg: String },
}

impl Picture {
    /// Of those points of a cloud that have these indices. Without `up`, z is up.
    pub fn of_segment(cloud: &Cloud, indices: &[u32], up: Option<Point>) -> Self {
        let mut points: Vec<_> =
            points::scattered_points(cloud, indices).take(MAX_POINTS).collect();
        let upright = Upright::facing(&points, cloud.sensor(), up);
        points.iter_mut().for_each(|point| *point = upright.turn(*point));
        let bounds = Bounds::around(&points);
        Self(Content::Points { size: bounds.size(), codes: bounds.pack(&points) })
    }

    /// Of a view's colour, or failing that its depth or its mask.
    pub fn of_view(view: &View) -> Self {
        Self(thumbnail::of_view(view).map_or(Content::Nothing, Content::Jpeg))
    }

    /// What it takes in the page at its best.
    pub(super) fn bytes(&self) -> usize {
        match &self.0 {
            Content::Nothing => 0,
            Content::Points { codes, .. } => WRAPPING + points::bytes_of(codes.len()),
            Content::Jpeg(jpeg) => WRAPPING + jpeg.len().div_ceil(3) * 4,
        }
    }

    fn within(&self, bytes: usize) -> Option<Encoded> {
        let bytes = bytes.checked_sub(WRAPPING)?;
        match &self.0 {
            Content::Nothing => None,
            Content::Points { size, codes } => {
                let points = points::encode(codes.iter().take(points::points_in(bytes)));
                Some(Encoded::Points { size: *size, points })
            }
            Content::Jpeg(jpeg) => Some(Encoded::Image {
                jpeg: text::base64(&thumbnail::within(jpeg, bytes / 4 * 3)?),
            }),
        }
    }
}

/// The objects' pictures, thinned so that together they fit in `bytes`.
pub(super) fn fitted(objects: &[&Object], bytes: usize) -> Vec<Option<Encoded>> {
    let wanted: Vec<_> = objects.iter().map(|object| object.picture.bytes()).collect();
    let shares = objects.par_iter().zip(fair_shares(&wanted, bytes));
    shares.map(|(object, share)| object.picture.within(share)).collect()
}
