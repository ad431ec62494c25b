//! The experiments of Erai's slides on the sets that are to hand, as Markdown tables.
//!
//! `cargo bench --bench slides`

use std::collections::BTreeMap;
use std::ops::Range;

use objdisc::eval::{Agreement, agreement, knn_classify, knn_vote};
use objdisc::hierarchy::l1;
use objdisc::manifold::{self, Branching, Distance};
use objdisc::signature::{Completion, Recipe, Signature};
use objdisc::views::{self, Params};
use objdisc::{View, kmeans};
use objdisc_benches::views::{Shot, classes, distinct, read_set};
use objdisc_benches::{Result, table};
use rayon::prelude::*;

/// The slides do not say how many neighbours vote.
const VOTERS: usize = 5;

/// Views with their signatures.
struct Set {
    name: &'static str,
    shots: Vec<Shot>,
    recipe: Recipe,
    rows: Vec<f32>,
}

impl Set {
    fn new(name: &'static str, shots: Vec<Shot>, recipe: Recipe) -> Result<Self> {
        let describe = |shot: &Shot| Ok(Signature::new(&shot.view, recipe)?);
        let signatures: Vec<_> = shots.par_iter().map(describe).collect::<Result<_>>()?;
        let signatures: Vec<_> = signatures.iter().collect();
        let rows = Completion::fit(&signatures, recipe)?.complete(&signatures)?;
        Ok(Self { name, shots, recipe, rows })
    }

    fn only(&self, name: &'static str, keep: impl Fn(&Shot) -> bool) -> Result<Self> {
        Self::new(name, self.shots.iter().filter(|shot| keep(shot)).cloned().collect(), self.recipe)
    }

    fn row(&self, item: usize) -> &[f32] {
        &self.rows[item * self.recipe.width()..][..self.recipe.width()]
    }

    fn objects(&self) -> Vec<&str> {
        self.shots.iter().map(|shot| shot.object.as_str()).collect()
    }

    fn categories(&self) -> Vec<&str> {
        self.shots.iter().map(|shot| shot.category.as_str()).collect()
    }

    fn grow(&self, distance: Distance, branching: Branching) -> Result<Vec<usize>> {
        let params = manifold::Params { distance, paper: Some(branching), ..Default::default() };
        Ok(manifold::cluster(&self.rows, self.recipe.width(), &params)?.labels)
    }

    /// The labels of the default pipeline, with no number of classes given.
    fn discover(&self) -> Result<Vec<usize>> {
        let views: Vec<View> = self.shots.iter().map(|shot| shot.view.clone()).collect();
        let found = views::discover(&views, &Params::default())?;
        Ok(classes(&found.objects).into_iter().flatten().collect())
    }
}

fn main() -> Result<()> {
    let washington = Set::new("Washington", read_set("washington")?, Recipe::Published)?;
    let coil = Set::new("COIL-20", read_set("coil20")?, Recipe::Published)?;
    let eth = Set::new("ETH-80", read_set("eth80")?, Recipe::Published)?;
    features(&washington, &eth)?;
    let sets = [&washington, &coil, &eth];
    let grown = sets.iter().map(|set| set.grow(Distance::Cemd, Branching::PUBLISHED));
    let grown: Vec<_> = grown.collect::<Result<_>>()?;
    against_kmeans(&sets, &grown)?;
    let one_camera = washington.only("Washington, one camera", |shot| shot.camera == "1")?;
    distances_and_branching(&[&one_camera, &coil, &eth])?;
    unseen_instances(&eth)?;
    confused(&sets, &grown);
    Ok(())
}

fn header(cells: &[&str]) {
    println!();
    table::header(cells);
}

fn scores(truth: &[&str], labels: &[usize]) -> Result<Agreement> {
    Ok(agreement(truth, &labels.iter().copied().map(Some).collect::<Vec<_>>())?)
}

fn percent(right: usize, all: usize) -> String {
    format!("{:.1}%", 100.0 * right as f64 / all as f64)
}

/// The k-NN accuracy of each feature and of their join.
fn features(washington: &Set, eth: &Set) -> Result<()> {
    header(&[
        "k-NN accuracy",
        "Washington objects, from the other cameras",
        "ETH-80 categories, from the other objects",
    ]);
    let row = |name: &str, washington: &Set, eth: &Set, columns: Range<usize>| {
        let cameras: Vec<_> = washington.shots.iter().map(|shot| shot.camera.as_str()).collect();
        let objects = left_out_accuracy(washington, &columns, &washington.objects(), &cameras);
        let categories = left_out_accuracy(eth, &columns, &eth.categories(), &eth.objects());
        table::row(name, [objects, categories]);
    };
    for (part, columns) in Recipe::Published.parts() {
        row(&format!("{part:?}").to_uppercase(), washington, eth, columns);
    }
    row("joined", washington, eth, 0..Recipe::Published.width());
    let standard = |set: &Set| Set::new(set.name, set.shots.clone(), Recipe::Standard);
    row("our signature", &standard(washington)?, &standard(eth)?, 0..Recipe::Standard.width());
    Ok(())
}

/// Labels each view from those of other folds under L1. Views whose label no other fold has are
/// passed over.
fn left_out_accuracy(set: &Set, columns: &Range<usize>, labels: &[&str], folds: &[&str]) -> String {
    let feature = |item: usize| &set.row(item)[columns.clone()];
    if feature(0).iter().all(|&value| value == 0.0) {
        return "no depth".into();
    }
    let is_right = |item: usize| {
        let others = (0..labels.len()).filter(|&other| folds[other] != folds[item]);
        others.clone().find(|&other| labels[other] == labels[item])?;
        let votes = others.map(|other| (l1(feature(item), feature(other)), labels[other]));
        Some(knn_vote(votes, VOTERS).ok()? == labels[item])
    };
    let answers: Vec<bool> = (0..labels.len()).into_par_iter().filter_map(is_right).collect();
    percent(answers.iter().filter(|&&right| right).count(), answers.len())
}

/// Growing against k-means at the same number of clusters.
fn against_kmeans(sets: &[&Set], grown: &[Vec<usize>]) -> Result<()> {
    header(&["NMI, purity (clusters)", "k-means", "growing", "our default"]);
    for (set, grown) in sets.iter().zip(grown) {
        let clusters = grown.iter().max().map_or(1, |last| last + 1);
        let params = kmeans::Params { clusters, ..Default::default() };
        let centered = kmeans::fit(&set.rows, set.recipe.width(), &params)?.labels;
        let cell = |labels: &Vec<usize>| {
            let Agreement { nmi, purity, clusters, .. } = scores(&set.objects(), labels)?;
            Ok(format!("{nmi:.3}, {purity:.3} ({clusters})"))
        };
        let cells: Result<Vec<_>> =
            [&centered, grown, &set.discover()?].into_iter().map(cell).collect();
        table::row(set.name, cells?);
    }
    Ok(())
}

/// Each distance with static and with dynamic branching, at the slides' factors.
fn distances_and_branching(sets: &[&Set]) -> Result<()> {
    let names: Vec<_> = sets.iter().map(|set| set.name).collect();
    header(&[&["purity (clusters)"], &names[..]].concat());
    let distances = [(Distance::L2, 27), (Distance::L1, 24), (Distance::Cemd, 21)];
    let fixed = distances.map(|(distance, _)| (distance, Branching::Static { k: 2 }));
    let dynamic =
        distances.map(|(distance, k_max)| (distance, Branching::Dynamic { k_min: 1, k_max }));
    let row = |name: String, grow: &dyn Fn(&Set) -> Result<Vec<usize>>| -> Result<()> {
        let cell = |set: &&Set| {
            let Agreement { purity, clusters, .. } = scores(&set.objects(), &grow(set)?)?;
            Ok(format!("{:.1}% ({clusters})", 100.0 * purity))
        };
        let cells: Vec<_> = sets.iter().map(cell).collect::<Result<_>>()?;
        table::row(&name, cells);
        Ok(())
    };
    for (distance, branching) in fixed.into_iter().chain(dynamic) {
        row(format!("{distance:?}, {branching:?}"), &|set| set.grow(distance, branching))?;
    }
    // Under a caller's distance there is no patch, which shows what the continuity score does.
    for branching in [fixed[1].1, dynamic[1].1] {
        let params = manifold::Params { paper: Some(branching), ..Default::default() };
        row(format!("L1 with no continuity score, {branching:?}"), &|set| {
            Ok(manifold::cluster_by(set.shots.len(), |a, b| l1(set.row(a), set.row(b)), &params)?
                .labels)
        })?;
    }
    Ok(())
}

/// Holds back one object of each category, and labels its views from the rest: by their true
/// categories, or by their clusters, each named after its commonest category.
fn unseen_instances(set: &Set) -> Result<()> {
    header(&[
        "object held back",
        "clusters",
        "NMI",
        "purity",
        "unsupervised k-NN",
        "supervised k-NN",
    ]);
    let objects_of = |category: &str| {
        distinct(
            set.shots.iter().filter(|shot| shot.category == category).map(|shot| &*shot.object),
        )
    };
    let by_category: Vec<_> = distinct(set.categories()).into_iter().map(objects_of).collect();
    for fold in 0..by_category.iter().map(Vec::len).min().unwrap_or(0) {
        let held = |shot: &Shot| by_category.iter().any(|objects| objects[fold] == shot.object);
        let (seen, unseen) = (set.only("seen", |shot| !held(shot))?, set.only("unseen", held)?);
        let grown = seen.grow(Distance::Cemd, Branching::PUBLISHED)?;
        let accuracy = |labels: &[&str]| -> Result<String> {
            let found = knn_classify(&seen.rows, labels, &unseen.rows, set.recipe.width(), VOTERS)?;
            let right =
                found.iter().zip(unseen.categories()).filter(|(found, truth)| *found == truth);
            Ok(percent(right.count(), found.len()))
        };
        let Agreement { clusters, nmi, purity, .. } = scores(&seen.categories(), &grown)?;
        let unsupervised = accuracy(&named_by_majority(&seen.categories(), &grown))?;
        let supervised = accuracy(&seen.categories())?;
        println!(
            "| {} | {clusters} | {nmi:.3} | {purity:.3} | {unsupervised} | {supervised} |",
            fold + 1
        );
    }
    Ok(())
}

/// For each item, the commonest true label in its cluster.
fn named_by_majority<'a>(truth: &[&'a str], labels: &[usize]) -> Vec<&'a str> {
    let mut counts = BTreeMap::<usize, BTreeMap<&str, usize>>::new();
    for (&label, &name) in labels.iter().zip(truth) {
        *counts.entry(label).or_default().entry(name).or_default() += 1;
    }
    let commonest =
        |label| counts[label].iter().max_by_key(|(_, count)| **count).map(|(name, _)| *name);
    labels.iter().filter_map(commonest).collect()
}

/// The pairs of objects that growing most often mixes, and the objects that it keeps best apart.
fn confused(sets: &[&Set], grown: &[Vec<usize>]) {
    header(&["growing", "most confused pairs (views)", "least confused objects"]);
    for (set, grown) in sets.iter().zip(grown) {
        let truth = set.objects();
        let answers: Vec<_> = truth.iter().copied().zip(named_by_majority(&truth, grown)).collect();
        let mut pairs = BTreeMap::<_, usize>::new();
        for &(truth, found) in answers.iter().filter(|(truth, found)| truth != found) {
            *pairs.entry((truth.min(found), truth.max(found))).or_default() += 1;
        }
        let mut pairs: Vec<_> = pairs.into_iter().collect();
        pairs.sort_by_key(|&(_, views)| std::cmp::Reverse(views));
        let tally = |object| {
            // Its own views, and those that are taken for it.
            let own = answers.iter().filter(|(truth, found)| [*truth, *found].contains(&object));
            (object, own.clone().filter(|(truth, found)| truth == found).count(), own.count())
        };
        let mut objects: Vec<_> = distinct(truth.iter().copied()).into_iter().map(tally).collect();
        objects.sort_by(|a, b| (b.1 * a.2).cmp(&(a.1 * b.2)));
        let pairs: Vec<_> =
            pairs.iter().take(5).map(|((a, b), views)| format!("{a} and {b} ({views})")).collect();
        let objects = objects
            .iter()
            .take(5)
            .map(|&(name, right, all)| format!("{name} ({})", percent(right, all)));
        println!(
            "| {} | {} | {} |",
            set.name,
            pairs.join(", "),
            objects.collect::<Vec<_>>().join(", ")
        );
    }
}
