//! An effect as a flat list of steps, so that it can stop at a choice and go on from an index.

use deckpilot_cards::{
    Amount, Arrival, Colors, Condition, Duration, Effect, Event, ManaCost, Pick, Selector, WayName,
};

use super::traits::AbilityId;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FaceId(pub(crate) u16);

impl FaceId {
    /// A card that does nothing, for one that is hidden or has no text.
    pub const UNKNOWN: Self = Self(0);
    pub(crate) const PLAYER: Self = Self(1);
    pub(crate) const FACE_DOWN: Self = Self(2);
    /// Face down, with ward.
    pub(crate) const DISGUISED: Self = Self(3);
}

/// What a choice of things is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Discard,
    Sacrifice,
    /// Cards leave the hand or the top for a place in the library, or a surveil's graveyard.
    Bottom,
    Tap,
    Other,
}

pub type Program = Vec<Op>;

#[derive(Clone, Debug)]
pub enum Op {
    /// An effect with no choice of things, and nothing nested.
    Act(Effect),
    /// Sets `Them`.
    Pick {
        pick: Pick,
        purpose: Purpose,
        is_ordered: bool,
    },
    /// Asks in what order these go on top of a library.
    Order(Selector),
    Jump(usize),
    JumpUnless(Condition, usize),
    /// Jumps if the effect is declined.
    May {
        player: Selector,
        effect: Effect,
        skip: usize,
        asks: bool,
    },
    /// Ends a `May` or a `OneOf`.
    Settle {
        did: Option<bool>,
    },
    OneOf {
        player: Selector,
        branches: Vec<Branch>,
    },
    LoopOver(Selector),
    LoopTimes(Amount),
    /// Begins a round of the innermost loop, or ends it and jumps.
    Round(usize),
    /// Adds to the mana that is due, this many times.
    Owe(ManaCost, Amount),
    PayDue,
    /// Adds `Them` to `Kept`.
    Keep,
    /// These two go around a scry, which must leave `Them`, `Done` and `Seen` as they were.
    Save,
    Restore(Event, Selector),
    Create {
        token: FaceId,
        count: Amount,
        arrival: Arrival,
    },
    /// The ability reads the two amounts as `Amount::X` and `Amount::Event`.
    Lasting {
        ability: AbilityId,
        duration: Duration,
        about: About,
        amounts: [Amount; 2],
    },
    Reflexive {
        ability: AbilityId,
        about: Option<Selector>,
    },
    Cast {
        card: Selector,
        name: WayName,
        cost: Box<Cost>,
    },
}

impl Op {
    pub fn may_ask(&self) -> bool {
        use Effect::{ChooseColor, ChooseNumber, ChooseType, CopySpell};
        matches!(
            self,
            Self::Pick { .. }
                | Self::Order(_)
                | Self::May { .. }
                | Self::OneOf { .. }
                | Self::Cast { .. }
                | Self::Act(ChooseColor(_) | ChooseNumber(_) | ChooseType(_) | CopySpell(..))
        )
    }
}

#[derive(Clone, Debug)]
pub enum About {
    Nothing,
    /// Things that a rule or a trigger refers to.
    Things(Selector),
    /// Permanents that are changed.
    Changed(Selector),
}

#[derive(Clone, Debug)]
pub struct Branch {
    pub effect: Effect,
    pub start: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Cost {
    pub mana: ManaCost,
    pub x_colors: Colors,
    /// Whether X is anywhere in it.
    pub has_x: bool,
    pub taps_source: bool,
    pub spends_source: bool,
    /// All but the mana.
    pub parts: Vec<Effect>,
    /// Pays the parts. Its first choice comes before the mana, so that the mana is paid around it.
    pub program: Program,
}

/// Whether this part of a cost gives up the source.
pub fn spends_source(part: &Effect) -> bool {
    use Effect::{Discard, Move, Sacrifice};
    matches!(part, Sacrifice(it) | Discard(it) | Move(it, _) if is_this(it))
}

pub fn is_choice(part: &Effect) -> bool {
    matches!(part, Effect::OneOf(..)) || matches!(operand(part), Some(Selector::Choose(_)))
}

pub fn is_this(things: &Selector) -> bool {
    match things {
        Selector::Only(things, _) => is_this(things),
        _ => *things == Selector::This,
    }
}

/// The things that an action is done to.
macro_rules! operand {
    ($effect:expr) => {{
        use deckpilot_cards::Effect::*;
        match $effect {
            Damage(_, _, it) | Move(it, _) | Destroy(it) | Sacrifice(it) | Discard(it) => Some(it),
            Select(it) | Look(it) | Reveal(it) | Tap(it) | Untap(it) | Fight(it, _) => Some(it),
            AddCounters(it, ..) | RemoveCounters(it, ..) | Proliferate(it) => Some(it),
            Mark(it, _) | Unmark(it, _) | Attach(it, _) | Transform(it) | TurnUp(it) => Some(it),
            Regenerate(it) | LeaveCombat(it) | BecomeCopy(it, _) | CreateCopy(it, _) => Some(it),
            Apply(it, ..) | Counter(it, _) | CopySpell(it, _) | Cast(it, ..) => Some(it),
            CopyCounters(it, _) | Announce(it, _) | ForEach(it, _) => Some(it),
            _ => None,
        }
    }};
}

pub fn operand(effect: &Effect) -> Option<&Selector> {
    operand!(effect)
}

pub fn operand_mut(effect: &mut Effect) -> Option<&mut Selector> {
    operand!(effect)
}
