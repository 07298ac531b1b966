//! Spells and abilities under way. A choice in the middle of one is this data, not a call stack.

use deckpilot_cards::{Colors, Duration, Keywords, ManaCost, WayName};

use super::object::{Chosen, Object};
use crate::limits;
use crate::pool::{AbilityId, Cost, Op};
use crate::set::{Id, Set};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Target {
    pub id: Id,
    /// Which of the script's aims it is for.
    pub slot: u8,
    pub share: u8,
}

/// A spell or an ability, as the stack holds it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Entry {
    /// `Selector::Kept`. For a spell, also the cards spliced onto it.
    pub kept: Set,
    pub targets: tinyvec::ArrayVec<[Target; limits::TARGETS]>,
    /// `None` for a spell.
    pub ability: Option<AbilityId>,
    pub source: Id,
    pub you: Id,
    pub subject: Id,
    pub other: Id,
    pub player: Id,
    /// One bit for each mode chosen.
    pub modes: u8,
    pub chosen: Chosen,
    pub amount: i32,
    pub x: i32,
    /// The clock when it was cast, activated or triggered.
    pub time: u32,
    /// The clock when it got its targets, which no other entry shares.
    pub aimed: u32,
    /// The source's `since`, as it was then.
    pub life: u32,
}

/// All that a selector, filter, amount or condition can refer to.
#[derive(Clone, Copy, Debug, Default)]
pub struct Context {
    pub entry: Entry,
    pub memory: Memory,
    /// What this effect has moved, and so can still find.
    pub followed: Set,
    pub each: Id,
    /// Who pays and picks.
    pub actor: Id,
    pub did: bool,
    pub done_amount: i32,
    /// Set while a defined size is worked out, which must not depend on itself.
    pub is_defining: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Memory {
    pub them: Set,
    pub done: Set,
    pub seen: Set,
}

impl From<Entry> for Context {
    fn from(entry: Entry) -> Self {
        Self { entry, actor: entry.you, ..Self::default() }
    }
}

impl std::ops::Deref for Context {
    type Target = Entry;

    fn deref(&self) -> &Entry {
        &self.entry
    }
}

/// A trigger that waits to go on the stack.
#[derive(Clone, Copy, Debug)]
pub struct Pending {
    pub entry: Entry,
    /// Events of one batch happened at once.
    pub batch: u32,
}

/// A lasting effect, a delayed trigger or an emblem.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ongoing {
    pub about: Set,
    pub ability: AbilityId,
    pub source: Id,
    pub you: Id,
    /// Who gets control, for a change of control.
    pub player: Id,
    pub chosen: Chosen,
    /// X and the event's amount, or the fixed amounts of a change of size.
    pub amounts: [i16; 2],
    /// How much it has prevented.
    pub spent: i16,
    pub duration: Duration,
    pub turn: u16,
    pub time: u32,
    pub life: u32,
}

/// Mana that is to be paid, and what must be left alone in paying it.
#[derive(Clone, Debug, Default)]
pub struct Bill {
    pub mana: ManaCost,
    pub payer: Id,
    /// The spell that it is for, if it is for one.
    pub spell: Id,
    /// Of convoke, delve and improvise.
    pub helps: Keywords,
    pub stay_untapped: Set,
    pub stay_put: Set,
    /// Life that another part of the cost takes.
    pub life: i32,
}

impl Bill {
    pub fn of(payer: Id) -> Self {
        Self { payer, ..Self::default() }
    }

    pub fn add(&mut self, mana: &ManaCost, times: i32, x: i32) {
        let times = times.clamp(0, limits::REPEATS);
        self.adjust(
            (i32::from(mana.generic) + i32::from(mana.x) * x.clamp(0, limits::AMOUNT))
                .min(limits::AMOUNT)
                * times,
        );
        (0..times).for_each(|_| mana.pips.iter().for_each(|pip| self.add_pip(*pip)));
    }

    /// With too many symbols, it cannot be paid.
    pub fn add_pip(&mut self, pip: Colors) {
        if self.mana.pips.try_push(pip).is_err() {
            self.adjust(limits::AMOUNT);
        }
    }

    /// Adds generic mana, or takes it off.
    pub fn adjust(&mut self, change: i32) {
        self.mana.generic = limits::clamp(i32::from(self.mana.generic) + change).max(0) as u16;
    }

    /// These are needed for another part of the cost.
    pub fn reserve(&mut self, things: Set, must_be_untapped: bool) {
        self.stay_put |= things;
        if must_be_untapped {
            self.stay_untapped |= things;
        }
    }
}

/// One way to cast a card.
#[derive(Clone, Copy, Debug, Default)]
pub struct Casting<'p> {
    /// An index into the card's ways.
    pub way: u8,
    pub name: WayName,
    /// In place of the way's own.
    pub price: Option<&'p Cost>,
    /// An effect is casting it, so timing and zone do not matter.
    pub is_now: bool,
}

/// What a frame does next. The steps of a play come in this order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Task {
    /// Whether an optional trigger goes on the stack.
    Offer,
    Way,
    Splice,
    Kicker(u8),
    Modes,
    X,
    Targets(u8),
    /// An index into the targets.
    Divide(u8),
    Price,
    /// Runs the program of each cost in turn.
    Pay(u8),
    /// An index into the targets of a copy, which may change.
    Retarget(u8),
    Push,
    #[default]
    Resolve,
    /// A mana ability or a special action.
    Inline,
    /// What is done as a permanent enters.
    Enter,
    /// A mana ability that the payer uses. Its mana is the payer's business.
    Planned,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Loop {
    pub left: Set,
    pub times: i32,
    pub outer: Id,
}

/// A choice of things, so far.
#[derive(Clone, Copy, Debug, Default)]
pub struct Picking {
    pub all: Set,
    /// By the present chooser.
    pub own: Set,
    /// How many choosers have finished.
    pub finished: u8,
    pub order: tinyvec::ArrayVec<[Id; 14]>,
}

pub const LOOP_DEPTH: usize = 4;

#[derive(Clone, Debug, Default)]
pub struct Frame<'p> {
    pub cx: Context,
    pub task: Task,
    pub program: &'p [Op],
    pub at: usize,
    pub loops: tinyvec::ArrayVec<[Loop; LOOP_DEPTH]>,
    pub picking: Picking,
    pub saved: Memory,
    pub bill: Bill,
    pub casting: Casting<'p>,
    /// A spell as it was before its casting began, in case that has to be taken back.
    pub before: Object,
    /// Mana of an effect that is added one at a time: how much has been.
    pub added: i32,
    /// The kinds that were spent on this play.
    pub spent: Spent,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Spent {
    pub amount: i32,
    pub colors: Colors,
}

impl<'p> Frame<'p> {
    pub fn new(entry: Entry, task: Task, program: &'p [Op]) -> Self {
        let bill = Bill { payer: entry.you, ..Bill::default() };
        Self { cx: entry.into(), task, program, bill, ..Self::default() }
    }
}
