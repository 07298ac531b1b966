//! The step loop: it runs the game on until a player has to be asked.

use deckpilot_cards::Zones;

use crate::limits::{self, Overflow};
use crate::set::{Id, Set};
use crate::state::{
    Asking, Frame, Move, Object, Options, Outcome, Position, Question, Stage, Task,
};

/// What a frame wants after some work.
#[expect(clippy::large_enum_variant, reason = "a box would allocate in the step loop")]
pub enum Flow<'p> {
    /// It has more to do, once the game has dealt with a question or with arrivals.
    Pause,
    Finished,
    Call(Frame<'p>),
}

impl<'p> Position<'p> {
    /// Answers the question, and plays on to the next one. It must be one of [`Self::moves`].
    pub fn play(&mut self, answer: Move) {
        self.game.question = None;
        self.game.answer = Some(answer);
        self.advance();
    }

    pub(crate) fn advance(&mut self) {
        while self.game.question.is_none() && self.game.outcome.is_none() {
            self.refresh();
            if !self.game.board.entering.is_empty() && !self.is_admitting() {
                self.admit();
            } else if let Some(mut frame) = self.frames.pop() {
                match self.work(&mut frame) {
                    Flow::Finished => {}
                    Flow::Pause => self.frames.push(frame),
                    Flow::Call(child) => {
                        self.frames.push(frame);
                        self.call(child);
                    }
                }
            } else {
                match self.game.turn.stage {
                    Stage::Priority => self.give_priority(),
                    Stage::Begin => self.begin_step(),
                    Stage::Attackers => self.declare_attackers(),
                    Stage::Defenders => self.choose_defenders(),
                    Stage::Blockers => self.declare_blockers(),
                    Stage::Damage => self.combat_damage(),
                    Stage::Mulligan(player) => self.mulligan(player),
                    Stage::Bottom(player) => self.bottom(player),
                };
            }
        }
        if self.game.outcome.is_some() {
            self.game.question = None;
            self.options.clear();
        }
    }

    pub(crate) fn is_admitting(&self) -> bool {
        self.frames.iter().any(|frame| frame.task == Task::Enter)
    }

    pub(crate) fn call(&mut self, frame: Frame<'p>) {
        if self.frames.try_push(frame).is_err() {
            self.game.overflow |= Overflow::STACK;
        }
    }

    /// The answer, if it has been given or there is only one. Else the player is asked, and the
    /// caller must return with nothing changed: it is called again once there is an answer.
    pub(crate) fn ask(
        &mut self,
        player: Id,
        asking: Asking,
        offer: impl FnOnce(&mut Self),
    ) -> Option<Move> {
        let settings = self.game.settings;
        let is_first_play =
            settings.asks_each_turn && asking == Asking::Priority && self.is_at_first_play();
        if let Some(answer) = self.game.answer.take() {
            if is_first_play {
                self.game.asked_in_turn = self.game.turn.number;
            }
            return Some(answer);
        }
        let does_chores = settings.goldfish && !settings.asks_always;
        if does_chores && self.is_idle_priority(player, asking) {
            return Some(Move::Pass);
        }
        self.options.clear();
        offer(self);
        let is_asked_anyway = || match asking {
            Asking::Priority => settings.asks_always || is_first_play,
            _ => settings.asks_forced,
        };
        match self.options[..] {
            [] => Some(Move::Done),
            [only] if !is_asked_anyway() => Some(only),
            _ if does_chores && player == Id::GOLDFISH => Some(self.idlest_move(asking)),
            _ => {
                self.game.question = Some(Question { player, asking });
                None
            }
        }
    }

    pub(crate) fn confirm(&mut self, player: Id, asking: Asking) -> Option<bool> {
        let answer = self.ask(player, asking, |game| game.options.extend([Move::Yes, Move::No]))?;
        Some(answer == Move::Yes)
    }

    pub(crate) fn ask_number(
        &mut self,
        player: Id,
        asking: Asking,
        numbers: impl FnOnce(&mut Self) -> std::ops::RangeInclusive<i32>,
    ) -> Option<i32> {
        let answer = self.ask(player, asking, |game| {
            let numbers = numbers(game).filter_map(|number| u8::try_from(number).ok());
            numbers.for_each(|number| game.offer(Move::Number(number)));
        })?;
        Some(if let Move::Number(number) = answer { number.into() } else { 0 })
    }

    /// `Some(None)` if the player stops, or has nothing to pick.
    pub(crate) fn ask_pick(
        &mut self,
        player: Id,
        asking: Asking,
        among: Set,
        may_stop: bool,
    ) -> Option<Option<Id>> {
        let answer = self.ask(player, asking, |game| {
            if may_stop {
                game.offer(Move::Done);
            }
            game.folded(among).into_iter().for_each(|id| game.offer(Move::Pick(id)));
        })?;
        Some(if let Move::Pick(id) = answer { Some(id) } else { None })
    }

    #[inline]
    pub(crate) fn offer(&mut self, option: Move) {
        if Options::try_push(&mut self.options, option).is_err() {
            self.game.overflow |= Overflow::OPTIONS;
        }
    }

    /// The first of each kind of identical things.
    pub(crate) fn folded(&self, things: Set) -> Set {
        if self.game.settings.unfolded { things } else { self.distinct_things(things) }
    }

    pub(crate) fn distinct_things(&self, things: Set) -> Set {
        let mut firsts = Set::EMPTY;
        for id in things {
            if !self.has_like_among(id, firsts) {
                firsts.insert(id);
            }
        }
        firsts
    }

    #[inline]
    pub(crate) fn has_like_among(&self, id: Id, others: Set) -> bool {
        let face = self[id].face;
        others.any(|it| self[it].face == face && self.are_alike(it, id))
    }

    fn are_alike(&self, one: Id, other: Id) -> bool {
        let (first, second, board) = (&self[one], &self[other], &self.game.board);
        if (first.zone, first.owner) != (second.zone, second.owner) {
            return false;
        }
        if first.zone.intersects(Zones::HAND | Zones::LIBRARY) {
            return true;
        }
        let is_involved = |id: Id| {
            self.ongoing.iter().any(|it| it.about.has(id) || it.source == id)
                || self
                    .stack
                    .iter()
                    .any(|it| it.source == id || it.targets.iter().any(|it| it.id == id))
                || (board.delicate | board.attacking | board.blocking | self.game.turn.handled)
                    .any(|it| self[it].host == id || self[it].foe == id)
                || self.zone(Zones::EXILE).any(|it| self[it].link.source == id)
        };
        let are_same = if first.zone == Zones::BATTLEFIELD {
            let sets = [&board.tapped, &board.attacking, &board.blocking, &board.tokens];
            let Object { since, came_from, cast, .. } = *first;
            let mut second = Object { since, came_from, cast, ..*second };
            // Only a creature minds how long it has been there.
            if !board.creatures.has(one) {
                second.status = first.status;
            }
            *first == second && sets.iter().all(|set| set.has(one) == set.has(other))
        } else {
            (first.marks, first.link) == (second.marks, second.link)
                && (first.zone == Zones::GRAVEYARD
                    || (first.counters == second.counters
                        && board.new.has(one) == board.new.has(other)))
        };
        are_same && !is_involved(one) && !is_involved(other)
    }

    /// Counts one round of anything that could go on for ever.
    pub(crate) fn count_step(&mut self) {
        self.game.turn.steps += 1;
        if self.game.turn.steps >= limits::STEPS_PER_TURN {
            self.game.overflow |= Overflow::LOOP;
            self.game.outcome.get_or_insert(Outcome::Draw);
        }
    }
}
