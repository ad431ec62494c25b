use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicUsize, Ordering};

pub use objdisc_classes::Progress;
use rayon::prelude::*;

use crate::Error;

/// The [`Progress`] of a caller who does not watch.
pub const UNWATCHED: Progress<'static> = &|_| ControlFlow::Continue(());

/// Tells `progress` the share done, and fails if it asks to stop.
pub(crate) fn report(progress: Progress, share: f32) -> Result<(), Error> {
    progress(share).continue_value().ok_or(Error::Cancelled)
}

/// The progress of one stage, which takes up `span` of the whole job.
pub(crate) fn stage(
    progress: Progress,
    span: Range<f32>,
) -> impl Fn(f32) -> ControlFlow<()> + Sync {
    move |share| progress(span.start + share * (span.end - span.start))
}

/// Does a job for each item in parallel, reporting as each ends.
pub(crate) fn map_with_progress<T: Sync, U: Send>(
    items: &[T],
    job: impl Fn(&T) -> Result<U, Error> + Sync,
    progress: Progress,
) -> Result<Vec<U>, Error> {
    let done = AtomicUsize::new(0);
    let watched = |item| {
        let result = job(item)?;
        report(progress, (done.fetch_add(1, Ordering::Relaxed) + 1) as f32 / items.len() as f32)?;
        Ok(result)
    };
    items.par_iter().map(watched).collect()
}
