//! What a player is asked, and can answer.

use deckpilot_cards::{Colors, Subtype, WayName};

use crate::pool::{AbilityId, Purpose};
use crate::set::Id;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Move {
    #[default]
    Pass,
    /// With true, as its second face.
    PlayLand(Id, bool),
    /// `Normal` stands for all the ways that are chosen afterwards, such as evoke.
    Cast(Id, WayName),
    Activate(Id, AbilityId),
    /// A copy of the permanent's second face.
    CastPrepared(Id),
    /// A target, or one of a choice of things.
    Pick(Id),
    /// Ends a choice of things, or keeps a declaration.
    Done,
    /// Also keeps a hand.
    Yes,
    No,
    /// An index among modes, branches or the card's ways.
    Mode(u8),
    Color(Colors),
    Type(Subtype),
    Number(u8),
    /// Adds a creature to the attack.
    Attack(Id),
    AttackWithAll,
    /// Adds a blocker of the attacker, and a second where menace asks for it.
    Block {
        attacker: Id,
        blocker: Id,
        partner: Option<Id>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Asking {
    Mulligan,
    Priority,
    Attack,
    Block,
    Target,
    /// The planeswalker or player that this creature attacks.
    Defender(Id),
    /// Which of its blockers this attacker kills next.
    Victim(Id),
    Pick(Purpose),
    /// Which card goes back on the library next. The first is on top.
    Order,
    /// Whether to do an optional effect.
    Confirm,
    Madness,
    /// Whether to untap this.
    Untap(Id),
    /// Whether to pay this optional cost, or how many times.
    Kicker(u8),
    Way,
    Mode,
    Branch,
    Color,
    Type,
    X,
    /// This target's share of what is divided.
    Share(Id),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Question {
    pub player: Id,
    pub asking: Asking,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Won(Id),
    Draw,
}
