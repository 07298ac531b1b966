//! What a player remembers of a game that one state does not say.

use std::collections::BTreeMap;

use super::frames::{DeckCard, ObjectId, ObjectView, StateFrame, Tagged, side};
use super::library;
use crate::engines::turns::Arrivals;
use crate::protocol::{Card, Player};

#[derive(Default)]
pub struct Memory {
    /// 0 before the first state.
    turn: u32,
    pub mulligans: u32,
    pub land_played: bool,
    pub cards_drawn: u32,
    pub spells_cast: u32,
    pub monarch: Option<Player>,
    pub initiative: Option<Player>,
    pub on_battlefield: Arrivals,
    pub in_exile: Arrivals,
    /// Every permanent so far, as it was first seen. The ability of a sacrificed token comes with
    /// no source.
    pub permanents_seen: BTreeMap<ObjectId, ObjectView>,
    /// The library cards that the current prompt reveals.
    pub revealed: BTreeMap<ObjectId, Card>,
}

impl Memory {
    pub fn observe(&mut self, frame: &StateFrame, seat: u8, deck: &[DeckCard]) {
        let state = &frame.state;
        self.revealed = library::revealed_cards(state, deck);
        // A player who joins in mid-game takes all that is there to have come long ago.
        let arrival = if self.turn == 0 { 0 } else { state.turn };
        if state.turn != self.turn {
            self.begin_turn();
            self.turn = state.turn;
        }
        for event in &frame.events {
            self.observe_event(event, seat);
        }
        let mulligans = state.own_mulligan(seat).and_then(|own| own["mulligan_count"].as_u64());
        if let Some(count) = mulligans {
            self.mulligans = count as u32;
            // An opening hand does not count as drawn.
            self.begin_turn();
        }
        let id = |object: &ObjectView| object.object_id.to_string();
        self.on_battlefield.observe(state.battlefield.iter().map(id), arrival);
        self.in_exile.observe(state.exile.iter().map(id), arrival);
        for permanent in &state.battlefield {
            self.permanents_seen.entry(permanent.object_id).or_insert_with(|| permanent.clone());
        }
    }

    fn observe_event(&mut self, event: &Tagged, seat: u8) {
        let player = || event.data["player_id"].as_u64().map(|player| side(player as u8, seat));
        match event.tag.as_str() {
            "MonarchChanged" => self.monarch = player(),
            "InitiativeTaken" => self.initiative = player(),
            "TurnStarted" => self.begin_turn(),
            "LandPlayed" if event.data["player_id"] == seat => self.land_played = true,
            "SpellCast" if event.data["controller"] == seat => self.spells_cast += 1,
            "CardDrawn" if event.data["player_id"] == seat => {
                let nth = event.data["nth_in_turn"].as_u64();
                self.cards_drawn = nth.map_or(self.cards_drawn + 1, |nth| nth as u32);
            }
            _ => {}
        }
    }

    fn begin_turn(&mut self) {
        self.land_played = false;
        self.cards_drawn = 0;
        self.spells_cast = 0;
    }
}
