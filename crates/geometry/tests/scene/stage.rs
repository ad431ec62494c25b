//! Scenes of evenly sampled surfaces, in metres with z up, whose objects are known.

use std::f32::consts::TAU;
use std::ops::Range;

use objdisc_geometry::{Cloud, Point, Scene, SceneParams, Segment, Viewpoint, segment};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

pub struct Stage {
    pub points: Vec<Point>,
    /// The distance between samples of the surfaces that are added from now on.
    pub step: f32,
    pub sensor: Option<[f64; 3]>,
    random: ChaCha8Rng,
}

impl Stage {
    pub fn new(step: f32) -> Self {
        Self { points: Vec::new(), step, sensor: None, random: ChaCha8Rng::seed_from_u64(0) }
    }

    /// A surface of this size, given as a function of two shares. Returns its points' indices.
    pub fn surface(&mut self, size: [f32; 2], at: impl Fn(f32, f32) -> Point) -> Range<usize> {
        let [columns, rows] = size.map(|length| (length / self.step).ceil() as usize);
        let start = self.points.len();
        for cell in 0..columns * rows {
            let share = |place: usize, of: usize| (place as f32 + 0.5) / of as f32;
            let point = at(share(cell % columns, columns), share(cell / columns, rows));
            let noise = 0.1 * self.step;
            self.points.push(point.map(|value| value + self.random.random_range(-noise..noise)));
        }
        start..self.points.len()
    }

    /// An axis-aligned rectangle: `low` and `high` agree on one axis.
    pub fn sheet(&mut self, low: Point, high: Point) -> Range<usize> {
        let flat = (0..3).find(|&axis| low[axis] == high[axis]).unwrap();
        let (a, b) = ((flat + 1) % 3, (flat + 2) % 3);
        self.surface([high[a] - low[a], high[b] - low[b]], |u, v| {
            let mut point = low;
            point[a] += u * (high[a] - low[a]);
            point[b] += v * (high[b] - low[b]);
            point
        })
    }

    /// A square floor around zero.
    pub fn floor(&mut self, half: f32) -> Range<usize> {
        self.sheet([-half, -half, 0.0], [half, half, 0.0])
    }

    /// Four upright sides.
    pub fn sides(&mut self, low: Point, high: Point) -> Range<usize> {
        let start = self.sheet(low, [low[0], high[1], high[2]]).start;
        self.sheet(low, [high[0], low[1], high[2]]);
        self.sheet([high[0], low[1], low[2]], high);
        start..self.sheet([low[0], high[1], low[2]], high).end
    }

    /// A box on its base's middle, which hides what it stands on.
    pub fn cuboid(&mut self, [x, y, z]: Point, size: Point) -> Range<usize> {
        let (low, high) = (
            [x - size[0] / 2.0, y - size[1] / 2.0, z],
            [x + size[0] / 2.0, y + size[1] / 2.0, z + size[2]],
        );
        let under = |point: &&mut Point| {
            (0..2).all(|axis| (low[axis]..high[axis]).contains(&point[axis]))
                && (point[2] - z).abs() < self.step
        };
        self.points.iter_mut().filter(under).for_each(|point| *point = [f32::NAN; 3]);
        self.sides(low, high).start..self.sheet([low[0], low[1], high[2]], high).end
    }

    /// An upright tube, or the part of it within a range of turns.
    pub fn tube(
        &mut self,
        [x, y, z]: Point,
        radius: f32,
        height: f32,
        turns: Range<f32>,
    ) -> Range<usize> {
        let sweep = turns.end - turns.start;
        self.surface([TAU * radius * sweep, height], |u, v| {
            let (sin, cos) = (TAU * (turns.start + u * sweep)).sin_cos();
            [x + radius * cos, y + radius * sin, z + v * height]
        })
    }

    /// A body that narrows to a head.
    pub fn person(&mut self, x: f32, y: f32) -> Range<usize> {
        self.surface([1.4, 1.75], |u, v| {
            let ((sin, cos), z) = ((TAU * u).sin_cos(), 1.75 * v);
            let radius = (1.6 - z).clamp(0.11, 0.22);
            [x + radius * cos, y + radius * sin, z]
        })
    }

    /// A top on four legs.
    pub fn stool(&mut self, [x, y]: [f32; 2], half: f32, height: f32) -> Range<usize> {
        let start = self.sheet([x - half, y - half, height], [x + half, y + half, height]).start;
        for [dx, dy] in [[-half, -half], [-half, half], [half, -half], [half, half]] {
            self.tube([x + dx, y + dy, 0.0], 0.015, height, 0.0..1.0);
        }
        start..self.points.len()
    }

    pub fn cloud(&self) -> Cloud {
        let cloud = Cloud::from(self.points.clone());
        match self.sensor {
            Some(position) => cloud.with_viewpoint(Viewpoint::at(position)),
            None => cloud,
        }
    }

    pub fn segment(&self) -> Scene {
        checked(&self.cloud(), &SceneParams::default())
    }

    /// The segment that shares over two thirds of their union with an object.
    #[track_caller]
    pub fn found<'a>(&self, scene: &'a Scene, object: &Range<usize>) -> &'a Segment {
        let size = self.points[object.clone()].iter().filter(|point| !point[0].is_nan()).count();
        let shared = |segment: &Segment| {
            segment.indices.iter().filter(|&&at| object.contains(&(at as usize))).count()
        };
        let matches = |segment: &&Segment| 5 * shared(segment) > 2 * (size + segment.indices.len());
        let overlaps: Vec<_> =
            scene.segments.iter().map(|segment| (shared(segment), segment.indices.len())).collect();
        scene
            .segments
            .iter()
            .find(matches)
            .unwrap_or_else(|| panic!("{size} points are not one of {overlaps:?}"))
    }

    /// The scene has these objects, none of them a scrap, and nothing else.
    #[track_caller]
    pub fn assert_objects(&self, scene: &Scene, objects: &[Range<usize>]) {
        for object in objects {
            assert!(!self.found(scene, object).scrap);
        }
        let sizes: Vec<_> = scene.segments.iter().map(|segment| segment.indices.len()).collect();
        assert_eq!(sizes.len(), objects.len(), "{sizes:?}");
    }
}

/// Segments a cloud, and checks that each of its points is accounted for exactly once.
pub fn checked(cloud: &Cloud, params: &SceneParams) -> Scene {
    let scene = segment(cloud, params).unwrap();
    assert!(
        scene
            .segments
            .iter()
            .all(|segment| segment.indices.is_sorted() && segment.clearance >= 0.0)
    );
    assert!(scene.segments.is_sorted_by(|a, b| a.indices.len() >= b.indices.len()));
    let mut kept: Vec<_> = scene.segments.iter().flat_map(|segment| &segment.indices).collect();
    assert_eq!(kept.len() + scene.dropped.total(), cloud.len());
    kept.sort_unstable();
    assert!(kept.is_sorted_by(|a, b| a < b));
    let missing = cloud.points().iter().filter(|point| !objdisc_geometry::is_finite(point));
    assert_eq!(scene.dropped.non_finite, missing.count());
    scene
}
