//! Discovery in images and RGB-D views, and its model.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result};
use numpy::prelude::*;
use objdisc::Progress;
use objdisc::geometry::{Depth, Intrinsics};
use objdisc::views::{self, Described, Label, Method, Params};
use pyo3::prelude::*;
use rayon::prelude::*;

use crate::arrays::{self, Any, shaped, untyped, wrong_shape};
use crate::choices::{DISTANCES, one_of};
use crate::cloud::Cloud;
use crate::errors::{invalid, raised};
use crate::jobs;
use crate::models::model_methods;
use crate::results::{self, result};

const METHODS: &[(&str, Method)] = &[
    ("manifold", Method::Manifold),
    ("growing", Method::Growing),
    ("kmeans", Method::KMeans),
    ("hierarchy", Method::Hierarchy),
];

/// One camera image of one object: any of colour, depth and a mask.
///
/// `colors` is H x W x 3: whole numbers up to 255, or floats up to 1. `depth` is H x W, in metres,
/// with zero or NaN for no reading, and needs the camera's `intrinsics`: fx, fy, cx and cy in pixels.
/// `mask` is H x W, and true on the object.
#[pyclass(frozen, from_py_object, module = "objdisc")]
#[derive(Clone)]
pub struct View(pub Arc<objdisc::View>);

pub fn camera([fx, fy, cx, cy]: [f64; 4]) -> Intrinsics {
    Intrinsics { fx, fy, cx, cy }
}

#[pymethods]
impl View {
    #[new]
    #[pyo3(signature = (colors=None, *, depth=None, intrinsics=None, mask=None))]
    fn new(
        colors: Option<&Any<'_>>,
        depth: Option<&Any<'_>>,
        intrinsics: Option<[f64; 4]>,
        mask: Option<&Any<'_>>,
    ) -> PyResult<Self> {
        let first = untyped(
            colors
                .or(depth)
                .or(mask)
                .ok_or_else(|| invalid("a view needs colors, depth or a mask"))?,
        )?;
        let &[height, width, ..] = first.shape() else {
            return Err(wrong_shape("the image", first.shape(), "H x W, or H x W x 3 for colors"));
        };
        let (mut view, shape) = (objdisc::View::new(width, height), [height, width]);
        if let Some(colors) = colors {
            view = view.with_colors(arrays::colors(colors, &shape)?).map_err(raised)?;
        }
        if let Some(depth) = depth {
            if untyped(depth)?.dtype().kind() != b'f' {
                return Err(invalid("depth must be floats in metres: divide millimetres by 1000"));
            }
            let intrinsics =
                camera(intrinsics.ok_or_else(|| invalid("depth needs the camera's intrinsics"))?);
            view = view
                .with_depth(Depth { metres: shaped(depth, "depth", &shape)?, intrinsics })
                .map_err(raised)?;
        }
        if let Some(mask) = mask {
            view = view.with_mask(shaped(mask, "mask", &shape)?).map_err(raised)?;
        }
        Ok(Self(Arc::new(view)))
    }

    /// Its depth as an H x W cloud in the camera's frame, with NaN off the mask.
    fn cloud(&self, py: Python<'_>) -> PyResult<Cloud> {
        jobs::run_borrowing(py, |_| Ok(self.0.cloud().context("the view has no depth")?.into()))
    }

    fn __repr__(&self) -> String {
        format!("<objdisc.View of {} x {} pixels>", self.0.grid().height, self.0.grid().width)
    }
}

/// Names by a view's place in the list.
type Labels = BTreeMap<usize, String>;

fn listed(labels: Option<Labels>) -> Vec<Label> {
    labels.into_iter().flatten().map(|(object, name)| Label { object, name }).collect()
}

fn signatures(views: &[View], params: &Params, progress: Progress) -> Result<Vec<Described>> {
    let describe = |(index, view): (usize, &View)| {
        progress(0.0).continue_value().context("cancelled")?;
        Described::new(&view.0, params).with_context(|| format!("view {index}"))
    };
    views.par_iter().enumerate().map(describe).collect()
}

fn recognized<'py>(
    py: Python<'py>,
    objects: Vec<views::Object>,
    model: &views::Model,
) -> PyResult<Vec<Any<'py>>> {
    let describe = |object: views::Object| {
        let (class, name) = results::of_class(object.class, Some(model.catalogue()));
        result!(py, Recognition(class, name, object.confidence, object.descriptor.into_pyarray(py)))
    };
    objects.into_iter().map(describe).collect()
}

/// Sorts a list of views, each of one object, into classes without labels.
///
/// `classes` is their number, which is otherwise read from the data. `labels` names any few views,
/// as `{place in the list: name}`. The other keywords are the options of `objdisc views`.
#[pyfunction]
#[pyo3(signature = (views, *, classes=None, labels=None, method=None, distance=None, paper=false, seed=0))]
#[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
pub fn discover_views<'py>(
    py: Python<'py>,
    views: Vec<View>,
    classes: Option<usize>,
    labels: Option<Labels>,
    method: Option<&str>,
    distance: Option<&str>,
    paper: bool,
    seed: u64,
) -> PyResult<Any<'py>> {
    let method = method.map_or(Ok(Method::default()), |name| one_of("method", name, METHODS))?;
    let distance = distance.map(|name| one_of("distance", name, DISTANCES)).transpose()?;
    let params = Params { classes, method, distance, paper, seed };
    let (found, questions) = jobs::run(py, move |progress| {
        let described = signatures(&views, &params, progress)?;
        let found = views::discover_labeled(&described, &listed(labels), &params, progress)?;
        let questions = if paper { Vec::new() } else { found.questions()? };
        Ok((found, questions))
    })?;
    let objects = recognized(py, found.objects, &found.model)?;
    result!(py, ViewDiscovery(objects, ViewModel(Arc::new(found.model)), questions))
}

/// The classes that were discovered in views, ready to be recognised in new ones.
///
/// Its file is the command's, and it can be pickled.
#[pyclass(module = "objdisc")]
pub struct ViewModel(Arc<views::Model>);

#[pymethods]
impl ViewModel {
    /// What the object in a view is taken for.
    fn classify<'py>(&self, py: Python<'py>, view: View) -> PyResult<Any<'py>> {
        let object = jobs::run_borrowing(py, |_| Ok(self.0.classify(&view.0)?))?;
        Ok(recognized(py, vec![object], &self.0)?.remove(0))
    }

    /// Learns from a list of views as `Model.learn` does, and says what each is taken for afterwards.
    #[pyo3(signature = (views, *, labels=None))]
    fn learn<'py>(
        &mut self,
        py: Python<'py>,
        views: Vec<View>,
        labels: Option<Labels>,
    ) -> PyResult<Vec<Any<'py>>> {
        let mut model = (*self.0).clone();
        let (objects, model) = jobs::run(py, move |progress| {
            let described = signatures(&views, model.params(), progress)?;
            Ok((model.learn_labeled(&described, &listed(labels), progress)?, model))
        })?;
        self.0 = Arc::new(model);
        recognized(py, objects, &self.0)
    }
}

model_methods!(ViewModel, views::Model);
