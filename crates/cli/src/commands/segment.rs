use anyhow::Result;
use objdisc::geometry::{self, SceneParams};
use objdisc::scans;

use crate::args::{Scene, Segment};
use crate::failure::BadUsage;
use crate::inputs;
use crate::output::clouds::{self, Labels};
use crate::output::{CLOUDS, Output};
use crate::sources::Sources;
use crate::terminal::{counted, note, say};

pub fn segment(args: &Segment, seed: u64) -> Result<()> {
    let Scene { plane_tolerance, gap, .. } = args.scene;
    scans::Params { plane_tolerance, gap, ..Default::default() }.validate().map_err(BadUsage)?;
    let params = SceneParams { up: args.scene.axis(), plane_tolerance, gap, seed };
    let sources = Sources::find(&args.files, &args.reading)?;
    sources.notes.iter().for_each(note);
    let paths = &sources.paths;
    let names = clouds::names(paths);
    let output =
        Output::create(&args.files.out, &names, sources.files().chain(&args.reading.color))?;

    let segments = inputs::each("Segmenting", paths, |scan, path| {
        let cloud = args.scene.annotate(sources.load_placed(scan)?)?;
        let geometry::Scene { segments, roles, .. } = geometry::segment(&cloud, &params)?;
        let labels = Labels::of_segments(&roles, segments.iter().map(|it| &it.indices[..]));
        output.write(&names[scan], |result| labels.write(result, path, cloud))?;
        Ok(segments.len())
    })?;
    output.commit()?;

    let empty = segments.iter().filter(|&&count| count == 0).count();
    if empty > 0 {
        note(format_args!("{empty} of {} gave no segment.", counted(paths.len(), "file")));
    }
    let (scans, segments) =
        (counted(paths.len(), "scan"), counted(segments.iter().sum(), "segment"));
    say(format_args!("Cut {scans} into {segments}: {}", args.files.out.join(CLOUDS).display()));
    Ok(())
}
