//! What a player remembers of a game and Argentum's state does not say, and the board that results.

use std::collections::BTreeMap;

use serde_json::Value;

use super::faults::LateReturns;
use super::frames::{CardView, Changes, GameState, OpeningHand};
use crate::card_text::oracle::amount_after;
use crate::engines::board::{Board, Object, PlotTurns, Zone, own_turn};
use crate::engines::json::{count, text};
use crate::protocol::{ManaPool, Opponent, Phase, State};

const COLORS: [(&str, &str); 6] = [
    ("white", "W"),
    ("blue", "U"),
    ("black", "B"),
    ("red", "R"),
    ("green", "G"),
    ("colorless", "C"),
];

#[derive(Default)]
pub struct Memory {
    pub state: GameState,
    mulligans: u32,
    on_the_play: bool,
    cards_drawn: u32,
    spells_cast: u32,
    plots: PlotTurns,
    pub late_returns: LateReturns,
    /// A resolving spell is in no zone, and an opening hand that is sent again has no names.
    pub last_seen: BTreeMap<String, CardView>,
}

impl Memory {
    pub fn observe_hand(&mut self, opening: &OpeningHand) {
        self.mulligans = opening.mulligan_count.unwrap_or(self.mulligans);
        self.on_the_play = opening.is_on_the_play.unwrap_or(self.on_the_play);
        self.last_seen.extend(opening.cards.clone());
    }

    pub fn observe(&mut self, mut changes: Changes, is_whole: bool, events: &[Value]) {
        // The log makes up for events that were lost with a connection.
        let log = std::mem::take(&mut changes.game_log);
        if is_whole {
            self.state = GameState::default();
        }
        self.state.apply(changes);
        if !log.is_empty() {
            (self.cards_drawn, self.spells_cast) = (0, 0);
        }
        for event in if log.is_empty() { events } else { &log } {
            self.late_returns.observe(event, self.cards_drawn);
            match text(&event["type"]) {
                "turnChanged" => (self.cards_drawn, self.spells_cast) = (0, 0),
                "spellCast" if event["isYours"] == true => self.spells_cast += 1,
                // Several cards make one event, which counts them only in its English.
                "cardDrawn" if event["isYours"] == true => {
                    let several =
                        text(&event["description"]).split_once(" cards").map(|(start, _)| start);
                    self.cards_drawn +=
                        several.and_then(|start| amount_after(start, "You drew ")).unwrap_or(1);
                }
                _ => {}
            }
        }
        let plotted = self.state.cards.iter().filter(|(_, card)| card.is_plotted);
        self.plots.observe(plotted.map(|(id, _)| id), self.state.turn);
        for (id, card) in &self.state.cards {
            if self.last_seen.get(id) != Some(card) {
                self.last_seen.insert(id.clone(), card.clone());
            }
        }
    }

    pub fn opening_board(&self, hand: &[String]) -> Board {
        let facts = State::default()
            .with_phase(Phase::Upkeep)
            .with_active(self.on_the_play)
            .with_mulligans(self.mulligans);
        let held = |id: &String| {
            let card = self.last_seen.get(id).cloned().unwrap_or_default().to_card("");
            Object { id: id.clone(), zone: Zone::Hand, own: true, card }
        };
        Board::new(facts, Default::default(), hand.iter().map(held).collect())
    }

    pub fn board(&self) -> Board {
        let state = &self.state;
        let own = state
            .players
            .iter()
            .find(|player| player.player_id == state.player)
            .cloned()
            .unwrap_or_default();
        let other = state
            .players
            .iter()
            .find(|player| player.player_id != state.player)
            .cloned()
            .unwrap_or_default();
        let active = state.active_player == state.player;
        let facts = State::default()
            .with_turn(own_turn(state.turn, active))
            .with_phase(phase(&state.step))
            .with_active(active)
            .with_life(own.life)
            .with_land_played(active && own.lands_played_this_turn > 0)
            .with_cards_drawn(self.cards_drawn)
            .with_spells_cast(self.spells_cast)
            .with_mulligans(self.mulligans)
            .with_mana_pool(ManaPool::of(
                COLORS.map(|(name, symbol)| (symbol.into(), count(&own.mana_pool[name]) as u32)),
            ))
            .with_opponent(
                Opponent::default().with_life(other.life).with_hand_size(other.hand_size),
            );
        Board::new(facts, [own.player_id, other.player_id], self.objects()).in_combat_step(
            state.step == "DECLARE_BLOCKERS",
            ["COMBAT_DAMAGE", "END_COMBAT"].contains(&&*state.step),
        )
    }

    fn objects(&self) -> Vec<Object> {
        let mut objects: Vec<Object> = Vec::new();
        for (place, id) in
            self.state.zones.iter().flat_map(|(place, ids)| ids.iter().map(move |id| (place, id)))
        {
            let Some(view) = self.state.cards.get(id).filter(|view| !view.is_phased_out) else {
                continue;
            };
            let zone = match place.zone_type.as_str() {
                "Battlefield" => Zone::Battlefield,
                "Stack" => Zone::Stack,
                // A token lingers in the graveyard while its ability is on the stack.
                _ if view.is_token => Zone::Elsewhere,
                "Hand" => Zone::Hand,
                "Graveyard" => Zone::Graveyard,
                "Exile" => Zone::Exile,
                _ => Zone::Elsewhere,
            };
            let holder = if matches!(zone, Zone::Battlefield | Zone::Stack) {
                &view.controller_id
            } else {
                &place.owner_id
            };
            let card =
                view.to_card(&self.state.player).with_plotted(self.plots.of(id, self.state.turn));
            if !objects.iter().any(|other| other.id == *id) {
                objects.push(Object {
                    id: id.clone(),
                    zone,
                    own: *holder == self.state.player,
                    card,
                });
            }
        }
        objects
    }
}

fn phase(step: &str) -> Phase {
    match step {
        "UNTAP" | "UPKEEP" => Phase::Upkeep,
        "DRAW" => Phase::Draw,
        "PRECOMBAT_MAIN" => Phase::Main1,
        "POSTCOMBAT_MAIN" => Phase::Main2,
        "END" | "CLEANUP" => Phase::End,
        _ => Phase::Combat,
    }
}
