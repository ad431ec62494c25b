//! `views`, and `classify` and `learn` with a model of views.

use std::path::PathBuf;

use anyhow::Result;
use objdisc::classes::Candidate;
use objdisc::io;
use objdisc::views::{self, Described, Label, Model, Object, Params};

use super::{Use, note_idle};
use crate::answers::{Answers, write_questions};
use crate::args::{Apply, Files, Views};
use crate::failure::BadUsage;
use crate::output::{MODEL, Output, REPORT, VIEWS, table};
use crate::report::{self, Picture, Report};
use crate::terminal::{counted, say_recall, watch};
use crate::truth::Truth;
use crate::{account, inputs, summary};

pub fn discover(args: &Views, seed: u64) -> Result<()> {
    let Views { classes, method, distance, paper, .. } = *args;
    let params = Params { classes, method, distance, paper, seed };
    let run = Run::start(&args.files, args.truth.as_ref(), &args.labels.labels, &params)?;
    let found = watch("Discovering", |progress| {
        views::discover_labeled(&run.views, &run.labels, &params, progress)
    })?;
    say_recall(found.recall);
    run.output.write(MODEL, |path| found.model.save(path))?;
    let questions = found.questions()?;
    run.finish(
        "Classes discovered in views",
        &found.model,
        found.objects,
        &found.candidates,
        Some(questions),
    )
}

pub fn apply(args: &Apply, purpose: Use) -> Result<()> {
    let mut model = Model::load(&args.model)?;
    let for_clouds = [
        ("--segmented", args.segmented),
        ("--up", args.scene.up.is_some()),
        ("--intrinsics", args.reading.intrinsics.is_some()),
        ("--color", args.reading.color.is_some()),
        ("--floats-per-point", args.reading.floats_per_point.is_some()),
    ];
    note_idle(&[&for_clouds[..], &args.scene.cutting()].concat(), "with a model of views");
    let mut run = Run::start(&args.files, args.truth.as_ref(), purpose.labels(), model.params())?;
    if purpose == Use::Classify {
        let objects =
            watch("Classifying", |progress| model.classify_described(&run.views, progress))?;
        return run.finish("Objects recognised in views", &model, objects, &[], None);
    }
    let objects =
        watch("Learning", |progress| model.learn_labeled(&run.views, &run.labels, progress))?;
    run.output.succeed(&args.model);
    run.output.write(MODEL, |path| model.save(path))?;
    let questions = model.questions(&objects)?;
    run.finish("Objects learnt from views", &model, objects, &[], Some(questions))
}

/// The inputs of a command, described, and the folder that its results go to.
struct Run {
    paths: Vec<PathBuf>,
    views: Vec<Described>,
    pictures: Vec<Picture>,
    truth: Truth,
    labels: Vec<Label>,
    output: Output,
}

impl Run {
    fn start(
        files: &Files,
        table: Option<&PathBuf>,
        labels: &[PathBuf],
        params: &Params,
    ) -> Result<Self> {
        params.validate().map_err(BadUsage)?;
        let paths = inputs::views(files)?;
        let truth = Truth::read(table, &paths, false)?;
        let labels = Answers::read(labels, &paths, false)?.resolve(|view, _| Some(view))?;
        let labels = labels.into_iter().map(|(object, name)| Label { object, name }).collect();
        let results = [VIEWS, REPORT].map(PathBuf::from);
        let output = Output::create(&files.out, &results, paths.iter().chain(table))?;
        let described = inputs::each("Reading", &paths, |_, path| {
            let view = io::read_view(path)?;
            Ok((Described::new(&view, params)?, Picture::of_view(&view)))
        })?;
        let (views, pictures) = described.into_iter().unzip();
        Ok(Self { paths, views, pictures, truth, labels, output })
    }

    fn finish(
        self,
        title: &str,
        model: &Model,
        objects: Vec<Object>,
        candidates: &[Candidate],
        questions: Option<Vec<usize>>,
    ) -> Result<()> {
        if let Some(questions) = &questions {
            write_questions(
                &self.output,
                false,
                questions.iter().map(|&view| (&*self.paths[view], 0)),
            )?;
        }
        let rows = objects.iter().zip(&self.paths).map(|(object, path)| {
            vec![
                table::file_cell(path),
                table::class_cell(object.class),
                format!("{:.3}", object.confidence),
                table::name_cell(object.class, model.catalogue()),
            ]
        });
        self.output.write(VIEWS, |path| table::write(path, table::VIEW_COLUMNS, rows))?;

        let entry = |(view, (object, picture)): (usize, (Object, Picture))| report::Object {
            file: self.paths[view].display().to_string(),
            segment: None,
            class: object.class.map(|class| class.0),
            confidence: object.confidence,
            mixture: Vec::new(),
            descriptor: object.descriptor,
            truth: self.truth.label(view, 0),
            picture,
        };
        let report = Report {
            questions: questions.unwrap_or_default(),
            labels: self.labels.iter().map(|label| (label.object, label.name.clone())).collect(),
            settings: account::view_settings(model),
            objects: objects.into_iter().zip(self.pictures).enumerate().map(entry).collect(),
            ..account::report(title, model.catalogue(), candidates)
        };
        summary::publish(&report, &counted(self.paths.len(), "view"), self.output)
    }
}
