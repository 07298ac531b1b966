//! What each decision does.

use super::cards::{CardId, Cost, Counts, Effect, Type};
use super::mana::Pool;
use super::moves::{Attackers, Casting, Move};
use super::position::{HAND_SIZE, Position, Role, StackItem, Step, Target};
use crate::protocol::Phase;

impl Position {
    /// Makes one of [`Self::moves`], and plays on to the next decision or draw.
    pub fn make(&mut self, chosen: Move) {
        if chosen == Move::Pass {
            self.pool = Pool::default();
        }
        match chosen {
            Move::Mulligan => {
                std::mem::take(&mut self.hand).copies().for_each(|card| self.library[card] += 1);
                self.mulligans += 1;
                self.step = Step::Draw(HAND_SIZE);
            }
            Move::Keep if self.mulligans > 0 => self.step = Step::Bottom(self.mulligans),
            Move::Keep => self.begin_turn(),
            Move::Choose(card) if self.step == Step::Select => self.select(Some(card)),
            Move::Choose(land) if self.step == Step::Sacrifice => {
                self.sacrifice(land);
                self.advance();
            }
            Move::Choose(card) => self.choose(card),
            Move::Done => self.select(None),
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
                if self.has_reached_goal() {
                    self.step = Step::Over;
                }
            }
            Move::Cast(card, casting) => {
                match casting {
                    Casting::FromHand | Casting::Alternative => self.hand[card] -= 1,
                    Casting::Flashback => self.graveyard[card] -= 1,
                    Casting::Plotted => self.plotted_earlier[card] -= 1,
                }
                let spell = StackItem {
                    flashback: casting == Casting::Flashback,
                    ..StackItem::new(card, Role::Spell)
                };
                self.announce(spell, casting.cost(card));
            }
            Move::Plot(card) => {
                self.pay(card.rules().plot.expect("only a card with plot is offered"));
                self.hand[card] -= 1;
                self.plotted_this_turn[card] += 1;
            }
            Move::Activate(card, subject) => {
                self.announce(
                    StackItem { subject, ..StackItem::new(card, Role::Activation) },
                    card.rules().activation,
                );
            }
            Move::Color(color) => {
                self.announced_item().color = color;
                self.continue_announcing();
            }
            Move::Target(target) => {
                match (self.step, target) {
                    (Step::PumpTarget, Target::Creature { serial }) => {
                        self.announced_item().subject = serial
                    }
                    _ => self.announced_item().target = target,
                }
                self.continue_announcing();
            }
            Move::Yes | Move::No if self.step == Step::Gift => {
                self.announced_item().gift_promised = chosen == Move::Yes;
                self.continue_announcing();
            }
            Move::Yes | Move::No if self.step == Step::Madness => {
                self.resolve_madness(chosen == Move::Yes)
            }
            Move::Yes if self.top().effect_under_way() == Some(Effect::MayDiscard) => {
                self.step = Step::Discard(1)
            }
            Move::Yes => self.step = Step::Mode,
            Move::No => {
                self.finish_resolving();
                self.advance();
            }
            Move::DiscardMode => self.step = Step::Discard(1),
            Move::SacrificeMode => {
                self.step = Step::Sacrifice;
                if let [only] = self.moves()[..] {
                    self.make(only);
                }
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
                self.continue_announcing();
            }
            _ => {
                self.discard_picked();
                self.advance();
            }
        }
    }

    /// Ends a look or a search, with this card for the hand.
    fn select(&mut self, card: Option<CardId>) {
        let taken: Counts = card.into_iter().collect();
        self.hand = self.hand + taken;
        if self.is_looking() {
            self.bottom = self.bottom + std::mem::take(&mut self.looking).beyond(taken);
        } else {
            self.library = (self.library + std::mem::take(&mut self.bottom)).beyond(taken);
            self.shuffles += 1;
        }
        self.advance();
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
        self.continue_announcing();
    }

    fn announced_item(&mut self) -> &mut StackItem {
        &mut self.announced.as_mut().expect("a play is being announced").0
    }

    pub(super) fn announces(&self, wanted: impl Fn(&Effect) -> bool) -> bool {
        self.announced.is_some_and(|(item, _)| item.effects_left().iter().any(wanted))
    }

    /// Goes to the next step that the announced play needs, or else puts it on the stack.
    fn continue_announcing(&mut self) {
        const STEPS: [Step; 5] =
            [Step::Color, Step::Gift, Step::Target, Step::PumpTarget, Step::DiscardAsCost];
        let (item, cost) = self.announced.expect("a play is being announced");
        let is_needed = |step: &&Step| match step {
            Step::Color => self.announces(|effect| *effect == Effect::AddManaOfAnyColor),
            Step::Gift => self.announces(|effect| matches!(effect, Effect::PumpIfGiftPromised(_))),
            Step::Target => self.announces(|effect| {
                matches!(effect, Effect::DamageTarget(_) | Effect::TargetPlayerDraws(_))
            }),
            Step::PumpTarget => item.gift_promised,
            _ => cost.discard,
        };
        let done = STEPS.iter().position(|step| *step == self.step).map_or(0, |place| place + 1);
        match STEPS[done..].iter().find(is_needed) {
            Some(&step) => self.step = step,
            None => self.complete_announcement(),
        }
    }

    fn complete_announcement(&mut self) {
        let (item, cost) = self.announced.take().expect("a play is being announced");
        self.pay(cost);
        self.stack.push(item);
        if item.role == Role::Activation {
            match self.battlefield.iter().position(|creature| creature.serial == item.subject) {
                Some(index) => self.bury(index),
                None => self.sacrifice(item.card),
            }
        } else {
            self.spells_cast += 1;
            let pingers =
                self.battlefield.iter().filter(|permanent| permanent.card.ping_for(item.card) > 0);
            self.triggered
                .extend(pingers.map(|pinger| StackItem::new(pinger.card, Role::PingTrigger)));
        }
        self.advance();
    }

    fn pay(&mut self, cost: Cost) {
        self.spend(cost.mana);
        (0..cost.mountains).for_each(|_| self.sacrifice(CardId::MOUNTAIN));
    }

    /// A tapped copy goes first.
    fn sacrifice(&mut self, card: CardId) {
        let copies =
            self.battlefield.iter().enumerate().filter(|(_, permanent)| permanent.card == card);
        let (index, _) =
            copies.min_by_key(|(_, permanent)| !permanent.tapped).expect("the cost was payable");
        self.bury(index);
    }

    fn attack(&mut self, attackers: Attackers) {
        for creature in self.battlefield.iter_mut().filter(|permanent| permanent.can_attack()) {
            if attackers == Attackers::All
                || attackers == (Attackers::One { serial: creature.serial })
            {
                creature.tapped = true;
                self.opponent_life -= creature.power();
            }
        }
        self.phase = Phase::Main2;
        self.advance();
    }
}
