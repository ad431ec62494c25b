//! `discover`, and `classify` and `learn` with a model of scans.

use anyhow::Result;
use objdisc::scans::{self, Model, Params};

use super::scan_run::Run;
use super::{Use, note_idle};
use crate::args::{Apply, Discover, Scene};
use crate::mismatch;
use crate::output::MODEL;
use crate::terminal::watch;

pub fn discover(args: &Discover, seed: u64) -> Result<()> {
    let Discover { classes, segmented, method, paper, scale, support, alpha, beta, .. } = *args;
    let Scene { plane_tolerance, gap, .. } = args.scene;
    let up = args.scene.axis();
    #[rustfmt::skip]
    let params = Params {
        classes, up, segmented, method, paper, seed, scale, plane_tolerance, gap, support, alpha, beta,
    };
    note_idle_cutting(&args.scene, segmented);
    let run = Run::start(
        &args.files,
        &args.reading,
        &args.scene,
        args.truth.as_ref(),
        &args.labels.labels,
        params,
    )?;
    let labels = run.labels()?;
    let found = watch("Discovering", |progress| {
        scans::discover_labeled(&run.scans, &labels, &params, progress)
    })
    .map_err(|error| run.explain(error))?;
    run.output.write(MODEL, |path| found.model.save(path))?;
    run.finish("Classes discovered in scans", &found.model, found.objects, &found.candidates)
}

pub fn apply(args: &Apply, purpose: Use) -> Result<()> {
    let mut model = Model::load(&args.model)?;
    let saved = *model.params();
    let params = Params {
        segmented: args.segmented,
        // A whole scan has a ground of its own to go by.
        up: args.scene.axis().or(saved.up.filter(|_| args.segmented && args.scene.up.is_none())),
        plane_tolerance: args.scene.plane_tolerance.or(saved.plane_tolerance),
        gap: args.scene.gap.or(saved.gap),
        ..saved
    };
    note_idle_cutting(&args.scene, args.segmented);
    let mut run = Run::start(
        &args.files,
        &args.reading,
        &args.scene,
        args.truth.as_ref(),
        purpose.labels(),
        params,
    )?;
    run.asks &= purpose != Use::Classify;
    let classify = || watch("Classifying", |progress| model.classify_scans(&run.scans, progress));
    let misread = mismatch::looks_misread(&model, &params, &run.diameters);
    let check = |objects: &[_]| {
        mismatch::check_misread(&model, objects, run.scans.len(), purpose != Use::Classify)
    };

    if purpose == Use::Classify {
        let objects = classify()?;
        if misread {
            check(&objects)?;
        }
        model.check_unit(&run.scans).map_err(|error| run.explain(error))?;
        return run.finish("Objects recognised in scans", &model, objects, &[]);
    }
    // Once they are learnt, even wrong objects have a class.
    if misread {
        check(&classify()?)?;
    }
    let labels = run.labels()?;
    let objects = watch("Learning", |progress| model.learn_labeled(&run.scans, &labels, progress))
        .map_err(|error| run.explain(error))?;
    // The new model has all of a map's classes, but none of its objects.
    if !objdisc::map::Map::is_in(&args.model)? {
        run.output.succeed(&args.model);
    }
    run.output.write(MODEL, |path| model.save(path))?;
    run.finish("Objects learnt from scans", &model, objects, &[])
}

fn note_idle_cutting(scene: &Scene, segmented: bool) {
    if segmented {
        note_idle(&scene.cutting(), "with --segmented");
    }
}
