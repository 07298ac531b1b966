//! What a player sees, by the engine's ids. An adapter fills one in, and requests are made from it without the ids.

use std::collections::BTreeMap;

use crate::card_text::oracle::{CardFacts, amount_after, plain_text};
use crate::card_text::printed;
use crate::protocol::{Card, Player, Plotted, State};

pub const HIDDEN_CARD: &str = "Hidden card";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Zone {
    Hand,
    Battlefield,
    Graveyard,
    Exile,
    Stack,
    Picked,
    /// Known to the player and in no zone of the state, such as a card that a search shows.
    Elsewhere,
}

#[derive(Clone, Debug)]
pub struct Object {
    pub id: String,
    pub zone: Zone,
    pub own: bool,
    pub card: Card,
}

#[derive(Clone, Debug, Default)]
pub struct Board {
    /// Everything but the zones and the source.
    pub facts: State,
    pub own_id: String,
    pub opponent_id: String,
    objects: Vec<Object>,
    source: Option<Object>,
}

impl Board {
    /// Engines' ids follow a deck list or a shuffle, so creatures get new numbers: ours first, as they entered.
    /// A card's `blocking` comes with the engine's id.
    pub fn new(facts: State, [own_id, opponent_id]: [String; 2], mut objects: Vec<Object>) -> Self {
        objects.iter_mut().filter(|object| object.zone != Zone::Battlefield).for_each(|object| {
            object.card = bare(&object.card)
                .with_plotted(object.card.plotted)
                .with_ability(object.card.ability)
        });
        let in_play = objects.iter_mut().filter(|object| object.zone == Zone::Battlefield);
        let (mut creatures, others): (Vec<_>, Vec<_>) =
            in_play.partition(|object| object.card.is_creature());
        creatures.sort_by_key(|object| !object.own);
        creatures
            .into_iter()
            .zip(1..)
            .for_each(|(object, number)| object.card.id = Some(u32::into(number)));
        others.into_iter().for_each(|object| object.card.summoning_sick = false);
        for index in 0..objects.len() {
            let attacker = objects[index]
                .card
                .blocking
                .take()
                .and_then(|id| objects.iter().find(|other| id == other.id));
            objects[index].card.blocking = attacker.and_then(|attacker| attacker.card.id.clone());
        }
        Self { facts, own_id, opponent_id, objects, source: None }
    }

    /// Engines mark attackers and blockers until the combat ends, and a request only until its damage.
    pub fn in_combat_step(mut self, blocks_declared: bool, damage_dealt: bool) -> Self {
        self.facts.blocks_declared = blocks_declared;
        for object in self.objects.iter_mut().filter(|_| damage_dealt) {
            (object.card.attacking, object.card.blocking) = (false, None);
        }
        self
    }

    pub fn object(&self, id: &str) -> Option<&Object> {
        self.objects.iter().find(|object| object.id == id)
    }

    pub fn objects_in(&self, zone: Zone) -> impl DoubleEndedIterator<Item = &Object> {
        self.objects.iter().filter(move |object| object.zone == zone)
    }

    pub fn card(&self, id: &str) -> Card {
        self.object(id).map_or(Card::named(HIDDEN_CARD), |object| object.card.clone())
    }

    /// A card as an option gives it. Only a creature's identity matters, and a shipped card needs only its name.
    pub fn label(&self, id: &str) -> Card {
        match self.card(id) {
            creature if creature.id.is_some() => creature,
            shipped if printed::find(&shipped.name).is_some() => Card::named(shipped.name),
            other => bare(&other),
        }
    }

    pub fn player(&self, id: &str) -> Option<Player> {
        (id == self.own_id)
            .then_some(Player::Own)
            .or((id == self.opponent_id).then_some(Player::Opponent))
    }

    /// Adds a card that a prompt shows, unless it is on the board already.
    pub fn show(&mut self, id: &str, card: &Card) {
        if self.object(id).is_none() {
            self.objects.push(Object {
                id: id.to_owned(),
                zone: Zone::Elsewhere,
                own: true,
                card: bare(card),
            });
        }
    }

    /// Puts an object last in a zone.
    pub fn move_to(&mut self, id: &str, zone: Zone) {
        if let Some(index) = self.objects.iter().position(|object| object.id == id) {
            let moved = self.objects.remove(index);
            self.objects.push(Object {
                zone,
                card: bare(&moved.card).with_ability(moved.card.ability),
                ..moved
            });
        }
    }

    /// Names the card that asks.
    pub fn set_source(&mut self, id: &str) {
        self.source = self.object(id).cloned();
    }

    pub fn source_text(&self) -> String {
        self.source.as_ref().map_or(String::new(), |source| plain_text(source.card.text()))
    }

    pub fn state(&self) -> State {
        let cards = |zone, own: bool| {
            self.objects_in(zone)
                .filter(|object| object.own == own)
                .map(|object| object.card.clone())
                .collect()
        };
        let on_stack =
            |object: &Object| object.card.clone().with_controller(Some(controller(object)));
        self.facts
            .clone()
            .with_hand(cards(Zone::Hand, true))
            .with_battlefield(cards(Zone::Battlefield, true))
            .with_graveyard(cards(Zone::Graveyard, true))
            .with_exile(cards(Zone::Exile, true))
            .with_stack(self.objects_in(Zone::Stack).map(on_stack).collect())
            .with_picked(self.objects_in(Zone::Picked).map(|object| object.card.clone()).collect())
            .with_opponent(
                self.facts
                    .opponent
                    .clone()
                    .with_battlefield(cards(Zone::Battlefield, false))
                    .with_graveyard(cards(Zone::Graveyard, false)),
            )
            .with_source(self.source.as_ref().map(|source| bare(&source.card)))
            .with_pending_draws(self.pending_draws())
    }

    /// What the player's own plays will still draw, by their text.
    fn pending_draws(&self) -> u32 {
        let draws = |text: &str| {
            amount_after(text, "draw ").or(amount_after(text, "player draws ")).unwrap_or(0)
        };
        // An ability has an id of its own.
        let top = self.objects_in(Zone::Stack).next_back().filter(|top| top.card.ability);
        let asks = |object: &Object| {
            let is_resolving = |source: &Object| {
                top.is_some_and(|top| top.id == object.id && top.card.is(&source.card.name))
            };
            self.source
                .as_ref()
                .is_some_and(|source| source.id == object.id || is_resolving(source))
        };
        let waiting = self.objects_in(Zone::Stack).filter(|object| object.own && !asks(object));
        // A card that asks about a discard has yet to do what its text says after that.
        let asking = self.source_text().split_once("discard").map_or(0, |(_, rest)| draws(rest));
        waiting
            .map(|object| draws(&plain_text(object.card.text())))
            .fold(asking, u32::saturating_add)
    }
}

pub fn controller(object: &Object) -> Player {
    if object.own { Player::Own } else { Player::Opponent }
}

/// A card without the marks of the zone that it was found in.
pub fn bare(card: &Card) -> Card {
    let unmarked = card
        .clone()
        .with_tapped(false)
        .with_summoning_sick(false)
        .with_attacking(false)
        .with_blocking(None);
    unmarked.with_id(None).with_ability(false).with_plotted(None)
}

/// Engines word a card's text in their own ways, so a shipped card gets the printed one. Keywords that the text
/// lacks, such as those granted by an effect, are added to it.
pub fn described<'a>(
    name: &str,
    [type_line, mana_cost, text]: [&str; 3],
    keywords: impl IntoIterator<Item = &'a str>,
) -> Card {
    let given = |text: &str| (!text.is_empty()).then(|| text.to_owned().into());
    let mut card = printed::find(name).map(printed::Printed::to_card).unwrap_or_else(|| {
        Card::named(name.to_owned())
            .with_type_line(given(type_line))
            .with_mana_cost(given(mana_cost).filter(|_| mana_cost.starts_with('{')))
            .with_oracle_text(given(text))
    });
    for keyword in keywords.into_iter().map(|keyword| keyword.to_lowercase().replace('_', " ")) {
        if keyword.chars().all(|letter| letter.is_alphabetic() || letter == ' ')
            && !plain_text(card.text()).lines().any(|line| line.starts_with(&keyword))
            && !card.has_keyword(&keyword)
        {
            card.oracle_text =
                Some(format!("{}\n{keyword}", card.text()).trim_start().to_owned().into());
        }
    }
    card
}

/// All that shows of a face-down card is whether it is a creature.
pub fn face_down(is_creature: bool) -> Card {
    Card::named(HIDDEN_CARD).with_type_line(is_creature.then(|| "Creature".into()))
}

/// Engines count both players' turns.
pub fn own_turn(turn: u32, active: bool) -> u32 {
    turn.saturating_add(active.into()) / 2
}

/// The turn on which each plotted card was first seen, which no engine says.
#[derive(Default)]
pub struct PlotTurns(BTreeMap<String, u32>);

impl PlotTurns {
    pub fn observe<'a>(&mut self, plotted: impl Iterator<Item = &'a String>, turn: u32) {
        self.0 = plotted.map(|id| (id.clone(), self.0.get(id).copied().unwrap_or(turn))).collect();
    }

    pub fn of(&self, id: &str, turn: u32) -> Option<Plotted> {
        self.0
            .get(id)
            .map(|&since| if since == turn { Plotted::ThisTurn } else { Plotted::Earlier })
    }
}
