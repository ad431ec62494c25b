//! Discovery among objects that are already cut out.

use std::convert::identity;
use std::time::Instant;

use objdisc::scans::{Method, Params};
use objdisc::{Axis, Cloud};
use objdisc_benches::Result;
use objdisc_benches::table::{header, mean, row};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::sets::{SEEDS, Set, header_of_sets, least, range, rebuilt, row_of_sets, shuffled};

/// The accuracy and the number of classes.
fn run(set: &Set, given: bool, seed: u64) -> Result<(f64, usize)> {
    let found = set.discover(given, seed)?;
    Ok((set.accuracy(&found.objects)?, found.model.catalogue().classes()))
}

pub fn defaults() -> Result<()> {
    header_of_sets("Accuracy");
    let sets = Set::all()?;
    for (name, given) in [("K given", true), ("no K", false)] {
        let of_set = |set| SEEDS.map(|seed| run(set, given, seed)).collect::<Result<Vec<_>>>();
        let mut runs = sets.iter().map(of_set).collect::<Result<Vec<_>>>()?;
        let each = |sum_up: fn(Vec<f64>) -> f64| -> Vec<f64> {
            runs.iter().map(|runs| sum_up(runs.iter().map(|run| run.0).collect())).collect()
        };
        row_of_sets(&format!("{name}, mean"), &each(mean));
        row_of_sets(&format!("{name}, each set's worst seed"), &each(least));
        let of_seed = |seed: u64| runs.iter().map(|runs| runs[seed as usize].0).collect::<Vec<_>>();
        let worst = SEEDS.map(of_seed).min_by(|a, b| mean(a.clone()).total_cmp(&mean(b.clone())));
        row_of_sets(&format!("{name}, worst seed"), &worst.unwrap_or_default());
        if !given {
            row("classes found", runs.iter().map(|runs| range(runs.iter().map(|run| run.1))));
            for (set, runs) in sets.iter().zip(&mut runs) {
                runs.extend([
                    run(&reordered(set, 0)?, given, 0)?,
                    run(&reordered(set, 1)?, given, 0)?,
                ]);
            }
            let counts = runs.iter().map(|runs| range(runs.iter().map(|run| run.1)));
            row("and with files and points shuffled", counts);
        }
    }
    Ok(())
}

fn reordered(set: &Set, seed: u64) -> Result<Set> {
    let shuffle = |cloud: &Cloud| rebuilt(cloud, &shuffled(cloud.len(), seed), identity);
    let clouds = set.clouds.iter().map(shuffle).collect::<Result<_>>()?;
    Ok(Set::new(clouds, set.labels.clone(), set.params.up)?
        .select(shuffled(set.labels.len(), seed)))
}

pub fn methods() -> Result<()> {
    header_of_sets("K given, seed 0");
    let sets = Set::all()?;
    let report = |name: &str, change: &dyn Fn(&Set) -> Result<Set>| -> Result<()> {
        let scores = sets.iter().map(|set| Ok(run(&change(set)?, true, 0)?.0));
        row_of_sets(name, &scores.collect::<Result<Vec<_>>>()?);
        Ok(())
    };
    for method in [Method::Rank, Method::Lda, Method::Growing, Method::Hierarchy, Method::Manifold]
    {
        let change = |set: &Set| Ok(Set { params: Params { method, ..set.params }, ..set.clone() });
        report(&format!("{method:?}").to_lowercase(), &change)?;
    }
    report("no up", &|set| Set::new(set.clouds.clone(), set.labels.clone(), None))?;
    report("no colour or intensity", &|set| {
        let clouds = set.clouds.iter().map(|cloud| cloud.positions().collect()).collect();
        Set::new(clouds, set.labels.clone(), set.params.up)
    })
}

/// Copies of some objects, each turned about z and with up to `noise` on every coordinate.
fn with_copies(set: &Set, objects: impl Iterator<Item = usize>, noise: f64) -> Result<Set> {
    let (mut clouds, mut labels) = (set.clouds.clone(), set.labels.clone());
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    for object in objects {
        let (sin, cos) = rng.random_range(0.0..std::f64::consts::TAU).sin_cos();
        let cloud = &set.clouds[object];
        clouds.push(rebuilt(cloud, &Vec::from_iter(0..cloud.len()), |[x, y, z]| {
            [cos * x - sin * y, sin * x + cos * y, z].map(|at| at + rng.random_range(-noise..noise))
        })?);
        labels.push(set.labels[object].clone());
    }
    Set::new(clouds, labels, set.params.up)
}

pub fn copies_and_rare_kinds() -> Result<()> {
    header(&["No K", "Objects", "Classes", "Accuracy on the originals"]);
    for (name, up) in [("sydney", Axis::NegZ), ("dales", Axis::Z)] {
        let set = Set::read(name, Some(up))?;
        let count = set.labels.len();
        for (case, copied, times) in
            [("alone", 0, 0), ("20 of a tenth", count / 10, 20), ("5 of all", count, 5)]
        {
            let all = with_copies(&set, (0..copied * times).map(|at| at % copied), 0.015)?;
            let found = all.discover(false, 0)?;
            let counts =
                [all.labels.len(), found.model.catalogue().classes()].map(|at| at.to_string());
            let accuracy = format!("{:.2}", set.accuracy(&found.objects[..count])?);
            row(&format!("{name}, {case}"), counts.into_iter().chain([accuracy]));
        }
    }
    println!();
    header(&["Eight of one kind among thousands", "Objects", "Classes", "Its F1"]);
    let set = Set::read("dales", Some(Axis::Z))?;
    for rare in set.kinds() {
        let common: Vec<_> = (0..set.labels.len()).filter(|&at| set.labels[at] != rare).collect();
        let few: Vec<_> =
            (0..set.labels.len()).filter(|&at| set.labels[at] == rare).take(8).collect();
        let all = with_copies(&set, common.iter().copied().cycle().take(4000), 0.15)?;
        let all = all.filter(|at, label| label != rare || few.contains(&at));
        let found = all.discover(false, 0)?;
        let f1 = |class| {
            let members =
                found.objects.iter().filter(|object| object.class.is_some_and(|of| of.0 == class));
            let hits = members.clone().filter(|object| all.labels[object.scan] == rare).count();
            2.0 * hits as f64 / (members.count() + few.len()) as f64
        };
        let classes = found.model.catalogue().classes();
        let best = (0..classes).map(f1).fold(0.0, f64::max);
        row(rare, [all.labels.len().to_string(), classes.to_string(), format!("{best:.2}")]);
    }
    Ok(())
}

pub fn large() -> Result<()> {
    header(&["Noisy copies of sydney", "Accuracy, K given", "Seconds from samples to classes"]);
    let once = Set::read("sydney", Some(Axis::NegZ))?;
    let count = once.labels.len();
    for copies in [4, 49] {
        let set = with_copies(&once, (0..copies * count).map(|at| at % count), 0.02)?;
        let start = Instant::now();
        let (accuracy, _) = run(&set, true, 0)?;
        let seconds = start.elapsed().as_secs_f64();
        row(&set.labels.len().to_string(), [accuracy, seconds].map(|value| format!("{value:.2}")));
    }
    Ok(())
}
