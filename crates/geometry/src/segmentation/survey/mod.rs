//! A first look at a scan, through a sample of its real returns.

mod returns;
mod sensor;

pub(super) use self::returns::Returns;
use self::sensor::Sighting;
use super::frame::Frame;
use super::graph::Graph;
use crate::normals::listed_normals;
use crate::vector::{centroid, distance_squared, dot, scaled, sub};
use crate::{Cloud, Normal, Point, quantile};

const SAMPLE: usize = 2048;

/// A sample of a scan, centred on its middle and in units of its spread.
pub(super) struct Survey {
    pub returns: Returns,
    /// In the cloud's coordinates.
    pub middle: Point,
    /// The median distance of a point from the middle, in the cloud's unit.
    pub spread: f32,
    pub points: Vec<Point>,
    /// Of either sign, and at the coarse scale of the sample.
    pub normals: Vec<Option<Normal>>,
    /// From the middle of each point's neighbours to the point.
    pub bulges: Vec<Point>,
    /// The viewpoint, or else the caller's zero, if the scan looks as if it was taken from there.
    pub sensor: Option<Point>,
    pub sensor_is_sure: bool,
}

impl Survey {
    /// `None` if the cloud has no two distinct returns.
    pub fn of(cloud: &Cloud) -> Option<Self> {
        let viewpoint = cloud.sensor().unwrap_or(cloud.origin().map(|value| -value as f32));
        let mut returns = Returns::new(cloud, viewpoint);
        let mut sample = returns.sample(cloud.points(), SAMPLE);
        if returns.exclude_greatest_range(&sample) {
            sample = returns.sample(cloud.points(), SAMPLE);
        }
        let mut graph = Graph::new(sample);
        if returns.exclude_clump(&graph) {
            graph = Graph::new(returns.sample(cloud.points(), SAMPLE));
        }
        let middle = middle(&graph.points)?;
        let spread = median_distance(&graph.points, middle).filter(|spread| spread.is_normal())?;
        returns.exclude_strays(middle, spread);

        let frame = Frame::unturned(middle, spread);
        let sighting = sensor::sighting(&graph, viewpoint, spread, cloud.grid().is_some());
        let normals = listed_normals(&graph.points, &graph.neighbors);
        let kept = (0..graph.len()).filter(|&at| returns.holds(graph.points[at])).map(|at| {
            let around = centroid(graph.around(at).map(|other| graph.points[other]));
            let bulge = sub(graph.points[at], around.unwrap_or(graph.points[at]));
            let bulge =
                scaled(bulge, graph.reach_squared[at].max(f32::MIN_POSITIVE).sqrt().recip());
            (frame.apply(graph.points[at]), normals[at], bulge)
        });
        let (points, normals, bulges) = kept.collect();
        let sensor = sighting.map(|_| frame.apply(viewpoint));
        Some(Self {
            returns,
            middle,
            spread,
            points,
            normals,
            bulges,
            sensor,
            sensor_is_sure: sighting == Some(Sighting::Sure),
        })
    }

    /// Forgets a doubtful sensor that turns out to lie under the scan.
    pub fn check_sensor(&mut self, up: Point) {
        let bottom = quantile(self.points.iter().map(|&point| dot(point, up)), 0.1);
        self.sensor =
            self.sensor.filter(|&sensor| self.sensor_is_sure || Some(dot(sensor, up)) > bottom);
    }
}

fn median_distance(points: &[Point], from: Point) -> Option<f32> {
    quantile(points.iter().map(|&point| distance_squared(point, from)), 0.5).map(f32::sqrt)
}

/// The mean of all but the farthest points. Unlike the median on each axis, it turns with the scan.
fn middle(points: &[Point]) -> Option<Point> {
    let mut center = [0.0; 3];
    for (axis, value) in center.iter_mut().enumerate() {
        *value = quantile(points.iter().step_by(4).map(|point| point[axis]), 0.5)?;
    }
    for _ in 0..2 {
        let limit = (2.0 * median_distance(points, center)?).powi(2);
        let near = points.iter().filter(|&&point| distance_squared(point, center) <= limit);
        center = centroid(near.copied())?;
    }
    Some(center)
}
