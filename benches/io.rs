//! Reading and writing a made-up coloured cloud of a Kinect frame's size, and of ten times that.

use std::fs;
use std::path::Path;

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use objdisc::Cloud;
use objdisc::io::{read, write_pcd, write_ply};

const SIZES: [usize; 2] = [307_200, 3_072_000];

/// A rippled wall with depth in whole millimetres, which compresses as a real frame does.
fn wall(points: usize) -> Cloud {
    let point = |index: usize| {
        let [x, y] = [index % 640, index / 640].map(|pixel| pixel as f32 / 525.0);
        let depth = (2000.0 + 300.0 * (9.0 * x).sin() * (7.0 * y).cos()).round() / 1000.0;
        [x * depth, y * depth, depth]
    };
    let colors = (0..points).map(|index| [(index / 7) as u8, (index / 640) as u8, 90]).collect();
    Cloud::from((0..points).map(point).collect::<Vec<_>>()).with_colors(colors).unwrap()
}

/// The kinds of file that the crate does not write itself.
fn foreign_files(cloud: &Cloud) -> [(&'static str, Vec<u8>); 4] {
    let pcd = |encoding: &str, body: &[u8]| {
        let fields = "FIELDS x y z rgb\nSIZE 4 4 4 4\nTYPE F F F U";
        [format!("{fields}\nPOINTS {}\nDATA {encoding}\n", cloud.len()).as_bytes(), body].concat()
    };
    let colors = cloud.colors().unwrap();
    let packed = colors.iter().map(|&[red, green, blue]| u32::from_be_bytes([0, red, green, blue]));
    let rows = cloud.points().iter().zip(packed.clone());
    let text: String = rows.map(|([x, y, z], color)| format!("{x} {y} {z} {color}\n")).collect();

    let axis = |axis: usize| cloud.points().iter().map(move |point| point[axis].to_bits());
    let columns: Vec<_> = (0..3).flat_map(axis).chain(packed).flat_map(u32::to_le_bytes).collect();
    let compressed = lzf::compress(&columns).unwrap();
    let sizes = [compressed.len(), columns.len()].map(|size| (size as u32).to_le_bytes());
    [
        ("ascii.pcd", pcd("ascii", text.as_bytes())),
        ("compressed.pcd", pcd("binary_compressed", &[sizes.as_flattened(), &compressed].concat())),
        ("decimal_commas.csv", text.replace(' ', ";").replace('.', ",").into_bytes()),
        ("plain.xyz", text.into_bytes()),
    ]
}

fn files(criterion: &mut Criterion) {
    let folder = tempfile::tempdir().unwrap();
    let mut group = criterion.benchmark_group("io");
    group.sample_size(10);
    for points in SIZES {
        let cloud = wall(points);
        group.throughput(Throughput::Elements(points as u64));
        let mut time = |action: &str, name: &str, run: &dyn Fn(&Path)| {
            let (id, path) = (format!("{action} {name}"), folder.path().join(name));
            group.bench_function(BenchmarkId::new(id, points), |timer| timer.iter(|| run(&path)));
        };
        let mut names = vec!["binary.pcd", "binary.ply"];
        write_pcd(folder.path().join(names[0]), &cloud, &[]).unwrap();
        write_ply(folder.path().join(names[1]), &cloud, &[]).unwrap();
        time("write", names[0], &|path| write_pcd(path, &cloud, &[]).unwrap());
        time("write", names[1], &|path| write_ply(path, &cloud, &[]).unwrap());
        for (name, bytes) in foreign_files(&cloud) {
            fs::write(folder.path().join(name), bytes).unwrap();
            names.push(name);
        }
        for name in names {
            time("read", name, &|path| assert_eq!(read(path).unwrap().len(), points));
        }
    }
}

criterion_group!(benches, files);
criterion_main!(benches);
