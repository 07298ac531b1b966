//! What `--pilot` can name.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::Result;
use sha2::{Digest, Sha256};

use crate::pilot::search::knobs::MOST_NODES;
use crate::transport::Address;
use crate::transport::child::program_name;
use crate::usage::usage;

/// Names the AI that comes with an engine.
pub const ENGINES_OWN_AI: &str = "engine";
/// Begins the name of a bot that is asked over its stdin and stdout.
pub const OWN_BOT: &str = "exec:";
/// Begins the name of a bot that takes its own seat at a Coworld host.
pub const OUTSIDE_BOT: &str = "bot:";

pub enum PilotName {
    Policy,
    /// `policy`, with this budget in place of `--think`.
    Search(Option<u32>),
    /// `policy` with the shipped general models alone.
    General,
    /// `policy` with this model folder, and without those of `--model`.
    Model(PathBuf),
    /// For training: it samples this model's scores.
    Explore(PathBuf),
    Rules,
    Cogas,
    Random,
    Remote(Endpoint),
}

/// Where a pilot in another process is found.
#[derive(Clone)]
pub enum Endpoint {
    Socket(Address),
    Command(Vec<String>),
}

/// Prints no arguments, which may hold a token.
impl fmt::Display for Endpoint {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Socket(address) => address.fmt(out),
            Self::Command(words) => {
                write!(out, "{OWN_BOT}{}", words.first().map(program_name).unwrap_or_default())
            }
        }
    }
}

impl PilotName {
    pub fn parse(name: &str) -> Result<Self> {
        Ok(match (name, name.split_once(':')) {
            ("policy", _) => Self::Policy,
            ("search", _) => Self::Search(None),
            (_, Some(("search", budget))) => Self::Search(Some(
                nodes(budget).map_err(|cause| usage(format!("search:N: {cause}")))?,
            )),
            ("general", _) => Self::General,
            ("rules", _) => Self::Rules,
            ("cogas", _) => Self::Cogas,
            ("random", _) => Self::Random,
            (_, Some(("model", folder))) => Self::Model(folder.into()),
            (_, Some(("explore", folder))) => Self::Explore(folder.into()),
            (_, Some(("exec", command))) => {
                Self::Remote(Endpoint::Command(split_command(OWN_BOT, command)?))
            }
            _ if name.contains("://") && !name.starts_with(OUTSIDE_BOT) => {
                let address = Address::parse(name);
                let address =
                    address.map_err(|error| usage(format!("the pilot's URL: {error}")))?;
                Self::Remote(Endpoint::Socket(address))
            }
            _ => return Err(no_such_pilot(name)),
        })
    }
}

/// Reads a search's budget.
pub fn nodes(text: &str) -> Result<u32, String> {
    let nodes = text.parse().ok().filter(|nodes| *nodes <= MOST_NODES);
    nodes.ok_or_else(|| format!("expected a number of nodes from 0 to {MOST_NODES}"))
}

/// The words of the command that follows `prefix` in a pilot's name.
pub fn split_command(prefix: &str, command: &str) -> Result<Vec<String>> {
    let words = shlex::split(command).filter(|words| !words.is_empty());
    words.ok_or_else(|| usage(format!("{prefix} needs a command, with its quotes closed")))
}

/// Its program and script. The other words may hold a key, so a digest stands for them, which
/// still tells two bots apart.
pub fn outside_bot_name(command: &str) -> String {
    let mut words = command.split(' ');
    let mut shown = program_name(words.next().unwrap_or_default());
    if let Some(script) = words.next().filter(|word| Path::new(word).is_file()) {
        shown = format!("{shown} {script}");
    }
    if shown == command {
        return format!("{OUTSIDE_BOT}{shown}");
    }
    let digest = Sha256::digest(command);
    format!("{OUTSIDE_BOT}{shown} #{:02x}{:02x}", digest[0], digest[1])
}

fn no_such_pilot(name: &str) -> anyhow::Error {
    if name == ENGINES_OWN_AI {
        return usage(
            "an engine's own AI plays only on Phase, Argentum and Forge: in goldfish, or as B in \
             match",
        );
    }
    if name.starts_with(OUTSIDE_BOT) {
        return usage("bot:COMMAND plays only in match, on the Coworld host");
    }
    // What follows may be the rest of a URL or of a command, with a secret.
    let name = name.split(['/', '?', '@', '=', ' ']).next().unwrap_or_default();
    usage(format!(
        "there is no pilot `{name}`: use policy, search, general, rules, cogas, random, model:DIR, \
         ws://… or exec:COMMAND"
    ))
}
