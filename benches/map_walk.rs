//! A simulated robot patrols furnished rooms: the time of a frame, the memory, and the map.
//!
//! `cargo bench --bench map_walk -- [FRAMES] [ROOMS] [DRIFT]`; by default 10,000 frames in 6 rooms.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Instant;

use objdisc::geometry::quantile;
use objdisc::map::{InstanceId, Map, Params, Seen};
use objdisc::sim::{Kind, Walk, WalkFrame, WalkParams};
use objdisc::{ClassId, UNWATCHED};

/// The frames around frame 100, and at the end, whose median time is compared.
const WINDOW: usize = 100;
/// One frame in this many is also given to `classify`.
const COMPARED: usize = 10;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let numbers: Vec<f32> = std::env::args().filter_map(|it| it.parse().ok()).collect();
    let number = |at: usize, default: f32| numbers.get(at).copied().unwrap_or(default);
    let (frames, rooms) = (number(0, 10_000.0) as usize, number(1, 6.0) as usize);
    let chair_fetched_at = Some(frames as f64 / 40.0);
    let walk = Walk::new(&WalkParams {
        rooms,
        people: rooms / 2,
        chair_fetched_at,
        drift: number(2, 0.02),
        seed: 0,
    })?;

    let (mut map, mut tally) = (Map::new(Params::default()), Tally::default());
    let (mut times, mut ratios) = (Vec::new(), Vec::new());
    for at in 0..frames {
        let frame = walk.frame(at);
        let (seen, time) = timed(|| map.observe(&frame.cloud, frame.pose, frame.time));
        times.push(time);
        if let Some(model) = map.model().filter(|_| at % COMPARED == 0) {
            ratios.push(time / timed(|| model.classify(&frame.cloud)).1);
        }
        tally.add(&frame, &seen?);
    }
    map.find_classes(UNWATCHED)?;

    let share = |values: &[f32], share| quantile(values.iter().copied(), share).unwrap_or(f32::NAN);
    let (early, late) = (
        &times[(WINDOW / 2).min(frames)..(3 * WINDOW / 2).min(frames)],
        &times[frames.saturating_sub(WINDOW)..],
    );
    println!(
        "frame, ms: median {:.2}, 99th percentile {:.2}",
        share(&times, 0.5),
        share(&times, 0.99)
    );
    println!("  around frame 100 {:.2}, at the end {:.2}", share(early, 0.5), share(late, 0.5));
    println!(
        "  against classify: median {:.2}, 99th percentile {:.2}",
        share(&ratios, 0.5),
        share(&ratios, 0.99)
    );
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    status.lines().filter(|line| line.starts_with("VmHWM")).for_each(|line| println!("{line}"));
    tally.print(&walk, &map);
    Ok(())
}

fn timed<T>(job: impl FnOnce() -> T) -> (T, f32) {
    let start = Instant::now();
    (job(), start.elapsed().as_secs_f32() * 1e3)
}

#[derive(Default)]
struct Tally {
    /// The confirmed instances that each true object was seen as.
    instances: BTreeMap<u32, BTreeSet<InstanceId>>,
    classes: BTreeMap<InstanceId, Option<ClassId>>,
    steps: usize,
    changes: usize,
}

impl Tally {
    fn add(&mut self, frame: &WalkFrame, seen: &[Seen]) {
        let mut sizes = BTreeMap::<u32, usize>::new();
        frame.object_of.iter().flatten().for_each(|&object| *sizes.entry(object).or_default() += 1);
        for seen in seen.iter().filter(|seen| seen.confirmed) {
            let truths = seen.indices.iter().map(|&index| frame.object_of[index as usize]);
            if let Some(object) = frame.object_of[seen.indices[seen.indices.len() / 2] as usize] {
                let shared = truths.filter(|&it| it == Some(object)).count();
                if shared >= 20 && 3 * shared > sizes[&object] + seen.indices.len() {
                    self.instances.entry(object).or_default().insert(seen.instance);
                }
            }
            if let Some(before) = self.classes.insert(seen.instance, seen.class) {
                self.steps += 1;
                self.changes += usize::from(before != seen.class);
            }
        }
    }

    fn print(&self, walk: &Walk, map: &Map) {
        let kinds = walk.kinds();
        let truth = walk.places(map.time()).iter().flatten().count();
        let people = kinds.iter().filter(|&&kind| kind == Kind::Person).count() - 1;
        let count = |gone, moving| {
            map.objects().filter(|it| (it.gone, it.moving) == (gone, moving)).count()
        };
        println!("standing objects: {} of {}", count(false, false), truth - people);
        println!("moving objects in sight: {}, of {people} in the building", count(false, true));
        println!("gone: {} that stood, {} that moved", count(true, false), count(true, true));
        for is_person in [false, true] {
            let own = self
                .instances
                .iter()
                .filter(|it| (kinds[*it.0 as usize] == Kind::Person) == is_person);
            let mean = own.clone().map(|it| it.1.len()).sum::<usize>() as f32 / own.count() as f32;
            println!(
                "numbers for {}: {mean:.2}",
                if is_person { "a person" } else { "a piece of furniture" }
            );
        }
        let chair =
            self.instances.get(&0).into_iter().flatten().filter_map(|&it| map.current_instance(it));
        let chair: BTreeSet<_> = chair.collect();
        println!(
            "the chair is gone: {}",
            map.objects().all(|it| it.gone || !chair.contains(&it.instance))
        );
        println!(
            "an object's class changes in {:.2}% of steps",
            100.0 * self.changes as f32 / self.steps as f32
        );
    }
}
