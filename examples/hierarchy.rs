//! Clusters colour histograms with `objdisc-hierarchy` alone, and cuts the tree at several levels.

use objdisc_hierarchy::{Error, Params, cluster};

/// Pixels that are red, orange, yellow and green. Sizes differ, which the default metric ignores.
const FRUIT: [(&str, [f32; 4]); 6] = [
    ("cherry", [48.0, 1.0, 0.0, 1.0]),
    ("lime", [0.0, 0.0, 20.0, 180.0]),
    ("banana", [0.0, 40.0, 700.0, 60.0]),
    ("tomato", [400.0, 60.0, 10.0, 30.0]),
    ("lemon", [0.0, 20.0, 270.0, 10.0]),
    ("pear", [10.0, 20.0, 170.0, 400.0]),
];

fn main() -> Result<(), Error> {
    let histograms = FRUIT.map(|(_, histogram)| histogram);
    let tree = cluster(histograms.as_flattened(), 4, &Params::default())?;

    let order = tree.leaf_order();
    for clusters in 1..=4 {
        let labels = tree.cut(clusters)?;
        let groups = order.chunk_by(|&a, &b| labels[a] == labels[b]);
        let names = groups.map(|group| Vec::from_iter(group.iter().map(|&item| FRUIT[item].0)));
        println!("{clusters}: {:?}", Vec::from_iter(names));
    }
    println!("merged at {:.2?}", Vec::from_iter(tree.merges().iter().map(|merge| merge.height)));
    Ok(())
}
