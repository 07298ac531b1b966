//! What each player has done this turn, as far as the protocol's events tell.

use std::collections::BTreeMap;

use crate::protocol::{EventKind, GameEvent, Player, State, Zone};

const SPELLS: &str = "spells";

/// Counts by name, for each player.
#[derive(Default)]
pub struct Tallies {
    own: BTreeMap<&'static str, u32>,
    opposing: BTreeMap<&'static str, u32>,
}

impl Tallies {
    pub fn add(&mut self, player: &Player, name: &'static str, amount: u32) {
        let counts = if *player == Player::Own { &mut self.own } else { &mut self.opposing };
        let count = counts.entry(name).or_default();
        *count = count.saturating_add(amount);
    }

    pub fn observe(&mut self, event: &GameEvent) {
        let Some(player) = &event.player else { return };
        let amount = event.amount.unwrap_or(1);
        let name = match event.event {
            EventKind::Turn => return self.begin_turn(),
            EventKind::Cast => SPELLS,
            EventKind::Draw => "drawn",
            EventKind::Discard => "discarded",
            EventKind::PlayLand => "lands_played",
            EventKind::Attack => "attackers",
            EventKind::Life if amount < 0 => "life_lost",
            EventKind::Life => "life_gained",
            EventKind::Damage if event.card.is_none() => "damage_taken",
            EventKind::Move if event.from == Some(Zone::Battlefield) => "permanents_left",
            EventKind::Move if event.from == Some(Zone::Graveyard) => "left_graveyard",
            _ => return,
        };
        self.add(player, name, amount.unsigned_abs());
    }

    fn begin_turn(&mut self) {
        for counts in [&mut self.own, &mut self.opposing] {
            let spells = counts.get(SPELLS).map(|&count| ("spells_last_turn", count));
            *counts = BTreeMap::from_iter(spells);
        }
    }

    /// A tally that the state has already is kept: an adapter may know better.
    pub fn fill(&self, state: &mut State) {
        let sides =
            [(&self.own, &mut state.this_turn), (&self.opposing, &mut state.opponent.this_turn)];
        for (counts, this_turn) in sides {
            for (&name, &count) in counts.iter().filter(|(_, count)| **count > 0) {
                this_turn.entry(name.into()).or_insert(count);
            }
        }
    }
}
