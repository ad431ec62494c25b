//! Feeds the frames to the map, and labels them again once it is finished.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, ensure};
use objdisc::Cloud;
use objdisc::geometry::Role;
use objdisc::map::{InstanceId, Map, Sighting};
use rayon::prelude::*;

use super::frames::Frames;
use super::spool::Spool;
use crate::inputs::named;
use crate::terminal;

/// The frames, from all through the run, that settle which way is up.
const UP_FRAMES: usize = 9;

/// A map, with the frames that it has just taken.
pub struct Run<'a> {
    pub map: Map,
    pub frames: Frames<'a>,
    /// The frames in which each instance was seen at the time.
    pub seen_in: BTreeMap<InstanceId, Vec<usize>>,
    spool: Spool,
}

/// A frame as the finished map sees it.
pub struct Labeled {
    pub cloud: Cloud,
    pub roles: Vec<Role>,
    /// Its segments, the largest first.
    pub sightings: Vec<Sighting>,
}

impl<'a> Run<'a> {
    /// `folder` takes a temporary file.
    pub fn observe(map: Map, frames: Frames<'a>, folder: &Path) -> Result<Self> {
        let mut run = Self {
            map: map.deferring_classes(),
            frames,
            seen_in: BTreeMap::new(),
            spool: Spool::new(folder)?,
        };
        run.settle_up()?;
        let bar = terminal::bar("Mapping", run.frames.len());
        let positions: Vec<_> = (0..run.frames.len()).collect();
        // Once up is settled, how a frame is cut does not depend on those before it.
        let batch = if run.map.up().is_some() { 4 * rayon::current_num_threads() } else { 1 };
        for positions in positions.chunks(batch) {
            run.observe_batch(positions)?;
            bar.inc(positions.len() as u64);
        }
        Ok(run)
    }

    fn settle_up(&mut self) -> Result<()> {
        if self.map.up().is_some() && self.map.frames() == 0 {
            return Ok(());
        }
        let count = self.frames.len().div_ceil(4).min(UP_FRAMES);
        let positions: Vec<_> =
            (0..count).map(|at| (2 * at + 1) * self.frames.len() / (2 * count)).collect();
        let clouds = self.frames.load_all(&positions)?;
        let frames = positions.iter().zip(&clouds).map(|(&at, cloud)| self.frames.frame(at, cloud));
        Ok(self.map.settle_up(&frames.collect::<Vec<_>>())?)
    }

    fn observe_batch(&mut self, positions: &[usize]) -> Result<()> {
        let Self { map, frames, seen_in, spool } = self;
        let cut = |&at: &usize| {
            let cloud = (frames.load)(at)?;
            Ok((map.segment(&cloud, frames.poses[at])?, cloud))
        };
        let scenes: Vec<Result<_>> = positions.par_iter().map(cut).collect();
        for (&at, scene) in positions.iter().zip(scenes) {
            let (scene, cloud) = named(scene, &frames.paths[at])?;
            let seen = map.observe_scene(&cloud, &scene, frames.poses[at], frames.times[at]);
            let seen = named(seen.map_err(Into::into), &frames.paths[at])?;
            frames.times[at] = map.time();
            seen.iter().for_each(|seen| seen_in.entry(seen.instance).or_default().push(at));
            spool.push(&scene.roles, &seen)?;
        }
        Ok(())
    }

    pub fn label(&self, at: usize) -> Result<Labeled> {
        let (cloud, (mut roles, sightings)) = ((self.frames.load)(at)?, self.spool.get(at)?);
        ensure!(cloud.len() == roles.len(), "the file changed while it was being read");
        let mut sightings = self.map.relabel(&self.frames.frame(at, &cloud), &sightings)?;
        sightings.sort_by_key(|sighting| Reverse(sighting.indices.len()));
        roles.iter_mut().filter(|role| **role == Role::Object).for_each(|role| *role = Role::None);
        for &index in sightings.iter().flat_map(|sighting| &sighting.indices) {
            roles[index as usize] = Role::Object;
        }
        Ok(Labeled { cloud, roles, sightings })
    }
}
