//! The player's decisions: which are legal, and what each does.

use smallvec::SmallVec;

use super::cards::{CardId, Cost, Counts, Effect, Type};
use super::position::{HAND_SIZE, Position, Role, StackItem, Step, Target};
use crate::protocol::Phase;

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
    Activate(CardId),
    Target(Target),
    Yes,
    No,
    DiscardMode,
    SacrificeMode,
    Attack(Attackers),
}

pub type Moves = SmallVec<[Move; 16]>;

impl Casting {
    fn cost(self, card: CardId) -> Option<Cost> {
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
                    moves.extend(self.ready_attackers().map(|one| Move::Attack(Attackers::One { serial: one.serial })));
                }
                moves.push(Move::Attack(Attackers::All));
            }
            Step::Target => {
                moves.extend([Target::Own, Target::Opponent].map(Move::Target));
                moves.extend(self.creatures().map(|own| Move::Target(Target::Creature { serial: own.serial })));
            }
            Step::Confirm if self.hand.total() == 0 && self.count(CardId::MOUNTAIN) == 0 => moves.push(Move::No),
            Step::Madness if self.top().card.rules().madness.is_none_or(|cost| cost.mana > self.mana()) => {
                moves.push(Move::No);
            }
            Step::Confirm | Step::Madness => moves.extend([Move::Yes, Move::No]),
            Step::Mode => {
                moves.extend((self.hand.total() > 0).then_some(Move::DiscardMode));
                moves.extend((self.count(CardId::MOUNTAIN) > 0).then_some(Move::SacrificeMode));
            }
        }
        moves
    }

    fn main_moves(&self, moves: &mut Moves) {
        let (mana, mountains, hand) = (self.mana(), self.count(CardId::MOUNTAIN), self.hand.total());
        let payable = |cost: Option<Cost>, other_cards: usize| {
            cost.is_some_and(|cost| {
                cost.mana <= mana && cost.mountains <= mountains && (!cost.discard || other_cards > 0)
            })
        };
        moves.push(Move::Pass);
        for card in self.hand.distinct() {
            if card.is(Type::Land) && !self.land_played {
                moves.push(Move::PlayLand(card));
            }
            for casting in [Casting::FromHand, Casting::Alternative] {
                moves.extend(payable(casting.cost(card), hand - 1).then_some(Move::Cast(card, casting)));
            }
            moves.extend(payable(card.rules().plot, hand - 1).then_some(Move::Plot(card)));
        }
        for card in self.graveyard.distinct().filter(|card| payable(card.rules().flashback, hand)) {
            moves.push(Move::Cast(card, Casting::Flashback));
        }
        moves.extend(self.plotted_earlier.distinct().map(|card| Move::Cast(card, Casting::Plotted)));
        let usable = CardId::all().filter(|&card| payable(card.rules().activation, hand) && self.count(card) > 0);
        moves.extend(usable.map(Move::Activate));
    }

    /// Makes one of [`Self::moves`], and plays on to the next decision or draw.
    pub fn make(&mut self, chosen: Move) {
        match chosen {
            Move::Mulligan => {
                std::mem::take(&mut self.hand).copies().for_each(|card| self.library[card] += 1);
                self.mulligans += 1;
                self.step = Step::Draw(HAND_SIZE);
            }
            Move::Keep if self.mulligans > 0 => self.step = Step::Bottom(self.mulligans),
            Move::Keep => self.begin_turn(),
            Move::Choose(card) => self.choose(card),
            Move::Pass if self.phase == Phase::Main1 && self.ready_attackers().next().is_some() => {
                (self.phase, self.step) = (Phase::Combat, Step::Attack);
            }
            Move::Pass => {
                self.phase = if self.phase == Phase::Main1 { Phase::Main2 } else { Phase::End };
                self.advance();
            }
            Move::PlayLand(card) => {
                self.hand[card] -= 1;
                self.land_played = true;
                self.enter(card, false);
            }
            Move::Cast(card, casting) => {
                match casting {
                    Casting::FromHand | Casting::Alternative => self.hand[card] -= 1,
                    Casting::Flashback => self.graveyard[card] -= 1,
                    Casting::Plotted => self.plotted_earlier[card] -= 1,
                }
                let spell = StackItem { flashback: casting == Casting::Flashback, ..StackItem::new(card, Role::Spell) };
                self.announce(spell, casting.cost(card));
            }
            Move::Plot(card) => {
                self.pay(card.rules().plot.expect("only a card with plot is offered"));
                self.hand[card] -= 1;
                self.plotted_this_turn[card] += 1;
            }
            Move::Activate(card) => self.announce(StackItem::new(card, Role::Activation), card.rules().activation),
            Move::Target(target) => {
                self.announced_item().target = target;
                self.complete_announcement();
            }
            Move::Yes | Move::No if self.step == Step::Madness => self.resolve_madness(chosen == Move::Yes),
            Move::Yes => self.step = Step::Mode,
            Move::No => {
                self.finish_resolving();
                self.advance();
            }
            Move::DiscardMode => self.step = Step::Discard(1),
            Move::SacrificeMode => {
                self.sacrifice(CardId::MOUNTAIN);
                self.advance();
            }
            Move::Attack(attackers) => self.attack(attackers),
        }
    }

    fn choose(&mut self, card: CardId) {
        self.hand[card] -= 1;
        self.picked[card] += 1;
        match self.step {
            Step::Bottom(left @ 2..) => self.step = Step::Bottom(left - 1),
            Step::Discard(left @ 2..) => self.step = Step::Discard(left - 1),
            Step::Bottom(_) => {
                self.bottom = std::mem::take(&mut self.picked);
                self.begin_turn();
            }
            Step::DiscardAsCost => {
                self.discard_picked();
                self.announced_item().discarded_nonland = !card.is(Type::Land);
                self.choose_targets();
            }
            _ => {
                self.discard_picked();
                self.advance();
            }
        }
    }

    fn discard_picked(&mut self) {
        let picked: Counts = std::mem::take(&mut self.picked);
        for card in picked.copies() {
            if card.rules().madness.is_some() {
                self.exile[card] += 1;
                self.triggered.push(StackItem::new(card, Role::MadnessTrigger));
            } else {
                self.graveyard[card] += 1;
            }
        }
    }

    fn resolve_madness(&mut self, cast: bool) {
        let card = self.stack.pop().expect("the madness trigger is on the stack").card;
        self.exile[card] -= 1;
        if cast {
            self.announce(StackItem::new(card, Role::Spell), card.rules().madness);
        } else {
            self.graveyard[card] += 1;
            self.advance();
        }
    }

    fn announce(&mut self, item: StackItem, cost: Option<Cost>) {
        let cost = cost.expect("only a play with a cost is offered");
        self.announced = Some((item, cost));
        if cost.discard { self.step = Step::DiscardAsCost } else { self.choose_targets() }
    }

    fn announced_item(&mut self) -> &mut StackItem {
        &mut self.announced.as_mut().expect("a play is being announced").0
    }

    fn choose_targets(&mut self) {
        if self.announced_item().effects_left().iter().any(|effect| matches!(effect, Effect::DamageTarget(_))) {
            self.step = Step::Target;
        } else {
            self.complete_announcement();
        }
    }

    fn complete_announcement(&mut self) {
        let (item, cost) = self.announced.take().expect("a play is being announced");
        self.pay(cost);
        self.stack.push(item);
        if item.role == Role::Activation {
            self.sacrifice(item.card);
        } else {
            self.spells_cast += 1;
        }
        if item.card.is(Type::InstantOrSorcery) {
            let pingers = self.battlefield.iter().filter(|permanent| permanent.card.rules().ping > 0);
            self.triggered.extend(pingers.map(|pinger| StackItem::new(pinger.card, Role::PingTrigger)));
        }
        self.advance();
    }

    fn pay(&mut self, cost: Cost) {
        let untapped = self.battlefield.iter_mut().filter(|land| land.card.is(Type::Land) && !land.tapped);
        untapped.take(cost.mana.into()).for_each(|land| land.tapped = true);
        (0..cost.mountains).for_each(|_| self.sacrifice(CardId::MOUNTAIN));
    }

    /// A tapped copy goes first.
    fn sacrifice(&mut self, card: CardId) {
        let copies = self.battlefield.iter().enumerate().filter(|(_, permanent)| permanent.card == card);
        let (index, _) = copies.min_by_key(|(_, permanent)| !permanent.tapped).expect("the cost was payable");
        self.bury(index);
    }

    fn attack(&mut self, attackers: Attackers) {
        for creature in self.battlefield.iter_mut().filter(|permanent| permanent.card.is(Type::Creature)) {
            let declared = attackers == Attackers::All || attackers == Attackers::One { serial: creature.serial };
            if declared && !creature.tapped && !creature.summoning_sick {
                creature.tapped = true;
                self.opponent_life -= creature.card.power();
            }
        }
        self.phase = Phase::Main2;
        self.advance();
    }
}
