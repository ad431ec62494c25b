//! How an error ends the program: its causes, its remedy and its exit status.

use std::io::ErrorKind;
use std::process::ExitCode;

use anyhow::Error;
use objdisc::{classes, io};

use crate::terminal::say;

/// Options that the library refuses before it has seen any input.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct BadUsage(pub objdisc::Error);

pub fn exit(error: &Error) -> ExitCode {
    // Whoever read standard output has seen enough, as with `| head`.
    if error.downcast_ref::<std::io::Error>().is_some_and(|it| it.kind() == ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    let remedy = remedy(error).map(|remedy| format!(": {remedy}")).unwrap_or_default();
    say(format_args!("error: {}{remedy}", causes(error)));
    ExitCode::from(if error.is::<BadUsage>() { 2 } else { 1 })
}

/// An error with its causes, less those that its own message already includes.
fn causes(error: &Error) -> String {
    error.chain().skip(1).map(ToString::to_string).fold(error.to_string(), |text, cause| {
        if text.contains(&cause) { text } else { format!("{text}: {cause}") }
    })
}

/// The options that mend an error of the library, which cannot name them itself.
fn remedy(error: &Error) -> Option<&'static str> {
    match (error.downcast_ref(), error.downcast_ref()) {
        (Some(io::Error::NoCamera { .. }), _) => {
            Some("give --intrinsics FX,FY,CX,CY and --depth-scale UNITS_PER_METRE")
        }
        (_, Some(objdisc::Error::Classes(classes::Error::NoObjects))) => Some(
            "add --segmented if each file is one object, or try --up, a smaller --plane-tolerance \
             or a larger --gap; `objdisc segment` shows how a scan is cut",
        ),
        _ => None,
    }
}
