//! How well the view pipeline does with its defaults, as Markdown tables.
//!
//! `cargo bench --bench view_accuracy [-- SECTION...]`

use std::collections::BTreeMap;

use objdisc::UNWATCHED;
use objdisc::eval::{Agreement, agreement};
use objdisc::manifold::{self, Whitening};
use objdisc::signature::{Part, Recipe, Signature};
use objdisc::sim::TurntableParams;
use objdisc::views::{Described, Discovery, Distance, Method, Params, discover_described};
use objdisc_benches::views::{Shot, classes, distinct, on_black, read_set, simulate, stripped};
use objdisc_benches::{Result, run_sections, table};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

type Label = fn(&Shot) -> &str;

/// The random subsets behind each mean.
const DRAWS: u64 = 5;

/// A set of views, what is to be found in it, and how that is scored.
struct Task<'a> {
    name: &'static str,
    /// With the standard signature.
    samples: &'a [Sample<'a>],
    label: Label,
    score: fn(&Agreement) -> f64,
}

/// A view's ground truth and its signature.
type Sample<'a> = (&'a Shot, Signature);

impl<'a> Task<'a> {
    fn truth(&self, samples: &[Sample<'a>]) -> Vec<&'a str> {
        samples.iter().map(|(shot, _)| (self.label)(shot)).collect()
    }

    /// Discovery with the true number of classes.
    fn discover(&self, samples: &[Sample<'a>], params: Params) -> Result<Discovery> {
        let params = Params { classes: Some(distinct(self.truth(samples)).len()), ..params };
        Ok(discover_described(&described(samples), &params, UNWATCHED)?)
    }

    fn agreement(&self, samples: &[Sample<'a>], params: Params) -> Result<Agreement> {
        Ok(agreement(&self.truth(samples), &classes(&self.discover(samples, params)?.objects))?)
    }

    fn scored(&self, samples: &[Sample<'a>]) -> Result<f64> {
        Ok((self.score)(&self.agreement(samples, Params::default())?))
    }
}

fn main() -> Result<()> {
    run_sections(&[
        ("defaults", || tabulate(defaults)),
        ("count", || tabulate(count)),
        ("methods", || tabulate(methods)),
        ("subsets", || tabulate(subsets)),
        ("lacking", || tabulate(lacking)),
        ("parts", || tabulate(parts)),
        ("colorless", || tabulate(parts_without_color)),
        ("stages", || tabulate(stages)),
        ("recognition", || tabulate(recognition)),
    ])
}

/// Prints a table with a column for each task.
fn tabulate(rows: fn(&[Task]) -> Result<()>) -> Result<()> {
    let (coil, washington, eth) =
        (read_set("coil20")?, read_set("washington")?, read_set("eth80")?);
    let simulated = simulate(&TurntableParams { objects: 18, ..Default::default() })?;
    let [coil, washington, eth, simulated] =
        [&coil, &washington, &eth, &simulated].map(|shots| describe(shots, Recipe::Standard));
    let (coil, washington, eth, simulated) = (coil?, washington?, eth?, simulated?);
    let (objects, categories): (Label, Label) = (|shot| &shot.object, |shot| &shot.category);
    let accuracy = |scores: &Agreement| scores.accuracy;
    let tasks = [
        Task { name: "COIL-20", samples: &coil, label: objects, score: accuracy },
        Task {
            name: "Washington (NMI)",
            samples: &washington,
            label: objects,
            score: |scores| scores.nmi,
        },
        Task { name: "ETH-80 objects", samples: &eth, label: objects, score: accuracy },
        Task { name: "ETH-80 categories", samples: &eth, label: categories, score: accuracy },
        Task { name: "Simulated objects", samples: &simulated, label: objects, score: accuracy },
    ];
    table::header(&[&[""], &tasks.each_ref().map(|task| task.name)[..]].concat());
    rows(&tasks)
}

fn row(name: &str, tasks: &[Task], cell: impl Fn(&Task) -> Result<String>) -> Result<()> {
    table::row(name, tasks.iter().map(cell).collect::<Result<Vec<_>>>()?);
    Ok(())
}

fn describe<'a>(
    shots: impl IntoIterator<Item = &'a Shot>,
    recipe: Recipe,
) -> Result<Vec<Sample<'a>>> {
    shots.into_iter().map(|shot| Ok((shot, Signature::new(&shot.view, recipe)?))).collect()
}

fn described(samples: &[Sample]) -> Vec<Described> {
    samples.iter().map(|(_, signature)| signature.clone().into()).collect()
}

fn defaults(tasks: &[Task]) -> Result<()> {
    row("accuracy / NMI", tasks, |task| {
        let scores = task.agreement(task.samples, Params::default())?;
        Ok(format!("{:.3} / {:.3}", scores.accuracy, scores.nmi))
    })
}

fn count(tasks: &[Task]) -> Result<()> {
    let shares = [
        ("all", 1.0, 1.0),
        ("25% of the objects", 0.25, 1.0),
        ("25% of the views", 1.0, 0.25),
        ("half the objects, 12% of the views", 0.5, 0.12),
    ];
    shares.into_iter().try_for_each(|(name, objects, views)| {
        row(&format!("{name}: NMI, purity (clusters of true)"), tasks, |task| {
            let samples = subset(task.samples, objects, views, 0);
            let found = discover_described(&described(&samples), &Params::default(), UNWATCHED)?;
            let truth = task.truth(&samples);
            let Agreement { nmi, purity, clusters, .. } =
                agreement(&truth, &classes(&found.objects))?;
            Ok(format!("{nmi:.3}, {purity:.3} ({clusters} of {})", distinct(truth).len()))
        })
    })
}

fn methods(tasks: &[Task]) -> Result<()> {
    let variants = [
        ("k-means", Method::KMeans, None),
        ("hierarchy", Method::Hierarchy, None),
        ("manifold, L1", Method::Manifold, Some(Distance::L1)),
        ("manifold, CEMD on the slides' signature", Method::Manifold, Some(Distance::Cemd)),
    ];
    variants.into_iter().try_for_each(|(name, method, distance)| {
        let recipe =
            if distance == Some(Distance::Cemd) { Recipe::Published } else { Recipe::Standard };
        row(name, tasks, |task| {
            let params = Params { method, distance, ..Params::default() };
            Ok(format!(
                "{:.3}",
                (task.score)(&task.agreement(
                    &describe(task.samples.iter().map(|sample| sample.0), recipe)?,
                    params
                )?)
            ))
        })
    })
}

/// A random share of the objects, and of each one's views.
fn subset<'a>(samples: &[Sample<'a>], objects: f32, views: f32, seed: u64) -> Vec<Sample<'a>> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut by_object = BTreeMap::<&str, Vec<Sample>>::new();
    samples
        .iter()
        .for_each(|sample| by_object.entry(&sample.0.object).or_default().push(sample.clone()));
    let mut groups: Vec<_> = by_object.into_values().collect();
    groups.shuffle(&mut random);
    groups.truncate((groups.len() as f32 * objects).round() as usize);
    for group in &mut groups {
        group.shuffle(&mut random);
        group.truncate((group.len() as f32 * views).round() as usize);
    }
    groups.concat()
}

fn subsets(tasks: &[Task]) -> Result<()> {
    let shares = [
        ("70% of the objects", 0.7, 1.0),
        ("70% of the views", 1.0, 0.7),
        ("25% of the views", 1.0, 0.25),
    ];
    shares.into_iter().try_for_each(|(name, objects, views)| {
        row(&format!("{name}: mean (worst)"), tasks, |task| {
            let samples = task.samples;
            let scores = (0..DRAWS).map(|seed| task.scored(&subset(samples, objects, views, seed)));
            let scores: Vec<f64> = scores.collect::<Result<_>>()?;
            Ok(format!("{} ({})", table::mean_cell(scores.clone()), table::least_cell(scores)))
        })
    })
}

fn lacking(tasks: &[Task]) -> Result<()> {
    // Which of colour, depth and mask are kept, in every how many views.
    let cases = [
        ("no depth", [true, false, true], 1),
        ("no depth in half", [true, false, true], 2),
        ("no colour", [false, true, true], 1),
        ("no colour in half", [false, true, true], 2),
        ("no mask", [true, true, false], 1),
        ("no mask in half", [true, true, false], 2),
    ];
    cases.into_iter().try_for_each(|(name, [color, depth, mask], every)| {
        row(name, tasks, |task| {
            let first = &task.samples[0].0.view;
            let less = stripped(first, color, depth, mask)?;
            if less == *first || Signature::new(&less, Recipe::Standard).is_err() {
                return Ok("-".into());
            }
            let mut samples = task.samples.to_vec();
            for (shot, signature) in samples.iter_mut().step_by(every) {
                *signature =
                    Signature::new(&stripped(&shot.view, color, depth, mask)?, Recipe::Standard)?;
            }
            Ok(format!("{:.3}", task.scored(&samples)?))
        })
    })
}

/// The whole set and two subsets of it, because one merge that goes another way moves a single
/// score by more than most parts do.
fn steadied<'a>(
    samples: &[Sample<'a>],
    score: impl Fn(&[Sample<'a>]) -> Result<f64>,
) -> Result<String> {
    let shares = [(1.0, 1.0), (0.7, 1.0), (1.0, 0.7)];
    let scores = shares.map(|(objects, views)| score(&subset(samples, objects, views, 0)));
    Ok(table::mean_cell(scores.into_iter().collect::<Result<Vec<_>>>()?))
}

fn parts(tasks: &[Task]) -> Result<()> {
    row("everything", tasks, |task| steadied(task.samples, |some| task.scored(some)))?;
    for (part, _) in Recipe::Standard.parts() {
        row(&format!("without {part:?}"), tasks, |task| {
            let samples = task.samples;
            if !samples[0].1.has(part) {
                return Ok("-".into());
            }
            let samples: Vec<_> =
                samples.iter().map(|(shot, all)| (*shot, all.clone().without(part))).collect();
            steadied(&samples, |some| task.scored(some))
        })?;
    }
    Ok(())
}

/// Colour hides what the other parts add.
fn parts_without_color(tasks: &[Task]) -> Result<()> {
    let colorless = |task: &Task<'_>| -> Result<Vec<Signature>> {
        let describe = |(shot, _): &Sample| {
            Ok(Signature::new(&stripped(&shot.view, false, true, true)?, Recipe::Standard)?)
        };
        task.samples.iter().map(describe).collect()
    };
    let left_out = [Part::Curvature, Part::Profile, Part::Size, Part::Relief, Part::ApparentSize];
    for part in [None].into_iter().chain(left_out.map(Some)) {
        row(
            &part.map_or("everything".into(), |part| format!("without {part:?}")),
            tasks,
            |task| {
                let has = |all: &Vec<Signature>| part.is_none_or(|part| all[0].has(part));
                let Some(signatures) = colorless(task).ok().filter(has) else {
                    return Ok("-".into());
                };
                let reduced = signatures
                    .into_iter()
                    .map(|all| part.into_iter().fold(all, Signature::without));
                let samples: Vec<_> =
                    task.samples.iter().map(|sample| sample.0).zip(reduced).collect();
                steadied(&samples, |some| task.scored(some))
            },
        )?;
    }
    Ok(())
}

fn stages(tasks: &[Task]) -> Result<()> {
    let steps = [("links alone", false), ("links alone, whitened", true)];
    for (name, whiten) in steps {
        row(name, tasks, |task| steadied(task.samples, |some| by_links(task, some, whiten)))?;
    }
    row("everything but the correction of light", tasks, |task| {
        let on_black =
            |(shot, _): &Sample<'_>| Ok(Signature::new(&on_black(&shot.view)?, Recipe::Standard)?);
        let signatures: Vec<_> = task.samples.iter().map(on_black).collect::<Result<_>>()?;
        let samples: Vec<_> = task.samples.iter().map(|sample| sample.0).zip(signatures).collect();
        steadied(&samples, |some| task.scored(some))
    })?;
    row("everything", tasks, |task| steadied(task.samples, |some| task.scored(some)))
}

/// The score of the general clusterer on the steady part of the signature.
fn by_links<'a>(task: &Task<'a>, samples: &[Sample<'a>], whiten: bool) -> Result<f64> {
    let width = Recipe::Standard.steady_width();
    let mut rows: Vec<f32> =
        samples.iter().flat_map(|sample| &sample.1.values()[..width]).copied().collect();
    if whiten {
        rows = Whitening::along_manifolds(&rows, width, 0, UNWATCHED)?.apply(&rows)?;
    }
    let truth = task.truth(samples);
    let params =
        manifold::Params { clusters: Some(distinct(truth.clone()).len()), ..Default::default() };
    let labels: Vec<_> =
        manifold::cluster(&rows, width, &params)?.labels.into_iter().map(Some).collect();
    Ok((task.score)(&agreement(&truth, &labels)?))
}

fn recognition(tasks: &[Task]) -> Result<()> {
    row("accuracy on half the views / on the other half", tasks, |task| {
        let samples = subset(task.samples, 1.0, 1.0, 0);
        let [seen, unseen] =
            [0, 1].map(|first| samples[first..].iter().step_by(2).cloned().collect::<Vec<_>>());
        let found = task.discover(&seen, Params::default())?;
        let later = found.model.classify_described(&described(&unseen), UNWATCHED)?;
        let before = agreement(&task.truth(&seen), &classes(&found.objects))?;
        let after = agreement(&task.truth(&unseen), &classes(&later))?;
        Ok(format!("{:.3} / {:.3}", before.accuracy, after.accuracy))
    })?;
    row("unknown: of a class left out / of the others", tasks, |task| {
        let samples = subset(task.samples, 1.0, 1.0, 0);
        let labels = distinct(task.truth(&samples));
        let (mut unknown, mut asked) = ([0.0; 2], [0.0; 2]);
        for &left_out in labels.iter().step_by(labels.len().div_ceil(8)) {
            let known = |sample: &&Sample| (task.label)(sample.0) != left_out;
            let seen: Vec<_> = samples.iter().step_by(2).filter(known).cloned().collect();
            let unseen: Vec<_> = samples[1..].iter().step_by(2).cloned().collect();
            let model = task.discover(&seen, Params::default())?.model;
            for (object, sample) in
                model.classify_described(&described(&unseen), UNWATCHED)?.iter().zip(&unseen)
            {
                asked[usize::from(known(&sample))] += 1.0;
                unknown[usize::from(known(&sample))] += f64::from(object.class.is_none());
            }
        }
        Ok(format!("{:.2} / {:.2}", unknown[0] / asked[0], unknown[1] / asked[1]))
    })
}
