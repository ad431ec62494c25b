//! Accuracy against the number of answers, which are taken from the true labels.

use objdisc::classes::Catalogue;
use objdisc::scans::{self, Params};
use objdisc::{ClassId, UNWATCHED, views};
use objdisc_benches::Result;
use objdisc_benches::table::{header, mean, row};
use objdisc_benches::views::read_set;

use crate::scans::{Scenes, discover};
use crate::sets::{SEEDS, Set, header_of_sets, row_of_sets, shuffled};
use crate::views::described;

pub fn run() -> Result<()> {
    objects()?;
    println!();
    header(&["Answers", "10", "24", "40", "100"]);
    whole_scans()?;
    categories()
}

const ANSWERS: [usize; 4] = [10, 24, 40, 100];

/// The share of the objects not `asked` about that have their true name.
fn named_rightly(
    classes: Vec<Option<ClassId>>,
    catalogue: &Catalogue,
    truth: &[String],
    asked: &[usize],
) -> f64 {
    let is_right =
        |at: usize| classes[at].and_then(|of| catalogue.name(of)).as_ref() == Some(&truth[at]);
    mean((0..truth.len()).filter(|at| !asked.contains(at)).map(is_right).map(f64::from))
}

fn objects() -> Result<()> {
    header_of_sets("Answers a kind");
    let sets = Set::all()?;
    let run = |set: &Set, each: usize, random: bool, seed: u64| {
        let mut asked = match random {
            true => shuffled(set.labels.len(), seed),
            false => set.discover(false, seed)?.questions()?,
        };
        asked.truncate(each * set.kinds().len());
        let answer =
            |&scan: &usize| scans::Label { scan, segment: 0, name: set.labels[scan].clone() };
        let labels: Vec<_> = asked.iter().map(answer).collect();
        let found = scans::discover_labeled(
            &set.scans,
            &labels,
            &Params { seed, ..set.params },
            UNWATCHED,
        )?;
        let classes = found.objects.iter().map(|object| object.class).collect();
        Ok(named_rightly(classes, found.model.catalogue(), &set.labels, &asked))
    };
    for each in [1, 3, 5] {
        for (name, random) in [("our questions", false), ("random", true)] {
            let of_set = |set| {
                Ok(mean(
                    SEEDS.map(|seed| run(set, each, random, seed)).collect::<Result<Vec<_>>>()?,
                ))
            };
            row_of_sets(
                &format!("{each}, {name}"),
                &sets.iter().map(of_set).collect::<Result<Vec<_>>>()?,
            );
        }
    }
    Ok(())
}

/// A segment that is none of the true objects is answered with "other".
fn whole_scans() -> Result<()> {
    let scenes = Scenes::read("scans/kitti")?;
    let scans = scenes.reduce(&Params::default())?;
    let first = discover(&scans, &[], 0)?;
    let mut random = shuffled(first.objects.len(), 0);
    random.retain(|&at| !first.objects[at].is_scrap());
    for (name, order) in [("our questions", first.questions()?), ("random", random)] {
        let answer = |&at: &usize| {
            let object = &first.objects[at];
            let name = scenes.label_of(object).unwrap_or("other").to_owned();
            scans::Label { scan: object.scan, segment: object.segment, name }
        };
        let labels: Vec<_> = order.iter().take(100).map(answer).collect();
        let cell = |count: usize| {
            Ok(format!("{:.2}", scenes.class_f1(&discover(&scans, &labels[..count], 0)?.objects)?))
        };
        row(
            &format!("scans/kitti, class F1, {name}"),
            ANSWERS.into_iter().map(cell).collect::<Result<Vec<_>>>()?,
        );
    }
    Ok(())
}

fn categories() -> Result<()> {
    let shots = read_set("eth80")?;
    let (views, params) = (described(&shots)?, views::Params::default());
    let truth: Vec<_> = shots.into_iter().map(|shot| shot.category).collect();
    let questions = views::discover_described(&views, &params, UNWATCHED)?.questions()?;
    for (name, order) in [("our questions", questions), ("random", shuffled(views.len(), 0))] {
        let cell = |count: usize| {
            let answer = |&object: &usize| views::Label { object, name: truth[object].clone() };
            let labels: Vec<_> = order[..count].iter().map(answer).collect();
            let found = views::discover_labeled(&views, &labels, &params, UNWATCHED)?;
            let classes = found.objects.iter().map(|object| object.class).collect();
            Ok(format!(
                "{:.2}",
                named_rightly(classes, found.model.catalogue(), &truth, &order[..count])
            ))
        };
        row(
            &format!("eth80 categories, {name}"),
            ANSWERS.into_iter().map(cell).collect::<Result<Vec<_>>>()?,
        );
    }
    Ok(())
}
