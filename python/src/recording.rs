//! ROS recordings, as sequences of frames.

use std::ffi::CString;
use std::path::PathBuf;

use objdisc::geometry::nalgebra::Isometry3;
use objdisc::io::{self, RecordingOptions};
use pyo3::exceptions::{PyIndexError, PyUserWarning};
use pyo3::prelude::*;
use pyo3::types::PyIterator;

use crate::arrays::{Any, array};
use crate::cloud::Cloud;
use crate::errors::invalid;
use crate::jobs;
use crate::results::result;

/// The clouds or depth images of a ROS recording, as a sequence of `Frame`s that are read on demand.
///
/// `path` is a .bag, .mcap or .db3 file, or a ROS 2 bag's folder. `topic` is needed if several have
/// frames. Poses come from TF or odometry, and lead to the root of the TF tree or to `frame`. If there
/// are poses, frames without one are left out with a warning; `poses=False` gives every frame.
#[pyclass(frozen, sequence, module = "objdisc")]
pub struct Recording {
    recording: io::Recording,
    /// The number and pose of each frame that is not left out.
    frames: Vec<(usize, Option<Isometry3<f64>>)>,
}

fn warn(py: Python<'_>, message: String) -> PyResult<()> {
    PyErr::warn(py, &py.get_type::<PyUserWarning>(), &CString::new(message)?, 1)
}

#[pymethods]
impl Recording {
    #[new]
    #[pyo3(signature = (path, *, topic=None, frame=None, poses=true))]
    fn new(
        py: Python<'_>,
        path: PathBuf,
        topic: Option<String>,
        frame: Option<String>,
        poses: bool,
    ) -> PyResult<Self> {
        let (recording, placement) = jobs::run(py, move |_| {
            let recording =
                io::Recording::open(path, &RecordingOptions { topic, ..Default::default() })?;
            let placement = if poses { recording.placement(frame.as_deref())? } else { None };
            Ok((recording, placement))
        })?;
        recording.cuts().iter().try_for_each(|cut| warn(py, cut.to_string()))?;
        let all = recording.frames();
        let Some(placement) = placement else {
            return Ok(Self { frames: (0..all).map(|frame| (frame, None)).collect(), recording });
        };
        if placement.assumes_mount {
            warn(py, "TF does not say where the sensor is on the robot, so it is taken to be at the odometry's pose".into())?;
        }
        let frames: Vec<_> =
            placement.poses.into_iter().enumerate().filter(|(_, pose)| pose.is_some()).collect();
        let unplaced =
            format!("{} of {all} frames have no pose in {:?}", all - frames.len(), placement.frame);
        match frames.len() {
            0 => return Err(invalid(format!("{unplaced}: the clocks may differ"))),
            placed if placed < all => warn(py, format!("{unplaced}, and are left out"))?,
            _ => {}
        }
        Ok(Self { recording, frames })
    }

    /// The topic of the frames.
    #[getter]
    fn topic(&self) -> &str {
        self.recording.topic()
    }

    fn __len__(&self) -> usize {
        self.frames.len()
    }

    fn __getitem__<'py>(&self, py: Python<'py>, index: isize) -> PyResult<Any<'py>> {
        let place = if index < 0 {
            self.frames.len().checked_add_signed(index)
        } else {
            Some(index as usize)
        };
        let &(frame, pose) = place
            .and_then(|at| self.frames.get(at))
            .ok_or_else(|| PyIndexError::new_err("there is no such frame"))?;
        let cloud = jobs::run_borrowing(py, |_| Ok(self.recording.read(frame)?.cloud))?;
        let pose =
            pose.map(|pose| array(py, pose.to_matrix().transpose().as_slice().to_vec(), &[4, 4]));
        result!(py, Frame(Cloud::from(cloud), pose.transpose()?, self.recording.time(frame)))
    }

    fn __iter__<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyIterator>> {
        let builtins = this.py().import("builtins")?;
        let places = builtins.call_method1("range", (this.get().frames.len(),))?;
        builtins.call_method1("map", (this.getattr("__getitem__")?, places))?.try_iter()
    }
}
