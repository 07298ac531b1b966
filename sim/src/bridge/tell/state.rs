//! A position as one player sees it.

use std::collections::BTreeMap;

use deckpilot_cards::{Counter, Frequency, Keywords, Marks, Steps, Tally, Types, Zones};
use deckpilot_protocol::{self as protocol, Card, Combat, Plotted, State, Target, Text};
use serde_json::Value;

use crate::bridge::cards::Cards;
use crate::bridge::vocabulary::{self, HIDDEN, LISTED_KEYWORDS, ROOMS, STEPS, TALLIES, word};
use crate::bridge::wording;
use crate::pool::AbilityData;
use crate::rules::Past;
use crate::set::{Id, Set};
use crate::state::{Counters, Position, Stage, Status};

pub struct View<'a, 'p> {
    pub position: &'a Position<'p>,
    pub cards: &'a Cards,
    pub viewer: Id,
    /// The earlier picks of the choice that the viewer is making.
    pub picked: Set,
    /// A card's `id` is its place here, from 1. The game's own ids follow the deck lists.
    numbered: Vec<Id>,
}

impl<'a, 'p> View<'a, 'p> {
    pub fn new(position: &'a Position<'p>, cards: &'a Cards, viewer: Id) -> Self {
        let mut view = Self { position, cards, viewer, picked: Set::EMPTY, numbered: Vec::new() };
        view.picked = view.earlier_picks();
        let board = &position.game.board;
        let mut numbered = Vec::new();
        for player in [viewer, viewer.opponent()] {
            numbered.extend(view.in_order(board.creatures & position.controlled(player)));
        }
        let open = position.zone(!(Zones::LIBRARY | Zones::HAND | Zones::PLAYERS));
        let in_view = open | position.cards(viewer, Zones::HAND);
        numbered.extend(view.in_order((view.referred_to() & in_view) - board.creatures));
        Self { numbered, ..view }
    }

    /// As they came to their zones. Those that came together go by name.
    pub fn in_order(&self, things: Set) -> Vec<Id> {
        let mut ids: Vec<Id> = things.into_iter().collect();
        ids.sort_by_key(|id| (self.position[*id].since, self.position.name(*id)));
        ids
    }

    pub fn id(&self, id: Id) -> Option<Value> {
        self.numbered.iter().position(|known| *known == id).map(|place| (place + 1).into())
    }

    pub fn side(&self, player: Id) -> protocol::Player {
        vocabulary::side(player, self.viewer)
    }

    pub fn target(&self, id: Id) -> Option<Target> {
        if id.is_player() {
            Some(Target::Player(self.side(id)))
        } else {
            self.id(id).map(Target::Card)
        }
    }

    pub fn state(&self) -> State {
        let (position, own, other) = (self.position, self.viewer, self.viewer.opponent());
        let (game, turn) = (&position.game, &position.game.turn);
        let is_opening = matches!(turn.stage, Stage::Mulligan(_) | Stage::Bottom(_));
        let mut state = State::default();
        state.active = turn.active == own;
        state.turn =
            if is_opening { 1 } else { (u32::from(turn.number) + u32::from(state.active)) / 2 };
        state.phase = vocabulary::phase(turn.step);
        state.step = word(&STEPS, turn.step).filter(|_| !is_opening);
        state.blocks_declared = turn.step == Steps::BLOCKERS && turn.has_blocks;
        state.block_limit = game.settings.host_limits.then_some(1);
        state.monarch = game.monarch.is_some().then(|| self.side(game.monarch));
        state.initiative = game.initiative.is_some().then(|| self.side(game.initiative));
        state.stack = self.stack();
        state.effects = self.effects();
        state.picked = self.in_order(self.picked).into_iter().map(|id| self.label(id)).collect();

        state.life = position.life(own);
        state.land_played = position.tally(own, Tally::LandsPlayed) > 0;
        state.cards_drawn = position.tally(own, Tally::Drawn) as u32;
        state.spells_cast = position.tally(own, Tally::Spells) as u32;
        state.mulligans = position.player(own).mulligans.into();
        state.hand = self.listed(position.cards(own, Zones::HAND));
        state.battlefield = self.listed(position.controlled(own));
        state.graveyard = self.listed(position.cards(own, Zones::GRAVEYARD));
        state.exile = self.listed(position.cards(own, Zones::EXILE));
        state.library_size = Some(position.player(own).library.len() as u32);
        state.mana_pool = vocabulary::mana_pool(position.player(own).mana);
        (state.counters, state.room) = (counters(position[own].counters), self.room(own));
        state.this_turn = self.tallies(own);

        let opponent = &mut state.opponent;
        opponent.life = position.life(other);
        opponent.hand_size = position.cards(other, Zones::HAND).len() as u32;
        opponent.battlefield = self.listed(position.controlled(other));
        opponent.graveyard = self.listed(position.cards(other, Zones::GRAVEYARD));
        opponent.exile = self.listed(position.cards(other, Zones::EXILE));
        opponent.library_size = Some(position.player(other).library.len() as u32);
        opponent.mana_pool = vocabulary::mana_pool(position.player(other).mana);
        (opponent.counters, opponent.room) = (counters(position[other].counters), self.room(other));
        opponent.this_turn = self.tallies(other);
        opponent.passed = turn.stage == Stage::Priority && turn.was_passed && turn.priority == own;
        state
    }

    fn room(&self, player: Id) -> Option<Text> {
        let number = self.position[player].counters.get(Counter::ROOM) as usize;
        ROOMS.get(number.checked_sub(1)?).map(|name| Text::from(*name))
    }

    fn tallies(&self, player: Id) -> BTreeMap<String, u32> {
        let counts = TALLIES.iter().map(|(kind, name)| (name, self.position.tally(player, *kind)));
        counts
            .filter(|(_, count)| *count > 0)
            .map(|(name, n)| (name.to_string(), n as u32))
            .collect()
    }

    fn listed(&self, things: Set) -> Vec<Card> {
        let things = things
            - self.picked
            - self.position.unnamed()
            - (self.position.game.board.tokens - self.position.battlefield());
        self.in_order(things).into_iter().map(|id| self.in_full(id)).collect()
    }

    fn is_hidden(&self, id: Id) -> bool {
        let object = &self.position[id];
        let is_foretold = object.marks.contains(Marks::FORETOLD) && object.owner != self.viewer;
        is_foretold || (object.is_face_down() && object.controller != self.viewer)
    }

    /// The card without anything that belongs to its zone.
    pub fn unmarked(&self, id: Id) -> Card {
        let object = &self.position[id];
        let card = match (object.is_face_down(), self.is_hidden(id)) {
            (true, false) => {
                self.cards.printed(object.face).with_name(self.cards.printed(object.card).name)
            }
            (false, true) => Card::named(HIDDEN),
            _ => self.cards.printed(object.face),
        };
        card.with_token(self.position.game.board.tokens.has(id))
    }

    /// The card as an option has it.
    pub fn label(&self, id: Id) -> Card {
        self.in_full(id).with_play(None).with_combat(None).with_status(None)
    }

    fn in_full(&self, id: Id) -> Card {
        let (position, object) = (self.position, &self.position[id]);
        let mut card = self.unmarked(id).with_id(self.id(id));
        let mut status = protocol::Status::default();
        status.marks = vocabulary::mark_words(object.marks);
        if object.zone == Zones::BATTLEFIELD {
            self.add_permanent(id, &mut card, &mut status);
        } else if object.zone == Zones::EXILE {
            status.arrived = position.game.board.new.has(id);
            let when = if status.arrived { Plotted::ThisTurn } else { Plotted::Earlier };
            card.plotted = object.marks.contains(Marks::PLOTTED).then_some(when);
            card.counters = counters(position.counters(id, Past::NONE));
            let source = object.link.source;
            let is_held =
                position.battlefield().has(source) && position[source].since == object.link.life;
            status.exiled_by = self.id(source).filter(|_| is_held);
        }
        card.with_status(unless_empty(status))
    }

    fn add_permanent(&self, id: Id, card: &mut Card, status: &mut protocol::Status) {
        let (position, object) = (self.position, &self.position[id]);
        let (board, traits, face) =
            (&position.game.board, &object.traits, &position.pool[object.face]);
        let is_creature = traits.is(Types::CREATURE);
        card.type_line =
            Some(vocabulary::type_line(traits).into()).filter(|it: &Text| !it.is_empty());
        if is_creature {
            (card.power, card.toughness) =
                (Some(traits.power.into()), Some(traits.toughness.into()));
        }
        let keywords = traits.keywords & (LISTED_KEYWORDS | Keywords::FLASH);
        card.keywords =
            (is_creature || !keywords.is_empty()).then(|| vocabulary::keyword_words(keywords));
        card.tapped = board.tapped.has(id);
        card.counters = counters(object.counters);
        card.damage = object.damage.max(0) as u32;
        card.attached_to = self.id(object.host);
        card.play = unless_empty(self.cast_record(id));
        status.newly_controlled = object.status.contains(Status::SUMMONING_SICK);
        card.summoning_sick = is_creature && status.newly_controlled;
        status.owner = (object.owner != object.controller).then(|| self.side(object.owner));
        status.arrived = board.new.has(id);
        status.chosen = vocabulary::color_words(object.chosen.color);
        status.chosen.extend(object.chosen.subtype.map(|it| Text::from(it.name().to_lowercase())));
        let cost_colors = face.printed.cost.as_ref().map(|cost| cost.colors()).unwrap_or_default();
        status.colors =
            (traits.colors != cost_colors).then(|| vocabulary::color_words(traits.colors));
        let marks = [
            ("face_down", object.is_face_down()),
            ("transformed", position.pool[object.card].other == Some(object.face)),
            ("attacked", object.status.contains(Status::ATTACKED)),
        ];
        status.marks.extend(marks.into_iter().filter(|it| it.1).map(|it| Text::from(it.0)));
        for ability in position.abilities(id) {
            if let AbilityData::Activated(it) = &position.pool[ability]
                && it.limit.frequency != Frequency::Freely
                && position.is_spent(id, it.limit)
            {
                status.used.push(wording::ability(position.pool, ability).to_owned().into());
            }
        }
        self.add_combat(id, card);
    }

    fn add_combat(&self, id: Id, card: &mut Card) {
        let (board, object) = (&self.position.game.board, &self.position[id]);
        let turn = &self.position.game.turn;
        let is_dealt = turn.step == Steps::END_COMBAT
            || (turn.step == Steps::DAMAGE && turn.stage != Stage::Damage);
        let mut combat = Combat::default();
        if board.attacking.has(id) {
            (card.attacking, combat.attacking) = (!is_dealt, true);
            combat.blocked = object.status.contains(Status::BLOCKED);
            combat.defender = self.id(object.foe);
        } else if board.blocking.has(id) {
            combat.blocking.extend(self.id(object.foe).filter(|_| board.attacking.has(object.foe)));
            card.blocking = combat.blocking.first().filter(|_| !is_dealt).cloned();
        } else {
            return;
        }
        card.combat = Some(combat.into());
    }
}

fn counters(counters: Counters) -> BTreeMap<String, i64> {
    let shown = counters.iter().filter(|(kind, _)| *kind != Counter::ROOM);
    shown.map(|(kind, count)| (kind.name().into(), count.into())).collect()
}

pub fn unless_empty<T: Default + PartialEq>(part: T) -> Option<Box<T>> {
    (part != T::default()).then(|| Box::new(part))
}
