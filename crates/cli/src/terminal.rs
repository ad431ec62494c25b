//! Messages and progress bars, on standard error.

use std::fmt::Display;
use std::io::{self, Write};
use std::ops::ControlFlow;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use objdisc::Progress;

/// Prints a line. Unlike `eprintln!` it does not panic when nobody is listening.
pub fn say(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

/// Prints something that the user should know, though the command goes on.
pub fn note(message: impl Display) {
    say(format_args!("note: {message}"));
}

/// A number with its noun, such as `1 class` or `5 classes`.
pub fn counted(count: usize, noun: &str) -> String {
    let ending = match count {
        1 => "",
        _ if noun.ends_with('s') => "es",
        _ => "s",
    };
    format!("{count} {noun}{ending}")
}

/// A bar that is drawn only on a terminal, and cleared when dropped.
pub fn bar(activity: &'static str, steps: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg:<12} [{bar:40}] {percent:>3}% {elapsed}")
        .expect("the template is valid")
        .progress_chars("=> ");
    let bar = ProgressBar::new(steps as u64).with_style(style).with_message(activity);
    bar.with_finish(ProgressFinish::AndClear)
}

/// Runs a library job under a bar.
pub fn watch<T>(activity: &'static str, job: impl FnOnce(Progress) -> T) -> T {
    const STEPS: usize = 1000;
    let bar = bar(activity, STEPS);
    job(&|done| {
        bar.set_position((done * STEPS as f32) as u64);
        ControlFlow::Continue(())
    })
}

/// Says how much an approximate search for neighbours missed.
pub fn say_recall(recall: f32) {
    if recall < 1.0 {
        say(format_args!(
            "The search for neighbours was approximate, with a recall of {recall:.3}."
        ));
    }
}
