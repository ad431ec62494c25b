//! Discovery in scans, and its model.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use numpy::prelude::*;
use objdisc::scans::{self, Method, Params, Scan};
use objdisc::{ClassId, Progress};
use pyo3::prelude::*;
use pyo3::types::IntoPyDict;
use rayon::prelude::*;

use crate::arrays::Any;
use crate::choices::one_of;
use crate::cloud::{Cloud, Known, Up};
use crate::errors::raised;
use crate::jobs;
use crate::pickling::{self, Reduced};
use crate::results::{self, result};

const METHODS: &[(&str, Method)] =
    &[("lda", Method::Lda), ("hierarchy", Method::Hierarchy), ("manifold", Method::Manifold)];

fn reduced(clouds: &[Cloud], params: Params, progress: Progress) -> Result<Vec<Scan>> {
    let reduce = |given: &Cloud| match progress(0.0).is_break() {
        true => Err(objdisc::Error::Cancelled),
        false => Scan::new(&given.cloud, &Params { up: given.axis.or(params.up), ..params }),
    };
    Ok(clouds.par_iter().map(reduce).collect::<Result<_, _>>()?)
}

fn described<'py>(
    py: Python<'py>,
    objects: Vec<scans::Object>,
    model: &scans::Model,
) -> PyResult<Vec<Any<'py>>> {
    let describe = |object: scans::Object| {
        let (class, name) = results::of_class(object.class, Some(model.catalogue()));
        result!(
            py,
            Object(
                object.scan,
                object.segment,
                class,
                name,
                object.confidence,
                results::of_box(py, &object.bounds)?,
                object.centroid.to_pyarray(py),
                results::of_indices(py, object.indices),
                object.mixture.into_pyarray(py),
                object.descriptor.into_pyarray(py),
            )
        )
    };
    objects.into_iter().map(describe).collect()
}

/// Finds the objects in a list of clouds, and sorts them into classes without labels.
///
/// `classes` is their number, which is otherwise read from the data. With `segmented`, each cloud is
/// one object that is already cut out. `up` holds for every cloud, as in `Cloud`. The other keywords
/// are the options of `objdisc discover`.
#[pyfunction]
#[pyo3(signature = (
    clouds, *, classes=None, segmented=false, up=None, method=None, paper=false, seed=0,
    scale=None, plane_tolerance=None, gap=None, support=None, alpha=None, beta=None,
))]
#[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
pub fn discover<'py>(
    clouds: &Any<'py>,
    classes: Option<usize>,
    segmented: bool,
    up: Option<&Any<'py>>,
    method: Option<&str>,
    paper: bool,
    seed: u64,
    scale: Option<f32>,
    plane_tolerance: Option<f32>,
    gap: Option<f32>,
    support: Option<f32>,
    alpha: Option<f32>,
    beta: Option<f32>,
) -> PyResult<Any<'py>> {
    let py = clouds.py();
    let axis = Up::new(up)?.and_then(Up::axis);
    let exact =
        up.filter(|_| axis.is_none()).map(|up| [("up", up)].into_py_dict(py)).transpose()?;
    let clouds = Cloud::each(clouds, exact.as_ref())?;
    let method = method.map_or(Ok(Method::default()), |name| one_of("method", name, METHODS))?;
    #[rustfmt::skip]
    let params = Params {
        classes, up: axis, segmented, method, paper, seed, scale, plane_tolerance, gap, support, alpha, beta,
    };
    let found = jobs::run(py, move |progress| {
        Ok(scans::discover_scans(&reduced(&clouds, params, progress)?, &params, progress)?)
    })?;
    let objects = described(py, found.objects, &found.model)?;
    result!(py, Discovery(objects, Model(Arc::new(found.model))))
}

/// The classes that were discovered in scans, ready to be recognised in new ones.
///
/// Its file is the command's, and it can be pickled.
#[pyclass(module = "objdisc")]
pub struct Model(pub Arc<scans::Model>);

impl Model {
    fn params(&self, segmented: Option<bool>) -> Params {
        let saved = *self.0.params();
        let segmented = segmented.unwrap_or(saved.segmented);
        Params { segmented, ..saved }
    }
}

#[pymethods]
impl Model {
    /// The objects in one cloud, each with its class.
    ///
    /// `segmented` says whether the cloud is one cut-out object, if that differs from the model's own
    /// clouds. Further keywords are those of `Cloud`.
    #[pyo3(signature = (points, *, segmented=None, **known))]
    fn classify<'py>(
        &self,
        points: &Any<'py>,
        segmented: Option<bool>,
        known: Option<&Known<'py>>,
    ) -> PyResult<Vec<Any<'py>>> {
        let (cloud, model, params) =
            (Cloud::of(points, known)?, self.0.clone(), self.params(segmented));
        let objects = jobs::run(points.py(), move |progress| {
            Ok(model.classify_scans(&reduced(&[cloud], params, progress)?, progress)?)
        })?;
        described(points.py(), objects, &self.0)
    }

    /// Learns from a list of clouds without the earlier ones, and returns their objects.
    ///
    /// Known classes keep their numbers, and unknown objects become a class once enough of them agree.
    /// After an exception the model is unchanged. The keywords are those of `classify`.
    #[pyo3(signature = (clouds, *, segmented=None, **known))]
    fn learn<'py>(
        &mut self,
        clouds: &Any<'py>,
        segmented: Option<bool>,
        known: Option<&Known<'py>>,
    ) -> PyResult<Vec<Any<'py>>> {
        let (py, model, params) = (clouds.py(), self.0.clone(), self.params(segmented));
        let clouds = Cloud::each(clouds, known)?;
        let (objects, model) = jobs::run(py, move |progress| {
            let mut model = Arc::unwrap_or_clone(model);
            Ok((model.learn_scans(&reduced(&clouds, params, progress)?, progress)?, model))
        })?;
        self.0 = Arc::new(model);
        described(py, objects, &self.0)
    }

    /// The name of each class, or `None` for one that has none.
    #[getter]
    fn names(&self) -> Vec<Option<String>> {
        results::names(self.0.catalogue())
    }

    /// Names a class. An empty name takes its name away.
    fn set_name(&mut self, class_id: usize, name: &str) -> PyResult<()> {
        Arc::make_mut(&mut self.0).catalogue_mut().set_name(ClassId(class_id), name).map_err(raised)
    }

    /// Writes the model whole, or leaves the file as it was.
    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        jobs::run_borrowing(py, |_| Ok(self.0.save(path)?))
    }

    /// Reads a model of scans, or the classes of a map.
    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        jobs::run(py, |_| Ok(Self(Arc::new(scans::Model::load(path)?))))
    }

    fn __repr__(&self) -> String {
        format!("<objdisc.Model of {} classes>", self.0.catalogue().classes())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Reduced<'py>> {
        pickling::as_file::<Self>(py, |path| self.0.save(path))
    }

    #[staticmethod]
    fn _from_bytes(py: Python<'_>, bytes: &[u8]) -> PyResult<Self> {
        Ok(Self(Arc::new(pickling::from_file(py, bytes, |path| scans::Model::load(path))?)))
    }
}
