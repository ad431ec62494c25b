//! Describing one simulated view, and discovery among a few hundred.

use criterion::{Criterion, criterion_group, criterion_main};
use objdisc::UNWATCHED;
use objdisc::geometry::{NormalParams, normals};
use objdisc::signature::{Recipe, Signature, phog, rgb_histogram, vfh};
use objdisc::sim::{TurntableParams, turntable};
use objdisc::views::{Described, Params, discover_described};

fn views(criterion: &mut Criterion) {
    let shots = turntable(&TurntableParams::default()).expect("the defaults are valid");
    let view = &shots[0].view;
    let cloud = view.cloud().expect("simulated views have depth");
    let facing = NormalParams { viewpoint: cloud.sensor(), ..Default::default() };
    let normals = normals(cloud.points(), &facing).expect("the defaults are valid");
    let params = Params::default();
    let described = shots.iter().map(|shot| Described::new(&shot.view, &params));
    let described: Vec<_> = described.collect::<Result<_, _>>().expect("no mask is empty");

    let mut group = criterion.benchmark_group("signature");
    group.bench_function("vfh", |run| run.iter(|| vfh(cloud.points(), &normals, [0.0; 3])));
    group.bench_function("rgb", |run| run.iter(|| rgb_histogram(view)));
    group.bench_function("phog", |run| run.iter(|| phog(view)));
    for recipe in [Recipe::Standard, Recipe::Published] {
        group
            .bench_function(format!("{recipe:?}"), |run| run.iter(|| Signature::new(view, recipe)));
    }
    group.sample_size(10);
    group.bench_function("discover", |run| {
        run.iter(|| discover_described(&described, &params, UNWATCHED))
    });
    group.finish();
}

criterion_group!(benches, views);
criterion_main!(benches);
