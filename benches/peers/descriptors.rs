//! Spin images and VFH. PCL has no threads for these, so objdisc is held to one as well.

use objdisc::geometry::{Neighborhood, Normal, Point, normals, voxel_thin};
use objdisc::signature::{VFH_BINS, vfh};
use objdisc::spin::{ImageParams, Kind, Raster, spin_images};
use objdisc_benches::data_dir;
use serde_json::{Value, json};

use crate::clouds::facing_origin;
use crate::race::{Race, Result, Row, Timed, check, time};
use crate::scenes::SCENES;
use crate::worker::Peers;

pub const ROWS: &[Row] = &[
    Row { work: "spin images, one thread", run: spin },
    Row { work: "VFH, one thread", run: viewpoint_histograms },
];

/// One point in this many has its spin image compared.
const STRIDE: usize = 97;

/// The points of a cloud that have a normal, as PCL takes no others.
struct Oriented {
    points: Vec<Point>,
    normals: Vec<Option<Normal>>,
}

impl Oriented {
    fn new(points: &[Point]) -> Result<Self> {
        let normals = normals(points, &facing_origin(Neighborhood::Nearest(20)))?;
        let defined = points.iter().copied().zip(normals).filter(|(_, normal)| normal.is_some());
        let (points, normals) = defined.unzip();
        Ok(Self { points, normals })
    }

    fn rows(&self) -> Value {
        let pairs = self.points.iter().zip(self.normals.iter().flatten());
        pairs
            .map(|(point, normal)| {
                json!([&point[..], &normal.direction, &[normal.curvature]].concat())
            })
            .collect()
    }
}

struct Input {
    name: &'static str,
    clouds: Vec<Oriented>,
    support: f32,
}

impl Input {
    /// Each scan thinned, with a support of ten voxels; and street objects, with one of a metre.
    fn all() -> Result<Vec<Self>> {
        let mut inputs = Vec::new();
        for scene in &SCENES {
            let thinned = voxel_thin(&scene.points()?, scene.voxel)?.points;
            let clouds = vec![Oriented::new(&thinned)?];
            inputs.push(Self { name: scene.name, clouds, support: 10.0 * scene.voxel });
        }
        let files = objdisc::io::find_clouds(&[data_dir().join("objects/sydney")], None)?;
        let clouds =
            files.iter().step_by(4).map(|file| Oriented::new(objdisc::io::read(file)?.points()));
        inputs.push(Self {
            name: "street objects",
            clouds: clouds.collect::<Result<_>>()?,
            support: 1.0,
        });
        Ok(inputs)
    }

    fn rows(&self) -> Value {
        self.clouds.iter().map(Oriented::rows).collect()
    }

    /// Times `describe` over the clouds on one thread, and joins what it gives.
    fn time(
        &self,
        describe: impl Fn(&Oriented) -> Result<Vec<f32>> + Sync,
    ) -> Result<Timed<Vec<f32>>> {
        let work = || Ok(self.clouds.iter().map(&describe).collect::<Result<Vec<_>>>()?.concat());
        rayon::ThreadPoolBuilder::new().num_threads(1).build()?.install(|| time(work))
    }
}

fn spin(peers: &mut Peers) -> Result<Vec<Race>> {
    let mut races = Vec::new();
    for input in Input::all()? {
        for (kind, label, tolerance) in
            [(Kind::Standard, "standard", 1e-4), (Kind::Angular, "angular", 1e-3)]
        {
            let support = input.support;
            let params =
                ImageParams { support, raster: Raster::of_width(8), kind, support_cosine: 0.0 };
            let ours = input.time(|cloud| {
                let images = spin_images(&cloud.points, &cloud.normals, &params)?;
                Ok(images
                    .values()
                    .chunks(images.width())
                    .step_by(STRIDE)
                    .flatten()
                    .copied()
                    .collect())
            })?;
            let angular = kind == Kind::Angular;
            let arguments = json!({ "clouds": input.rows(), "support": support, "angular": angular, "stride": STRIDE });
            let theirs = peers.call::<Vec<f32>>("pcl.spin", &arguments)?;
            // A vote on a cell's very edge falls to either side by rounding.
            let close =
                ours.value.iter().zip(&theirs.value).filter(|(a, b)| (*a - *b).abs() <= tolerance);
            let share = close.count() as f64 / ours.value.len().max(theirs.value.len()) as f64;
            let agreement = check(
                share > 0.999,
                format!("{:.2}% of values within {tolerance}", 100.0 * share),
            )?;
            let input = format!("{}, {label}", input.name);
            races.push(Race {
                input,
                peer: "PCL",
                ours: ours.seconds,
                theirs: theirs.seconds,
                agreement,
            });
        }
    }
    Ok(races)
}

fn viewpoint_histograms(peers: &mut Peers) -> Result<Vec<Race>> {
    let race = |input: Input| {
        let ours = input.time(|cloud| Ok(vfh(&cloud.points, &cloud.normals, [0.0; 3])?))?;
        let theirs = peers.call::<Vec<f32>>("pcl.vfh", &json!({ "clouds": input.rows() }))?;
        let pairs = ours.value.chunks(VFH_BINS).zip(theirs.value.chunks(VFH_BINS));
        let distance = pairs.map(|(ours, theirs)| moved_share(ours, theirs)).sum::<f32>()
            / input.clouds.len() as f32;
        let agreement = check(
            distance < 0.05,
            format!("{:.1}% of the shared block differs", 100.0 * distance),
        )?;
        Ok(Race {
            input: input.name.to_owned(),
            peer: "PCL",
            ours: ours.seconds,
            theirs: theirs.seconds,
            agreement,
        })
    };
    Input::all()?.into_iter().map(race).collect()
}

/// PCL departs from the published descriptor in all but the first block, which it scales to 100.
fn moved_share(ours: &[f32], theirs: &[f32]) -> f32 {
    ours.iter().zip(theirs).take(45).map(|(a, b)| (a - b / 100.0).abs()).sum::<f32>() / 2.0
}
