//! A map of objects from posed frames.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use numpy::prelude::*;
use objdisc::ClassId;
use objdisc::geometry::nalgebra::Isometry3;
use objdisc::map::{self, InstanceId, Label, Params};
use pyo3::exceptions::PyKeyError;
use pyo3::prelude::*;

use crate::arrays::{Any, flat, typed, wrong_shape};
use crate::cloud::{Cloud, Known, Up};
use crate::errors::{invalid, raised};
use crate::jobs;
use crate::pickling::{self, Reduced};
use crate::results::{self, result};
use crate::scans::Model;

fn isometry(pose: &Any<'_>) -> PyResult<Isometry3<f64>> {
    let matrix = typed::<f64>(pose, "pose")?;
    match (matrix.shape(), flat(&matrix).split_first_chunk()) {
        ([3 | 4, 4], Some((rows, [] | [0.0, 0.0, 0.0, 1.0]))) => {
            objdisc::io::pose_from_matrix(rows).ok_or_else(|| {
                invalid(
                    "the pose must be finite, and only turn and move: it scales, shears or mirrors",
                )
            })
        }
        ([4, 4], _) => Err(invalid("the pose's last row must be 0, 0, 0, 1: is it transposed?")),
        (shape, _) => Err(wrong_shape("pose", shape, "4 x 4 or 3 x 4")),
    }
}

/// The objects that a moving sensor has seen, each once, with their classes.
///
/// It starts with the classes of `model`, or discovers its own as it goes: `classes` of them, or as
/// many as the data shows. `up` is in the map's frame, as an axis such as "z" or an exact vector.
/// Its file is the command's, and it can be pickled.
#[pyclass(module = "objdisc")]
pub struct Map(map::Map);

impl Map {
    fn class(&self, class: Option<ClassId>) -> (Option<usize>, Option<String>) {
        results::of_class(class, self.0.model().map(|model| model.catalogue()))
    }
}

#[pymethods]
impl Map {
    #[new]
    #[pyo3(signature = (model=None, *, classes=None, up=None, seed=0))]
    fn new(
        model: Option<PyRef<'_, Model>>,
        classes: Option<usize>,
        up: Option<&Any<'_>>,
        seed: u64,
    ) -> PyResult<Self> {
        let mut map = match (model, classes) {
            (Some(_), Some(_)) => {
                return Err(invalid("give a model or a number of classes, not both"));
            }
            (Some(model), None) => map::Map::with_model((*model.0).clone()),
            (None, classes) => map::Map::new(Params { classes, seed, ..Params::default() }),
        };
        match Up::new(up)? {
            Some(Up::Exact(up)) => map = map.with_up(up).map_err(raised)?,
            Some(Up::Rough(axis)) => map.params_mut().up = Some(axis),
            None => {}
        }
        map.params().validate().map_err(raised)?;
        Ok(Self(map))
    }

    /// Takes the next frame, and returns the objects in it.
    ///
    /// `pose` is the 4 x 4 matrix from the cloud's coordinates to the map's; without one the sensor
    /// stands still. `time` is in seconds; without one a frame comes 0.1 s after the last. Further
    /// keywords are those of `Cloud`.
    #[pyo3(signature = (points, pose=None, time=None, **known))]
    fn observe<'py>(
        &mut self,
        points: &Any<'py>,
        pose: Option<&Any<'py>>,
        time: Option<f64>,
        known: Option<&Known<'py>>,
    ) -> PyResult<Vec<Any<'py>>> {
        let (py, given) = (points.py(), Cloud::of(points, known)?);
        if let Some(axis) = given.axis {
            return Err(invalid(format!(
                "a frame's up must be a vector: give a rough one in the map's frame, as in Map(up='{axis}')"
            )));
        }
        let (pose, time) = (pose.map_or(Ok(Isometry3::identity()), isometry)?, time.unwrap_or(0.0));
        let seen = jobs::run_borrowing(py, |_| Ok(self.0.observe(&given.cloud, pose, time)?))?;
        let describe = |seen: map::Seen| {
            let (class, name) = self.class(seen.class);
            result!(
                py,
                Seen(
                    seen.instance.0,
                    class,
                    name,
                    seen.confidence,
                    results::of_box(py, &seen.bounds)?,
                    seen.velocity.to_pyarray(py),
                    results::of_indices(py, seen.indices),
                    seen.confirmed,
                )
            )
        };
        seen.into_iter().map(describe).collect()
    }

    /// Each physical thing in order of number, those that are gone included.
    fn objects<'py>(&self, py: Python<'py>) -> PyResult<Vec<Any<'py>>> {
        let describe = |object: map::Object| {
            let (class, name) = self.class(object.class);
            result!(
                py,
                MapObject(
                    object.instance.0,
                    class,
                    name,
                    object.confidence,
                    results::of_box(py, &object.bounds)?,
                    object.velocity.to_pyarray(py),
                    object.sightings,
                    object.moving,
                    object.gone,
                    object.first_seen,
                    object.last_seen,
                )
            )
        };
        self.0.objects().map(describe).collect()
    }

    /// The fused surface of an object, in the map's frame. Raises `KeyError` if there is no such object.
    fn shape(&self, instance: u32) -> PyResult<Cloud> {
        self.0
            .shape(InstanceId(instance))
            .map(Cloud::from)
            .ok_or_else(|| PyKeyError::new_err(instance))
    }

    /// Finds the classes of all objects now, as is worth doing at the end of a run.
    ///
    /// `labels` names any few objects, as `{instance: name}`, and the others follow. Returns the
    /// numbers of up to 200 objects, the most worth labelling first.
    #[pyo3(signature = (labels=None))]
    fn find_classes(
        &mut self,
        py: Python<'_>,
        labels: Option<BTreeMap<u32, String>>,
    ) -> PyResult<Vec<u32>> {
        let label = |(instance, name)| Label { instance: InstanceId(instance), name };
        let labels: Vec<_> = labels.into_iter().flatten().map(label).collect();
        jobs::run_borrowing(py, |progress| {
            let classes = self.0.find_classes_labeled(&labels, progress)?;
            Ok(self.0.questions(&classes)?.into_iter().map(|instance| instance.0).collect())
        })
    }

    /// A copy of the classes, once there are any.
    #[getter]
    fn model(&self) -> Option<Model> {
        self.0.model().map(|model| Model(Arc::new(model.clone())))
    }

    /// The number of frames so far.
    #[getter]
    fn frames(&self) -> u64 {
        self.0.frames()
    }

    /// Names a class. From then on the classes keep their numbers, and new kinds are added to them.
    fn set_name(&mut self, class_id: usize, name: &str) -> PyResult<()> {
        self.0.set_name(ClassId(class_id), name).map_err(raised)
    }

    /// Writes the map whole, or leaves the file as it was.
    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        jobs::run_borrowing(py, |_| Ok(self.0.save(path)?))
    }

    /// Reads a map, to go on with it in the same frame. A model of scans gives an empty map.
    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        jobs::run(py, |_| Ok(Self(map::Map::load(path)?)))
    }

    fn __repr__(&self) -> String {
        format!("<objdisc.Map of {} objects>", self.0.objects().count())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Reduced<'py>> {
        pickling::as_file::<Self>(py, |path| self.0.save(path))
    }

    #[staticmethod]
    fn _from_bytes(py: Python<'_>, bytes: &[u8]) -> PyResult<Self> {
        Ok(Self(pickling::from_file(py, bytes, |path| map::Map::load(path))?))
    }
}
