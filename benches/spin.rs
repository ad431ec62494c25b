//! Spin images and their discrete words, on a simulated room scan.

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use objdisc::geometry::{NormalParams, normals, voxel_thin};
use objdisc::sim::{RoomParams, scan_room};
use objdisc::spin::{DiscreteVocabulary, ImageParams, Kind, Raster, spin_images};

fn images(criterion: &mut Criterion) {
    let scan = scan_room(&RoomParams::default()).expect("the default room is valid");
    let points = voxel_thin(scan.cloud.points(), 0.03).expect("the size is valid").points;
    let normals = normals(&points, &NormalParams::default()).expect("the defaults are valid");
    let mut group = criterion.benchmark_group("spin");
    group.sample_size(10).throughput(Throughput::Elements(points.len() as u64));
    for raster in [Raster::THREE_BY_THREE, Raster::of_width(8)] {
        for kind in [Kind::Standard, Kind::Angular] {
            let params = ImageParams { support: 0.3, raster, kind, support_cosine: 0.0 };
            let name = format!("{}x{}/{kind:?}", raster.rows, raster.columns);
            group.bench_function(name, |b| b.iter(|| spin_images(&points, &normals, &params)));
        }
    }
    let images =
        spin_images(&points, &normals, &ImageParams::default()).expect("the defaults are valid");
    let vocabulary = DiscreteVocabulary::fit([&images], 5).expect("the levels are valid");
    group.bench_function("discrete/fit", |b| b.iter(|| DiscreteVocabulary::fit([&images], 5)));
    group.bench_function("discrete/words", |b| b.iter(|| vocabulary.words(&images)));
    group.finish();
}

criterion_group!(benches, images);
criterion_main!(benches);
