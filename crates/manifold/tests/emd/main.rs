//! The Earth Mover's Distance against other solvers and naive oracles.

mod cemd;
mod exact;
