//! The geometric primitives on a simulated room scan, and on ten million points.

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use objdisc::geometry::{
    NearestSearch, Neighborhood, NormalParams, PlaneParams, Point, RadiusSearch,
    connected_segments, fit_plane, is_finite, normals, spacing, voxel_thin,
};
use objdisc::sim::{RoomParams, scan_room};

/// Copies of one room scan, side by side, cut off at `count` points.
fn rooms(count: usize) -> Vec<Point> {
    let scan = scan_room(&RoomParams::default()).expect("the default room is valid");
    let room = scan.cloud.points().iter().copied().filter(is_finite);
    let place = |copy: usize| {
        let (east, north) = ((copy % 16) as f32 * 20.0, (copy / 16) as f32 * 20.0);
        room.clone().map(move |[x, y, z]| [x + east, y + north, z])
    };
    (0..).flat_map(place).take(count).collect()
}

fn primitives(criterion: &mut Criterion) {
    for (name, count) in [("100k", 100_000), ("1M", 1_000_000), ("10M", 10_000_000)] {
        let points = &rooms(count);
        let mut group = criterion.benchmark_group(format!("geometry/{name}"));
        group.sample_size(10).throughput(Throughput::Elements(count as u64));
        group.bench_function("spacing", |b| b.iter(|| spacing(points)));
        group.bench_function("voxel_thin", |b| b.iter(|| voxel_thin(points, 0.05)));
        group.bench_function("radius_index", |b| b.iter(|| RadiusSearch::new(points, 0.05)));
        group.bench_function("nearest_index", |b| b.iter(|| NearestSearch::new(points)));
        for (name, neighborhood) in [
            ("normals_by_radius", Neighborhood::Radius(0.05)),
            ("normals_by_nearest", Neighborhood::Nearest(20)),
        ] {
            let params = NormalParams { neighborhood, viewpoint: Some([0.0; 3]) };
            group.bench_function(name, |b| b.iter(|| normals(points, &params)));
        }
        let params = PlaneParams { tolerance: Some(0.03), ..PlaneParams::default() };
        group.bench_function("fit_plane", |b| b.iter(|| fit_plane(points, &params)));
        group.bench_function("connected_segments", |b| b.iter(|| connected_segments(points, 0.1)));
        group.finish();
    }
}

criterion_group!(benches, primitives);
criterion_main!(benches);
