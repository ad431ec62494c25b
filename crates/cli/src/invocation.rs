//! What the report tells of the command line: the model that it names, and what to run next.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use clap::parser::ValueSource;
use clap::{Arg, ArgMatches};

use crate::args::Cli;

/// The next run takes the file that the page saves, and leaves this run's results to compare with.
const WITH_LABELS: [&str; 4] = ["--labels", "labels.csv", "--out", "labelled"];
/// Those that are replaced, and one that must not show, since it changes no result.
const NOT_REPEATED: [&str; 3] = ["labels", "out", "threads"];

/// The command with these words for a shell, with the labels that the report saves.
pub fn labeled_command(mut words: Vec<String>) -> String {
    words.extend(WITH_LABELS.map(String::from));
    // Only a zero byte cannot be quoted, and no argument holds one.
    format!("objdisc {}", shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default())
}

/// A command and its arguments.
pub struct Invocation {
    command: String,
    arguments: Vec<Arg>,
    matches: ArgMatches,
}

impl Invocation {
    /// That of this process.
    pub fn current() -> Self {
        Self::parse(std::env::args_os())
    }

    fn parse(line: impl IntoIterator<Item = std::ffi::OsString>) -> Self {
        let mut grammar = Cli::grammar();
        let parsed = grammar.try_get_matches_from_mut(line).ok();
        let (command, matches) =
            parsed.and_then(|mut it| it.remove_subcommand()).unwrap_or_default();
        let arguments =
            grammar.find_subcommand(&command).into_iter().flat_map(|it| it.get_arguments());
        Self { arguments: arguments.cloned().collect(), command, matches }
    }

    /// The saved model that it starts from.
    pub fn model(&self) -> Option<&Path> {
        self.path("model")
    }

    /// The value that was typed for an option.
    pub fn value(&self, id: &str) -> Option<Cow<'_, str>> {
        Some(self.matches.try_get_raw(id).ok()??.next()?.to_string_lossy())
    }

    /// The same command for a shell, but with the labels that the report saves.
    pub fn with_labels(&self) -> String {
        let mut words: Vec<String> = match (self.command.as_str(), self.path("out")) {
            ("demo", Some(out)) => {
                let [scans, new] =
                    ["scans", "new.pcd"].map(|name| out.join(name).display().to_string());
                vec!["discover".into(), scans, new]
            }
            ("classify", _) => vec!["learn".into()],
            (command, _) => vec![command.into()],
        };
        words.extend(self.arguments.iter().flat_map(|argument| self.words_of(argument)));
        labeled_command(words)
    }

    fn path(&self, id: &str) -> Option<&Path> {
        self.matches.try_get_one::<PathBuf>(id).ok()?.map(PathBuf::as_path)
    }

    fn words_of(&self, argument: &Arg) -> Vec<String> {
        let id = argument.get_id().as_str();
        let known = self.matches.try_contains_id(id).is_ok();
        if NOT_REPEATED.contains(&id)
            || !known
            || self.matches.value_source(id) != Some(ValueSource::CommandLine)
        {
            return Vec::new();
        }
        let like_option =
            |value: &str| value.starts_with('-') && !argument.is_allow_hyphen_values_set();
        let words = |value: Cow<str>| match (argument.get_long(), like_option(&value)) {
            (Some(long), _) if !argument.get_action().takes_values() => vec![format!("--{long}")],
            (Some(long), true) => vec![format!("--{long}={value}")],
            (Some(long), false) => vec![format!("--{long}"), value.into()],
            (None, true) => vec![format!("./{value}")],
            (None, false) => vec![value.into()],
        };
        let values = self.matches.get_raw(id).into_iter().flatten();
        values.flat_map(|value| words(value.to_string_lossy())).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn typed(line: &str) -> Invocation {
        Invocation::parse(shlex::split(line).unwrap().into_iter().map(Into::into))
    }

    #[test]
    fn the_next_command_keeps_what_decides_the_result() {
        let line = "od --seed 3 discover --out=o --threads 2 --up -z --segmented -- 'a b' -c";
        assert_eq!(
            typed(line).with_labels(),
            "objdisc discover 'a b' ./-c --segmented --up -z --seed 3 --labels labels.csv --out labelled"
        );
        assert_eq!(typed(line).model(), None);
    }

    #[test]
    fn labels_from_classify_go_to_learn() {
        let invocation = typed("od classify m.objdisc new --out seen");
        assert_eq!(invocation.model(), Some(Path::new("m.objdisc")));
        assert_eq!(
            invocation.with_labels(),
            "objdisc learn m.objdisc new --labels labels.csv --out labelled"
        );
    }
}
