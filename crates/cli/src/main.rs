//! The `objdisc` command.

mod report;

fn main() {}
