//! The primitives against naive oracles, and on the inputs that break other libraries.

mod boxes;
mod clouds;
mod connected;
mod degenerate;
mod normals;
mod plane;
mod sampling;
mod search;
mod thin;
