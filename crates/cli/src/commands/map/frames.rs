//! The frames of a run, each with its pose and time.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use objdisc::Cloud;
use objdisc::geometry::nalgebra::Isometry3;
use objdisc::io::{self, Poses, Trajectory};
use objdisc::map::Frame;
use objdisc::tracking::check_poses;
use rayon::prelude::*;

use crate::args;
use crate::inputs::named;
use crate::sources::Sources;
use crate::terminal::counted;

/// The seconds between frames that have no times: those of most lidars.
const USUAL_STEP: f64 = 0.1;
/// The places along a run at which its poses are tested, and the frames between those of a pair.
const TESTED_PLACES: usize = 3;
const TESTED_GAPS: [usize; 2] = [2, 8];

pub struct Frames<'a> {
    pub paths: Vec<PathBuf>,
    pub poses: Vec<Isometry3<f64>>,
    pub times: Vec<f64>,
    pub notes: Vec<String>,
    pub load: Box<dyn Fn(usize) -> Result<Cloud> + Sync + 'a>,
}

impl<'a> Frames<'a> {
    pub fn new(mut sources: Sources, args: &'a args::Map) -> Result<Self> {
        sources.select(&natural_order(&sources.paths, &args.files.inputs));
        let mut given_times = None;
        match &args.poses {
            Some(path) => given_times = read_poses(&mut sources, path)?,
            None if sources.place(args.reading.frame.as_deref())? || sources.paths.len() == 1 => {}
            None => sources
                .notes
                .push("There are no poses, so the sensor is taken to stand still.".into()),
        }
        let all = 0..sources.paths.len();
        let times = given_times.or_else(|| all.clone().map(|at| sources.time(at)).collect());
        let frames = Self {
            paths: sources.paths.clone(),
            poses: sources.poses.iter().map(|pose| pose.unwrap_or_default()).collect(),
            times: times.unwrap_or_else(|| all.map(|at| at as f64 * USUAL_STEP).collect()),
            notes: std::mem::take(&mut sources.notes),
            load: Box::new(move |at| match &args.scene.range {
                Some(range) => Ok(sources.load(at)?.with_range(range.clone())?),
                None => sources.load(at),
            }),
        };
        if let Some(path) = &args.poses {
            frames.test_poses(path)?;
        }
        Ok(frames)
    }

    pub fn len(&self) -> usize {
        self.paths.len()
    }

    pub fn frame<'c>(&self, at: usize, cloud: &'c Cloud) -> Frame<'c> {
        Frame { cloud, pose: self.poses[at], time: self.times[at] }
    }

    pub fn load_all(&self, positions: &[usize]) -> Result<Vec<Cloud>> {
        positions.par_iter().map(|&at| named((self.load)(at), &self.paths[at])).collect()
    }

    fn test_poses(&self, path: &Path) -> Result<()> {
        let last = self.len() - 1;
        let mut pairs = Vec::new();
        for place in 0..TESTED_PLACES {
            let start = last.saturating_sub(TESTED_GAPS[1]) * (place + 1) / TESTED_PLACES;
            pairs.extend(TESTED_GAPS.map(|gap| [start, (start + gap).min(last)]));
        }
        pairs.retain(|[start, end]| start != end);
        let mut positions = pairs.concat();
        positions.sort_unstable();
        positions.dedup();
        let clouds = self.load_all(&positions)?;
        let frame = |at: usize| self.frame(at, &clouds[positions.partition_point(|&it| it < at)]);
        let pairs: Vec<_> = pairs.into_iter().map(|pair| pair.map(frame)).collect();
        check_poses(&pairs).with_context(|| path.display().to_string())
    }
}

/// Gives the sources their poses. Returns their times, if the file has them.
fn read_poses(sources: &mut Sources, path: &Path) -> Result<Option<Vec<f64>>> {
    let Poses { poses, times } = io::read_poses(path)?;
    let origin = format!("in {}", path.display());
    if poses.len() == sources.paths.len() {
        sources.set_poses(poses.into_iter().map(Some).collect(), &origin)?;
        return Ok(times.and_then(in_seconds));
    }
    // A tracker's log has a rate of its own, and is matched by time.
    if let Some((times, stamps)) =
        times.zip(stamps(sources)).filter(|(times, stamps)| times.len() > stamps.len())
    {
        let trajectory = Trajectory::new(times.into_iter().zip(poses.iter().copied()).collect());
        let matched: Vec<_> = stamps.iter().map(|&stamp| trajectory.at(stamp)).collect();
        if 2 * matched.iter().flatten().count() > matched.len() {
            sources.set_poses(matched, &origin)?;
            return Ok(self::stamps(sources));
        }
    }
    let (poses, frames) = (counted(poses.len(), "pose"), counted(sources.paths.len(), "frame"));
    bail!("{} has {poses} for {frames}, but one for each is needed", path.display())
}

/// The frames' times, from their recordings or from names such as `1305031102.160407.png`.
fn stamps(sources: &Sources) -> Option<Vec<f64>> {
    let named = |at: usize| {
        sources.paths[at].file_stem()?.to_str().filter(|stem| stem.contains('.'))?.parse().ok()
    };
    (0..sources.paths.len()).map(|at| sources.time(at).or_else(|| named(at))).collect()
}

/// The first column of a TUM file may also count frames, or nanoseconds.
fn in_seconds(times: Vec<f64>) -> Option<Vec<f64>> {
    let steps = times.windows(2).map(|pair| (pair[1] - pair[0]) as f32);
    match objdisc::geometry::quantile(steps, 0.5)? {
        1e6.. => Some(times.into_iter().map(|time| time * 1e-9).collect()),
        _ if times.iter().all(|time| time.fract() == 0.0) => None,
        _ => Some(times),
    }
}

/// The order in which `frame9` comes before `frame10` within each folder that was given.
fn natural_order(paths: &[PathBuf], inputs: &[PathBuf]) -> Vec<usize> {
    let folders: Vec<_> = inputs.iter().filter(|input| input.is_dir()).collect();
    let folder_of = |at: usize| folders.iter().position(|folder| paths[at].starts_with(folder));
    let mut order: Vec<_> = (0..paths.len()).collect();
    for run in order.chunk_by_mut(|&a, &b| folder_of(a).is_some() && folder_of(a) == folder_of(b)) {
        run.sort_by_cached_key(|&at| natural_key(&paths[at]));
    }
    order
}

/// Each run of digits with its length before it, so that longer numbers come later. Digits after a
/// point are a fraction, and stay as they are.
fn natural_key(path: &Path) -> Vec<(usize, Vec<u8>)> {
    let runs = path
        .as_os_str()
        .as_encoded_bytes()
        .chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let mut is_fraction = false;
    let key = |run: &[u8]| {
        let is_whole = !std::mem::replace(&mut is_fraction, run == b".") && run[0].is_ascii_digit();
        let digits: Vec<_> =
            run.iter().copied().skip_while(|&byte| is_whole && byte == b'0').collect();
        (if is_whole { digits.len() } else { 0 }, digits)
    };
    runs.map(key).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_in_names_are_ordered_by_value() {
        let ordered =
            ["a/f0.pcd", "a/f9.pcd", "a/f010.pcd", "a/f11.25.pcd", "a/f11.5.pcd", "b/f1.pcd"];
        assert!(ordered.map(|name| natural_key(Path::new(name))).is_sorted());
    }
}
