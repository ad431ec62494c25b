//! A recording as a list of frames.

use std::fmt;
use std::path::{Path, PathBuf};

use objdisc_geometry::{Depth, Grid, Intrinsics, Rgb, View, Viewpoint};

use super::files::Files;
use super::images::Image;
use super::index::{Entry, Index, with_wire};
use super::messages::{self, Camera, Kind};
use super::placement::{Localisation, Odometry, Placement};
use super::topics;
use super::transforms::Tree;
use super::wire::Wire;
use crate::error::{Fault, refuse};
use crate::{CloudFile, DepthCamera, Error};

/// ROS gives whole-numbered depth in millimetres.
const UNITS_PER_METRE: f64 = 1000.0;
/// The most seconds between a depth image and its colour.
const COLOR_LAG: f64 = 0.05;

/// What a recording cannot say about itself.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RecordingOptions {
    /// The topic of the frames, which is needed if several have clouds or depth images.
    pub topic: Option<String>,
    /// Replaces the `CameraInfo` and the unit of depth images.
    pub camera: Option<DepthCamera>,
}

/// A file that ends early, as after a crash. Its whole messages were read.
#[derive(Clone, Debug, PartialEq)]
pub struct Cut {
    /// The file.
    pub path: PathBuf,
    /// Its size.
    pub bytes: u64,
    /// The seconds from the recording's first message to the last that is whole.
    pub seconds: f64,
}

impl fmt::Display for Cut {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { path, bytes, seconds } = self;
        write!(
            formatter,
            "{} is cut short: it ends at byte {bytes}, {seconds:.2} s into the recording",
            path.display()
        )
    }
}

/// The clouds or depth images of one topic, in order of time.
///
/// Opening reads through the recording once and keeps only its poses and the places of its frames.
/// A frame is read when it is asked for, from any thread.
///
/// ```no_run
/// use objdisc_io::{Recording, RecordingOptions};
///
/// let recording = Recording::open("run.mcap", &RecordingOptions::default())?;
/// let placement = recording.placement(None)?.ok_or("the recording has no poses")?;
/// for (frame, pose) in placement.poses.iter().enumerate() {
///     let Some(pose) = pose else { continue };
///     let cloud = recording.read(frame)?.cloud.transformed(pose);
///     println!("{} points at {} s", cloud.len(), recording.time(frame));
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Recording {
    path: PathBuf,
    files: Files,
    topic: String,
    frames: Vec<Entry>,
    colors: Vec<Entry>,
    cameras: Vec<(f64, Camera)>,
    given_camera: Option<DepthCamera>,
    localisation: Localisation,
    cuts: Vec<Cut>,
}

impl Recording {
    /// Opens a `.bag`, `.mcap` or `.db3` file, or a bag's folder.
    ///
    /// # Errors
    /// If a file cannot be read or is damaged, or there is not exactly one topic to take. The error
    /// then lists the topics.
    pub fn open(path: impl AsRef<Path>, options: &RecordingOptions) -> Result<Self, Error> {
        let path = path.as_ref();
        let files = Files::of(path)?;
        let (mut index, mut cuts) = (Index::default(), Vec::new());
        for (file, path) in files.paths.iter().enumerate() {
            let whole = files.scan(file, &mut |message| index.add(file, &message));
            if !whole.map_err(|fault| fault.in_file(path))? {
                let seconds = index.span.map_or(0.0, |[first, last]| last - first);
                let bytes = path.metadata().map_err(|cause| Error::io(path, cause))?.len();
                cuts.push(Cut { path: path.clone(), bytes, seconds });
            }
        }
        let last_cut = cuts.last().map(|cut| format!(". {cut}")).unwrap_or_default();
        Self::select(path, files, index, cuts, options).map_err(|fault| match fault {
            Fault::Invalid(place, problem) => {
                Fault::Invalid(place, problem + &last_cut).in_file(path)
            }
            other => other.in_file(path),
        })
    }

    fn select(
        path: &Path,
        files: Files,
        index: Index,
        cuts: Vec<Cut>,
        options: &RecordingOptions,
    ) -> Result<Self, Fault> {
        let Index { mut topics, transforms, .. } = index;
        let topic = topics::choose(&topics, options.topic.as_deref())?;
        // The last message of a file that is cut short may be so too.
        if let Some(fault) = topics[&topic]
            .fault
            .as_ref()
            .filter(|_| cuts.is_empty() || topics[&topic].entries.is_empty())
        {
            refuse!("{fault}");
        }
        let cameras = topics::cameras_of(&topics, &topic).unwrap_or_default().to_vec();
        let color = topics::color_for(&topics, &topic);
        let [frames, colors] = [Some(&topic), color.as_ref()].map(|name| {
            let topic = name.and_then(|name| topics.get_mut(name));
            let mut entries =
                topic.map(|topic| std::mem::take(&mut topic.entries)).unwrap_or_default();
            entries.sort_by(|a, b| a.time.total_cmp(&b.time));
            entries
        });
        let mut others: Vec<_> = topics.into_iter().collect();
        others.sort_by_key(|(_, topic)| std::cmp::Reverse(topic.messages));
        let odometry = others.into_iter().filter_map(|(topic, content)| {
            content.odometry.map(|(body, samples)| Odometry { topic, body, edge: samples.into() })
        });
        let localisation =
            Localisation { tree: Tree::new(transforms), odometry: odometry.collect() };
        let (path, given_camera) = (path.to_owned(), options.camera.clone());
        Ok(Self { path, files, topic, frames, colors, cameras, given_camera, localisation, cuts })
    }

    /// The topic of the frames.
    pub fn topic(&self) -> &str {
        &self.topic
    }

    /// The number of frames, which is at least one.
    pub fn frames(&self) -> usize {
        self.frames.len()
    }

    /// The files that it is read from.
    pub fn files(&self) -> &[PathBuf] {
        &self.files.paths
    }

    /// Those of its files that end early.
    pub fn cuts(&self) -> &[Cut] {
        &self.cuts
    }

    /// A frame's stamp in seconds.
    ///
    /// # Panics
    /// If there is no such frame.
    pub fn time(&self, frame: usize) -> f64 {
        self.frames[frame].time
    }

    /// The poses of the frames in the frame of reference that is named, or else in the root of the
    /// TF tree. They come from TF, interpolated, or else from odometry. `None` if the recording
    /// has neither.
    ///
    /// # Errors
    /// If no transform leads from the sensor to that frame. The error lists the frames.
    pub fn placement(&self, frame: Option<&str>) -> Result<Option<Placement>, Error> {
        self.localisation.place(&self.frames, frame).map_err(|fault| fault.in_file(&self.path))
    }

    /// Reads one frame, in the coordinates in which it was published.
    ///
    /// # Errors
    /// If there is no such frame, its message is damaged, or a depth image has no calibration.
    pub fn read(&self, frame: usize) -> Result<CloudFile, Error> {
        let read = || match self.frames.get(frame) {
            Some(entry) if entry.kind == Kind::Cloud => self.cloud(entry),
            Some(entry) => self.depth(entry),
            None => refuse!("there are only {} frames", self.frames.len()),
        };
        read().map_err(|fault| match fault {
            Fault::Invalid(_, problem) => {
                let problem = format!("frame {frame} of {}: {problem}", self.topic.escape_debug());
                Fault::Invalid(None, problem).in_file(&self.path)
            }
            other => other.in_file(&self.path),
        })
    }

    /// Has `read` parse what follows a message's header.
    fn parse<T>(
        &self,
        entry: &Entry,
        read: impl FnOnce(&mut Wire) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        with_wire(&self.files.fetch(entry.file, entry.location)?, entry.encoding, |wire| {
            messages::header(wire)?;
            read(wire)
        })
    }

    fn cloud(&self, entry: &Entry) -> Result<CloudFile, Fault> {
        let mut file = self.parse(entry, messages::cloud)?;
        if let Some(pose) = self.localisation.viewpoint(entry) {
            let turn = pose.rotation;
            let orientation = [turn.w, turn.i, turn.j, turn.k];
            file.cloud = file
                .cloud
                .with_viewpoint(Viewpoint { position: pose.translation.into(), orientation });
        }
        Ok(file)
    }

    fn depth(&self, entry: &Entry) -> Result<CloudFile, Fault> {
        let units = self.given_camera.as_ref().map_or(UNITS_PER_METRE, |it| it.units_per_metre);
        objdisc_geometry::Error::check_positive("the depth scale", units)?;
        let (grid, metres) =
            self.parse(entry, |wire| Image::parse(wire, entry.kind)?.metres(units))?;
        let depth = Depth { metres, intrinsics: self.intrinsics(entry.time, grid)? };
        let mut view = View::new(grid.width, grid.height).with_depth(depth)?;
        let mut fields = ["x", "y", "z"].map(String::from).to_vec();
        if let Some(colors) = self.color(entry.time, grid)? {
            view = view.with_colors(colors)?;
            fields.push("rgb".into());
        }
        Ok(CloudFile { cloud: view.cloud().unwrap_or_default(), fields, kept: Vec::new() })
    }

    fn intrinsics(&self, time: f64, grid: Grid) -> Result<Intrinsics, Fault> {
        if let Some(camera) = &self.given_camera {
            return Ok(camera.intrinsics);
        }
        let current =
            self.cameras.iter().rfind(|(since, _)| *since <= time).or(self.cameras.first());
        let Some((_, camera)) = current.filter(|(_, camera)| camera.raw.fx != 0.0) else {
            return Err(Fault::Elsewhere(Error::NoCamera { path: self.path.clone() }));
        };
        if camera.grid != grid {
            let (Grid { width, height }, other) = (grid, camera.grid);
            refuse!(
                "the image has {width} x {height} pixels, but its CameraInfo is for {} x {}",
                other.width,
                other.height
            );
        }
        Ok(if self.topic.contains("rect") { camera.rectified } else { camera.raw })
    }

    /// The colour image that is nearest in time, if it is near enough and has the same size.
    fn color(&self, time: f64, grid: Grid) -> Result<Option<Vec<Rgb>>, Fault> {
        let next = self.colors.partition_point(|entry| entry.time < time);
        let lag = |entry: &&Entry| (entry.time - time).abs();
        let around = self.colors.iter().skip(next.saturating_sub(1)).take(2);
        let nearest =
            around.min_by(|a, b| lag(a).total_cmp(&lag(b))).filter(|it| lag(it) <= COLOR_LAG);
        let Some(entry) = nearest else { return Ok(None) };
        let (own, colors) = self.parse(entry, |wire| Image::parse(wire, entry.kind)?.colors())?;
        Ok((own == grid).then_some(colors))
    }
}
