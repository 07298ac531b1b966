//! What a position can hold. Past these it plays on, and says what it left out.

/// Both players, every card, and the tokens and copies. More tokens are not made.
pub const OBJECTS: usize = 255;
/// In one deck. A larger one is refused.
pub const DECK: usize = 110;
/// Cards in view in a request. One with more is not rebuilt.
pub const SHOWN: usize = 200;
/// Faces of cards and tokens in one game's `Cards`. More do nothing.
pub const FACES: usize = 2_000;
/// On the stack, and as many again waiting to go there. More are dropped.
pub const STACK: usize = 48;
/// Lasting effects, at once. More are dropped.
pub const ONGOING: usize = 48;
/// Of one question. More are not offered.
pub const OPTIONS: usize = 160;
/// Of one spell or ability.
pub const TARGETS: usize = 12;
/// Kinds of counter on one object or player. More are not put on.
pub const COUNTER_KINDS: usize = 4;
/// Subtypes of one object, and abilities granted to it. More are left off.
pub const SUBTYPES: usize = 6;
pub const GRANTS: usize = 6;
/// Any amount, such as a power, a life total or a count of counters, is cut to this.
pub const AMOUNT: i32 = 30_000;
/// The highest X on offer.
pub const X: i32 = 60;
/// The rounds of one effect's loop.
pub const REPEATS: i32 = 100;
/// After this many plays in one turn, a player can only pass.
pub const PLAYS_PER_TURN: u16 = 500;
/// A turn with this many resolutions and rounds of state-based actions is a draw, as is a game of
/// this many turns.
pub const STEPS_PER_TURN: u16 = 2_000;
pub const TURNS: u16 = 400;

bitflags::bitflags! {
    /// The limits that a game has met.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Overflow: u16 {
        const OBJECTS = 1;
        const STACK = 1 << 1;
        const ONGOING = 1 << 2;
        const OPTIONS = 1 << 3;
        const TARGETS = 1 << 4;
        const COUNTER_KINDS = 1 << 5;
        const TRAITS = 1 << 6;
        const AMOUNT = 1 << 7;
        const LOOP = 1 << 8;
        const TURNS = 1 << 9;
        /// Two parts of a cost needed the same thing, and one went unpaid.
        const COST = 1 << 10;
    }
}

pub(crate) fn clamp(amount: i32) -> i16 {
    amount.clamp(-AMOUNT, AMOUNT) as i16
}
