use std::path::{Path, PathBuf};

use anyhow::Result;
use objdisc::UNWATCHED;
use objdisc::io;
use objdisc::map::Map;
use objdisc::scans::{self, Object, Params};
use objdisc::sim::{self, CorpusParams, Kind, RoomParams, RoomScan, Walk, WalkFrame, WalkParams};

use super::map;
use super::scan_run::Run;
use crate::answers::Answers;
use crate::args::Demo;
use crate::invocation::labeled_command;
use crate::output::{MODEL, Output};
use crate::summary;
use crate::terminal::{say, watch};
use crate::truth::Truth;

const SCANS: &str = "scans";
const MAP: &str = "map";
const FRAMES: &str = "frames";
const POSES: &str = "poses.txt";
/// The frames of the walk that are kept: every third of its first twelve seconds.
const WALK: [usize; 2] = [120, 3];

pub fn demo(Demo { out }: &Demo, seed: u64) -> Result<()> {
    discover_rooms(out, seed)?;
    map_walk(&out.join(MAP), seed)
}

fn discover_rooms(out: &Path, seed: u64) -> Result<()> {
    let corpus = CorpusParams { seed, ..CorpusParams::paper_b() };
    let mut rooms = sim::scan_corpus(&corpus)?;
    let known = rooms.len();
    let new_room = RoomParams { kinds: Kind::ALL.to_vec(), sensor: corpus.sensor, seed: !seed };
    rooms.push(sim::scan_lineup(&new_room)?);
    let params = Params { seed, ..Params::default() };
    let names = names(known);
    let paths: Vec<_> = names.iter().map(|name| out.join(name)).collect();
    let output = Output::create(out, &[&names[..], &Run::results(&paths, &params)].concat(), [])?;
    // The scans are saved for the user to try the other commands on.
    for (name, room) in names.iter().zip(&rooms) {
        output.write(name, |path| io::write_pcd(path, &room.cloud, &[]))?;
    }
    say(format_args!("Simulated {known} laser scans of rooms in {}.", out.join(SCANS).display()));

    let load = Box::new(|room: usize| Ok(rooms[room].cloud.clone()));
    let run = Run::read(paths.clone(), load, params, output)?;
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

/// The files of the scans. The last is the new one.
fn names(known: usize) -> Vec<PathBuf> {
    let known = (1..=known).map(|room| Path::new(SCANS).join(format!("room{room:02}.pcd")));
    known.chain(["new.pcd".into()]).collect()
}

fn true_kind(rooms: &[RoomScan], object: &Object) -> Option<Kind> {
    let room = &rooms[object.scan];
    Some(room.kinds[room.object_matching(&object.indices)?])
}

/// Maps a robot's walk, and saves its frames and poses for the user to try `map` on.
fn map_walk(out: &Path, seed: u64) -> Result<()> {
    let walk = Walk::new(&WalkParams { rooms: 2, people: 1, seed, ..WalkParams::default() })?;
    let frames: Vec<_> = (0..WALK[0]).step_by(WALK[1]).map(|at| walk.frame(at)).collect();
    let names: Vec<_> =
        (0..frames.len()).map(|at| Path::new(FRAMES).join(format!("{at:02}.pcd"))).collect();
    let output = Output::create(out, &[&names[..], &map::results()].concat(), [])?;
    for (name, frame) in names.iter().zip(&frames) {
        output.write(name, |path| io::write_pcd(path, &frame.cloud, &[]))?;
    }
    let poses: String = frames.iter().map(tum_line).collect();
    output
        .write(POSES, |path| io::write_atomically(path, |file| file.write_all(poses.as_bytes())))?;
    let [folder, poses] = [FRAMES, POSES].map(|name| out.join(name).display().to_string());
    say(format_args!("\nSimulated a robot that drives through two rooms, in {folder}."));

    let frames = map::Frames {
        paths: names.iter().map(|name| out.join(name)).collect(),
        poses: frames.iter().map(|frame| frame.pose).collect(),
        times: frames.iter().map(|frame| frame.time).collect(),
        notes: Vec::new(),
        load: Box::new(|at| Ok(frames[at].cloud.clone())),
    };
    let run = map::Run::observe(Map::new(Params { seed, ..Params::default() }), frames, out)?;
    let (mut report, subject) = map::write_results(run, &Answers::default(), &[], &output)?;
    report.next_command =
        labeled_command(["map", &folder, "--poses", &poses].map(String::from).to_vec());
    summary::publish(&report, &subject, output)
}

fn tum_line(WalkFrame { pose, time, .. }: &WalkFrame) -> String {
    let (place, turn) = (pose.translation, pose.rotation);
    let numbers = [*time, place.x, place.y, place.z, turn.i, turn.j, turn.k, turn.w];
    numbers.map(|number| number.to_string()).join(" ") + "\n"
}
