//! The accuracy of the scan pipeline, as Markdown tables.
//!
//! `cargo bench --bench scan_accuracy -- [SECTION]...` runs the sections named, or all of them.

mod ablation;
mod corpus;
mod cut_out;
mod recognition;
mod table;
mod whole;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// Each figure is the mean over these seeds.
const SEEDS: std::ops::Range<u64> = 0..5;

type Section = (&'static str, fn() -> Result<()>);

const SECTIONS: [Section; 10] = [
    ("objects", cut_out::defaults),
    ("count", cut_out::count),
    ("methods", cut_out::methods),
    ("variations", cut_out::variations),
    ("rooms", whole::rooms),
    ("streets", whole::streets),
    ("moved", whole::moved),
    ("novelty", recognition::novelty),
    ("learning", recognition::learning),
    ("ablation", ablation::run),
];

fn main() -> Result<()> {
    let names = SECTIONS.map(|(name, _)| name);
    let wanted: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    if let Some(unknown) = wanted.iter().find(|name| !names.contains(&name.as_str())) {
        return Err(format!("there is no section '{unknown}': use {}", names.join(", ")).into());
    }
    for (name, run) in SECTIONS {
        if wanted.is_empty() || wanted.iter().any(|wanted| wanted == name) {
            println!("\n## {name}\n");
            run()?;
        }
    }
    Ok(())
}
