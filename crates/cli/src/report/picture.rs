use objdisc::geometry::Point;
use objdisc::{Cloud, View};
use rayon::prelude::*;
use serde::Serialize;

use super::points::{self, Packed, Upright};
use super::sample::fair_shares;
use super::{text, thumbnail};

const MAX_POINTS: usize = 1200;
/// The most bytes that a picture takes beside its points or pixels.
const WRAPPING: usize = 16 + points::bytes_of(Packed::HEADER);

/// A few kilobytes that show one object, so that its cloud or image need not be kept.
#[derive(Clone, Debug, Default)]
pub struct Picture(Content);

#[derive(Clone, Debug, Default)]
enum Content {
    #[default]
    Nothing,
    Points(Packed),
    Jpeg(Vec<u8>),
}

/// A picture as the page reads it.
#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Encoded {
    Points(String),
    Jpeg(String),
}

impl Picture {
    /// Of those points of a cloud that have these indices. Without `up`, z is up.
    pub fn of_segment(cloud: &Cloud, indices: &[u32], up: Option<Point>) -> Self {
        let mut points: Vec<_> =
            points::scattered_points(cloud, indices).take(MAX_POINTS).collect();
        let upright = Upright::facing(&points, cloud.sensor(), up);
        points.iter_mut().for_each(|point| *point = upright.turn(*point));
        Self(Content::Points(Packed::new(&points)))
    }

    /// Of a view's colour, or failing that its depth or its mask.
    pub fn of_view(view: &View) -> Self {
        Self(thumbnail::of_view(view).map_or(Content::Nothing, Content::Jpeg))
    }

    pub(super) fn is_of_view(&self) -> bool {
        matches!(self.0, Content::Jpeg(_))
    }

    /// What it takes in the page at its best.
    pub(super) fn bytes(&self) -> usize {
        match &self.0 {
            Content::Nothing => 0,
            Content::Points(packed) => WRAPPING + points::bytes_of(packed.len()),
            Content::Jpeg(jpeg) => WRAPPING + jpeg.len().div_ceil(3) * 4,
        }
    }

    fn within(&self, bytes: usize) -> Option<Encoded> {
        let bytes = bytes.checked_sub(WRAPPING)?;
        match &self.0 {
            Content::Nothing => None,
            Content::Points(packed) => {
                Some(Encoded::Points(packed.encode(points::points_in(bytes))))
            }
            Content::Jpeg(jpeg) => {
                Some(Encoded::Jpeg(text::base64(&thumbnail::within(jpeg, bytes / 4 * 3)?)))
            }
        }
    }
}

/// Some pictures, thinned so that together they fit in `bytes`.
pub(super) fn fitted(pictures: &[&Picture], bytes: usize) -> Vec<Option<Encoded>> {
    let wanted: Vec<_> = pictures.iter().map(|picture| picture.bytes()).collect();
    let shares = pictures.par_iter().zip(fair_shares(&wanted, bytes));
    shares.map(|(picture, share)| picture.within(share)).collect()
}
