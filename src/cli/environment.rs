//! Gives each flag of a long-running command a variable: `--max-connections` is
//! `DECKPILOT_MAX_CONNECTIONS`.

use clap::builder::BoolishValueParser;
use clap::{Arg, ArgAction, Command, Id};

const LONG_RUNNING: [&str; 3] = ["serve", "play", "table"];

/// The variables are read only by those commands, so one that is set for a daemon changes no
/// measurement.
pub fn with_variables(command: Command, words: &[String]) -> Command {
    let asked =
        command.clone().ignore_errors(true).disable_help_flag(true).try_get_matches_from(words);
    let named = asked.as_ref().ok().and_then(|matches| matches.subcommand_name());
    if named.is_some_and(|name| LONG_RUNNING.contains(&name)) {
        add_variables(command, words)
    } else {
        command
    }
}

fn add_variables(command: Command, words: &[String]) -> Command {
    let overruled = overruled_flags(command.clone(), words);
    let add = |argument: Arg| {
        if overruled.contains(argument.get_id()) { argument } else { add_variable(argument) }
    };
    command.mut_args(add).mut_subcommands(|subcommand| add_variables(subcommand, words))
}

/// Where flags exclude each other and one is on the command line, none of them reads a variable.
/// clap would report a conflict.
fn overruled_flags(mut command: Command, words: &[String]) -> Vec<Id> {
    command.build();
    let is_given = |argument: &&Arg| {
        let flag = format!("--{}", argument.get_long().unwrap_or_default());
        words.iter().any(|word| word.split('=').next() == Some(flag.as_str()))
    };
    let given: Vec<&Id> = command.get_arguments().filter(is_given).map(Arg::get_id).collect();
    command
        .get_groups()
        .filter(|&group| !group.clone().is_multiple())
        .filter(|group| group.get_args().any(|id| given.contains(&id)))
        .flat_map(|group| group.get_args().cloned())
        .collect()
}

fn add_variable(argument: Arg) -> Arg {
    let Some(flag) = argument.get_long().filter(|_| argument.get_env().is_none()) else {
        return argument;
    };
    let name: &'static str = format!("DECKPILOT_{}", flag.to_uppercase().replace('-', "_")).leak();
    let is_switch = matches!(argument.get_action(), ArgAction::SetTrue);
    // clap would take an empty variable, or a switch set to `0`, for the flag being given.
    let is_off = |value: String| {
        value.is_empty()
            || (is_switch && ["0", "false", "no", "off"].contains(&&*value.to_lowercase()))
    };
    if std::env::var(name).is_ok_and(is_off) {
        return argument;
    }
    let argument = argument.env(name).hide_env_values(true);
    if is_switch { argument.value_parser(BoolishValueParser::new()) } else { argument }
}
