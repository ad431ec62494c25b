//! What a map does with a frame.

use objdisc_geometry::nalgebra::{Isometry3, UnitQuaternion, Vector3};
use objdisc_geometry::vector::dot;
use objdisc_geometry::{Axis, Cloud, OrientedBox, Point, Scene, SceneParams, Segment, segment};
use objdisc_tracking::{Frame, Sighting, Update};
use rayon::prelude::*;

use super::appearance::{Appearance, Coverage};
use super::ceiling::Ceiling;
use super::view::{POINTS, View, scan_of};
use super::{Map, Seen};
use crate::{Error, UNWATCHED};

impl Map {
    /// Takes the next frame, and returns the objects in it.
    ///
    /// `pose` takes the cloud's coordinates to the map's, and `time` is in seconds.
    ///
    /// Classes are found on another thread, and take effect at a fixed time on the frames' clock,
    /// so that one seed gives one result. Only a replay much faster than real time waits for them.
    ///
    /// # Errors
    /// If a setting is out of range, or the pose or time is not finite.
    pub fn observe(
        &mut self,
        cloud: &Cloud,
        pose: Isometry3<f64>,
        time: f64,
    ) -> Result<Vec<Seen>, Error> {
        self.adopt_due_classes();
        // Entering the pool once is quicker than waking it for each step.
        rayon::scope(|_| self.take(cloud, &self.segment(cloud, pose)?, pose, time))
    }

    /// [`observe`](Self::observe) with the frame already taken apart, by
    /// [`segment`](Self::segment) or by a segmenter of your own.
    ///
    /// # Errors
    /// As [`observe`](Self::observe), or if the scene is not one of this cloud.
    pub fn observe_scene(
        &mut self,
        cloud: &Cloud,
        scene: &Scene,
        pose: Isometry3<f64>,
        time: f64,
    ) -> Result<Vec<Seen>, Error> {
        self.check_params()?;
        scene.check(cloud)?;
        self.adopt_due_classes();
        rayon::scope(|_| self.take(cloud, scene, pose, time))
    }

    /// Takes a frame apart with the map's up, once that is settled. The map is not changed.
    ///
    /// # Errors
    /// If a setting is out of range, or the pose is not finite.
    pub fn segment(&self, cloud: &Cloud, pose: Isometry3<f64>) -> Result<Scene, Error> {
        self.check_params()?;
        if !pose.to_matrix().iter().all(|value| value.is_finite()) {
            return Err(objdisc_tracking::Error::Pose.into());
        }
        let to_cloud = |up| turned(pose.rotation.inverse(), up);
        let given = self.params.up.map(|axis| to_cloud(axis.direction()));
        let params = SceneParams { up: given.map(nearest_axis), ..self.params.scene() };
        let mut scene = match self.up.settled.filter(|_| cloud.up().is_none()) {
            Some(up) => segment(&cloud.clone().with_up(to_cloud(up))?, &params)?,
            None => segment(cloud, &params)?,
        };
        // With no ground the segmenter hands the axis back, which was only the nearest.
        if given.is_some() && scene.up == params.up.map(Axis::direction) {
            scene.up = given;
        }
        Ok(scene)
    }

    /// Settles up from some frames of a run before it is replayed, rather than from its first.
    /// Nothing is done if up is settled already.
    ///
    /// # Errors
    /// As [`segment`](Self::segment).
    pub fn settle_up(&mut self, frames: &[Frame]) -> Result<(), Error> {
        if self.up.settled.is_none() {
            let vote = |frame: &Frame| {
                Ok(self
                    .segment(frame.cloud, frame.pose)?
                    .up
                    .map(|up| turned(frame.pose.rotation, up)))
            };
            let votes = frames.par_iter().map(vote).collect::<Result<Vec<_>, Error>>()?;
            self.up.settle_from(votes.into_iter().flatten().collect());
        }
        Ok(())
    }

    /// An earlier frame's sightings as the map now sees them: fragments of one object are joined,
    /// touching objects are divided, and what turned out to be no object is left out.
    ///
    /// The frame's time is the map's [`time`](Self::time) just after it was observed.
    ///
    /// # Errors
    /// If the pose or time is not finite, or an index is outside the cloud.
    pub fn relabel(&self, frame: &Frame, sightings: &[Sighting]) -> Result<Vec<Sighting>, Error> {
        Ok(self.tracker.relabel(frame, sightings)?)
    }

    pub(super) fn check_params(&self) -> Result<(), Error> {
        if self.params.paper {
            return Err(Error::Published("makes no map: its words and topics are fixed"));
        }
        if self.params.segmented {
            return Err(Error::Settings("a map takes whole frames, not objects that are cut out"));
        }
        self.params.validate()
    }

    fn take(
        &mut self,
        cloud: &Cloud,
        scene: &Scene,
        pose: Isometry3<f64>,
        time: f64,
    ) -> Result<Vec<Seen>, Error> {
        let segments: Vec<_> = scene.segments.iter().filter(|segment| !segment.scrap).collect();
        let indices: Vec<_> = segments.iter().map(|segment| &segment.indices).collect();
        let frame = Frame { cloud, pose, time };
        let Update { sightings, merged, split, dropped, .. } =
            self.tracker.update(&frame, &indices)?;
        if let Some(up) = scene.up.and_then(objdisc_geometry::vector::unit) {
            self.up.vote(turned(pose.rotation, up));
        }
        for id in merged.into_iter().map(|(ended, _)| ended).chain(dropped) {
            self.appearances.remove(&id);
        }
        for id in split {
            self.appearances.entry(id).and_modify(Appearance::forget_views);
        }

        let up = self.up();
        let mut entries: Vec<_> = (sightings.into_iter())
            .map(|sighting| {
                (self.appearances.remove(&sighting.instance).unwrap_or_default(), sighting)
            })
            .collect();
        let look = |(appearance, sighting): &mut (Appearance, Sighting)| {
            self.look(&frame, &segments, up, sighting, appearance).transpose()
        };
        let seen: Result<Vec<_>, _> = entries.par_iter_mut().filter_map(look).collect();
        self.appearances
            .extend(entries.into_iter().map(|(appearance, it)| (it.instance, appearance)));
        let ceiling = up.and_then(|up| Ceiling::of(&frame, &scene.roles, up));
        let seen = self.without_structure(seen?, ceiling);
        self.start_finding_classes();
        Ok(seen)
    }

    fn without_structure(&mut self, mut seen: Vec<Seen>, ceiling: Option<Ceiling>) -> Vec<Seen> {
        seen.retain(|Seen { instance, bounds, .. }| {
            if ceiling.as_ref().is_some_and(|ceiling| ceiling.is_reached_by(bounds)) {
                self.tracker.vote_structure(*instance);
            }
            self.tracker.track(*instance).is_some_and(|track| !track.is_structure())
        });
        seen
    }

    /// Keeps and classifies a sighting if it adds to what is known of the object.
    fn look(
        &self,
        frame: &Frame,
        segments: &[&Segment],
        up: Option<Point>,
        sighting: &mut Sighting,
        appearance: &mut Appearance,
    ) -> Result<Option<Seen>, Error> {
        let Some(track) = self.tracker.track(sighting.instance) else { return Ok(None) };
        let (bounds, indices) = (track.bounds(up), std::mem::take(&mut sighting.indices));
        let some: Vec<_> =
            indices.iter().copied().step_by(indices.len() / (POINTS / 2) + 1).collect();
        let own_up = up.map(|up| turned(frame.pose.rotation.inverse(), up));
        let own = OrientedBox::around(frame.cloud, &some, own_up);
        let coverage =
            Coverage { points: indices.len(), diagonal: own.as_ref().map_or(0.0, diagonal) };

        if appearance.wants(coverage, diagonal(&bounds), track.sightings()) {
            let view = View::new(frame.cloud, &indices, &frame.pose, clearance(segments, &some));
            if let Some(model) = self.model.as_ref().filter(|_| !self.defers_classes) {
                for object in
                    model.classify_scans(&[scan_of(&[&view], up, &self.params)?], UNWATCHED)?
                {
                    appearance.vote(object.class, object.confidence);
                }
            }
            appearance.keep(coverage, view, diagonal(&bounds));
        }
        Ok(Some(Seen {
            instance: track.id(),
            class: appearance.class,
            confidence: appearance.confidence(),
            bounds,
            indices,
            velocity: track.velocity(),
            confirmed: self.tracker.is_object(track),
        }))
    }
}

fn turned(rotation: UnitQuaternion<f64>, direction: Point) -> Point {
    (rotation.cast::<f32>() * Vector3::from(direction)).into()
}

fn nearest_axis(direction: Point) -> Axis {
    let along = |axis: &Axis| dot(axis.direction(), direction);
    Axis::ALL.into_iter().max_by(|a, b| along(a).total_cmp(&along(b))).unwrap_or(Axis::Z)
}

fn diagonal(bounds: &OrientedBox) -> f32 {
    dot(bounds.size, bounds.size).sqrt()
}

/// That of the lowest segment that holds some of the points.
fn clearance(segments: &[&Segment], indices: &[u32]) -> f32 {
    let probes = indices.iter().step_by(indices.len() / 8 + 1);
    let holds = |segment: &&&Segment| {
        probes.clone().any(|index| segment.indices.binary_search(index).is_ok())
    };
    let clearances = segments.iter().filter(holds).map(|segment| segment.clearance);
    clearances.filter(|height| height.is_finite()).reduce(f32::min).unwrap_or(0.0)
}
