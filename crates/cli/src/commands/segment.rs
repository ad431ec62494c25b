use anyhow::Result;
use objdisc::geometry::{self, SceneParams};
use objdisc::{io, scans};

use crate::args::{Scene, Segment};
use crate::failure::BadUsage;
use crate::output::clouds::{self, Labels};
use crate::output::{CLOUDS, Output};
use crate::terminal::{counted, note, say};
use crate::{ground, inputs};

pub fn segment(args: &Segment, seed: u64) -> Result<()> {
    let Scene { up, plane_tolerance, gap } = args.scene;
    scans::Params { plane_tolerance, gap, ..Default::default() }.validate().map_err(BadUsage)?;
    let params = SceneParams { up, plane_tolerance, gap, seed };
    let options = inputs::read_options(&args.reading);
    let paths = inputs::clouds(&args.files, &options)?;
    let names = clouds::names(&paths);
    let output = Output::create(&args.files.out, &names, paths.iter().chain(&args.reading.color))?;

    let done = inputs::each("Segmenting", &paths, |scan, path| {
        let cloud = io::read_with(path, &options)?.cloud;
        let segments = geometry::segment(&cloud, &params)?.segments;
        let labels = Labels::of_segments(cloud.len(), segments.iter().map(|it| &it.indices[..]));
        let objection = ground::objection(scan, &cloud, up)?;
        output.write(&names[scan], |path| labels.write(path, cloud))?;
        Ok((segments.len(), objection))
    })?;
    output.commit()?;

    let (segments, objections): (Vec<_>, Vec<_>) = done.into_iter().unzip();
    ground::doubt(up, &objections).into_iter().for_each(note);
    let empty = segments.iter().filter(|&&count| count == 0).count();
    if empty > 0 {
        note(format_args!("{empty} of {} gave no segment.", counted(paths.len(), "file")));
    }
    let (scans, segments) =
        (counted(paths.len(), "scan"), counted(segments.iter().sum(), "segment"));
    say(format_args!("Cut {scans} into {segments}: {}", args.files.out.join(CLOUDS).display()));
    Ok(())
}
