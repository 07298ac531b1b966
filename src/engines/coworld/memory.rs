//! What a player remembers of a game, and one state does not say.

use std::collections::BTreeMap;

use super::frames::{Object, ObjectId, StateFrame};
use super::shown::{DeckCard, shown_cards};
use crate::protocol::Card;

#[derive(Default)]
pub struct Memory {
    turn: u32,
    pub mulligans: u32,
    pub land_played: bool,
    pub cards_drawn: u32,
    pub spells_cast: u32,
    /// The turn on which each object came to the battlefield, and to exile.
    pub entered: BTreeMap<ObjectId, u32>,
    pub exiled: BTreeMap<ObjectId, u32>,
    /// Permanents as they were last seen: the ability of a sacrificed token has no source left.
    pub last_seen: BTreeMap<ObjectId, Object>,
    /// The library cards that the current prompt shows.
    pub shown: BTreeMap<ObjectId, Card>,
}

impl Memory {
    pub fn observe(&mut self, frame: &StateFrame, seat: u8, deck: &[DeckCard]) {
        let state = &frame.state;
        self.shown = shown_cards(state, deck);
        // To a player who joins late, nothing is new.
        let arrival = if self.turn == 0 { 0 } else { state.turn };
        if state.turn != self.turn {
            self.begin_turn();
            self.turn = state.turn;
        }
        for event in &frame.events {
            match event.tag.as_str() {
                "TurnStarted" => self.begin_turn(),
                "LandPlayed" if event.data["player_id"] == seat => self.land_played = true,
                "SpellCast" if event.data["controller"] == seat => self.spells_cast += 1,
                "CardDrawn" if event.data["player_id"] == seat => {
                    self.cards_drawn = event.data["nth_in_turn"]
                        .as_u64()
                        .map_or(self.cards_drawn + 1, |nth| nth as u32);
                }
                _ => {}
            }
        }
        if let Some(count) = state.own_mulligan(seat).and_then(|own| own["mulligan_count"].as_u64())
        {
            self.mulligans = count as u32;
            self.begin_turn();
        }
        for (arrivals, zone) in
            [(&mut self.entered, &state.battlefield), (&mut self.exiled, &state.exile)]
        {
            let since = |object: &Object| {
                (object.object_id, arrivals.get(&object.object_id).copied().unwrap_or(arrival))
            };
            *arrivals = zone.iter().map(since).collect();
        }
        for permanent in &state.battlefield {
            self.last_seen.entry(permanent.object_id).or_insert_with(|| permanent.clone());
        }
    }

    fn begin_turn(&mut self) {
        (self.land_played, self.cards_drawn, self.spells_cast) = (false, 0, 0);
    }
}
