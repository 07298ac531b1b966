//! Finds the secrets on the command line and in the environment, before anything is printed.

use crate::daemon::pilot_name::{OUTSIDE_BOT, OWN_BOT};
use crate::output::secrets;

/// Each word is searched whatever its flag, because a misplaced one is what an error repeats.
pub fn keep(words: &[String]) {
    std::env::var("DECKPILOT_TOKEN").iter().for_each(|token| secrets::keep(token));
    for word in words.iter().cloned().chain(variables()) {
        let value = word.strip_prefix("--").and_then(|flag| flag.split_once('='));
        let value = value.map_or(word.as_str(), |(_, value)| value);
        match value.strip_prefix(OWN_BOT).or(value.strip_prefix(OUTSIDE_BOT)) {
            Some(command) => secrets::keep_from_command(command),
            None => secrets::keep_from_url(value),
        }
    }
    if let Some(end_of_flags) = words.iter().position(|word| word == "--") {
        secrets::keep_from_command(&words[end_of_flags..].join(" "));
    }
}

/// For a command line that cannot be parsed, in which any word may be a key that lost its flag.
pub fn keep_every_suspect(words: &[String]) {
    secrets::keep_from_command(&words.join(" "));
    variables().for_each(|value| secrets::keep_from_command(&value));
}

fn variables() -> impl Iterator<Item = String> {
    let prefixes = ["DECKPILOT_", "COWORLD_", "COGAME"];
    std::env::vars_os()
        .filter(move |(name, _)| prefixes.iter().any(|it| name.to_string_lossy().starts_with(it)))
        .map(|(_, value)| value.to_string_lossy().into_owned())
}
