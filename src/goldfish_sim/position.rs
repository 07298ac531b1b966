//! Everything that the player knows. The library is only counts here, so its order cannot leak.

use smallvec::SmallVec;

use super::cards::{CardId, Cost, Counts, Effect, Type};
use super::mana::{Color, Pool};
use crate::deck::Goal;
use crate::protocol::Phase;

pub const HAND_SIZE: u8 = 7;
/// A game that has not reached its goal by this turn is stopped, and scores [`NO_RESULT`].
pub const LAST_TURN: u8 = 12;
pub const NO_RESULT: u8 = LAST_TURN + 1;

/// What the position waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    /// This many cards from the library, to draw or to look at: chance, not a decision.
    Draw(u8),
    Mulligan,
    Bottom(u8),
    Main,
    Attack,
    Color,
    Gift,
    Target,
    /// The creature that a promised gift pumps.
    PumpTarget,
    DiscardAsCost,
    Confirm,
    Mode,
    /// Which land.
    Sacrifice,
    Discard(u8),
    Madness,
    /// A card from a search, or from those looked at.
    Select,
    Over,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Permanent {
    pub card: CardId,
    pub tapped: bool,
    pub summoning_sick: bool,
    pub damage: u8,
    /// Added to its power until the end of the turn.
    pub pump: u8,
    /// Tells copies apart, so that a target stays the same object while others come and go.
    pub serial: u16,
}

impl Permanent {
    pub fn power(&self) -> i16 {
        self.card.power() + i16::from(self.pump)
    }

    pub fn can_attack(&self) -> bool {
        self.card.is(Type::Creature) && !self.tapped && !self.summoning_sick
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    Opponent,
    Own,
    Creature { serial: u16 },
}

/// What a card is doing on the stack. Simultaneous triggers are stacked in this order, so madness
/// resolves last.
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
    /// The serial of the creature that it sacrifices or pumps, or zero.
    pub subject: u16,
    pub color: Color,
    pub gift_promised: bool,
    pub flashback: bool,
    pub discarded_nonland: bool,
    /// How many of its effects have begun.
    pub progress: u8,
}

impl StackItem {
    pub fn new(card: CardId, role: Role) -> Self {
        Self {
            card,
            role,
            target: Target::Opponent,
            subject: 0,
            color: 0,
            gift_promised: false,
            flashback: false,
            discarded_nonland: false,
            progress: 0,
        }
    }

    /// The effects that have not begun.
    pub fn effects_left(&self) -> &'static [Effect] {
        &self.effects()[self.progress.into()..]
    }

    pub fn effect_under_way(&self) -> Option<Effect> {
        self.effects()[..self.progress.into()].last().copied()
    }

    fn effects(&self) -> &'static [Effect] {
        match self.role {
            Role::Spell if !self.card.is(Type::InstantOrSorcery) => &[],
            Role::Spell | Role::EnterTrigger => self.card.rules().effects,
            Role::Activation => self.card.rules().ability,
            Role::MadnessTrigger | Role::ReturnTrigger | Role::PingTrigger => &[],
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Position {
    pub goal: Goal,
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
    /// Top cards that the player is looking at.
    pub looking: Counts,
    /// How often a search has shuffled the library.
    pub shuffles: u8,
    pub pool: Pool,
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
            goal: if CardId::TRON.iter().all(|&land| library[land] > 0) {
                Goal::Tron
            } else {
                Goal::Kill
            },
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
            looking: Counts::default(),
            shuffles: 0,
            pool: Pool::default(),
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

    pub fn has_reached_goal(&self) -> bool {
        match self.goal {
            Goal::Kill => self.opponent_life <= 0,
            Goal::Tron => CardId::TRON.iter().all(|&land| self.count(land) > 0),
        }
    }

    /// Whether [`Step::Draw`] waits for cards to look at.
    pub fn is_looking(&self) -> bool {
        matches!(
            self.stack.last().and_then(StackItem::effect_under_way),
            Some(Effect::LookForColorless(_))
        )
    }

    /// The turn on which the goal was reached, once the game is over.
    pub fn result(&self) -> Option<u8> {
        (self.step == Step::Over).then_some(if self.has_reached_goal() {
            self.turn
        } else {
            NO_RESULT
        })
    }

    pub fn count(&self, card: CardId) -> u8 {
        self.battlefield.iter().filter(|permanent| permanent.card == card).count() as u8
    }

    pub fn lands(&self) -> impl Iterator<Item = &Permanent> {
        self.battlefield.iter().filter(|permanent| permanent.card.is(Type::Land))
    }

    pub fn creatures(&self) -> impl Iterator<Item = &Permanent> {
        self.battlefield.iter().filter(|permanent| permanent.card.is(Type::Creature))
    }

    pub fn ready_attackers(&self) -> impl Iterator<Item = &Permanent> {
        self.battlefield.iter().filter(|permanent| permanent.can_attack())
    }

    /// The stack and the play being announced, the top one last.
    pub fn under_way(&self) -> impl Iterator<Item = &StackItem> {
        self.stack.iter().chain(self.announced.as_ref().map(|(item, _)| item))
    }
}
