//! What a player sees, by the engine's ids.
//!
//! An adapter fills in a [`Board`], and every request's state is made from it. The ids stay behind,
//! because they follow a deck list or a shuffle and so would give away hidden cards.

use std::collections::HashMap;

use serde_json::Value;

use super::cards::{self, unmarked};
use super::draws;
use crate::card_text::oracle::{CardFacts, plain_text};
use crate::card_text::printed;
use crate::protocol::{Card, Player, State, Target};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Zone {
    Hand,
    Battlefield,
    Graveyard,
    Exile,
    Stack,
    /// The earlier picks of a choice of several cards.
    Picked,
    /// Known to the player but in no zone of the state, such as a card that a search reveals.
    Elsewhere,
}

#[derive(Clone, Debug)]
pub struct Object {
    pub id: String,
    pub zone: Zone,
    pub is_own: bool,
    pub card: Card,
}

impl Object {
    pub fn controller(&self) -> Player {
        if self.is_own { Player::Own } else { Player::Opponent }
    }
}

/// For engines that name a player by an id, as they do an object.
#[derive(Clone, Debug, Default)]
pub struct PlayerIds {
    pub own: String,
    pub opponent: String,
}

#[derive(Clone, Debug)]
pub struct Board {
    /// The part of the state that is not cards: the turn, life totals, counts and mana.
    pub status: State,
    pub players: PlayerIds,
    /// For an adapter that counts them itself. Otherwise they are counted from the stack.
    pub pending_draws: Option<u32>,
    objects: Vec<Object>,
    /// The card that asks the current question.
    source: Option<Object>,
}

impl Board {
    /// A card's `blocking`, `attached_to` and `targets` come as the engine's ids, in strings.
    pub fn new(status: State, players: PlayerIds, objects: Vec<Object>) -> Self {
        let mut board = Self { status, players, pending_draws: None, objects, source: None };
        board.drop_stray_marks();
        board.number_creatures();
        board.resolve_references();
        board
    }

    /// Engines leave marks on cards to which they do not apply, such as a tapped card in exile.
    fn drop_stray_marks(&mut self) {
        for Object { zone, card, .. } in &mut self.objects {
            if *zone != Zone::Battlefield {
                let targets = if *zone == Zone::Stack { card.targets.clone() } else { Vec::new() };
                let marked = unmarked(card).with_plotted(card.plotted).with_ability(card.ability);
                *card = marked.with_targets(targets);
            } else if !card.is_creature() {
                card.summoning_sick = false;
            }
        }
    }

    /// Gives creatures the ids that a pilot sees: the player's own first, each side in its order.
    fn number_creatures(&mut self) {
        let is_creature =
            |object: &&mut Object| object.zone == Zone::Battlefield && object.card.is_creature();
        let mut creatures: Vec<&mut Object> = self.objects.iter_mut().filter(is_creature).collect();
        creatures.sort_by_key(|creature| !creature.is_own);
        for (creature, number) in creatures.into_iter().zip(1_u32..) {
            creature.card.id = Some(number.into());
        }
    }

    /// Turns the engine's ids on the cards into those that a pilot sees. Whatever is not on the
    /// board, such as a target that has gone, is dropped.
    fn resolve_references(&mut self) {
        let places = self.objects.iter().enumerate().map(|(place, it)| (it.id.clone(), place));
        let places: HashMap<String, usize> = places.rev().collect();
        let mut last_id = self.objects.iter().filter(|it| it.card.id.is_some()).count();
        for index in 0..self.objects.len() {
            let card = &mut self.objects[index].card;
            let (blocking, attached_to) = (card.blocking.take(), card.attached_to.take());
            let targets = std::mem::take(&mut card.targets);
            let players: Vec<_> = targets.iter().map(|target| self.player_of(target)).collect();
            // Other cards than creatures get an id only when something refers to them.
            let mut resolve = |engine_id: Value| {
                let object = &mut self.objects[*places.get(engine_id.as_str()?)?];
                let is_in_state = object.zone != Zone::Elsewhere;
                if is_in_state && object.card.id.is_none() {
                    last_id += 1;
                    object.card.id = Some(last_id.into());
                }
                object.card.id.clone()
            };
            let blocking = blocking.and_then(&mut resolve);
            let attached_to = attached_to.and_then(&mut resolve);
            let targets = targets.into_iter().zip(players).filter_map(|pair| match pair {
                (Target::Card(id), None) => resolve(id).map(Target::Card),
                (_, player) => player.map(Target::Player),
            });
            let targets = targets.collect();
            let card = &mut self.objects[index].card;
            card.blocking = blocking;
            card.attached_to = attached_to;
            card.targets = targets;
        }
    }

    /// A target that comes as a card may have a player's id.
    fn player_of(&self, target: &Target) -> Option<Player> {
        match target {
            Target::Player(player) => Some(player.clone()),
            Target::Card(id) => self.player(id.as_str()?),
        }
    }

    /// Call it once combat damage is dealt. Engines mark attackers and blockers until the combat
    /// ends, and a request must not.
    pub fn clear_combat_marks(&mut self) {
        for object in &mut self.objects {
            object.card.attacking = false;
            object.card.blocking = None;
        }
    }

    pub fn object(&self, id: &str) -> Option<&Object> {
        self.objects.iter().find(|object| object.id == id)
    }

    pub fn objects_in(&self, zone: Zone) -> impl DoubleEndedIterator<Item = &Object> {
        self.objects.iter().filter(move |object| object.zone == zone)
    }

    pub fn own_objects_in(&self, zone: Zone) -> impl Iterator<Item = &Object> {
        self.objects_in(zone).filter(|object| object.is_own)
    }

    /// An unknown id is a hidden card.
    pub fn card(&self, id: &str) -> Card {
        self.object(id).map_or_else(cards::hidden, |it| cards::without_details(&it.card))
    }

    pub fn card_mut(&mut self, id: &str) -> Option<&mut Card> {
        self.objects.iter_mut().find(|object| object.id == id).map(|object| &mut object.card)
    }

    /// The id by which a request refers to this object, which gets one if it has none. `None`
    /// unless the state shows it.
    pub fn refer(&mut self, id: &str) -> Option<Value> {
        let Object { zone, is_own, card, .. } = self.object(id)?;
        if card.id.is_some() || *zone == Zone::Elsewhere || (*zone == Zone::Hand && !is_own) {
            return card.id.clone();
        }
        let last_id = self.objects.iter().filter_map(|it| it.card.id.as_ref()?.as_u64()).max();
        let card = self.card_mut(id)?;
        card.id = Some((last_id.unwrap_or_default() + 1).into());
        card.id.clone()
    }

    /// A card as an option names it. Only one with an id keeps its marks, so that the copies of any
    /// other card fold into one option.
    pub fn label(&self, id: &str) -> Card {
        let card = self.label_with_marks(id);
        if card.id.is_some() { card } else { unmarked(&card).with_status(card.status) }
    }

    /// The whole card, except that a shipped one needs only its name unless it is a creature.
    pub fn label_with_marks(&self, id: &str) -> Card {
        let card = self.card(id);
        let is_name_enough = card.id.is_none() && printed::find(&card.name).is_some();
        if is_name_enough { Card::named(card.name).with_status(card.status) } else { card }
    }

    /// `None` if the id is not a player's.
    pub fn player(&self, id: &str) -> Option<Player> {
        if id == self.players.own {
            Some(Player::Own)
        } else {
            (id == self.players.opponent).then_some(Player::Opponent)
        }
    }

    /// Puts a new object last in its zone.
    pub fn add(&mut self, object: Object) {
        self.objects.push(object);
    }

    /// Makes a card known without putting it in a zone, unless it is on the board already.
    pub fn reveal(&mut self, id: &str, card: &Card) {
        if self.object(id).is_none() {
            let card = unmarked(card);
            self.add(Object { id: id.into(), zone: Zone::Elsewhere, is_own: true, card });
        }
    }

    /// Puts an object last in a zone, without the marks of its old one.
    pub fn move_to(&mut self, id: &str, zone: Zone) {
        if let Some(moved) = self.remove(id) {
            let card = unmarked(&moved.card).with_ability(moved.card.ability);
            self.add(Object { zone, card, ..moved });
        }
    }

    /// Puts an object last in a zone, just as it is.
    pub fn move_with_marks(&mut self, id: &str, zone: Zone) {
        if let Some(moved) = self.remove(id) {
            self.add(Object { zone, ..moved });
        }
    }

    fn remove(&mut self, id: &str) -> Option<Object> {
        let index = self.objects.iter().position(|object| object.id == id)?;
        Some(self.objects.remove(index))
    }

    /// Names the card that asks.
    pub fn set_source(&mut self, id: &str) {
        self.source = self.object(id).cloned();
    }

    /// The text of the card that asks, in lower case and without reminder text.
    pub fn source_text(&self) -> String {
        self.source.as_ref().map_or(String::new(), |source| plain_text(source.card.text()))
    }

    pub fn state(&self) -> State {
        let card = |object: &Object| object.card.clone();
        let own = |zone| self.own_objects_in(zone).map(card).collect();
        let opposing = |zone| self.objects_in(zone).filter(|it| !it.is_own).map(card).collect();
        let on_stack = |object: &Object| card(object).with_controller(Some(object.controller()));

        let mut state = self.status.clone();
        state.hand = own(Zone::Hand);
        state.battlefield = own(Zone::Battlefield);
        state.graveyard = own(Zone::Graveyard);
        state.exile = own(Zone::Exile);
        state.opponent.battlefield = opposing(Zone::Battlefield);
        state.opponent.graveyard = opposing(Zone::Graveyard);
        state.opponent.exile = opposing(Zone::Exile);
        state.stack = self.objects_in(Zone::Stack).map(on_stack).collect();
        state.picked = self.objects_in(Zone::Picked).map(card).collect();
        state.source = self.source.as_ref().map(|source| unmarked(&source.card));
        state.pending_draws = self.pending_draws.unwrap_or_else(|| self.count_pending_draws());
        state
    }

    fn count_pending_draws(&self) -> u32 {
        let by_source = self.source.as_ref().map_or(0, |source| draws::after_discard(&source.card));
        let waiting = self.own_objects_in(Zone::Stack).filter(|entry| !self.is_asking(entry));
        waiting.map(|entry| draws::on_resolving(&entry.card)).fold(by_source, u32::saturating_add)
    }

    /// Whether this entry of the stack is the source. An ability has an id of its own, so it is
    /// recognised by being on top and having the source's name.
    fn is_asking(&self, entry: &Object) -> bool {
        let Some(source) = &self.source else { return false };
        let top = self.objects_in(Zone::Stack).next_back();
        let is_sources_ability = top.is_some_and(|top| {
            top.id == entry.id && top.card.ability && top.card.is(&source.card.name)
        });
        source.id == entry.id || is_sources_ability
    }
}
