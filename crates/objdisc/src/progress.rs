use std::ops::ControlFlow;

/// Told the share of a long job that is done, from 0 to 1, perhaps from several threads.
/// Returning `Break` cancels the job with [`Error::Cancelled`](crate::Error::Cancelled).
pub type Progress<'a> = &'a (dyn Fn(f32) -> ControlFlow<()> + Sync);

/// The [`Progress`] of a caller who does not watch.
pub const UNWATCHED: Progress<'static> = &|_| ControlFlow::Continue(());
