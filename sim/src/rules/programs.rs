//! Runs the program of an effect, a step at a time.

use deckpilot_cards::{Change, Duration, Effect, Event, Selector, WayName};

use super::flow::Flow;
use crate::limits::{self, Overflow, clamp};
use crate::pool::{AbilityData, AbilityId, About, Branch, Op, first_step};
use crate::set::{Id, Set};
use crate::state::{Asking, Bill, Context, Entry, Frame, Loop, Move, Ongoing, Position, Task};

/// Where a program goes after a step.
#[expect(clippy::large_enum_variant, reason = "a box would allocate in the step loop")]
pub enum Step<'p> {
    Next,
    Jump(usize),
    Call(Frame<'p>),
}

impl<'p> Position<'p> {
    pub(crate) fn work(&mut self, frame: &mut Frame<'p>) -> Flow<'p> {
        if !matches!(frame.task, Task::Resolve | Task::Inline | Task::Enter | Task::Planned) {
            return self.go_on_playing(frame);
        }
        match self.run(frame) {
            Flow::Finished if frame.task == Task::Resolve => self.finish_resolving(frame),
            flow => flow,
        }
    }

    pub(crate) fn run(&mut self, frame: &mut Frame<'p>) -> Flow<'p> {
        loop {
            self.refresh();
            let must_admit = !self.game.board.entering.is_empty()
                && !matches!(frame.task, Task::Enter | Task::Planned)
                && !self.is_admitting();
            if must_admit || self.game.outcome.is_some() {
                return Flow::Pause;
            }
            let Some(op) = frame.program.get(frame.at) else { return Flow::Finished };
            match self.execute(op, frame) {
                None => return Flow::Pause,
                Some(Step::Next) => frame.at += 1,
                Some(Step::Jump(to)) => frame.at = to,
                Some(Step::Call(child)) => {
                    frame.at += 1;
                    return Flow::Call(child);
                }
            }
        }
    }

    /// `None` while it waits for an answer.
    fn execute(&mut self, op: &'p Op, frame: &mut Frame<'p>) -> Option<Step<'p>> {
        let cx = &mut frame.cx;
        match op {
            Op::Act(Effect::CopySpell(spell, player)) => {
                return Some(self.copy_spell(spell, player, cx).map_or(Step::Next, Step::Call));
            }
            Op::Act(Effect::AddMana(player, mana)) => self.add_mana(player, mana, frame)?,
            Op::Act(effect) => self.act(effect, frame)?,
            Op::Pick { pick, purpose, is_ordered } => {
                self.pick(pick, *purpose, *is_ordered, frame)?;
                // A rebuilt question may let the first pick of an optional effect be declined.
                if frame.cx.memory.them.is_empty()
                    && !pick.up_to
                    && let [.., Op::May { skip, .. }] = frame.program[..frame.at]
                {
                    (frame.cx.did, frame.cx.actor) = (false, frame.cx.you);
                    return Some(Step::Jump(skip));
                }
            }
            Op::Order(cards) => self.order(cards, frame)?,
            Op::Jump(to) => return Some(Step::Jump(*to)),
            Op::JumpUnless(test, _) if self.holds(test, cx) => {}
            Op::JumpUnless(_, to) => return Some(Step::Jump(*to)),
            Op::May { player, effect, skip, asks } => {
                if !self.offer_effect(player, effect, *asks, cx)? {
                    (cx.did, cx.memory.done) = (false, Set::EMPTY);
                    return Some(Step::Jump(*skip));
                }
            }
            Op::Settle { did } => (cx.actor, cx.did) = (cx.you, did.unwrap_or(cx.did)),
            Op::OneOf { player, branches } => return self.branch(player, branches, frame),
            Op::LoopOver(things) => {
                let left = self.select(things, cx);
                Self::note_operand(things, left, cx);
                self.begin_loop(Loop { left, times: 0, outer: cx.each }, frame);
            }
            Op::LoopTimes(times) => {
                let times = self.amount(times, cx);
                self.game.overflow.extend((times > limits::REPEATS).then_some(Overflow::LOOP));
                let times = times.min(limits::REPEATS);
                self.begin_loop(Loop { left: Set::EMPTY, times, outer: cx.each }, frame);
            }
            Op::Round(end) => {
                return Some(if self.begin_round(frame) { Step::Next } else { Step::Jump(*end) });
            }
            Op::Owe(mana, times) => frame.bill.add(mana, self.amount(times, cx), cx.x),
            Op::PayDue => self.pay_due(frame),
            Op::Keep => cx.entry.kept |= cx.memory.them,
            Op::Save => frame.saved = cx.memory,
            Op::Restore(event, players) => {
                cx.memory = frame.saved;
                self.announce_scry(*event, players, cx);
            }
            Op::Create { token, count, arrival } => {
                let count = self.amount(count, cx).max(0) as usize;
                self.create(std::iter::repeat_n(*token, count), arrival, cx);
            }
            Op::Lasting { ability, duration, about, amounts } => {
                let amounts = [0, 1].map(|index| clamp(self.amount(&amounts[index], cx)));
                self.begin_lasting(*ability, *duration, about, amounts, cx);
            }
            Op::Reflexive { ability, about } => {
                let kept = about.as_ref().map_or(cx.kept, |it| self.select(it, cx));
                let (ability, time) = (Some(*ability), self.game.clock);
                let targets = Default::default();
                self.queue(Entry { ability, kept, time, targets, modes: 0, ..cx.entry });
            }
            Op::Cast { card, name, cost } => {
                let play = self.cast_now(card, *name, cost, cx);
                cx.did = play.is_some();
                return Some(play.map_or(Step::Next, Step::Call));
            }
        }
        Some(Step::Next)
    }

    fn announce_scry(&mut self, event: Event, players: &Selector, cx: &Context) {
        for player in self.players(players, cx) {
            self.raise(self.happening(event, player));
        }
    }

    /// Whether the player takes an optional effect.
    fn offer_effect(
        &mut self,
        player: &Selector,
        effect: &Effect,
        asks: bool,
        cx: &mut Context,
    ) -> Option<bool> {
        let Some(actor) = self.players(player, cx).next() else { return Some(false) };
        let asking = match first_step(effect) {
            Effect::Cast(_, WayName::Madness, _) => Asking::Madness,
            _ => Asking::Confirm,
        };
        let bill = Bill::of(actor);
        let is_possible = self.can_begin(effect, &Context { actor, ..*cx }, &bill);
        let asks = asks || self.game.settings.asks_forced;
        if !is_possible && self.game.settings.asks_forced {
            self.ask(actor, asking, |game| game.offer(Move::No))?;
        }
        let is_taken = is_possible && (!asks || self.confirm(actor, asking)?);
        if is_taken {
            cx.actor = actor;
        }
        Some(is_taken)
    }

    fn branch(
        &mut self,
        player: &Selector,
        branches: &[Branch],
        frame: &mut Frame<'p>,
    ) -> Option<Step<'p>> {
        let actor = self.players(player, &frame.cx).next().unwrap_or(frame.cx.actor);
        let cx = Context { actor, ..frame.cx };
        let bill = Bill { payer: actor, ..frame.bill.clone() };
        let answer = self.ask(actor, Asking::Branch, |game| {
            for (index, branch) in branches.iter().enumerate() {
                if game.can_begin(&branch.effect, &cx, &bill) {
                    game.offer(Move::Mode(index as u8));
                }
            }
        })?;
        // If none can be done in full, the first does what it can.
        let index = if let Move::Mode(index) = answer { index.into() } else { 0 };
        frame.cx.actor = actor;
        Some(branches.get(index).map_or(Step::Next, |branch| Step::Jump(branch.start)))
    }

    fn begin_loop(&mut self, new: Loop, frame: &mut Frame) {
        if frame.loops.try_push(new).is_some() {
            self.game.overflow |= Overflow::LOOP;
            frame.at = frame.program.len();
        }
    }

    fn begin_round(&mut self, frame: &mut Frame) -> bool {
        let Some(inner) = frame.loops.last_mut() else { return false };
        let active = Some(self.game.turn.active).filter(|it| inner.left.has(*it));
        if let Some(id) = active.or(inner.left.first()) {
            inner.left.remove(id);
            frame.cx.each = id;
        } else if inner.times > 0 {
            inner.times -= 1;
        } else {
            frame.cx.each = inner.outer;
            frame.loops.pop();
            return false;
        }
        true
    }

    pub(crate) fn begin_lasting(
        &mut self,
        ability: AbilityId,
        duration: Duration,
        about: &About,
        amounts: [i16; 2],
        cx: &mut Context,
    ) {
        let about = match about {
            About::Nothing => Set::EMPTY,
            About::Things(things) => self.present(things, cx),
            About::Changed(things) => {
                let changed = self.present(things, cx) & self.battlefield();
                Self::note_operand(things, changed, cx);
                cx.did = !changed.is_empty();
                if !cx.did {
                    return;
                }
                changed
            }
        };
        if self.has_lapsed(duration, cx.source, cx.life, cx.you) {
            return;
        }
        self.game.clock += 1;
        let Entry { source, you, life, .. } = cx.entry;
        let mut chosen = cx.chosen;
        (chosen.color, chosen.subtype) = (self.chosen_color(cx), self.chosen_type(cx));
        let ongoing = Ongoing {
            about,
            ability,
            source,
            you,
            player: self.new_controller(ability, cx).unwrap_or(cx.player),
            chosen,
            amounts,
            spent: 0,
            duration,
            turn: self.game.turn.number,
            time: self.game.clock,
            life,
        };
        if self.ongoing.try_push(ongoing).is_err() {
            self.game.overflow |= Overflow::ONGOING;
        }
        self.game.board.is_stale = true;
    }

    fn new_controller(&self, ability: AbilityId, cx: &Context) -> Option<Id> {
        let AbilityData::Static(data) = &self.pool[ability] else { return None };
        data.edits.iter().find_map(|edit| match &edit.change {
            Change::Control(player) => self.players(player, cx).next(),
            _ => None,
        })
    }
}
