//! Plays and chances in a player's words.

use super::log::MadeChoice;
use crate::protocol::{Action, Block, Card, Choice, ExpectedPlay, Kind, Player, Request, Via};

const LONGEST_LINE: usize = 8;

pub fn percent(chance: f32) -> String {
    format!("{:.0}%", 100.0 * chance)
}

/// A difference of two chances.
pub fn points(change: f32) -> String {
    counted((100.0 * change.abs()).round() as usize, "point", "points")
}

pub fn counted(count: usize, one: &str, several: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { several })
}

pub fn when(made: &MadeChoice) -> String {
    let state = &made.request.state;
    match (made.is_opening(), state.active, state.turn) {
        (true, ..) => "Opening hand".into(),
        (_, true, turn) => format!("Your turn {turn}"),
        (_, false, 0) => "Their first turn".into(),
        (_, false, turn) => format!("Their turn, after your turn {turn}"),
    }
}

/// An option of this request, with the card that asks.
pub fn option(request: &Request, option: &Choice) -> String {
    let words = play(option, Some(&request.kind));
    let is_a_step = !matches!(request.kind, Kind::Main | Kind::Attack | Kind::Block);
    match request.state.source.as_ref().filter(|_| is_a_step) {
        Some(source) => format!("{words} ({})", source.name),
        None => words,
    }
}

/// Each side's plays in a row are one entry.
pub fn line(plays: &[ExpectedPlay]) -> Vec<String> {
    // A declaration grows a creature at a time, and only its last form is a play.
    let grows = |one: &ExpectedPlay, next: &ExpectedPlay| {
        matches!(one.option.action, Action::Attack | Action::Block)
            && (&one.player, &one.option.action) == (&next.player, &next.option.action)
    };
    let is_told = |it: &&ExpectedPlay| {
        !it.option.declines() && !matches!(it.option.action, Action::Yes | Action::Number)
    };
    let whole = plays.chunk_by(grows).filter_map(<[_]>::last);
    let told: Vec<&ExpectedPlay> = whole.filter(is_told).take(LONGEST_LINE).collect();
    let entry = |plays: &[&ExpectedPlay]| {
        let who = if plays[0].player == Player::Own { "you" } else { "they" };
        let words: Vec<String> = plays.iter().map(|it| play(&it.option, None)).collect();
        format!("{who} {}", words.join(", "))
    };
    told.chunk_by(|one, next| one.player == next.player).map(entry).collect()
}

fn play(option: &Choice, kind: Option<&Kind>) -> String {
    let card = option.card.as_ref().map_or("", |card| &card.name);
    let text = option.text.as_deref().unwrap_or_default();
    let words = match &option.action {
        Action::PlayLand => format!("play {card}"),
        Action::Cast => match option.via {
            Some(Via::Flashback) => format!("cast {card} with flashback"),
            Some(Via::Alternative) => format!("cast {card} for its alternative cost"),
            _ => format!("cast {card}"),
        },
        Action::Choose => match kind {
            Some(kind @ (Kind::Discard | Kind::Sacrifice)) => format!("{} {card}", kind.as_str()),
            // It may be for the top of the library too, or for the graveyard.
            Some(Kind::Bottom) => format!("put away {card}"),
            _ => format!("choose {card}"),
        },
        Action::Target => format!("target {}", target(option)),
        Action::Mode => format!("choose “{text:.80}”"),
        Action::Number => format!("choose {}", option.value.unwrap_or_default()),
        Action::Attack if option.declines() => "make no attack".into(),
        Action::Attack => format!("attack with {}{card}", names(&option.attackers)),
        Action::Block if option.declines() => "make no block".into(),
        Action::Block => {
            let block = |it: &Block| format!("{} with {}", it.attacker.name, it.blocker.name);
            format!("block {}", Vec::from_iter(option.blocks.iter().map(block)).join(" and "))
        }
        Action::Yes if kind == Some(&Kind::Madness) => "cast it with madness".into(),
        Action::Yes => "accept".into(),
        Action::No => "decline".into(),
        Action::Done => "choose no more".into(),
        other => format!("{} {card}", other.as_str().replace('_', " ")),
    };
    words.trim_end().into()
}

fn target(option: &Choice) -> String {
    match (&option.card, &option.player) {
        (Some(card), _) => match card.controller {
            Some(Player::Own) => format!("your {}", card.name),
            Some(Player::Opponent) => format!("their {}", card.name),
            _ => card.name.to_string(),
        },
        (None, Some(Player::Own)) => "you".into(),
        (None, _) => "the opponent".into(),
    }
}

/// Such as `Guttersnipe and 2 × Voldaren Epicure`.
fn names(cards: &[Card]) -> String {
    let mut names = Vec::from_iter(cards.iter().map(|card| &*card.name));
    names.sort_unstable();
    let pile = |copies: &[&str]| match copies {
        [only] => only.to_string(),
        _ => format!("{} × {}", copies.len(), copies[0]),
    };
    Vec::from_iter(names.chunk_by(PartialEq::eq).map(pile)).join(" and ")
}
