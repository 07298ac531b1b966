//! The player's decisions, and which of them are legal.

use smallvec::SmallVec;

use super::cards::{CardId, Cost, Counts, Effect, Type};
use super::mana::{COLORLESS, Color};
use super::position::{HAND_SIZE, Position, Step, Target};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Casting {
    FromHand,
    Alternative,
    Flashback,
    Plotted,
}

/// The declarations that the Coworld host offers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attackers {
    None,
    One { serial: u16 },
    All,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    Keep,
    Mulligan,
    Choose(CardId),
    Pass,
    PlayLand(CardId),
    Cast(CardId, Casting),
    Plot(CardId),
    /// With the serial of a creature. Copies of anything else are alike, and have zero.
    Activate(CardId, u16),
    Color(Color),
    Done,
    Target(Target),
    Yes,
    No,
    DiscardMode,
    SacrificeMode,
    Attack(Attackers),
}

pub type Moves = SmallVec<[Move; 16]>;

impl Casting {
    pub(super) fn cost(self, card: CardId) -> Option<Cost> {
        match self {
            Self::FromHand => card.rules().cost,
            Self::Alternative => card.rules().alternative,
            Self::Flashback => card.rules().flashback,
            Self::Plotted => Some(Cost::default()),
        }
    }
}

impl Position {
    /// Empty while the position waits for a draw, and once the game is over.
    pub fn moves(&self) -> Moves {
        let mut moves = Moves::new();
        match self.step {
            Step::Draw(_) | Step::Over => {}
            Step::Mulligan if self.mulligans >= HAND_SIZE => moves.push(Move::Keep),
            Step::Mulligan => moves.extend([Move::Keep, Move::Mulligan]),
            // The whole hand goes, and in what order is no choice.
            Step::Bottom(left) | Step::Discard(left) if self.hand.total() == usize::from(left) => {
                moves.extend(self.hand.distinct().take(1).map(Move::Choose));
            }
            Step::Bottom(_) | Step::Discard(_) | Step::DiscardAsCost => {
                moves.extend(self.hand.distinct().map(Move::Choose));
            }
            Step::Main => self.main_moves(&mut moves),
            Step::Attack => {
                moves.push(Move::Attack(Attackers::None));
                if self.ready_attackers().count() > 1 {
                    moves.extend(
                        self.ready_attackers()
                            .map(|one| Move::Attack(Attackers::One { serial: one.serial })),
                    );
                }
                moves.push(Move::Attack(Attackers::All));
            }
            Step::Color => moves.extend((0..COLORLESS).map(Move::Color)),
            Step::Target | Step::PumpTarget => {
                if self.step == Step::Target {
                    moves.extend([Target::Own, Target::Opponent].map(Move::Target));
                }
                if self.step == Step::PumpTarget
                    || self.announces(|effect| matches!(effect, Effect::DamageTarget(_)))
                {
                    moves.extend(
                        self.creatures()
                            .map(|own| Move::Target(Target::Creature { serial: own.serial })),
                    );
                }
            }
            Step::Confirm | Step::Madness | Step::Gift => {
                moves.extend(self.can_say_yes().then_some(Move::Yes));
                moves.push(Move::No);
            }
            Step::Select if self.is_looking() => {
                moves.extend(
                    self.looking.distinct().filter(|card| card.is_colorless()).map(Move::Choose),
                );
                moves.push(Move::Done);
            }
            Step::Select => {
                moves.extend(
                    (self.library + self.bottom)
                        .distinct()
                        .filter(|card| card.is(Type::Land))
                        .map(Move::Choose),
                );
                moves.push(Move::Done);
            }
            Step::Sacrifice => moves.extend(
                self.lands().map(|land| land.card).collect::<Counts>().distinct().map(Move::Choose),
            ),
            Step::Mode => {
                moves.extend((self.hand.total() > 0).then_some(Move::DiscardMode));
                moves.extend(self.lands().next().map(|_| Move::SacrificeMode));
            }
        }
        moves
    }

    fn can_say_yes(&self) -> bool {
        match self.step {
            Step::Gift => self.creatures().next().is_some(),
            Step::Madness => self
                .top()
                .card
                .rules()
                .madness
                .is_some_and(|cost| cost.mana.is_covered_by(&self.available())),
            _ if self.hand.total() > 0 => true,
            _ => {
                self.top().effect_under_way() != Some(Effect::MayDiscard)
                    && self.lands().next().is_some()
            }
        }
    }

    fn main_moves(&self, moves: &mut Moves) {
        let (mana, mountains, hand) =
            (self.available(), self.count(CardId::MOUNTAIN), self.hand.total());
        let payable = |cost: Option<Cost>, other_cards: usize| {
            cost.is_some_and(|cost| {
                cost.mana.is_covered_by(&mana)
                    && cost.mountains <= mountains
                    && (!cost.discard || other_cards > 0)
            })
        };
        moves.push(Move::Pass);
        for card in self.hand.distinct() {
            if card.is(Type::Land) && !self.land_played {
                moves.push(Move::PlayLand(card));
            }
            for casting in [Casting::FromHand, Casting::Alternative] {
                moves.extend(
                    payable(casting.cost(card), hand - 1).then_some(Move::Cast(card, casting)),
                );
            }
            moves.extend(payable(card.rules().plot, hand - 1).then_some(Move::Plot(card)));
        }
        for card in self.graveyard.distinct().filter(|card| payable(card.rules().flashback, hand)) {
            moves.push(Move::Cast(card, Casting::Flashback));
        }
        moves
            .extend(self.plotted_earlier.distinct().map(|card| Move::Cast(card, Casting::Plotted)));
        let usable = self
            .battlefield
            .iter()
            .filter(|permanent| payable(permanent.card.rules().activation, hand));
        for permanent in usable {
            let activation = Move::Activate(
                permanent.card,
                if permanent.card.is(Type::Creature) { permanent.serial } else { 0 },
            );
            if !moves.contains(&activation) {
                moves.push(activation);
            }
        }
    }
}
