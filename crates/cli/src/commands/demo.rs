use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use objdisc::UNWATCHED;
use objdisc::io::{self, ReadOptions};
use objdisc::scans::{self, Object, Params};
use objdisc::sim::{self, CorpusParams, Kind, RoomParams, RoomScan};

use super::scans::Run;
use crate::args::Demo;
use crate::output::MODEL;
use crate::terminal::{say, watch};
use crate::truth::Truth;

pub fn demo(Demo { out }: &Demo, seed: u64) -> Result<()> {
    let corpus = CorpusParams { seed, ..CorpusParams::paper_b() };
    let mut rooms = sim::scan_corpus(&corpus)?;
    let known = rooms.len();
    let new_room = RoomParams { kinds: Kind::ALL.to_vec(), sensor: corpus.sensor, seed: !seed };
    rooms.push(sim::scan_lineup(&new_room)?);
    let paths = save(&rooms, out)?;
    say(format_args!("Simulated {known} laser scans of rooms in {}.", out.join("scans").display()));

    let params = Params { seed, ..Params::default() };
    let run = Run::read(paths.clone(), ReadOptions::default(), Truth::default(), params, out)?;
    let (old, new) = run.scans.split_at(known);
    let mut found = watch("Discovering", |progress| scans::discover_scans(old, &params, progress))?;
    run.output.write(MODEL, |path| found.model.save(path))?;

    say(format_args!("With the classes found there, in {}:", paths[known].display()));
    for object in found.model.classify_scans(new, UNWATCHED)? {
        let object = Object { scan: known, ..object };
        if let Some(kind) = true_kind(&rooms, &object) {
            let class = object.class.map_or("unknown".to_owned(), |class| format!("class {class}"));
            say(format_args!("  the {kind} is {class}, confidence {:.2}", object.confidence));
        }
        found.objects.push(object);
    }

    let label = |object: &Object| {
        Some(((object.scan, object.segment), true_kind(&rooms, object)?.to_string()))
    };
    let run = run.with_truth(Truth(found.objects.iter().filter_map(label).collect()));
    run.finish(
        "Classes discovered in simulated rooms",
        &found.model,
        found.objects,
        &found.candidates,
    )
}

/// Writes the scans for the user to try the other commands on. The last is the new one.
fn save(rooms: &[RoomScan], out: &Path) -> Result<Vec<PathBuf>> {
    let folder = out.join("scans");
    fs::create_dir_all(&folder).with_context(|| format!("cannot write {}", folder.display()))?;
    let known = (1..rooms.len()).map(|room| folder.join(format!("room{room:02}.pcd")));
    let paths: Vec<_> = known.chain([out.join("new.pcd")]).collect();
    paths.iter().zip(rooms).try_for_each(|(path, room)| io::write_pcd(path, &room.cloud, &[]))?;
    Ok(paths)
}

fn true_kind(rooms: &[RoomScan], object: &Object) -> Option<Kind> {
    let room = &rooms[object.scan];
    Some(room.kinds[room.object_matching(&object.indices)?])
}
