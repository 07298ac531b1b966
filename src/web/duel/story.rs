//! What the person has seen happen, from the start of the game.

use deckpilot_sim::Table;
use serde::Serialize;

use crate::protocol::{Card, EventKind, GameEvent, Player, State, Target};

#[derive(Default, Serialize)]
pub struct Story(Vec<Told>);

#[derive(Serialize)]
struct Told {
    #[serde(flatten)]
    event: GameEvent,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    targets: Vec<NamedTarget>,
}

/// A player, or a card of theirs. An `id` would mean nothing once the card has gone.
#[derive(Serialize)]
struct NamedTarget {
    player: Player,
    #[serde(skip_serializing_if = "Option::is_none")]
    card: Option<Card>,
}

impl Story {
    pub fn add_mulligan(&mut self, player: Player) {
        let event = GameEvent::new(EventKind::Other("mulligan".into()), player);
        self.0.push(Told { event, targets: Vec::new() });
    }

    /// Adds what came of the table's last answer.
    pub fn follow(&mut self, table: &Table, seat: usize) {
        for event in table.latest_events(seat) {
            let is_a_play = matches!(event.event, EventKind::Cast | EventKind::Activate);
            let targets = is_a_play.then(|| targets_of(event, &table.seen_by(seat)));
            self.0.push(Told { event: event.clone(), targets: targets.unwrap_or_default() });
        }
    }
}

fn targets_of(play: &GameEvent, state: &State) -> Vec<NamedTarget> {
    let is_the_play = |entry: &&Card| {
        !entry.play().triggered && play.card.as_ref().is_some_and(|card| card.is(&entry.name))
    };
    let entry = state.stack.iter().rfind(is_the_play);
    let targets = entry.into_iter().flat_map(|entry| &entry.targets);
    targets.filter_map(|target| named(target, state)).collect()
}

fn named(target: &Target, state: &State) -> Option<NamedTarget> {
    let id = match target {
        Target::Player(player) => return Some(NamedTarget { player: player.clone(), card: None }),
        Target::Card(id) => id,
    };
    let opponent = &state.opponent;
    let own = [&state.battlefield, &state.graveyard, &state.exile, &state.stack];
    let theirs = [&opponent.battlefield, &opponent.graveyard, &opponent.exile];
    let own = own.into_iter().flatten().map(|card| (card, Player::Own));
    let mut all = own.chain(theirs.into_iter().flatten().map(|card| (card, Player::Opponent)));
    let (card, side) = all.find(|(card, _)| card.id.as_ref() == Some(id))?;
    let player = card.controller.clone().unwrap_or(side);
    Some(NamedTarget { player, card: Some(Card::named(card.name.clone())) })
}
