//! Running work without the GIL, while the calling thread watches for Ctrl-C.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::Result;
use objdisc::Progress;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::errors::{invalid, raised};

const SIGNAL_INTERVAL: Duration = Duration::from_millis(20);
const MAX_THREADS: usize = 1024;

/// Zero is one for each core.
static THREADS: AtomicUsize = AtomicUsize::new(0);

/// The pool, with the process that started it: the child of a fork inherits none of its threads.
fn current() -> MutexGuard<'static, Option<(u32, Arc<ThreadPool>)>> {
    static POOL: Mutex<Option<(u32, Arc<ThreadPool>)>> = Mutex::new(None);
    let mut pool = POOL.lock().unwrap_or_else(PoisonError::into_inner);
    // To drop a parent's pool would wake threads that are not there.
    std::mem::forget(pool.take_if(|(process, _)| *process != std::process::id()));
    pool
}

fn pool() -> PyResult<Arc<ThreadPool>> {
    let mut current = current();
    if let Some((_, pool)) = &*current {
        return Ok(pool.clone());
    }
    // A job that panics drops its sender, which `wait` reports. Without a handler rayon would abort.
    let builder =
        ThreadPoolBuilder::new().num_threads(THREADS.load(Ordering::Relaxed)).panic_handler(drop);
    let pool = Arc::new(builder.build().map_err(raised)?);
    *current = Some((std::process::id(), pool.clone()));
    Ok(pool)
}

/// Sets how many threads later calls use. `None` is one for each core. No result depends on it.
#[pyfunction]
pub fn set_threads(count: Option<usize>) -> PyResult<()> {
    if let Some(count) = count.filter(|count| !(1..=MAX_THREADS).contains(count)) {
        return Err(invalid(format!(
            "the number of threads is {count}, but must be from 1 to {MAX_THREADS}"
        )));
    }
    THREADS.store(count.unwrap_or(0), Ordering::Relaxed);
    current().take();
    Ok(())
}

/// Runs a job that owns its input.
///
/// Ctrl-C returns at once and cancels the job. One that is in a step with no progress to report ends
/// that step unseen, on threads that later calls do not wait for.
pub fn run<T: Send + 'static>(
    py: Python<'_>,
    job: impl FnOnce(Progress) -> Result<T> + Send + 'static,
) -> PyResult<T> {
    let (task, outcome) = prepare(job);
    pool()?.spawn(task);
    outcome.wait(py).inspect_err(|_| drop(current().take()))?.map_err(raised)
}

/// Runs a job that borrows its input. Ctrl-C cancels it, and returns when it has ended.
pub fn run_borrowing<T: Send>(
    py: Python<'_>,
    job: impl FnOnce(Progress) -> Result<T> + Send,
) -> PyResult<T> {
    let (task, outcome) = prepare(job);
    let ended = pool()?.in_place_scope(|scope| {
        scope.spawn(|_| task());
        outcome.wait(py)
    });
    ended?.map_err(raised)
}

struct Outcome<T> {
    result: Receiver<T>,
    cancelled: Arc<AtomicBool>,
}

fn prepare<T: Send>(job: impl FnOnce(Progress) -> T + Send) -> (impl FnOnce() + Send, Outcome<T>) {
    let (sender, result) = mpsc::channel();
    let cancelled = Arc::new(AtomicBool::new(false));
    let outcome = Outcome { result, cancelled: cancelled.clone() };
    let progress = move |_| match cancelled.load(Ordering::Relaxed) {
        true => ControlFlow::Break(()),
        false => ControlFlow::Continue(()),
    };
    (move || drop(sender.send(job(&progress))), outcome)
}

impl<T: Send> Outcome<T> {
    /// Fails with the exception that a signal's handler raises.
    fn wait(self, py: Python<'_>) -> PyResult<T> {
        py.detach(move || {
            loop {
                match self.result.recv_timeout(SIGNAL_INTERVAL) {
                    Ok(result) => return Ok(result),
                    Err(RecvTimeoutError::Timeout) => Python::attach(|py| py.check_signals())
                        .inspect_err(|_| self.cancelled.store(true, Ordering::Relaxed))?,
                    Err(RecvTimeoutError::Disconnected) => {
                        return Err(PyRuntimeError::new_err(
                            "objdisc panicked, which is a bug in it",
                        ));
                    }
                }
            }
        })
    }
}
