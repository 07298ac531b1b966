//! Warns of what an engine's author probably did not mean, and would see only as odd play.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::sync::{Mutex, PoisonError};

use crate::card_text::oracle::CardFacts;
use crate::output::excerpt;
use crate::protocol::wire::ReceivedRequest;
use crate::protocol::{Action, Card, Choice, Kind, Player, Request, Step, Via};

/// Call it before the request's defaults are filled in. `has_objective` is about `--objective`.
pub fn warn_of(received: &ReceivedRequest, has_objective: bool) {
    let request = &received.request;
    for field in &received.ignored_fields {
        warn_once(field, "does not have the protocol's shape, so it is ignored");
    }
    if !has_objective && request.objective.is_none() && opponent_plays(request) {
        warn_once(
            "objective",
            "is missing, so the pilot takes this opponent for a goldfish: send \"duel\", or give \
             --objective",
        );
    }
    if request.kind == Kind::Block && lacks_attackers(request) {
        warn_once(
            "attacking",
            "is on none of the opponent's creatures in a request to block, so the pilot sees no \
             need to",
        );
    }
    if let Kind::Other(word) = &request.kind {
        warn_of_word("kind", word);
    }
    if let Some(Step::Other(word)) = &request.state.step {
        warn_of_word("step", word);
    }
    request.options.iter().for_each(warn_of_words);
}

fn opponent_plays(request: &Request) -> bool {
    let state = &request.state;
    // Sazacap's Brew gives even a goldfish a Fish.
    let was_played = |card: &Card| !card.is_land() && !card.name.starts_with("Fish");
    request.kind == Kind::Block
        || state.opponent.battlefield.iter().any(was_played)
        || state.stack.iter().any(|card| card.controller == Some(Player::Opponent))
}

/// The pilots go by the state, and by an option's cards only where the state lacks them.
fn lacks_attackers(request: &Request) -> bool {
    let in_play = &request.state.opponent.battlefield;
    let mut blocks = request.options.iter().flat_map(|option| &option.blocks);
    !in_play.iter().any(|card| card.attacking)
        && blocks.any(|block| !block.attacker.attacking || !in_play.is_empty())
}

fn warn_of_words(option: &Choice) {
    match &option.action {
        Action::Other(word) if word.is_empty() => warn_once("action", "is missing from an option"),
        Action::Other(word) => warn_of_word("action", word),
        _ => {}
    }
    if let Some(Via::Other(word)) = &option.via {
        warn_of_word("via", word);
    }
    if let Some(Player::Other(word)) = &option.player {
        warn_of_word("player", word);
    }
}

fn warn_of_word(field: &'static str, word: &str) {
    let problem = std::fmt::from_fn(|out| {
        write!(out, "is \"{}\", which is not a word of the protocol", excerpt(word, 40))
    });
    warn_once(field, problem);
}

/// Once in a process, because an engine makes the same mistake on every connection.
fn warn_once(field: &'static str, problem: impl Display) {
    static WARNED: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    if WARNED.lock().unwrap_or_else(PoisonError::into_inner).insert(field) {
        tracing::warn!("a request's `{field}` {problem}");
    }
}
