//! Discovers objects and their kinds in simulated turntable views, then recognises new views.

use std::error::Error;

use objdisc::eval::agreement;
use objdisc::sim::{LabeledView, TurntableParams, turntable};
use objdisc::views::{Params, discover};

fn main() -> Result<(), Box<dyn Error>> {
    // Twelve objects of six kinds, under two cameras that differ in height and exposure.
    let shots = turntable(&TurntableParams { objects: 12, ..Default::default() })?;
    let (later, first): (Vec<_>, Vec<_>) =
        shots.iter().enumerate().partition(|(at, _)| at % 9 == 0);
    let first: Vec<&LabeledView> = first.into_iter().map(|(_, shot)| shot).collect();
    let views: Vec<_> = first.iter().map(|shot| shot.view.clone()).collect();

    // With no number of classes given, the classes are the single objects.
    let found = discover(&views, &Params::default())?;
    let classes: Vec<_> = found.objects.iter().map(|object| object.class.map(|id| id.0)).collect();
    let objects: Vec<_> = first.iter().map(|shot| shot.object).collect();
    let scores = agreement(&objects, &classes)?;
    println!(
        "{} views show {} objects, accuracy {:.2}",
        views.len(),
        scores.clusters,
        scores.accuracy
    );

    // Higher up, the same tree holds their kinds.
    let kinds = found.tree.ok_or("the default method makes a tree")?.cut(6)?;
    let kinds: Vec<_> = kinds.into_iter().map(Some).collect();
    let categories: Vec<_> = first.iter().map(|shot| shot.category).collect();
    println!("cut into 6 kinds, accuracy {:.2}", agreement(&categories, &kinds)?.accuracy);

    for (_, shot) in later.iter().step_by(20) {
        let object = found.model.classify(&shot.view)?;
        let class = object.class.map_or("unknown".into(), |class| format!("class {class}"));
        println!(
            "a new view of object {}: {class}, confidence {:.2}",
            shot.object, object.confidence
        );
    }
    Ok(())
}
