//! Everything that the player knows. The library is only counts here, so its order cannot leak.

use smallvec::SmallVec;

use super::NO_RESULT;
use super::cards::{CardId, Cost, Counts, Effect, Type};
use crate::protocol::Phase;

pub const HAND_SIZE: u8 = 7;

/// What the position waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    /// This many cards from the library: chance, not a decision.
    Draw(u8),
    Mulligan,
    Bottom(u8),
    Main,
    Attack,
    DiscardAsCost,
    Target,
    Confirm,
    Mode,
    Discard(u8),
    Madness,
    Over,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Permanent {
    pub card: CardId,
    pub tapped: bool,
    pub summoning_sick: bool,
    pub damage: u8,
    /// Tells copies apart, so that a target stays the same object while others come and go.
    pub serial: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    Opponent,
    Own,
    Creature { serial: u16 },
}

/// What a card is doing on the stack. Simultaneous triggers are stacked in this order, so madness resolves last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Role {
    Spell,
    Activation,
    MadnessTrigger,
    ReturnTrigger,
    EnterTrigger,
    PingTrigger,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StackItem {
    pub card: CardId,
    pub role: Role,
    pub target: Target,
    pub flashback: bool,
    pub discarded_nonland: bool,
    /// How many of its effects have begun.
    pub progress: u8,
}

impl StackItem {
    pub fn new(card: CardId, role: Role) -> Self {
        Self { card, role, target: Target::Opponent, flashback: false, discarded_nonland: false, progress: 0 }
    }

    /// The effects that have not begun.
    pub fn effects_left(&self) -> &'static [Effect] {
        match self.role {
            Role::Spell if self.card.is(Type::Creature) => &[],
            Role::Spell | Role::Activation | Role::EnterTrigger => &self.card.rules().effects[self.progress.into()..],
            Role::MadnessTrigger | Role::ReturnTrigger | Role::PingTrigger => &[],
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Position {
    pub step: Step,
    /// Zero during mulligans.
    pub turn: u8,
    pub phase: Phase,
    pub on_the_play: bool,
    pub life: i16,
    pub opponent_life: i16,
    pub mulligans: u8,
    pub land_played: bool,
    pub cards_drawn: u8,
    pub spells_cast: u8,
    /// Without the cards put on the bottom.
    pub library: Counts,
    pub bottom: Counts,
    pub hand: Counts,
    pub graveyard: Counts,
    pub exile: Counts,
    pub plotted_this_turn: Counts,
    pub plotted_earlier: Counts,
    pub battlefield: SmallVec<[Permanent; 16]>,
    pub stack: SmallVec<[StackItem; 6]>,
    /// Triggers that go on the stack when the player would next get priority.
    pub triggered: SmallVec<[StackItem; 4]>,
    /// A spell or ability whose costs are not paid yet.
    pub announced: Option<(StackItem, Cost)>,
    /// The earlier picks of a choice of several cards.
    pub picked: Counts,
    pub(super) next_serial: u16,
}

impl Position {
    /// Before the opening hand is drawn.
    pub fn new(library: Counts, on_the_play: bool, opponent_life: i16) -> Self {
        Self {
            step: Step::Draw(HAND_SIZE),
            turn: 0,
            phase: Phase::Upkeep,
            on_the_play,
            life: 20,
            opponent_life,
            mulligans: 0,
            land_played: false,
            cards_drawn: 0,
            spells_cast: 0,
            library,
            bottom: Counts::default(),
            hand: Counts::default(),
            graveyard: Counts::default(),
            exile: Counts::default(),
            plotted_this_turn: Counts::default(),
            plotted_earlier: Counts::default(),
            battlefield: SmallVec::new(),
            stack: SmallVec::new(),
            triggered: SmallVec::new(),
            announced: None,
            picked: Counts::default(),
            next_serial: 0,
        }
    }

    /// The turn on which the opponent died, once the game is over.
    pub fn result(&self) -> Option<u8> {
        (self.step == Step::Over).then_some(if self.opponent_life <= 0 { self.turn } else { NO_RESULT })
    }

    pub fn count(&self, card: CardId) -> u8 {
        self.battlefield.iter().filter(|permanent| permanent.card == card).count() as u8
    }

    pub fn mana(&self) -> u8 {
        self.battlefield.iter().filter(|permanent| permanent.card.is(Type::Land) && !permanent.tapped).count() as u8
    }

    pub fn creatures(&self) -> impl Iterator<Item = &Permanent> {
        self.battlefield.iter().filter(|permanent| permanent.card.is(Type::Creature))
    }

    pub fn ready_attackers(&self) -> impl Iterator<Item = &Permanent> {
        self.creatures().filter(|creature| !creature.tapped && !creature.summoning_sick)
    }

    /// The stack and the play being announced, the top one last.
    pub fn under_way(&self) -> impl Iterator<Item = &StackItem> {
        self.stack.iter().chain(self.announced.as_ref().map(|(item, _)| item))
    }
}
