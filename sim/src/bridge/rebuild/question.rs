//! Brings the position to the request's question.

use deckpilot_cards::{Steps, Zones};
use deckpilot_protocol::{Action, Card, EventKind, GameEvent, Kind, Player, State};

use super::builder::{Builder, OWN};
use super::{Approximations, RebuildError};
use crate::bridge::matching::Meaning;
use crate::bridge::tell::{kind, may_be_asked_as};
use crate::set::{Id, Set};
use crate::state::{Asking, Move, Position, Stage};

/// The most positions that are tried for one request.
const MOST_TRIES: u32 = 200;

/// Keeps the position that fits the request best. Of equals, that is the first.
pub struct Best<'c, 'r> {
    found: Option<Builder<'c, 'r>>,
    /// Twice the options that only one side has, and one if the kind is only near.
    misfit: usize,
    /// How far the modes' words are from the engine's.
    distance: i32,
    tries: u32,
}

impl<'c, 'r> Best<'c, 'r> {
    pub fn is_settled(&self) -> bool {
        (self.misfit == 0 && self.distance == 0) || self.tries >= MOST_TRIES
    }

    pub fn consider(&mut self, candidate: &Builder<'c, 'r>) {
        self.tries += 1;
        let request = candidate.request;
        let question = candidate.position.question().filter(|question| question.player == OWN);
        let Some(question) = question.filter(|it| may_be_asked_as(it.asking, &request.kind)) else {
            return;
        };
        let matcher = candidate.matcher();
        let meanings = matcher.meanings(request);
        let missing = meanings.iter().filter(|it| **it == Meaning::Moves(Vec::new())).count();
        let misfit = 2 * (missing + matcher.unmatched(&meanings).len())
            + usize::from(kind(question.asking) != request.kind);
        let distance = matcher
            .modes(request, question.asking)
            .into_iter()
            .flatten()
            .map(|it| it.distance)
            .sum();
        if missing < meanings.len() && (misfit, distance) < (self.misfit, self.distance) {
            (self.found, self.misfit, self.distance) = (Some(candidate.clone()), misfit, distance);
        }
    }
}

impl<'c, 'r> Builder<'c, 'r> {
    pub fn ask(mut self) -> Result<Self, RebuildError> {
        let mut best = Best { found: None, misfit: usize::MAX, distance: 0, tries: 0 };
        let request = self.request;
        match request.kind {
            Kind::Mulligan => self.ask_in(Stage::Mulligan(OWN), &mut best),
            Kind::Main => {
                let turn = &mut self.position.game.turn;
                (turn.priority, turn.was_passed) = (OWN, has_opponent_passed(self.state));
                self.ask_in(Stage::Priority, &mut best);
            }
            Kind::Attack => {
                let matcher = self.matcher();
                let declarations = request.options.iter().filter(|it| it.action == Action::Attack);
                let declarations = declarations
                    .map(|it| matcher.all(it.attackers.iter(), OWN).unwrap_or_default());
                self.position.game.turn.handled =
                    declarations.reduce(|all, it| all & it).unwrap_or_default();
                self.position.game.board.attacking = Set::EMPTY;
                self.position.game.turn.has_attacks = false;
                self.ask_in(Stage::Attackers, &mut best);
            }
            Kind::Block => {
                self.add_declared_blocks();
                self.ask_in(Stage::Blockers, &mut best);
            }
            _ => {
                self.position.open_priority();
                self.ask_in_play(&mut best);
                self.ask_for_the_game(&mut best);
            }
        }
        best.found
            .ok_or_else(|| RebuildError::NotAsked(request.kind.as_str().chars().take(40).collect()))
    }

    fn ask_in(mut self, stage: Stage, best: &mut Best<'c, 'r>) {
        self.position.game.turn.stage = stage;
        self.position.advance();
        best.consider(&self);
    }

    /// Those that every option has.
    fn add_declared_blocks(&mut self) {
        let matcher = self.matcher();
        let declarations = self.request.options.iter().filter(|it| it.action == Action::Block);
        let common =
            declarations.map(|it| matcher.blocks(it).unwrap_or_default()).reduce(|mut all, it| {
                all.retain(|block| it.contains(block));
                all
            });
        let position = &mut self.position;
        (position.game.turn.has_blocks, position.game.board.blocking) = (false, Set::EMPTY);
        for (blocker, attacker) in common.unwrap_or_default() {
            position.add_blocker(blocker, attacker);
        }
    }

    fn ask_in_play(&self, best: &mut Best<'c, 'r>) {
        let state = self.state;
        let on_stack = self.asking_place().map(|place| &state.stack[place]);
        let Some(card) = on_stack.or(state.in_progress.as_ref()).or(state.source.as_ref()) else {
            return;
        };
        let stage = card.play().stage.as_ref();
        // An engine that gives only a source does not say whether it asks as a spell.
        let as_ability = card.clone().with_ability(true);
        let is_sure = on_stack.is_some() || state.in_progress.is_some();
        let readings = if is_sure { vec![card] } else { vec![&as_ability, card] };
        for card in readings {
            if stage != Some(&deckpilot_protocol::Stage::Resolving) {
                self.ask_announcing(card, best);
            }
            if stage != Some(&deckpilot_protocol::Stage::Announcing) {
                self.ask_resolving(card, best);
            }
        }
        self.ask_entering(state.source.as_ref().unwrap_or(card), best);
    }

    /// The questions that the rules ask, with no spell or ability behind them.
    fn ask_for_the_game(&self, best: &mut Best<'c, 'r>) {
        if best.is_settled() {
            return;
        }
        let (state, mut builder) = (self.state, self.clone());
        if let Some(card) = self.asking_place().map(|place| &state.stack[place]) {
            builder.add_entries(&[card]);
        }
        let step = self.position.game.turn.step;
        let source = state.source.as_ref().map_or(Set::EMPTY, |card| self.permanents_named(card));
        match (&self.request.kind, step) {
            (Kind::Bottom, _) if state.mulligans > 0 && state.battlefield.is_empty() => {
                let position = &mut builder.position;
                let picked = state.picked.iter().map(|card| self.cards.identify(card).card);
                let bottom: Set =
                    picked.filter_map(|card| position.put(card, OWN, Zones::LIBRARY)).collect();
                position.player_mut(OWN).library.sort_by_key(|id| !bottom.has(*id));
                builder.ask_in(Stage::Bottom(OWN), best);
            }
            (Kind::Discard, Steps::END | Steps::CLEANUP) if state.active => {
                let picked =
                    state.picked.iter().filter_map(|card| builder.put(card, OWN, Zones::HAND));
                builder.position.game.turn.handled = picked.collect();
                builder.position.game.turn.step = Steps::CLEANUP;
                builder.ask_in(Stage::Begin, best);
            }
            (Kind::Confirm, Steps::UNTAP | Steps::UPKEEP) if !source.is_empty() => {
                let turn = &mut builder.position.game.turn;
                (turn.step, turn.handled) = (Steps::UNTAP, self.position.battlefield() - source);
                builder.ask_in(Stage::Begin, best);
            }
            (Kind::Target, Steps::ATTACKERS)
                if !self.position.game.turn.has_attacks
                    || source.any(|id| !self.position.game.board.attacking.has(id)) =>
            {
                // The request does not say which others attack.
                builder.approximations |= Approximations::GUESSED_CHOICE;
                let able = source & self.position.able_attackers();
                builder.position.game.turn.handled =
                    self.position.game.board.attacking | Set::from_iter(able.first());
                builder.ask_in(Stage::Defenders, best);
            }
            (Kind::Target, Steps::BLOCKERS | Steps::FIRST_STRIKE | Steps::DAMAGE) => {
                for attacker in source {
                    builder.clone().ask_for_victim(attacker, best);
                }
            }
            _ => builder.ask_in(Stage::Priority, best),
        }
    }

    /// Blockers that are not on offer, and could be killed, were the earlier victims.
    fn ask_for_victim(mut self, attacker: Id, best: &mut Best<'c, 'r>) {
        if self.position.game.turn.step == Steps::BLOCKERS {
            let has_first = self.position.has_first_strikers();
            self.position.game.turn.step =
                if has_first { Steps::FIRST_STRIKE } else { Steps::DAMAGE };
        }
        self.position.game.turn.stage = Stage::Damage;
        self.position.advance();
        while let Some(question) = self.position.question()
            && let Asking::Victim(asker) = question.asking
        {
            let matcher = self.matcher();
            let earlier = matcher.unmatched(&matcher.meanings(self.request)).first().copied();
            if asker == attacker {
                best.consider(&self);
            }
            let Some(earlier) = earlier else { return };
            self.approximations |= Approximations::GUESSED_CHOICE;
            self.position.play(earlier);
        }
    }

    pub fn permanents_named(&self, card: &Card) -> Set {
        let card = card.clone().with_controller(None).with_ability(false);
        self.position.battlefield().filter(|id| self.matcher().names(&card, id))
    }

    /// Takes away the picks of cards whose face is only a guess.
    pub fn drop_picks(&mut self, guesses: Set) {
        self.position
            .options
            .retain(|answer| !matches!(answer, Move::Pick(id) if guesses.has(*id)));
    }
}

/// Not every engine says so. The other player has passed if it is their turn or their play, unless
/// the asked player has done something since.
fn has_opponent_passed(state: &State) -> bool {
    let is_play = |event: &&GameEvent| matches!(event.event, EventKind::Cast | EventKind::Activate);
    let last_play = state.events.iter().rfind(is_play);
    let is_theirs = |side: &Option<Player>| *side == Some(Player::Opponent);
    state.opponent.passed
        || match state.stack.last() {
            None => !state.active && state.mana_pool.total() == 0,
            Some(top) if !is_theirs(&top.controller) => false,
            Some(_) if !state.active => last_play.is_none_or(|play| is_theirs(&play.player)),
            // After a trigger or a resolution, the active player is the first to be asked.
            Some(top) => {
                let is_top = |event: &GameEvent| {
                    is_play(&event) && event.card.as_ref().is_some_and(|card| card.is(&top.name))
                };
                !top.play().triggered && state.events.last().map_or(state.step.is_none(), is_top)
            }
        }
}

impl Position<'_> {
    /// Asks the present question again, of the position as it now is.
    pub(crate) fn ask_again(&mut self) {
        self.game.question = None;
        self.advance();
    }

    pub(crate) fn is_opening(&self) -> bool {
        matches!(self.game.turn.stage, Stage::Mulligan(_) | Stage::Bottom(_))
    }
}
