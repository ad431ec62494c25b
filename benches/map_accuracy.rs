//! Maps of real sequences: whether each object keeps one number and one class, and what a frame
//! costs beside `classify`.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Instant;

use objdisc::geometry::nalgebra::Isometry3;
use objdisc::geometry::quantile;
use objdisc::io::{self, Recording, RecordingOptions};
use objdisc::map::{Frame, InstanceId, Map, Params, Seen, Sighting};
use objdisc::{Cloud, UNWATCHED};
use objdisc_benches::marked::{self, Marked};
use objdisc_benches::{Result, data_dir};

/// An object with fewer points in a frame is a glimpse, and is not scored there.
const SMALLEST_OBJECT: usize = 50;

/// A frame, with each point's true object or zero.
struct Labeled {
    cloud: Cloud,
    pose: Isometry3<f64>,
    truth: Vec<usize>,
}

fn main() -> Result<()> {
    println!(
        "| Set | Association | Live | Instances an object | Class changes | ms | Against classify |"
    );
    for set in ["scans/drive07", "frames/kitchen", "frames/desk"] {
        run(set, &load(set)?)?;
    }
    let recording =
        Recording::open(data_dir().join("bags/vlp16_room"), &RecordingOptions::default())?;
    let (mut map, mut counts) = (Map::new(Params::default()), Vec::new());
    for at in 0..recording.frames() {
        map.observe(&recording.read(at)?.cloud, Isometry3::identity(), recording.time(at))?;
        counts.push(map.objects().count());
    }
    println!("Objects after each frame of a standing sensor: {counts:?}");
    Ok(())
}

fn load(set: &str) -> Result<Vec<Labeled>> {
    let poses = io::read_poses(data_dir().join(set).with_extension("poses.txt"))?.poses;
    let posed = |(Marked { cloud, truth, .. }, pose)| Labeled { cloud, pose, truth };
    Ok(marked::read(set)?.into_iter().zip(poses).map(posed).collect())
}

fn run(set: &str, frames: &[Labeled]) -> Result<()> {
    let frame = |at: usize| Frame {
        cloud: &frames[at].cloud,
        pose: frames[at].pose,
        time: 0.1 * at as f64,
    };
    let mut map = Map::new(Params::default());
    let seen = (0..frames.len()).map(frame).map(|it| map.observe(it.cloud, it.pose, it.time));
    let seen = seen.collect::<std::result::Result<Vec<_>, _>>()?;
    let sighting = |it: &Seen| Sighting { instance: it.instance, indices: it.indices.clone() };
    let live: Vec<Vec<_>> = seen.iter().map(|seen| seen.iter().map(sighting).collect()).collect();
    let finished = (0..frames.len()).map(|at| map.relabel(&frame(at), &live[at]));
    let (association, instances) =
        score(frames, &finished.collect::<std::result::Result<Vec<_>, _>>()?);

    // A replay would wait for the thread that finds classes, so the timed map has them already.
    let start = Instant::now();
    let objects = map.find_classes(UNWATCHED)?.objects.len();
    eprintln!("The classes of {objects} objects took {:.0?}.", start.elapsed());
    let model = map.model().ok_or("no classes")?;
    let (mut timed, mut times, mut ratios) = (Map::with_model(model.clone()), vec![], vec![]);
    for Frame { cloud, pose, time } in (0..frames.len()).map(frame) {
        let start = Instant::now();
        timed.observe(cloud, pose, time)?;
        let observing = start.elapsed();
        model.classify(cloud)?;
        times.push(observing.as_secs_f32() * 1e3);
        ratios.push(observing.div_duration_f32(start.elapsed() - observing));
    }
    let [times, ratios] = [times, ratios]
        .map(|all| [0.5, 0.99].map(|share| quantile(all.clone(), share).unwrap_or(f32::NAN)));
    let (live, changes) = (score(frames, &live).0, 100.0 * class_changes(&seen));
    println!(
        "| {set} | {association:.3} | {live:.3} | {instances:.2} | {changes:.1}% | {times:.1?} | {ratios:.2?} |"
    );
    Ok(())
}

/// The share of the steps after an object's first class in which it changes.
fn class_changes(frames: &[Vec<Seen>]) -> f32 {
    let (mut last, mut steps, mut changes) = (BTreeMap::new(), 0.0, 0.0);
    for seen in frames.iter().flatten() {
        if let Some(before @ Some(_)) = last.insert(seen.instance, seen.class) {
            (steps, changes) = (steps + 1.0, changes + f32::from(before != seen.class));
        }
    }
    changes / steps
}

/// The association score of Aygün et al. (2021), and the numbers that a found object has.
fn score(frames: &[Labeled], sightings: &[Vec<Sighting>]) -> (f32, f32) {
    let (mut sizes, mut instance_sizes) =
        (BTreeMap::<usize, f32>::new(), BTreeMap::<InstanceId, f32>::new());
    let (mut shared, mut found) = (BTreeMap::<_, f32>::new(), BTreeSet::new());
    for (Labeled { truth, .. }, sightings) in frames.iter().zip(sightings) {
        let mut scored = counts(truth.iter().copied());
        scored.retain(|&object, size| object == 0 || *size >= SMALLEST_OBJECT);
        scored
            .range(1..)
            .for_each(|(&object, &size)| *sizes.entry(object).or_default() += size as f32);
        for Sighting { instance, indices } in sightings {
            for (object, count) in counts(indices.iter().map(|&index| truth[index as usize])) {
                let Some(size) = scored.get(&object) else { continue };
                *instance_sizes.entry(*instance).or_default() += count as f32;
                if object > 0 {
                    *shared.entry((object, *instance)).or_default() += count as f32;
                    found.extend((3 * count > size + indices.len()).then_some((object, *instance)));
                }
            }
        }
    }
    let terms = shared.iter().map(|((object, instance), both)| {
        both * both / (sizes[object] + instance_sizes[instance] - both) / sizes[object]
    });
    let objects = counts(found.iter().map(|pair| pair.0)).len();
    (terms.sum::<f32>() / sizes.len() as f32, found.len() as f32 / objects as f32)
}

fn counts(items: impl Iterator<Item = usize>) -> BTreeMap<usize, usize> {
    let mut counts = BTreeMap::new();
    items.for_each(|item| *counts.entry(item).or_default() += 1);
    counts
}
