//! Phase's events as the protocol's. They name cards by id, and some name hidden cards.

use std::collections::BTreeMap;

use serde_json::Value;

use super::frames::{HIDDEN, ObjectId, Snapshot, StateFrame, Tagged, object_ids, side};
use crate::engines::json::{integer, list, text, texts};
use crate::protocol::{Card, EventKind, GameEvent, Zone};

/// What the events so far have shown.
#[derive(Default)]
pub struct Chronicle {
    seen: BTreeMap<ObjectId, Seen>,
    opposing_library: Option<u32>,
}

struct Seen {
    /// `None` while it is face down.
    name: Option<String>,
    controller: u8,
}

impl Chronicle {
    pub fn read(&mut self, frame: &StateFrame, seat: u8) -> Vec<GameEvent> {
        let StateFrame { state, events, .. } = frame;
        let opponent = state.players.iter().find(|player| player.id != seat);
        let library = opponent.and_then(|opponent| opponent.library_count);
        let library_before = std::mem::replace(&mut self.opposing_library, library);
        // Opening hands are not news.
        if state.is_mulligan() {
            self.opposing_library = None;
            return Vec::new();
        }
        let mut told = Vec::new();
        for event in events {
            if event.tag == "ZoneChanged" {
                let moved = self.zone_change(&event.data, state, seat);
                told.extend(moved.filter(|_| !is_told_otherwise(&event.data, events)));
            } else {
                told.extend(self.translate(event, state, seat));
            }
        }
        if let Some((before, now)) = library_before.zip(library) {
            told.extend(unreported_draws(i64::from(before) - i64::from(now), events, seat));
        }
        for object in state.battlefield.iter().chain(&state.exile) {
            let name = (!object.is_hidden_from(seat)).then(|| object.name.clone());
            self.seen.insert(object.object_id, Seen { name, controller: object.controller });
        }
        told
    }

    fn zone_change(&mut self, data: &Value, state: &Snapshot, seat: u8) -> Option<GameEvent> {
        let (id, record) = (data["object_id"].as_u64()?, &data["record"]);
        let (from, to) = (zone(&data["from"]), zone(&data["to"])?);
        let is_own = record["owner"] == seat;
        let was_face_down = self.seen.get(&id).is_some_and(|seen| seen.name.is_none());
        let is_face_down = state.object(id).is_some_and(|object| object.is_hidden_from(seat));
        let is_known = match &to {
            Zone::Graveyard => true,
            Zone::Hand if is_own => true,
            Zone::Hand | Zone::Library => match from {
                Some(Zone::Library) => false,
                Some(Zone::Hand) => is_own,
                _ => !was_face_down,
            },
            _ => !is_face_down || state.is_in_a_hand(id),
        };
        let name = record["name"].as_str().filter(|name| is_known && *name != HIDDEN);
        let controller = record["controller"].as_u64().unwrap_or_default() as u8;
        self.seen.insert(id, Seen { name: name.map(str::to_owned), controller });
        let moved = GameEvent::new(EventKind::Move, side(controller, seat));
        let is_move = from.as_ref() != Some(&to);
        is_move.then(|| moved.with_card(name.map(named)).with_from(from).with_to(Some(to)))
    }

    fn translate(&self, event: &Tagged, state: &Snapshot, seat: u8) -> Vec<GameEvent> {
        let data = &event.data;
        let by = |kind, player: &str| {
            GameEvent::new(kind, side(data[player].as_u64().unwrap_or_default() as u8, seat))
        };
        let about = |kind: EventKind, id: ObjectId| {
            let (name, controller) = self.identify(id, state, seat)?;
            Some(GameEvent::new(kind, side(controller, seat)).with_card(name.map(named)))
        };
        let play = |kind, player: &str, card: &str| {
            let known = data[card].as_u64().and_then(|id| self.identify(id, state, seat)?.0);
            vec![by(kind, player).with_card(known.map(named))]
        };
        let amount = Some(integer(&data["amount"]) as i32);
        match event.tag.as_str() {
            "TurnStarted" => vec![by(EventKind::Turn, "player_id")],
            "CardDrawn" => vec![by(EventKind::Draw, "player_id").with_amount(Some(1))],
            "LandPlayed" => play(EventKind::PlayLand, "player_id", "object_id"),
            "SpellCast" => play(EventKind::Cast, "controller", "object_id"),
            "Discarded" => play(EventKind::Discard, "player_id", "object_id"),
            "AbilityActivated" | "NinjutsuActivated" if data["kind"] != "Mana" => {
                play(EventKind::Activate, "player_id", "source_id")
            }
            "AttackersDeclared" => {
                let ids = object_ids(&data["attacker_ids"]).into_iter();
                ids.filter_map(|id| about(EventKind::Attack, id)).collect()
            }
            "BlockersDeclared" => {
                let ids = list(&data["assignments"]).iter().filter_map(|pair| pair[0].as_u64());
                ids.filter_map(|id| about(EventKind::Block, id)).collect()
            }
            "CardsRevealed" => {
                let shown = |name| by(EventKind::Reveal, "player").with_card(Some(name));
                texts(&data["card_names"]).into_iter().map(Card::named).map(shown).collect()
            }
            "DamageDealt" => {
                let to_player = data["target"]["Player"].as_u64();
                let to_player =
                    to_player.map(|hit| GameEvent::new(EventKind::Damage, side(hit as u8, seat)));
                let dealt = to_player
                    .or_else(|| about(EventKind::Damage, data["target"]["Object"].as_u64()?));
                Vec::from_iter(dealt.map(|dealt| dealt.with_amount(amount)))
            }
            "LifeChanged" => vec![by(EventKind::Life, "player_id").with_amount(amount)],
            _ if is_shuffle(event) => vec![by(EventKind::Shuffle, "player_id")],
            _ => Vec::new(),
        }
    }

    /// The object's name if the player may know it, and its controller.
    fn identify<'a>(
        &'a self,
        id: ObjectId,
        state: &'a Snapshot,
        seat: u8,
    ) -> Option<(Option<&'a str>, u8)> {
        let in_view = state.object(id).filter(|object| !object.is_hidden_from(seat));
        let in_view = in_view.map(|object| (Some(object.name.as_str()), object.controller));
        in_view.or_else(|| self.seen.get(&id).map(|seen| (seen.name.as_deref(), seen.controller)))
    }
}

/// Whether this change of zone is part of a draw, a discard, a cast or the play of a land.
fn is_told_otherwise(change: &Value, events: &[Tagged]) -> bool {
    let wider = match [text(&change["from"]), text(&change["to"])] {
        [_, "Stack"] => return true,
        ["Library", "Hand"] => "CardDrawn",
        ["Hand", "Graveyard"] => "Discarded",
        ["Hand", "Battlefield"] => "LandPlayed",
        _ => return false,
    };
    events.iter().any(|event| event.tag == wider && event.data["object_id"] == change["object_id"])
}

/// The host says nothing of the opponent's draws, but their library shrinks.
fn unreported_draws(shrinkage: i64, events: &[Tagged], seat: u8) -> Option<GameEvent> {
    let is_theirs = |event: &&Tagged| event.data["record"]["owner"] != seat;
    let moves = events.iter().filter(|event| event.tag == "ZoneChanged").filter(is_theirs);
    let leaves = |event: &Tagged| {
        i64::from(event.data["from"] == "Library") - i64::from(event.data["to"] == "Library")
    };
    let unseen = shrinkage - moves.map(leaves).sum::<i64>();
    let opponent = side(1 - seat.min(1), seat);
    let event = if events.iter().any(is_shuffle) {
        let found = GameEvent::new(EventKind::Move, opponent);
        found.with_from(Some(Zone::Library)).with_to(Some(Zone::Hand))
    } else {
        GameEvent::new(EventKind::Draw, opponent).with_amount(Some(unseen as i32))
    };
    (unseen > 0).then_some(event)
}

fn is_shuffle(event: &Tagged) -> bool {
    event.tag == "PlayerPerformedAction" && event.data["action"] == "ShuffledLibrary"
}

fn named(name: &str) -> Card {
    Card::named(name.to_owned())
}

pub fn zone(name: &Value) -> Option<Zone> {
    Some(match name.as_str()? {
        "Library" => Zone::Library,
        "Hand" => Zone::Hand,
        "Battlefield" => Zone::Battlefield,
        "Graveyard" => Zone::Graveyard,
        "Exile" => Zone::Exile,
        "Stack" => Zone::Stack,
        _ => return None,
    })
}
