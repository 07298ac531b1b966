//! From any engine's request to a position that asks the same question.

mod announcing;
mod board;
mod builder;
mod effects;
mod guesses;
mod hidden;
mod menu;
mod question;
mod recall;
mod resolving;
mod stack;

use deckpilot_protocol::Request;

use self::builder::Builder;
pub use self::menu::{Menu, MenuItem};
use super::cards::Cards;
use super::matching::{Ids, Matcher, Meaning};
use crate::limits;
use crate::set::{Id, Set};
use crate::state::{Move, Position};

/// A request as a position, in which the player who is asked is [`Rebuilt::VIEWER`].
///
/// The opponent's hand and library are [`FaceId::UNKNOWN`](crate::FaceId::UNKNOWN) until
/// [`Rebuilt::sample`] fills them in. So is the player's own library if the request has no list.
#[derive(Clone)]
pub struct Rebuilt<'c> {
    /// It offers every copy of a thing, and asks even where there is one answer. A sample does not.
    pub position: Position<'c>,
    /// For each of the request's options, its move if it has one.
    pub moves: Vec<Option<Move>>,
    pub approximations: Approximations,
    pub(crate) meanings: Vec<Meaning>,
    pub(crate) ids: Ids,
    /// Cards whose face the player does not know.
    pub(crate) hidden: Set,
    /// Library cards that the player is looking at, which stay where they are.
    pub(crate) pinned: Set,
}

bitflags::bitflags! {
    /// Where a position is less than the whole truth.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Approximations: u8 {
        /// A card in view is not exact.
        const INEXACT_CARD = 1;
        /// A size, type or keyword that nothing known explains is kept until the end of the turn.
        const UNEXPLAINED_TRAIT = 1 << 1;
        const DROPPED_EFFECT = 1 << 2;
        /// An ability on the stack that its source is not known to have.
        const DROPPED_ABILITY = 1 << 3;
        /// Libraries, counters, targets or effects were cut to what a position holds.
        const CUT = 1 << 4;
        /// A choice of a spell or an ability, which the engine does not show or has yet to ask
        /// for, was made somehow.
        const GUESSED_CHOICE = 1 << 5;
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RebuildError {
    #[error("the request shows {0} cards, and a position holds {most}", most = limits::SHOWN)]
    TooManyCards(usize),
    #[error("the stack has {0} entries, and a position holds {most}", most = limits::STACK)]
    StackTooHigh(usize),
    #[error("the request has {0} options, and a position holds {most}", most = limits::OPTIONS)]
    TooManyOptions(usize),
    #[error("the simulator would not ask this `{0}` question here")]
    NotAsked(String),
}

impl<'c, 'r> Builder<'c, 'r> {
    /// All of the position but its question.
    fn laid_out(cards: &'c Cards, request: &'r Request) -> Result<Self, RebuildError> {
        let mut builder = Self::new(cards, request)?;
        builder.add_turn();
        builder.add_zones();
        builder.add_stack();
        builder.add_effects();
        builder.add_hidden_cards();
        Ok(builder)
    }
}

impl<'c> Rebuilt<'c> {
    pub const VIEWER: Id = Id::PLAYERS[0];

    /// A card that `cards` has not [learnt](Cards::learn) does nothing.
    pub fn new(cards: &'c Cards, request: &Request) -> Result<Self, RebuildError> {
        let builder = Builder::laid_out(cards, request)?;
        let Builder { position, ids, hidden, pinned, mut approximations, .. } = builder.ask()?;
        let meanings = Matcher { position: &position, cards, ids: &ids, viewer: Self::VIEWER }
            .meanings(request);
        let mut moves: Vec<Option<Move>> = Vec::new();
        for meaning in &meanings {
            let mut legal =
                meaning.moves().iter().copied().filter(|it| position.moves().contains(it));
            let unused = legal.clone().find(|answer| !moves.contains(&Some(*answer)));
            moves.push(unused.or_else(|| legal.next()));
        }
        if !position.overflow().is_empty() {
            approximations |= Approximations::CUT;
        }
        Ok(Self { position: *position, moves, approximations, meanings, ids, hidden, pinned })
    }
}
