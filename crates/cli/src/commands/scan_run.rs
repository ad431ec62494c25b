//! What the commands on scans share: reading the clouds, and writing the results.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use objdisc::classes::Candidate;
use objdisc::scans::{Label, Model, Object, Params, Scan};
use objdisc::{Cloud, Error};

use crate::answers::{Answers, write_questions};
use crate::args::{Files, Reading, Scene};
use crate::failure::BadUsage;
use crate::output::clouds::{self, Labels};
use crate::output::{OBJECTS, Output, REPORT, table};
use crate::report::{self, Picture, Report};
use crate::sources::Sources;
use crate::terminal::counted;
use crate::truth::Truth;
use crate::{account, inputs, mismatch, summary};

/// Gives the cloud at a position among the inputs.
type Load<'a> = Box<dyn Fn(usize) -> Result<Cloud> + Sync + 'a>;

/// The inputs of a command, reduced, and the folder that its results go to.
pub struct Run<'a> {
    pub scans: Vec<Scan>,
    /// Of each whole file.
    pub diameters: Vec<Option<f32>>,
    pub output: Output,
    paths: Vec<PathBuf>,
    points: Vec<usize>,
    load: Load<'a>,
    params: Params,
    truth: Truth,
    answers: Answers,
    /// Whether the result lists the objects that are most worth labelling.
    pub asks: bool,
}

impl<'a> Run<'a> {
    pub fn start(
        files: &Files,
        reading: &Reading,
        scene: &'a Scene,
        table: Option<&PathBuf>,
        labels: &[PathBuf],
        params: Params,
    ) -> Result<Self> {
        params.validate().map_err(BadUsage)?;
        let sources = Sources::find(files, reading)?;
        sources.notes.iter().for_each(crate::terminal::note);
        let paths = sources.paths.clone();
        let truth = Truth::read(table, &paths, !params.segmented)?;
        let answers = Answers::read(labels, &paths, !params.segmented)?;
        let all_inputs = sources.files().chain(table).chain(&reading.color);
        let output = Output::create(&files.out, &Self::results(&paths, &params), all_inputs)?;
        let load = Box::new(move |scan| Ok(scene.annotate(sources.load_placed(scan)?)?));
        Ok(Self { truth, answers, ..Self::read(paths, load, params, output)? })
    }

    /// The files that [`finish`](Self::finish) writes.
    pub fn results(paths: &[PathBuf], params: &Params) -> Vec<PathBuf> {
        let clouds = if params.segmented { Vec::new() } else { clouds::names(paths) };
        [clouds, vec![OBJECTS.into(), REPORT.into()]].concat()
    }

    pub fn read(
        paths: Vec<PathBuf>,
        load: Load<'a>,
        params: Params,
        output: Output,
    ) -> Result<Self> {
        let reduced = inputs::each("Reading", &paths, |scan, _| {
            let cloud = load(scan)?;
            Ok((Scan::new(&cloud, &params)?, mismatch::diameter(&cloud), cloud.len()))
        })?;
        let (scans, diameters, points) = reduced.into_iter().collect();
        let (truth, answers, asks) = (Truth::default(), Answers::default(), !params.paper);
        Ok(Self { scans, diameters, output, paths, points, load, params, truth, answers, asks })
    }

    pub fn with_truth(self, truth: Truth) -> Self {
        Self { truth, ..self }
    }

    /// Those of `--labels`.
    pub fn labels(&self) -> Result<Vec<Label>> {
        let find = |scan: usize, segment| {
            (segment < self.scans[scan].summary().segments).then_some((scan, segment))
        };
        let labels = self.answers.resolve(find)?.into_iter();
        Ok(labels.map(|((scan, segment), name)| Label { scan, segment, name }).collect())
    }

    /// The same error, but naming a file where it counts the scans.
    pub fn explain(&self, error: Error) -> anyhow::Error {
        match error {
            Error::MixedUnits { scan, ratio, scans } => {
                anyhow!(mismatch::mixed_units(&self.paths[scan], ratio, scans))
            }
            Error::OtherUnit { .. } => anyhow!(error).context(self.paths[0].display().to_string()),
            other => other.into(),
        }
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
        let shown = inputs::each("Writing", &self.paths, |scan, _| {
            let cloud = (self.load)(scan)?;
            ensure!(cloud.len() == self.points[scan], "the file changed while it was being read");
            let after = |scan| objects.partition_point(|object| object.scan < scan);
            self.show(scan, cloud, &objects[after(scan)..after(scan + 1)], &names[scan])
        })?;
        let (pictures, scenes): (Vec<_>, Vec<_>) = shown.into_iter().unzip();

        let rows = objects.iter().map(|object| self.row(object, model));
        self.output.write(OBJECTS, |path| table::write(path, table::OBJECT_COLUMNS, rows))?;

        let mut questions = Vec::new();
        if self.asks {
            questions = model.questions(&objects)?;
            let asked =
                questions.iter().map(|&at| (&*self.paths[objects[at].scan], objects[at].segment));
            write_questions(&self.output, !self.params.segmented, asked)?;
        }
        let place = |scan, segment| {
            objects.binary_search_by_key(&(scan, segment), |of| (of.scan, of.segment))
        };
        let labels = self.answers.by_place(|scan, segment| place(scan, segment).ok())?;

        let notes = mismatch::notes(model, &self.params, self.scans.len(), &objects);
        let summaries: Vec<_> = self.scans.iter().map(Scan::summary).collect();
        let pictured = objects.into_iter().zip(pictures.into_iter().flatten());
        let report = Report {
            notes,
            questions,
            labels,
            settings: account::scan_settings(&self.params, model, &summaries),
            dropped: account::dropped(&summaries),
            objects: pictured.map(|(object, picture)| self.entry(object, picture)).collect(),
            scenes: scenes.into_iter().flatten().collect(),
            ..account::report(title, model.catalogue(), candidates)
        };
        let (objects, files) = (report.objects.len(), self.paths.len());
        let subject = format!("{} in {}", counted(objects, "object"), counted(files, "file"));
        summary::publish(&report, &subject, self.output)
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
        let labels = Labels::of_objects(self.scans[scan].roles(), objects);
        self.output.write(name, |path| labels.write(path, &self.paths[scan], cloud))?;
        Ok((pictures, Some(scene)))
    }

    fn row(&self, object: &Object, model: &Model) -> Vec<String> {
        let coordinate =
            |at: f64| if object.indices.is_empty() { String::new() } else { format!("{at:.4}") };
        let [x, y, z] = object.centroid.map(coordinate);
        let mut cells = vec![
            table::file_cell(&self.paths[object.scan]),
            object.segment.to_string(),
            table::class_cell(object.class),
            format!("{:.3}", object.confidence),
            object.indices.len().to_string(),
            x,
            y,
            z,
            table::name_cell(object.class, model.catalogue()),
        ];
        cells.extend(table::box_cells(&object.bounds));
        cells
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
