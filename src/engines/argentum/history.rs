//! Argentum's events as the protocol's.
//!
//! They name cards that the player cannot see, such as one that the opponent has searched for. So a
//! card's name is taken from the states before and after, and never from an event's own words.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::frames::{CardView, GameState};
use crate::card_text::oracle::CardFacts;
use crate::engines::json::{integer, list, text, texts};
use crate::protocol::{Card, EventKind, GameEvent, Player, Zone};

/// The server leaves these out of its log.
const UNLOGGED: [&str; 3] = ["permanentTapped", "permanentUntapped", "manaAdded"];

#[derive(Default)]
pub struct History {
    /// How many entries of the server's log have been read.
    logged: usize,
    /// Spells that have yet to leave the stack. A state does not show one while it resolves.
    spells: BTreeSet<String>,
}

impl History {
    /// Where there is a `log`, it also has whatever was lost with a delta or a connection.
    pub fn read(
        &mut self,
        events: &[Value],
        log: &[Value],
        before: &GameState,
        after: &GameState,
    ) -> Vec<GameEvent> {
        let news = if log.is_empty() {
            self.logged +=
                events.iter().filter(|it| !UNLOGGED.contains(&text(&it["type"]))).count();
            events
        } else {
            log.get(std::mem::replace(&mut self.logged, log.len())..).unwrap_or_default()
        };
        let mut batch = Batch::new(news, before, after, &mut self.spells);
        news.iter().flat_map(|event| batch.read(event)).collect()
    }
}

/// A draw of several cards is one event, and only its English description has their number.
pub fn cards_in_draw(event: &Value) -> u32 {
    let rest = text(&event["description"]).split_once(" drew ").map(|(_, rest)| rest);
    rest.and_then(|rest| rest.split_once(" cards")?.0.parse().ok()).unwrap_or(1)
}

/// The events between two states. They say where a card went, but not from where or why.
struct Batch<'a> {
    events: &'a [Value],
    before: &'a GameState,
    after: &'a GameState,
    spells: &'a mut BTreeSet<String>,
    /// Where the events so far have put cards.
    moved: BTreeMap<&'a str, Zone>,
    /// By player: the lands played, and the changes to the library, that await an event.
    land_plays: BTreeMap<&'a str, u32>,
    library_losses: BTreeMap<&'a str, u32>,
    library_gains: BTreeMap<&'a str, u32>,
}

impl<'a> Batch<'a> {
    fn new(
        events: &'a [Value],
        before: &'a GameState,
        after: &'a GameState,
        spells: &'a mut BTreeSet<String>,
    ) -> Self {
        let mut land_plays = BTreeMap::new();
        let mut library_losses = BTreeMap::new();
        let mut library_gains = BTreeMap::new();
        for now in &after.players {
            let id = now.player_id.as_str();
            let then = before.player_view(id).unwrap_or(now);
            let earlier = if before.turn == after.turn { then.lands_played_this_turn } else { 0 };
            land_plays.insert(id, now.lands_played_this_turn.saturating_sub(earlier));
            let is_draw = |it: &&Value| it["type"] == "cardDrawn" && it["playerId"] == id;
            let drawn =
                events.iter().filter(is_draw).map(cards_in_draw).fold(0, u32::saturating_add);
            let expected = then.library_size.unwrap_or(0).saturating_sub(drawn);
            let size = now.library_size.unwrap_or(0);
            library_losses.insert(id, expected.saturating_sub(size));
            library_gains.insert(id, size.saturating_sub(expected));
        }
        let moved = BTreeMap::new();
        Self { events, before, after, spells, moved, land_plays, library_losses, library_gains }
    }

    fn read(&mut self, event: &'a Value) -> Vec<GameEvent> {
        let field = |name: &str| text(&event[name]);
        let amount = |name: &str| i32::try_from(integer(&event[name])).ok();
        let seen = match field("type") {
            "turnChanged" => self.by(EventKind::Turn, field("activePlayerId")),
            "libraryShuffled" => self.by(EventKind::Shuffle, field("playerId")),
            "cardDrawn" => self
                .by(EventKind::Draw, field("playerId"))
                .with_amount(cards_in_draw(event).try_into().ok()),
            "lifeChanged" => {
                self.by(EventKind::Life, field("playerId")).with_amount(amount("change"))
            }
            "damageDealt" if self.after.player_view(field("targetId")).is_some() => {
                self.by(EventKind::Damage, field("targetId")).with_amount(amount("amount"))
            }
            "damageDealt" if self.view(field("targetId")).is_some() => {
                self.about(EventKind::Damage, field("targetId")).with_amount(amount("amount"))
            }
            "spellCast" => {
                self.spells.insert(field("spellId").to_owned());
                self.by(EventKind::Cast, field("casterId")).with_card(self.card(field("spellId")))
            }
            "abilityActivated" => self
                .by(EventKind::Activate, field("controllerId"))
                .with_card(self.card(field("sourceId"))),
            "creatureAttacked" => self.about(EventKind::Attack, field("creatureId")),
            "creatureBlocked" => self.about(EventKind::Block, field("blockerId")),
            "permanentEntered" => {
                self.movement(event, field("controllerId"), Some(Zone::Battlefield))
            }
            "permanentLeft" => self.movement(event, field("ownerId"), zone(field("destination"))),
            "cardsRevealed" => {
                let cards = texts(&event["cardNames"]).into_iter().map(Card::named);
                return self.reveals(event, cards);
            }
            "handRevealed" => {
                let cards = list(&event["cardIds"]).iter().filter_map(|id| self.card(text(id)));
                return self.reveals(event, cards);
            }
            _ => return Vec::new(),
        };
        // Argentum reports a scry as moves within the library.
        let is_scry = seen.from == Some(Zone::Library) && seen.to == seen.from;
        if is_scry { Vec::new() } else { vec![seen] }
    }

    fn by(&self, kind: EventKind, player: &str) -> GameEvent {
        GameEvent::new(
            kind,
            if player == self.after.player { Player::Own } else { Player::Opponent },
        )
    }

    fn about(&self, kind: EventKind, id: &str) -> GameEvent {
        let controller = self.view(id).map_or(&self.after.active_player, |it| &it.controller_id);
        self.by(kind, controller).with_card(self.card(id))
    }

    fn reveals(&self, event: &Value, cards: impl Iterator<Item = Card>) -> Vec<GameEvent> {
        let reveal = self.by(EventKind::Reveal, text(&event["revealingPlayerId"]));
        cards.map(|card| reveal.clone().with_card(Some(card))).collect()
    }

    /// The later view comes first: a card that was known may since have been cast face down.
    fn view(&self, id: &str) -> Option<&'a CardView> {
        self.after.cards.get(id).or(self.before.cards.get(id))
    }

    fn card(&self, id: &str) -> Option<Card> {
        let card = self.view(id)?.to_card(&self.after.player);
        Some(Card::named(card.name).with_token(card.token))
    }

    fn movement(&mut self, event: &'a Value, owner: &str, to: Option<Zone>) -> GameEvent {
        let id = text(&event["cardId"]);
        let known_origin = self.known_origin(id);
        self.moved.extend(to.clone().map(|to| (id, to)));
        let card = self.card(id);
        let may_be_from_hand = known_origin.as_ref().is_none_or(|zone| *zone == Zone::Hand);
        let is_discarded = matches!(to, Some(Zone::Graveyard | Zone::Exile))
            && may_be_from_hand
            && self.is_discarded(owner, text(&event["cardName"]));
        if is_discarded {
            return self.by(EventKind::Discard, owner).with_card(card);
        }
        let is_land = self.view(id).is_some_and(|it| it.to_card(&self.after.player).is_land());
        if to == Some(Zone::Battlefield) && is_land && take_one(&mut self.land_plays, owner) {
            return self.by(EventKind::PlayLand, owner).with_card(card);
        }
        let is_token = card.as_ref().is_some_and(|card| card.token);
        let from = known_origin.or_else(|| (!is_token).then(|| self.hidden_origin(owner, &to)));
        self.by(EventKind::Move, owner).with_card(card).with_from(from).with_to(to)
    }

    fn known_origin(&mut self, id: &str) -> Option<Zone> {
        if self.spells.remove(id) {
            return Some(Zone::Stack);
        }
        self.moved.get(id).cloned().or_else(|| zone(&self.before.zone_of(id)?.zone_type))
    }

    /// For a card that was in a library, or in the opponent's hand.
    fn hidden_origin(&mut self, owner: &str, to: &Option<Zone>) -> Zone {
        let is_from_library = if *to == Some(Zone::Library) {
            !take_one(&mut self.library_gains, owner)
        } else {
            take_one(&mut self.library_losses, owner)
                || owner == self.after.player
                || *to == Some(Zone::Hand)
        };
        if is_from_library { Zone::Library } else { Zone::Hand }
    }

    /// A discard of several cards is one event, and only its description names them all.
    fn is_discarded(&self, owner: &str, name: &str) -> bool {
        self.events.iter().any(|event| {
            matches!(text(&event["type"]), "cardDiscarded" | "cardCycled")
                && event["playerId"] == owner
                && text(&event["description"]).contains(name)
        })
    }
}

fn take_one(counts: &mut BTreeMap<&str, u32>, player: &str) -> bool {
    counts.get_mut(player).filter(|count| **count > 0).map(|count| *count -= 1).is_some()
}

fn zone(name: &str) -> Option<Zone> {
    Some(match name.to_lowercase().as_str() {
        "library" => Zone::Library,
        "hand" => Zone::Hand,
        "battlefield" => Zone::Battlefield,
        "graveyard" => Zone::Graveyard,
        "exile" => Zone::Exile,
        "stack" => Zone::Stack,
        _ => return None,
    })
}
