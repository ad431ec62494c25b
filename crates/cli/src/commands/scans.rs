//! `discover`, and `classify` and `learn` with a model of scans.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use objdisc::Cloud;
use objdisc::classes::Candidate;
use objdisc::io::{self, ReadOptions};
use objdisc::scans::{self, Model, Object, Params, Scan};

use super::Use;
use crate::args::{Apply, Discover, Files, Reading, Scene};
use crate::output::clouds::{self, Labels};
use crate::output::{MODEL, OBJECTS, Output, table};
use crate::report::{self, Picture, Report};
use crate::terminal::watch;
use crate::truth::Truth;
use crate::{account, inputs, summary};

pub fn discover(args: &Discover, seed: u64) -> Result<()> {
    let Discover { classes, segmented, method, paper, scale, support, alpha, beta, .. } = *args;
    let Scene { up, plane_tolerance, gap } = args.scene;
    #[rustfmt::skip]
    let params = Params {
        classes, up, segmented, method, paper, seed, scale, plane_tolerance, gap, support, alpha, beta,
    };
    let run = Run::start(&args.files, &args.reading, args.truth.as_deref(), params)?;
    let found =
        watch("Discovering", |progress| scans::discover_scans(&run.scans, &params, progress))?;
    run.output.write(MODEL, |path| found.model.save(path))?;
    run.finish("Classes discovered in scans", &found.model, found.objects, &found.candidates)
}

pub fn apply(args: &Apply, purpose: Use) -> Result<()> {
    let mut model = Model::load(&args.model)?;
    let saved = *model.params();
    let params = Params {
        segmented: args.segmented,
        // A whole scan has a ground of its own to go by.
        up: args.scene.up.or(saved.up.filter(|_| args.segmented)),
        plane_tolerance: args.scene.plane_tolerance.or(saved.plane_tolerance),
        gap: args.scene.gap.or(saved.gap),
        ..saved
    };
    let run = Run::start(&args.files, &args.reading, args.truth.as_deref(), params)?;
    if purpose == Use::Classify {
        let objects = watch("Classifying", |progress| model.classify_scans(&run.scans, progress))?;
        return run.finish("Objects recognised in scans", &model, objects, &[]);
    }
    let objects = watch("Learning", |progress| model.learn_scans(&run.scans, progress))?;
    run.output.write(MODEL, |path| model.save(path))?;
    run.finish("Objects learnt from scans", &model, objects, &[])
}

/// The inputs of a command, reduced, and the folder that its results go to.
pub struct Run {
    pub scans: Vec<Scan>,
    pub output: Output,
    paths: Vec<PathBuf>,
    points: Vec<usize>,
    options: ReadOptions,
    params: Params,
    truth: Truth,
}

impl Run {
    fn start(
        files: &Files,
        reading: &Reading,
        truth: Option<&Path>,
        params: Params,
    ) -> Result<Self> {
        params.validate()?;
        let options = inputs::read_options(reading);
        let paths = inputs::clouds(files, &options)?;
        let truth = Truth::read(truth, &paths, !params.segmented)?;
        Self::read(paths, options, truth, params, &files.out)
    }

    pub fn read(
        paths: Vec<PathBuf>,
        options: ReadOptions,
        truth: Truth,
        params: Params,
        out: &Path,
    ) -> Result<Self> {
        let output = Output::create(out, &paths)?;
        let reduced = inputs::each("Reading", &paths, |_, path| {
            let cloud = io::read_with(path, &options)?.cloud;
            Ok((Scan::new(&cloud, &params)?, cloud.len()))
        })?;
        let (scans, points) = reduced.into_iter().unzip();
        Ok(Self { scans, output, paths, points, options, params, truth })
    }

    pub fn with_truth(self, truth: Truth) -> Self {
        Self { truth, ..self }
    }

    /// Writes the clouds, the table and the report. `objects` are in order of scan.
    pub fn finish(
        self,
        title: &str,
        model: &Model,
        objects: Vec<Object>,
        candidates: &[Candidate],
    ) -> Result<()> {
        let names = clouds::names(&self.paths);
        // Each file is read again, so that the clouds are never all in memory.
        let shown = inputs::each("Writing", &self.paths, |scan, path| {
            let cloud = io::read_with(path, &self.options)?.cloud;
            ensure!(cloud.len() == self.points[scan], "the file changed while it was being read");
            let after = |scan| objects.partition_point(|object| object.scan < scan);
            self.show(scan, cloud, &objects[after(scan)..after(scan + 1)], &names[scan])
        })?;
        let (pictures, scenes): (Vec<_>, Vec<_>) = shown.into_iter().unzip();

        let rows = objects.iter().map(|object| self.row(object, model));
        self.output.write(OBJECTS, |path| table::write(path, table::OBJECT_COLUMNS, rows))?;

        let summaries: Vec<_> = self.scans.iter().map(Scan::summary).collect();
        let pictured = objects.into_iter().zip(pictures.into_iter().flatten());
        let report = Report {
            settings: account::scan_settings(&self.params, model, &summaries),
            dropped: account::dropped(&summaries),
            objects: pictured.map(|(object, picture)| self.entry(object, picture)).collect(),
            scenes: scenes.into_iter().flatten().collect(),
            ..account::report(title, model.catalogue(), candidates)
        };
        summary::publish(&report, self.paths.len(), self.output)
    }

    /// Writes a whole scan's labelled cloud, and draws it and its objects for the report.
    fn show(
        &self,
        scan: usize,
        cloud: Cloud,
        objects: &[Object],
        name: &Path,
    ) -> Result<(Vec<Picture>, Option<report::Scene>)> {
        let up = self.scans[scan].summary().up;
        let picture = |object: &Object| Picture::of_segment(&cloud, &object.indices, up);
        let pictures = objects.iter().map(picture).collect();
        if self.params.segmented {
            return Ok((pictures, None));
        }
        let file = self.paths[scan].display().to_string();
        let scene = report::Scene::new(file, &cloud, up, self.scans[scan].segments().enumerate());
        let labels = Labels::of_objects(cloud.len(), objects);
        self.output.write(name, |path| labels.write(path, cloud))?;
        Ok((pictures, Some(scene)))
    }

    fn row(&self, object: &Object, model: &Model) -> Vec<String> {
        let coordinate =
            |at: f64| if object.indices.is_empty() { String::new() } else { format!("{at:.4}") };
        let [x, y, z] = object.centroid.map(coordinate);
        vec![
            table::file_cell(&self.paths[object.scan]),
            object.segment.to_string(),
            table::class_cell(object.class),
            format!("{:.3}", object.confidence),
            object.indices.len().to_string(),
            x,
            y,
            z,
            table::name_cell(object.class, model.catalogue()),
        ]
    }

    fn entry(&self, object: Object, picture: Picture) -> report::Object {
        report::Object {
            file: self.paths[object.scan].display().to_string(),
            segment: (!self.params.segmented).then_some(object.segment),
            class: object.class.map(|class| class.0),
            confidence: object.confidence,
            mixture: object.mixture,
            descriptor: object.descriptor,
            truth: self.truth.label(object.scan, object.segment),
            picture,
        }
    }
}
