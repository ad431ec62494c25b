//! The `objdisc` command.

fn main() {}
