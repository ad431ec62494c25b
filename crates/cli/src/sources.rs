//! The clouds that a command works on: files, and the frames of recordings.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use objdisc::Cloud;
use objdisc::geometry::nalgebra::Isometry3;
use objdisc::io::{self, Placement, ReadOptions, Recording, RecordingOptions};

use crate::args::{Files, Reading};
use crate::inputs;
use crate::terminal::counted;

type Loader = Box<dyn Fn(usize) -> Result<Cloud> + Sync>;

#[derive(Clone, Copy)]
enum Source {
    /// A place among the files.
    File(usize),
    /// A place among the recordings, and one of its frames.
    Frame(usize, usize),
}

pub struct Sources {
    /// A name for each cloud. Frame 7 of `run.mcap` is `run.mcap/000007`.
    pub paths: Vec<PathBuf>,
    /// The pose of each cloud, if its recording has one for it and poses were asked for.
    pub poses: Vec<Option<Isometry3<f64>>>,
    /// What the user should know of the recordings.
    pub notes: Vec<String>,
    sources: Vec<Source>,
    files: Vec<PathBuf>,
    load_file: Loader,
    recordings: Vec<Recording>,
}

impl Sources {
    /// Finds the clouds in order. With `--frame`, frames with no pose in it are left out.
    pub fn find(files: &Files, reading: &Reading) -> Result<Self> {
        let mut sources = Self::unplaced(files, reading)?;
        if reading.frame.is_some() {
            sources.place(reading.frame.as_deref())?;
        }
        Ok(sources)
    }

    /// Finds the clouds in order, and does not look for their poses.
    pub fn unplaced(Files { inputs, out }: &Files, reading: &Reading) -> Result<Self> {
        let options = inputs::read_options(reading);
        let inputs = with_recordings_in_folders(inputs, out, &options)?;
        let (mut paths, mut sources, mut files, mut recordings) = (vec![], vec![], vec![], vec![]);
        for run in inputs.chunk_by(|a, b| !io::is_recording(a) && !io::is_recording(b)) {
            if io::is_recording(&run[0]) {
                let recording = open(&run[0], reading)?;
                for frame in 0..recording.frames() {
                    paths.push(run[0].join(format!("{frame:06}")));
                    sources.push(Source::Frame(recordings.len(), frame));
                }
                recordings.push(recording);
                continue;
            }
            for path in inputs::clouds(&Files { inputs: run.to_vec(), out: out.clone() }, &options)?
            {
                paths.push(path.clone());
                sources.push(Source::File(files.len()));
                files.push(path);
            }
        }
        if recordings.is_empty() && (reading.topic.is_some() || reading.frame.is_some()) {
            bail!("--topic and --frame are for recordings, and none of the inputs is one");
        }
        let notes =
            recordings.iter().flat_map(Recording::cuts).map(|cut| format!("{cut}.")).collect();
        let (load_file, poses) =
            (Box::new(inputs::loader(&files, options)), vec![None; paths.len()]);
        Ok(Self { paths, poses, notes, sources, files, load_file, recordings })
    }

    /// Takes the poses from the recordings, and leaves out the frames that have none. Returns
    /// whether there were any.
    pub fn place(&mut self, frame: Option<&str>) -> Result<bool> {
        let placements = self.recordings.iter().map(|recording| recording.placement(frame));
        let placements = placements.collect::<Result<Vec<_>, _>>()?;
        let Some(first) = placements.iter().flatten().next() else { return Ok(false) };
        if let Some(other) = placements.iter().flatten().find(|other| other.frame != first.frame) {
            bail!(
                "the recordings' poses are in the frames {:?} and {:?}: name one with --frame",
                first.frame,
                other.frame
            );
        }
        self.notes.extend(odometry_note(first));
        let pose = |source: &Source| match *source {
            Source::Frame(recording, frame) => placements[recording].as_ref()?.poses[frame],
            Source::File(_) => None,
        };
        self.set_poses(
            self.sources.iter().map(pose).collect(),
            &format!("in the frame {:?}", first.frame),
        )?;
        Ok(true)
    }

    /// Leaves out the clouds that have no pose. `origin` says where the poses were looked for.
    pub fn set_poses(&mut self, poses: Vec<Option<Isometry3<f64>>>, origin: &str) -> Result<()> {
        let all = counted(poses.len(), "frame");
        let placed: Vec<_> = (0..poses.len()).filter(|&at| poses[at].is_some()).collect();
        match (placed.len(), poses.len() - placed.len()) {
            (0, _) => bail!("none of {all} has a pose {origin} at its time: the clocks may differ"),
            (_, 0) => {}
            (_, missing) => self
                .notes
                .push(format!("Left out {missing} of {all}, with no pose {origin} at the time.")),
        }
        self.poses = poses;
        self.select(&placed);
        Ok(())
    }

    /// Keeps these clouds, in this order.
    pub fn select(&mut self, order: &[usize]) {
        self.paths = order.iter().map(|&at| self.paths[at].clone()).collect();
        self.poses = order.iter().map(|&at| self.poses[at]).collect();
        self.sources = order.iter().map(|&at| self.sources[at]).collect();
    }

    /// The files that are read.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.iter().chain(self.recordings.iter().flat_map(Recording::files))
    }

    /// The stamp of a recording's frame.
    pub fn time(&self, position: usize) -> Option<f64> {
        match self.sources[position] {
            Source::Frame(recording, frame) => Some(self.recordings[recording].time(frame)),
            Source::File(_) => None,
        }
    }

    /// A cloud in its own coordinates.
    pub fn load(&self, position: usize) -> Result<Cloud> {
        match self.sources[position] {
            Source::File(file) => (self.load_file)(file),
            Source::Frame(recording, frame) => Ok(self.recordings[recording].read(frame)?.cloud),
        }
    }

    /// A cloud moved by its pose, if it has one.
    pub fn load_placed(&self, position: usize) -> Result<Cloud> {
        let cloud = self.load(position)?;
        Ok(self.poses[position].map(|pose| cloud.transformed(&pose)).unwrap_or(cloud))
    }
}

pub fn open(path: &Path, reading: &Reading) -> Result<Recording, io::Error> {
    let camera = inputs::read_options(reading).camera;
    Recording::open(path, &RecordingOptions { topic: reading.topic.clone(), camera })
}

/// A folder that has recordings and no clouds stands for those recordings.
fn with_recordings_in_folders(
    inputs: &[PathBuf],
    out: &Path,
    options: &ReadOptions,
) -> Result<Vec<PathBuf>> {
    let mut all = Vec::new();
    for input in inputs {
        let entries = fs::read_dir(input).into_iter().flatten().flatten();
        let mut inside: Vec<_> =
            entries.map(|it| it.path()).filter(|it| io::is_recording(it)).collect();
        inside.sort();
        let stands_for_them = !inside.is_empty()
            && !io::is_recording(input)
            && io::find_clouds_with(std::slice::from_ref(input), Some(out), options)?.is_empty();
        all.extend(if stands_for_them { inside } else { vec![input.clone()] });
    }
    Ok(all)
}

fn odometry_note(Placement { odometry, assumes_mount, .. }: &Placement) -> Option<String> {
    let mount = match assumes_mount {
        true => {
            " TF does not say where the sensor is on the robot, so it is taken to be at its origin."
        }
        false => "",
    };
    odometry.as_ref().map(|topic| format!("The poses are the odometry on {topic:?}.{mount}"))
}
