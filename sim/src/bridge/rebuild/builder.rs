//! A position while it is put together, and its turn and players.

use deckpilot_cards::{Counter, Steps, Tally, Zones};
use deckpilot_protocol::{
    Card, Kind, ManaPool, Objective, Phase, Player, Request, State, Target, Text,
};

use super::{Approximations, RebuildError, Rebuilt};
use crate::bridge::cards::Cards;
use crate::bridge::matching::{Ids, Matcher};
use crate::bridge::vocabulary::{self, ROOMS, STEPS, TALLIES, meaning};
use crate::limits::{self, clamp};
use crate::set::{Id, Set};
use crate::state::{Counters, Position, Settings};

pub const OWN: Id = Rebuilt::VIEWER;
pub const OPPONENT: Id = Id::PLAYERS[1];

type Counts<T> = std::collections::BTreeMap<String, T>;

#[derive(Clone)]
pub struct Builder<'c, 'r> {
    pub cards: &'c Cards,
    pub request: &'r Request,
    pub state: &'r State,
    /// In a box, because candidates are tried by recursion.
    pub position: Box<Position<'c>>,
    pub ids: Ids,
    /// Each permanent, with its card in the request.
    pub permanents: Vec<(Id, &'r Card)>,
    pub hidden: Set,
    pub pinned: Set,
    pub approximations: Approximations,
}

impl<'c, 'r> Builder<'c, 'r> {
    pub fn new(cards: &'c Cards, request: &'r Request) -> Result<Self, RebuildError> {
        let (state, opponent) = (&request.state, &request.state.opponent);
        let own = [&state.hand, &state.battlefield, &state.graveyard, &state.exile, &state.picked];
        let rest = [&opponent.battlefield, &opponent.graveyard, &opponent.exile, &state.stack];
        let shown = own.into_iter().chain(rest).map(Vec::len).sum();
        if shown > limits::SHOWN {
            return Err(RebuildError::TooManyCards(shown));
        } else if state.stack.len() >= limits::STACK {
            return Err(RebuildError::StackTooHigh(state.stack.len()));
        } else if request.options.len() > limits::OPTIONS {
            return Err(RebuildError::TooManyOptions(request.options.len()));
        }
        let goldfish = request.objective == Some(Objective::Goldfish);
        let settings = Settings {
            goldfish,
            // The adapters offer a goldfish's attacks as the Coworld host does.
            host_limits: goldfish || state.block_limit == Some(1),
            asks_always: true,
            asks_forced: true,
            unfolded: true,
            ..Settings::default()
        };
        let position = Box::new(Position::empty(cards.pool(), 0, settings));
        let (ids, permanents, hidden, pinned, approximations) = Default::default();
        Ok(Self {
            cards,
            request,
            state,
            position,
            ids,
            permanents,
            hidden,
            pinned,
            approximations,
        })
    }

    pub fn matcher(&self) -> Matcher<'_, 'c> {
        Matcher { position: &self.position, cards: self.cards, ids: &self.ids, viewer: OWN }
    }

    pub fn tick(&mut self) -> u32 {
        self.position.game.clock += 1;
        self.position.game.clock
    }

    pub fn player(side: Option<&Player>, usual: Id) -> Id {
        side.map_or(usual, |side| vocabulary::player(side, OWN))
    }

    pub fn target(&self, target: &Target) -> Option<Id> {
        match target {
            Target::Player(side) => Some(vocabulary::player(side, OWN)),
            Target::Card(value) => self.ids.get(value),
        }
    }

    /// The newest object of this name in the first of these zones that has one.
    pub fn find(&self, card: &Card, zones: &[Zones], owner: Id) -> Option<Id> {
        let name = self.cards.name(self.cards.identify(card).card);
        zones.iter().find_map(|zone| {
            let position = &self.position;
            let named =
                position.zone(*zone).filter(|id| self.cards.name(position[id].card) == name);
            let named = named - self.hidden;
            named
                .into_iter()
                .max_by_key(|id| (position[*id].controller == owner, position[*id].since))
        })
    }

    pub fn take_out(&mut self, id: Id) {
        self.position.take_from_library(id);
        self.position.shift(id, Zones::empty());
        self.position.game.board.owned.iter_mut().for_each(|owned| owned.remove(id));
    }

    pub fn add_turn(&mut self) {
        let (state, opponent) = (self.state, &self.state.opponent);
        let step = self.step();
        let game = &mut self.position.game;
        let own_turns = state.turn.min(u32::from(limits::TURNS) / 4) as u16;
        // Who began is not said. It matters only to the first turn, which has no draw.
        let is_first =
            own_turns <= 1 && opponent.battlefield.is_empty() && opponent.graveyard.is_empty();
        game.turn.number = if state.active {
            (2 * own_turns).max(1) - u16::from(is_first && own_turns > 0)
        } else {
            2 * own_turns + 1
        };
        game.turn.active = if state.active { OWN } else { OPPONENT };
        game.turn.step = step;
        game.monarch = Self::player(state.monarch.as_ref(), Id::NONE);
        game.initiative = Self::player(state.initiative.as_ref(), Id::NONE);
        game.players[0].mulligans = state.mulligans.min(7) as u8;
        game.players[0].turns = own_turns;
        game.players[1].turns = game.turn.number.saturating_sub(own_turns);
        self.add_player(OWN, state.life, &state.mana_pool, &state.this_turn);
        self.add_player(OPPONENT, opponent.life, &opponent.mana_pool, &opponent.this_turn);
        self.position[OWN].counters = self.player_counters(&state.counters, &state.room);
        self.position[OPPONENT].counters = self.player_counters(&opponent.counters, &opponent.room);
        let known = [
            (Tally::LandsPlayed, state.land_played.into()),
            (Tally::Drawn, state.cards_drawn),
            (Tally::Spells, state.spells_cast),
        ];
        for (kind, count) in known {
            let tally = &mut self.position.game.players[0].tallies[kind as usize];
            *tally = (*tally).max(count.min(999) as i16);
        }
    }

    fn step(&self) -> Steps {
        let state = self.state;
        let mut permanents = state.battlefield.iter().chain(&state.opponent.battlefield);
        let exact = state.step.as_ref().and_then(|step| meaning(&STEPS, step));
        match (&self.request.kind, exact, state.phase) {
            (Kind::Attack, ..) => Steps::ATTACKERS,
            (Kind::Block, ..) => Steps::BLOCKERS,
            (_, Some(exact), _) => exact,
            (_, _, Phase::Upkeep) => Steps::UPKEEP,
            (_, _, Phase::Draw) => Steps::DRAW,
            (_, _, Phase::Main1) => Steps::MAIN1,
            (_, _, Phase::Main2) => Steps::MAIN2,
            (_, _, Phase::End) => Steps::END,
            _ if !permanents.clone().any(|card| card.attacking) => Steps::BEGIN_COMBAT,
            _ if state.blocks_declared || permanents.any(|it| it.blocking.is_some()) => {
                Steps::BLOCKERS
            }
            _ => Steps::ATTACKERS,
        }
    }

    fn add_player(&mut self, id: Id, life: i32, mana: &ManaPool, tallies: &Counts<u32>) {
        let player = self.position.player_mut(id);
        (player.life, player.mana) = (clamp(life).into(), vocabulary::mana(mana));
        for (kind, name) in TALLIES {
            player.tallies[kind as usize] = tallies.get(name).map_or(0, |it| (*it).min(999) as i16);
        }
    }

    fn player_counters(&mut self, counts: &Counts<i64>, room: &Option<Text>) -> Counters {
        let mut counters = self.counters(counts);
        let room = room
            .as_ref()
            .and_then(|room| ROOMS.iter().position(|it| it.eq_ignore_ascii_case(room)));
        counters.add(Counter::ROOM, room.map_or(0, |index| index as i32 + 1));
        counters
    }

    pub fn counters(&mut self, counts: &Counts<i64>) -> Counters {
        let mut counters = Counters::NONE;
        for (name, count) in counts.iter().filter(|(_, count)| **count > 0) {
            let count = (*count).min(limits::AMOUNT.into()) as i32;
            if !vocabulary::counter(name).is_some_and(|kind| counters.add(kind, count)) {
                self.approximations |= Approximations::CUT;
            }
        }
        counters
    }
}
