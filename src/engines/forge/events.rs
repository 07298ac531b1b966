//! What happened between two of Forge's states. Forge keeps no record for its clients, so this is
//! read from what has changed, and from the words of whatever was resolving.

use std::collections::BTreeMap;

use super::board::stack_card;
use super::frames::{CardView, GameView, Prompt, StackObject};
use super::memory::Memory;
use crate::engines::cards;
use crate::engines::json::text;
use crate::protocol::{Card, EventKind, GameEvent, Zone};

/// The changes from an earlier state to the memory's. The cards that were `offered` meanwhile were
/// not drawn.
pub fn since(before: &GameView, memory: &Memory, offered: &[String]) -> Vec<GameEvent> {
    let after = &memory.view;
    let effect = before.stack.last().map_or(String::new(), |top| top.text.to_lowercase());
    let mut comparison = Comparison { before, after, memory, offered, effect, events: Vec::new() };
    // Mulligans are no part of the game's story.
    if before.turn > 0 {
        after.players.iter().for_each(|player| comparison.moves(&player.id));
        comparison.shuffles();
        comparison.damage_and_life();
    }
    if after.turn > before.turn {
        comparison.new_turn();
    }
    comparison.declarations();
    comparison.plays();
    comparison.events
}

/// The opponent's cards that a prompt shows. They are sorted, as a search shows a library in order.
pub fn revealed(prompt: &Prompt, memory: &Memory) -> Vec<GameEvent> {
    let opposing = prompt.cards().filter(|card| card.owner_id != memory.player);
    let mut shown: Vec<CardView> = opposing.filter(|card| !card.owner_id.is_empty()).collect();
    shown.sort_by(|one, other| one.name().cmp(other.name()));
    let event = |card: &CardView| {
        let reveal = GameEvent::new(EventKind::Reveal, memory.side_of(&card.owner_id));
        Some(reveal.with_card(Some(named(card.to_card(&memory.player))?)))
    };
    shown.iter().filter_map(event).collect()
}

/// `None` for a card that the player cannot see.
fn named(card: Card) -> Option<Card> {
    (card.name != cards::hidden().name).then(|| Card::named(card.name).with_token(card.token))
}

/// A card in the player's sight.
struct Place {
    zone: Zone,
    card: Option<Card>,
    is_token: bool,
    is_land: bool,
    is_madness_exiled: bool,
}

/// By how many cards a player's hidden zones have shrunk, beyond what is explained so far.
struct Unexplained {
    hand: i64,
    library: i64,
}

struct Comparison<'a> {
    before: &'a GameView,
    after: &'a GameView,
    memory: &'a Memory,
    offered: &'a [String],
    /// The text of what was on top of the stack, in lower case.
    effect: String,
    events: Vec<GameEvent>,
}

impl<'a> Comparison<'a> {
    fn push(&mut self, kind: EventKind, player: &str, card: Option<Card>) -> &mut GameEvent {
        self.events.push_mut(GameEvent::new(kind, self.memory.side_of(player)).with_card(card))
    }

    fn name(&self, card: &CardView) -> Option<Card> {
        named(card.to_card(&self.memory.player))
    }

    /// The cards that this player owns and that the seat can see, by id.
    fn places(&self, view: &'a GameView, owner: &str) -> BTreeMap<&'a str, Place> {
        let mut places = BTreeMap::new();
        for holder in &view.zones {
            let zone = match holder.zone.as_str() {
                "hand" if holder.owner_id == self.memory.player => Zone::Hand,
                "battlefield" => Zone::Battlefield,
                "graveyard" => Zone::Graveyard,
                "exile" => Zone::Exile,
                _ => continue,
            };
            let is_owned = |card: &&CardView| match card.owner_id.as_str() {
                "" => holder.owner_id == owner,
                id => id == owner,
            };
            for card in holder.cards.iter().filter(is_owned) {
                let place = Place {
                    zone: zone.clone(),
                    card: self.name(card),
                    is_token: card.is_token(),
                    is_land: card.has_type("Land"),
                    is_madness_exiled: card.is_madness_exiled,
                };
                places.insert(card.id.as_str(), place);
            }
        }
        let is_spell =
            |it: &&StackObject| it.controller_id == owner && self.memory.is_spell(it, view);
        for spell in view.stack.iter().filter(is_spell) {
            let place = Place {
                zone: Zone::Stack,
                card: named(stack_card(self.memory, spell)),
                is_token: spell.identity.is_token,
                is_land: false,
                is_madness_exiled: false,
            };
            places.insert(spell.source_id.as_str(), place);
        }
        places
    }

    fn moves(&mut self, owner: &str) {
        let (before, after) = (self.places(self.before, owner), self.places(self.after, owner));
        let shrinkage = |zone| {
            let size = |view: &GameView| i64::from(view.size_of(zone, owner).unwrap_or(0));
            size(self.before) - size(self.after)
        };
        let mut left = Unexplained { hand: shrinkage("hand"), library: shrinkage("library") };
        let is_own = owner == self.memory.player;
        let start = self.events.len();
        let mut drawn = 0;
        // Not in the order of the ids, which may follow a shuffle.
        let mut arrivals: Vec<(&&str, &Place)> = after.iter().collect();
        arrivals.sort_by_key(|(_, place)| place.card.as_ref().map(|card| card.name.clone()));
        for (id, place) in arrivals {
            let from = match before.get(id) {
                Some(earlier) if earlier.zone == place.zone => continue,
                Some(earlier) => Some(earlier.zone.clone()),
                None if place.is_token => None,
                None if !is_own => Some(self.hidden_origin(id, place, &mut left)),
                None if place.zone == Zone::Hand && !self.offered.iter().any(|it| it == id) => {
                    drawn += 1;
                    continue;
                }
                None => Some(Zone::Library),
            };
            self.arrival(owner, from, place);
        }
        let mut gone: Vec<&Place> =
            before.iter().filter(|(id, _)| !after.contains_key(*id)).map(|it| it.1).collect();
        gone.sort_by_key(|place| place.card.as_ref().map(|card| card.name.clone()));
        for place in gone {
            let to = self.hidden_destination(place, is_own, &mut left);
            let event = self.push(EventKind::Move, owner, place.card.clone());
            (event.from, event.to) = (Some(place.zone.clone()), to);
        }
        let taken = if is_own { drawn } else { left.library.clamp(0, 1000) as i32 };
        self.takings(owner, taken, start);
    }

    /// Cards that went from the library to the hand unseen. They go before the event at `start`,
    /// as a draw comes before its discard.
    fn takings(&mut self, owner: &str, amount: i32, start: usize) {
        let player = self.memory.side_of(owner);
        let is_search = owner != self.memory.player
            && ["search", "into your hand", "into their hand"].iter().any(|it| self.says(it));
        let events = if is_search {
            let taking = GameEvent::new(EventKind::Move, player).with_from(Some(Zone::Library));
            vec![taking.with_to(Some(Zone::Hand)); amount as usize]
        } else {
            let draw = GameEvent::new(EventKind::Draw, player).with_amount(Some(amount));
            Vec::from_iter((amount > 0).then_some(draw))
        };
        self.events.splice(start..start, events);
    }

    fn says(&self, words: &str) -> bool {
        self.effect.contains(words)
    }

    /// Whether a card of the opponent's came out of their hand or their library.
    fn hidden_origin(&self, id: &str, place: &Place, left: &mut Unexplained) -> Zone {
        // Such as a card that was cycled.
        let is_a_source = self.after.stack.iter().any(|it| it.source_id == id && !it.is_trigger());
        let could_be_library = match place.zone {
            Zone::Stack => self.says("cascade"),
            Zone::Battlefield => self.says("onto the battlefield"),
            _ => !(self.effect.is_empty() || self.says("discard") || is_a_source),
        };
        if could_be_library && left.library > 0 {
            left.library -= 1;
            return Zone::Library;
        }
        left.hand -= 1;
        Zone::Hand
    }

    /// `None` for a token or a copy of a spell, which is just gone.
    fn hidden_destination(
        &self,
        place: &Place,
        is_own: bool,
        left: &mut Unexplained,
    ) -> Option<Zone> {
        if place.is_token {
            return None;
        }
        if is_own
            || left.hand >= 0 && left.library < 0
            || self.says("library") && !self.says("hand")
        {
            left.library += 1;
            return Some(Zone::Library);
        }
        left.hand += 1;
        Some(Zone::Hand)
    }

    fn arrival(&mut self, owner: &str, from: Option<Zone>, place: &Place) {
        let is_land_drop = place.is_land
            && matches!(from, Some(Zone::Hand | Zone::Exile))
            && owner == self.after.active_player_id
            && !self.says("the battlefield");
        let kind = match (&from, &place.zone) {
            (_, Zone::Stack) => return,
            (_, Zone::Battlefield) if is_land_drop => EventKind::PlayLand,
            (Some(Zone::Hand), Zone::Graveyard) => EventKind::Discard,
            (Some(Zone::Hand), Zone::Exile) if place.is_madness_exiled => EventKind::Discard,
            _ => EventKind::Move,
        };
        let event = self.push(kind, owner, place.card.clone());
        if event.event == EventKind::Move {
            (event.from, event.to) = (from, Some(place.zone.clone()));
        }
    }

    /// The seat has priority at the end step, so only a discard to hand size came before.
    fn new_turn(&mut self) {
        let active = self.memory.side_of(&self.after.active_player_id);
        self.events.insert(0, GameEvent::new(EventKind::Turn, active.clone()));
        self.events.sort_by_key(|it| {
            it.event != EventKind::Discard || it.player.as_ref() == Some(&active)
        });
    }

    fn shuffles(&mut self) {
        let has_left = |top: &&StackObject| self.after.stack.iter().all(|it| it.id != top.id);
        let Some(resolved) = self.before.stack.last().filter(has_left) else { return };
        if self.says("shuffle") {
            let target = resolved.targets.first().and_then(|it| self.before.card(text(&it["id"])));
            let victim = target.filter(|_| self.says("controller")).map(|it| &it.controller_id);
            self.push(EventKind::Shuffle, victim.unwrap_or(&resolved.controller_id), None);
        }
    }

    fn damage_and_life(&mut self) {
        let (before, after) = (self.before, self.after);
        for card in after.zones_named("battlefield").flat_map(|zone| &zone.cards) {
            let earlier = before.card(&card.id).map_or(0, |earlier| earlier.damage);
            if card.damage > earlier {
                let event = self.push(EventKind::Damage, &card.controller_id, self.name(card));
                event.amount = Some(card.damage.saturating_sub(earlier));
            }
        }
        let is_combat_damage = after.step != before.step && after.step.ends_with("Damage");
        for player in &after.players {
            let earlier = before.player(&player.id).map_or(player.life, |earlier| earlier.life);
            let gain = player.life.saturating_sub(earlier);
            if gain < 0 && (is_combat_damage || self.says("damage")) {
                self.push(EventKind::Damage, &player.id, None).amount = Some(gain.saturating_neg());
            }
            if gain != 0 {
                self.push(EventKind::Life, &player.id, None).amount = Some(gain);
            }
        }
    }

    fn declarations(&mut self) {
        let (before, after) = (self.before, self.after);
        let blocks = |view: &GameView, id: &str| {
            view.combat_assignments.iter().any(|block| block["blockerId"] == id)
        };
        for card in after.zones_named("battlefield").flat_map(|zone| &zone.cards) {
            // One that enters attacking was not declared.
            let was_idle = before.card(&card.id).is_some_and(|earlier| !earlier.is_attacking);
            if card.is_attacking && was_idle && after.step == "combatDeclareAttackers" {
                self.push(EventKind::Attack, &card.controller_id, self.name(card));
            } else if blocks(after, &card.id) && !blocks(before, &card.id) {
                self.push(EventKind::Block, &card.controller_id, self.name(card));
            }
        }
    }

    fn plays(&mut self) {
        let (before, after) = (self.before, self.after);
        for entry in after.stack.iter().filter(|new| before.stack.iter().all(|it| it.id != new.id))
        {
            let card = named(stack_card(self.memory, entry));
            // An activated ability's text begins with its card, and a trigger's does not.
            if self.memory.is_spell(entry, after) {
                self.push(EventKind::Cast, &entry.controller_id, card);
            } else if entry.text.starts_with(&format!("{} (", entry.identity.name)) {
                self.push(EventKind::Activate, &entry.controller_id, card);
            }
        }
    }
}
