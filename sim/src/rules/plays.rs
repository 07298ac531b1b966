//! The steps of putting a spell or an ability on the stack (rules 601 to 603).

use deckpilot_cards::{Event, Label, Subtype, Tally, Types, Zones};

use super::casting::offered_as;
use super::flow::Flow;
use super::selectors::Past;
use super::zones::Trip;
use crate::limits::{self, Overflow};
use crate::pool::AbilityData;
use crate::set::{Id, Set};
use crate::state::{
    Asking, CastRecord, Context, Detail, Entry, Frame, Happening, Move, Position, Task,
};

/// The highest total that a card waits for a turn's spells to cost.
const MOST_EXPENDED: i32 = 8;

impl<'p> Position<'p> {
    pub(crate) fn go_on_playing(&mut self, frame: &mut Frame<'p>) -> Flow<'p> {
        loop {
            if let Task::Pay(index) = frame.task {
                match self.run(frame) {
                    Flow::Finished => frame.task = self.begin_cost(index + 1, frame),
                    flow => return flow,
                }
            } else if frame.task == Task::Push {
                return self.push(frame);
            } else {
                match self.next_task(frame) {
                    None => return Flow::Pause,
                    Some(Some(task)) => frame.task = task,
                    Some(None) => return self.take_back(frame),
                }
            }
        }
    }

    /// Does one step. `Some(None)` if the play cannot go on.
    fn next_task(&mut self, frame: &mut Frame<'p>) -> Option<Option<Task>> {
        let (script, cx) = (self.script_of(&frame.cx), &mut frame.cx);
        let is_triggered = cx.ability.is_some() && self.activated(cx.ability).is_none();
        let next = match frame.task {
            Task::Offer => {
                let is_optional = matches!(cx.ability.map(|it| &self.pool[it]),
                    Some(AbilityData::Triggered(data)) if data.optional);
                let is_placed = self.can_aim(script, cx)
                    && (!is_optional || self.confirm(cx.you, Asking::Confirm)?);
                return Some(is_placed.then_some(Task::Modes));
            }
            Task::Way => return Some(self.choose_way(frame)?.then_some(Task::Splice)),
            Task::Splice => {
                if self.splice(frame)? {
                    Task::Splice
                } else {
                    Task::Kicker(0)
                }
            }
            Task::Kicker(index) => {
                if self.kick(index, frame)? {
                    Task::Kicker(index + 1)
                } else {
                    Task::Modes
                }
            }
            Task::Modes => {
                self.choose_modes(script, cx)?;
                if is_triggered { Task::Targets(0) } else { Task::X }
            }
            Task::X => {
                self.choose_x(frame)?;
                Task::Targets(0)
            }
            Task::Targets(slot) if usize::from(slot) < script.aims.len() => {
                return Some(self.choose_targets(slot, frame)?.then_some(Task::Targets(slot + 1)));
            }
            Task::Divide(index) if usize::from(index) < cx.targets.len() => {
                self.choose_share(index.into(), cx)?;
                Task::Divide(index + 1)
            }
            Task::Retarget(index) if usize::from(index) < cx.targets.len() => {
                self.retarget(index.into(), cx)?;
                Task::Retarget(index + 1)
            }
            Task::Targets(_) | Task::Retarget(_) => {
                self.game.clock += 1;
                cx.entry.aimed = self.game.clock;
                if matches!(frame.task, Task::Targets(_)) { Task::Divide(0) } else { Task::Push }
            }
            Task::Divide(_) if is_triggered => Task::Push,
            Task::Divide(_) => Task::Price,
            _ => {
                // Only its targets can have changed what was checked when it was offered.
                let bill = self.bill(cx, frame.casting, true);
                let Some(bill) = bill else { return Some(None) };
                frame.bill = bill;
                self.begin_cost(0, frame)
            }
        };
        Some(Some(next))
    }

    /// Moves the card to the stack. Gives whether it can be cast.
    fn choose_way(&mut self, frame: &mut Frame<'p>) -> Option<bool> {
        let (id, you, asked) = (frame.cx.source, frame.cx.you, frame.casting);
        let mut ways = if asked.is_now {
            self.castings_now(id, asked)
        } else {
            let mut ways = self.castings(id, you, &self.permits(you));
            ways.retain(|it| offered_as(it.name) == asked.name);
            ways
        };
        if ways.len() > 1 {
            ways.retain(|it| self.can_cast(id, you, *it));
        }
        let answer = self.ask(you, Asking::Way, |game| {
            game.options.extend(ways.iter().map(|it| Move::Mode(it.way)));
        })?;
        let Some(&casting) = ways.iter().find(|it| answer == Move::Mode(it.way)) else {
            return Some(false);
        };
        (frame.casting, frame.before) = (casting, self[id]);
        // A prepared spell is a copy that is cast from exile.
        let from = if self[id].zone.is_empty() { Zones::EXILE } else { self[id].zone };
        self.game.clock += 1;
        self.relocate(id, &Trip::to(Zones::STACK));
        let face = self.way(id, casting).face;
        let spell = &mut self[id];
        (spell.face, spell.controller) = (face, you);
        spell.cast = CastRecord { way: casting.name, from, ..CastRecord::default() };
        frame.cx = self.context_of(id);
        Some(true)
    }

    /// Gives whether a card was added.
    fn splice(&mut self, frame: &mut Frame<'p>) -> Option<bool> {
        let (pool, cx) = (self.pool, frame.cx);
        if !pool[self[cx.source].face].traits.subtypes.contains(&Subtype::ARCANE) {
            return Some(false);
        }
        let with = |id| Context { entry: Entry { kept: cx.kept | Set::of(id), ..cx.entry }, ..cx };
        let cards = (self.cards(cx.you, Zones::HAND) - cx.kept).filter(|id| {
            pool[self[id].card].splice.is_some() && self.can_complete(&with(id), frame.casting)
        });
        let asking = Asking::Pick(crate::pool::Purpose::Other);
        let card = self.ask_pick(cx.you, asking, cards, true)?;
        frame.cx = card.map_or(cx, with);
        Some(card.is_some())
    }

    /// Gives whether the spell has such a cost.
    fn kick(&mut self, index: u8, frame: &Frame<'p>) -> Option<bool> {
        let (spell, slot) = (frame.cx.source, usize::from(index));
        let Some(kicker) = self.pool[self[spell].face].kickers.get(slot) else {
            return Some(false);
        };
        let highest = if kicker.repeats { limits::X as u8 } else { 1 };
        let is_affordable = |times: &u8| {
            self[spell].cast.kicked[slot] = *times;
            self.can_complete(&frame.cx, frame.casting)
        };
        let most = (1..=highest).take_while(is_affordable).last().unwrap_or(0);
        self[spell].cast.kicked[slot] = 0;
        let (you, asking) = (frame.cx.you, Asking::Kicker(index));
        self[spell].cast.kicked[slot] = match most {
            0 if self.game.settings.asks_forced => {
                self.ask(you, asking, |game| game.offer(Move::No)).map(|_| 0)?
            }
            0 => 0,
            _ if kicker.repeats => self.ask_number(you, asking, |_| 0..=most.into())? as u8,
            _ => self.confirm(you, asking)?.into(),
        };
        Some(true)
    }

    fn choose_x(&mut self, frame: &mut Frame<'p>) -> Option<()> {
        let (cx, casting) = (frame.cx, frame.casting);
        if !self.has_x(&cx, casting) {
            return Some(());
        }
        let answer = self.ask(cx.you, Asking::X, |game| {
            game.options = game.values_of_x(&cx, casting).map(|x| Move::Number(x as u8)).collect();
        })?;
        let x = if let Move::Number(x) = answer { x } else { 0 };
        frame.cx.entry.x = x.into();
        // A face-down permanent remembers it for its trigger on being turned up.
        if cx.ability.is_none() || self[cx.source].is_face_down() {
            self[cx.source].cast.x = x;
        }
        Some(())
    }

    /// Begins the next cost that has more than mana. After the last, any mana still due is paid.
    fn begin_cost(&mut self, from: u8, frame: &mut Frame<'p>) -> Task {
        let mut later = self.costs(&frame.cx, frame.casting).enumerate().skip(from.into());
        let Some((index, cost)) = later.find(|(_, cost)| !cost.program.is_empty()) else {
            self.pay_due(frame);
            return Task::Push;
        };
        (frame.program, frame.at) = (&cost.program, 0);
        Task::Pay(index as u8)
    }

    /// Nothing has been paid yet.
    pub(crate) fn take_back(&mut self, frame: &Frame<'p>) -> Flow<'p> {
        // A state trigger that has no target triggers again at once.
        self.count_step();
        let id = frame.cx.source;
        if frame.cx.ability.is_none() && frame.task != Task::Way {
            self.shift(id, frame.before.zone);
            self[id] = frame.before;
            if frame.before.zone == Zones::LIBRARY {
                self.player_mut(frame.before.owner).library.push(id);
            }
        }
        if self[id].zone.is_empty() {
            self.game.board.gone.insert(id);
        }
        if frame.cx.ability.is_none() || self.activated(frame.cx.ability).is_some() {
            self.game.turn.refused.insert(id);
        }
        Flow::Finished
    }

    fn push(&mut self, frame: &mut Frame<'p>) -> Flow<'p> {
        let Entry { source, you, .. } = frame.cx.entry;
        // An ability finds the source that its cost has exiled (400.7j).
        if frame.cx.followed.has(source) && self[source].zone == Zones::EXILE {
            frame.cx.entry.time = self[source].since;
        }
        let entry = frame.cx.entry;
        self.game.batch += 1;
        let activated = self.activated(entry.ability);
        if let Some(data) = activated {
            self.spend(source, data.limit);
            if data.is_mana || data.is_special() {
                (frame.task, frame.program, frame.at) = (Task::Inline, &data.script.program, 0);
                frame.bill = crate::state::Bill::of(you);
                return Flow::Pause;
            }
        }
        if self.stack.try_push(entry).is_err() {
            self.game.overflow |= Overflow::STACK;
            if entry.ability.is_none() {
                self.move_one(source, &Trip::to(Zones::GRAVEYARD));
            }
            return Flow::Finished;
        }
        let happening =
            |event| Happening { event, subject: source, player: you, ..Happening::default() };
        match activated {
            Some(data) => {
                self.raise(happening(Event::Activated));
                if data.label == Label::Cycling {
                    self.raise(happening(Event::Cycled));
                }
            }
            None if entry.ability.is_some() => {}
            None if self[source].cast.from.is_empty() => self.raise(happening(Event::Copied)),
            None => self.announce_cast(frame),
        }
        if !entry.targets.is_empty() {
            self.announce_targets(&entry);
        }
        Flow::Finished
    }

    fn announce_cast(&mut self, frame: &Frame<'p>) {
        let (spell, you, spent) = (frame.cx.source, frame.cx.you, frame.spent);
        let earlier = self.tally(you, Tally::Spells) + self.tally(you.opponent(), Tally::Spells);
        let cast = &mut self[spell].cast;
        (cast.mana_spent, cast.colors_spent) = (spent.amount.min(255) as u8, spent.colors);
        cast.spells_before = earlier.min(255) as u8;
        let (from, types) = (cast.from, self.traits(spell, Past::NONE).types);
        self.count(you, Tally::CreatureSpells, types.contains(Types::CREATURE).into());
        let is_instant_or_sorcery = types.intersects(Types::INSTANT_OR_SORCERY);
        self.count(you, Tally::InstantsAndSorceries, is_instant_or_sorcery.into());
        let amount = self.count(you, Tally::Spells, 1);
        let total = self.count(you, Tally::ManaSpentOnSpells, spent.amount);
        self.stir();
        self.refresh();
        if from == Zones::GRAVEYARD {
            self.announce_move(spell, from, Zones::STACK);
        }
        self.raise(Happening { amount, from, ..self.happening(Event::Cast, spell) });
        if self.game.board.watched.has(Event::Expends) {
            for amount in total - spent.amount + 1..=total.min(MOST_EXPENDED) {
                self.raise(Happening { amount, ..self.happening(Event::Expends, you) });
            }
        }
    }

    fn announce_targets(&mut self, entry: &Entry) {
        let targets: Set = entry.targets.iter().map(|target| target.id).collect();
        let detail = if entry.ability.is_none() { Detail::BySpell } else { Detail::None };
        for subject in targets {
            let (other, player, amount) = (entry.source, entry.you, entry.aimed as i32);
            let targeted = Happening { event: Event::Targeted, subject, ..Happening::default() };
            self.raise(Happening { other, player, amount, detail, ..targeted });
        }
        let is_theirs =
            |id: Id| self.controller(id, Past::NONE) != entry.you && self[id].zone != Zones::EXILE;
        if targets.any(is_theirs) {
            self.count(entry.you, Tally::Crimes, 1);
            self.raise(self.happening(Event::Crime, entry.you));
        }
    }
}
