use std::io::{BufWriter, Write, stdout};

use anyhow::{Context, Result, ensure};
use objdisc::io;
use objdisc::manifold::{self, Branching, Params};

use crate::args::Cluster;
use crate::terminal::{counted, say, say_recall};

pub fn cluster(args: &Cluster, seed: u64) -> Result<()> {
    let mut table = io::read_table(&args.table)?;
    ensure!(table.rows() > 0, "{}: the table has no rows of numbers", args.table.display());
    let left_out: Vec<_> = table.remove_identifiers().iter().map(|it| format!("{it:?}")).collect();
    if !left_out.is_empty() {
        say(format_args!("Left out what numbers or labels the rows: {}.", left_out.join(", ")));
    }
    let paper = args.paper.then_some(Branching::PUBLISHED);
    let params = Params { clusters: args.classes, paper, seed, ..Params::default() };
    let found = manifold::cluster_table(&table.values, table.width, &params)
        .with_context(|| args.table.display().to_string())?;

    let mut out = BufWriter::new(stdout().lock());
    writeln!(out, "class")?;
    found.labels.iter().try_for_each(|label| writeln!(out, "{label}"))?;
    out.flush()?;
    let (rows, columns) = (counted(found.labels.len(), "row"), counted(table.width, "column"));
    let classes = counted(found.clusters, "class");
    say(format_args!("Sorted {rows} of {columns} into {classes}, by {}.", found.algorithm));
    say_recall(found.recall);
    Ok(())
}
