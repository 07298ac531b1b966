//! What a player learned between two decisions, which is where luck comes in.

use crate::protocol::{Card, EventKind, Player, State};

const MOST_NAMED: usize = 4;

pub struct News {
    /// The cards that came to the hand.
    drawn: Vec<String>,
    /// The opponent's cards that came into view, but for lands.
    met: Vec<String>,
    has_turn_passed: bool,
}

impl News {
    pub fn between(before: &State, after: &State) -> Self {
        // A card that comes back to the hand is no news.
        let drawn = new_names(own_cards(before), own_cards(after));
        let drawn = drawn.into_iter().filter(|name| after.hand.iter().any(|card| card.is(name)));
        let cast = (after.events.iter())
            .filter(|it| it.event == EventKind::Cast && it.player == Some(Player::Opponent))
            .filter_map(|it| Some(it.card.as_ref()?.name.to_string()));
        // The logs of the first release have no events.
        let met = match after.events.is_empty() {
            true => new_names(their_spells(before), their_spells(after)),
            false => cast.collect(),
        };
        let has_turn_passed = (before.turn, before.active) != (after.turn, after.active);
        Self { drawn: drawn.collect(), met, has_turn_passed }
    }

    /// `None` if nothing came to light.
    pub fn in_words(&self) -> Option<String> {
        let part = |verb: &str, names: &[String]| {
            let more = if names.len() > MOST_NAMED { " and more" } else { "" };
            let named = names[..names.len().min(MOST_NAMED)].join(", ");
            (!names.is_empty()).then(|| format!("{verb} {named}{more}"))
        };
        let parts = [part("the opponent played", &self.met), part("you drew", &self.drawn)];
        let parts: Vec<String> = parts.into_iter().flatten().collect();
        match parts.is_empty() {
            true => self.has_turn_passed.then(|| "the turn passed".into()),
            false => Some(parts.join("; ")),
        }
    }
}

fn own_cards(state: &State) -> impl Iterator<Item = &Card> {
    let spells = state.stack.iter().filter(|it| it.controller != Some(Player::Opponent));
    let zones = [&state.hand, &state.battlefield, &state.graveyard, &state.exile, &state.picked];
    zones.into_iter().flatten().chain(spells.filter(|it| !it.ability))
}

fn their_spells(state: &State) -> impl Iterator<Item = &Card> {
    let opponent = &state.opponent;
    let spells = state.stack.iter().filter(|it| it.controller == Some(Player::Opponent));
    let is_land = |card: &Card| card.type_line.as_deref().is_some_and(|it| it.contains("Land"));
    let all = opponent.battlefield.iter().chain(&opponent.graveyard).chain(spells);
    all.filter(move |card| !card.ability && !is_land(card))
}

fn new_names<'a>(
    before: impl Iterator<Item = &'a Card>,
    after: impl Iterator<Item = &'a Card>,
) -> Vec<String> {
    let mut names: Vec<&str> = after.map(|card| &*card.name).collect();
    for card in before {
        if let Some(place) = names.iter().position(|name| card.is(name)) {
            names.remove(place);
        }
    }
    names.into_iter().map(String::from).collect()
}
