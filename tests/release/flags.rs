//! Each command's arguments, flags, values, defaults and variables, as its help lists them. The
//! help's prose and order are free to change.

use std::collections::BTreeSet;

use crate::comparison::assert_none;
use crate::release::{Release, deckpilot, file_name, paths_in, read_text};
use crate::support::run;

/// How far clap indents an argument's description in a long help.
const DESCRIPTION_INDENT: &str = "          ";

#[derive(Default)]
struct Promises {
    /// Such as `--engine takes forge`.
    all: BTreeSet<String>,
    /// The argument that is being described.
    subject: String,
    positionals: usize,
}

impl Promises {
    fn in_help(help: &str) -> BTreeSet<String> {
        let (mut promises, mut heading) = (Self::default(), "");
        for line in help.lines().filter(|line| !line.trim().is_empty()) {
            let words: Vec<&str> = line.split_whitespace().collect();
            if !line.starts_with(' ') {
                heading = line;
            } else if line.starts_with(DESCRIPTION_INDENT) {
                promises.read_description(line.trim());
            } else if heading == "Commands:" {
                promises.all.insert(format!("the command {}", words[0]));
            } else if heading == "Arguments:" {
                promises.read_positional(words[0]);
            } else if words[0].starts_with('-') {
                promises.read_flag(&words);
            }
        }
        promises.all
    }

    fn add(&mut self, promise: &str) {
        self.all.insert(format!("{} {promise}", self.subject));
    }

    fn read_positional(&mut self, placeholder: &str) {
        self.positionals += 1;
        self.subject = format!("argument {}", self.positionals);
        self.add("is taken");
        if placeholder.starts_with('[') {
            self.add("is optional");
        }
        if placeholder.ends_with("...") {
            self.add("may be repeated");
        }
    }

    fn read_flag(&mut self, words: &[&str]) {
        let has_value = words.iter().any(|word| word.starts_with('<'));
        for flag in words.iter().filter(|word| word.starts_with('-')) {
            self.subject = flag.trim_end_matches(',').to_owned();
            self.add(if has_value { "has a value" } else { "is a switch" });
        }
    }

    /// clap's own notes have lines to themselves, unlike a default that the prose explains.
    fn read_description(&mut self, line: &str) {
        let note = |label: &str| line.strip_prefix(label)?.strip_suffix(']');
        if let Some(value) = line.strip_prefix("- ") {
            self.add(&format!("takes {}", value.split(':').next().unwrap()));
        } else if let Some(values) = note("[possible values: ") {
            values.split(", ").for_each(|value| self.add(&format!("takes {value}")));
        } else if let Some(default) = note("[default: ") {
            self.add(&format!("defaults to {default}"));
        } else if let Some(variable) = note("[env: ") {
            self.add(&format!("reads {}", variable.split('=').next().unwrap()));
        }
    }
}

#[test]
fn every_command_keeps_its_flags_values_defaults_and_variables() {
    for release in Release::all() {
        let (files, mut faults) = (paths_in(&release.folder.join("help")), Vec::new());
        assert!(!files.is_empty(), "{release} has no help");
        for file in files {
            let command = file_name(&file).trim_end_matches(".txt");
            let words: Vec<&str> = command.split('.').skip(1).chain(["--help"]).collect();
            let released = Promises::in_help(&read_text(&file));
            assert!(released.contains("--deck defaults to madness"), "{command} is misread");
            let now = Promises::in_help(&run(&mut deckpilot(&words)).stdout);
            faults.extend(released.difference(&now).map(|lost| format!("{command}: {lost}")));
        }
        assert_none(&faults, format!("true of {release}, and no longer"));
    }
}

#[test]
fn a_help_is_read_for_its_promises_alone() {
    let help = "\
Plays

Commands:
  forge  Play on Forge

Arguments:
  [FILE]...
          A list [default: in words]

Options:
  -e, --engine <ENGINE>
          Where

          Possible values:
          - phase: The Phase engine

          [env: ENGINE=/somewhere]
          [default: phase]

      --draw
          Be on the draw
";
    let promises = [
        "--draw is a switch",
        "--engine defaults to phase",
        "--engine has a value",
        "--engine reads ENGINE",
        "--engine takes phase",
        "-e has a value",
        "argument 1 is optional",
        "argument 1 is taken",
        "argument 1 may be repeated",
        "the command forge",
    ];
    assert_eq!(Vec::from_iter(Promises::in_help(help)), promises);
}
