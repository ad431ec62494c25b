use std::ops::ControlFlow;

use crate::Error;

/// Is told the share of a job that is done, from 0 to 1, and may stop it with `Break`.
pub type Progress<'a> = &'a (dyn Fn(f32) -> ControlFlow<()> + Sync);

/// The part of a job's progress that belongs to one stage.
#[derive(Clone, Copy)]
pub(crate) struct Stage<'a> {
    progress: Progress<'a>,
    start: f32,
    length: f32,
}

impl<'a> Stage<'a> {
    pub fn whole(progress: Progress<'a>) -> Self {
        Self { progress, start: 0.0, length: 1.0 }
    }

    /// A stage that nobody watches.
    pub fn silent() -> Self {
        Self::whole(&|_| ControlFlow::Continue(()))
    }

    /// The part of this stage between two shares of it.
    pub fn part(self, from: f32, to: f32) -> Self {
        Self { start: self.start + from * self.length, length: (to - from) * self.length, ..self }
    }

    pub fn report(self, share: f32) -> Result<(), Error> {
        match (self.progress)(self.start + share * self.length) {
            ControlFlow::Continue(()) => Ok(()),
            ControlFlow::Break(()) => Err(Error::Cancelled),
        }
    }
}
