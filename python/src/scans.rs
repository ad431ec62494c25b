//! Discovery in scans, and its model.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use numpy::prelude::*;
use objdisc::Progress;
use objdisc::scans::{self, Label, Method, Params, Scan};
use pyo3::prelude::*;
use pyo3::types::IntoPyDict;
use rayon::prelude::*;

use crate::arrays::Any;
use crate::choices::one_of;
use crate::cloud::{Cloud, Known, Up};
use crate::jobs;
use crate::models::model_methods;
use crate::results::{self, result};

const METHODS: &[(&str, Method)] = &[
    ("rank", Method::Rank),
    ("growing", Method::Growing),
    ("lda", Method::Lda),
    ("hierarchy", Method::Hierarchy),
    ("manifold", Method::Manifold),
];

/// Names by scan and segment.
type Labels = BTreeMap<(usize, usize), String>;

fn listed(labels: Option<Labels>) -> Vec<Label> {
    let labels = labels.into_iter().flatten();
    labels.map(|((scan, segment), name)| Label { scan, segment, name }).collect()
}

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
/// one object that is already cut out. `up` holds for every cloud, as in `Cloud`. `labels` names any
/// few objects of an earlier call, as `{(scan, segment): name}`: the names become classes, and the
/// other objects follow. The other keywords are the options of `objdisc discover`.
#[pyfunction]
#[pyo3(signature = (
    clouds, *, classes=None, segmented=false, up=None, labels=None, method=None, paper=false, seed=0,
    scale=None, plane_tolerance=None, gap=None, support=None, alpha=None, beta=None,
))]
#[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
pub fn discover<'py>(
    clouds: &Any<'py>,
    classes: Option<usize>,
    segmented: bool,
    up: Option<&Any<'py>>,
    labels: Option<Labels>,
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
    let (found, questions) = jobs::run(py, move |progress| {
        let scans = reduced(&clouds, params, progress)?;
        let found = scans::discover_labeled(&scans, &listed(labels), &params, progress)?;
        let questions = if paper { Vec::new() } else { found.questions()? };
        Ok((found, questions))
    })?;
    let objects = described(py, found.objects, &found.model)?;
    let questions: Vec<_> = questions.into_iter().map(|place| objects[place].clone()).collect();
    result!(py, Discovery(objects, Model(Arc::new(found.model)), questions))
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
    /// After an exception the model is unchanged. `labels` is as in `discover`, and the other
    /// keywords are those of `classify`.
    #[pyo3(signature = (clouds, *, labels=None, segmented=None, **known))]
    fn learn<'py>(
        &mut self,
        clouds: &Any<'py>,
        labels: Option<Labels>,
        segmented: Option<bool>,
        known: Option<&Known<'py>>,
    ) -> PyResult<Vec<Any<'py>>> {
        let (py, model, params) = (clouds.py(), self.0.clone(), self.params(segmented));
        let clouds = Cloud::each(clouds, known)?;
        let (objects, model) = jobs::run(py, move |progress| {
            let mut model = Arc::unwrap_or_clone(model);
            let scans = reduced(&clouds, params, progress)?;
            Ok((model.learn_labeled(&scans, &listed(labels), progress)?, model))
        })?;
        self.0 = Arc::new(model);
        described(py, objects, &self.0)
    }
}

model_methods!(Model, scans::Model);
