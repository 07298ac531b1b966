//! Everything that happens between two decisions: the stack, draws and the turn.

use super::cards::{CardId, Effect, Type};
use super::position::{HAND_SIZE, LAST_TURN, Permanent, Position, Role, StackItem, Step, Target};
use crate::protocol::Phase;

impl Position {
    /// Answers [`Step::Draw`] with the top card, or with `None` for an empty library, which loses
    /// the game unless the player is only looking.
    pub fn draw(&mut self, card: Option<CardId>) {
        let (Step::Draw(left), Some(card)) = (self.step, card) else {
            self.step = if self.is_looking() { Step::Select } else { Step::Over };
            return;
        };
        if self.library.total() == 0 {
            self.library = std::mem::take(&mut self.bottom);
        }
        self.library[card] -= 1;
        if self.is_looking() {
            self.looking[card] += 1;
            self.step = if left > 1 { Step::Draw(left - 1) } else { Step::Select };
            return;
        }
        self.hand[card] += 1;
        self.cards_drawn += u8::from(self.turn > 0);
        if self.cards_drawn == 3 {
            let returning =
                self.graveyard.copies().filter(|card| card.rules().returns_on_third_draw);
            self.triggered.extend(returning.map(|card| StackItem::new(card, Role::ReturnTrigger)));
        }
        match left {
            2.. => self.step = Step::Draw(left - 1),
            _ if self.turn == 0 => self.step = Step::Mulligan,
            _ => self.advance(),
        }
    }

    pub(super) fn begin_turn(&mut self) {
        if self.turn == LAST_TURN {
            self.step = Step::Over;
            return;
        }
        self.turn += 1;
        (self.phase, self.land_played, self.cards_drawn, self.spells_cast) =
            (Phase::Main1, false, 0, 0);
        std::mem::take(&mut self.plotted_this_turn)
            .copies()
            .for_each(|card| self.plotted_earlier[card] += 1);
        for permanent in &mut self.battlefield {
            (permanent.tapped, permanent.summoning_sick, permanent.damage, permanent.pump) =
                (false, false, 0, 0);
        }
        self.step = if self.turn == 1 && self.on_the_play { Step::Main } else { Step::Draw(1) };
    }

    /// Resolves the stack until something needs a decision or a draw. The player responds to
    /// nothing.
    pub(super) fn advance(&mut self) {
        loop {
            if self.stack.last().is_none_or(|top| top.progress == 0) {
                if self.opponent_life <= 0 || self.life <= 0 {
                    self.step = Step::Over;
                    return;
                }
                self.triggered.sort_by_key(|trigger| trigger.role);
                self.stack.extend(self.triggered.drain(..));
            }
            if self.stack.is_empty() {
                return self.continue_turn();
            }
            if let Some(step) = self.resolve_next_effect() {
                self.step = step;
                return;
            }
        }
    }

    fn continue_turn(&mut self) {
        let excess = (self.hand.total() as u8).saturating_sub(HAND_SIZE);
        match self.phase {
            Phase::End if excess > 0 => self.step = Step::Discard(excess),
            Phase::End => self.begin_turn(),
            _ => self.step = Step::Main,
        }
    }

    pub(super) fn top(&self) -> StackItem {
        *self.stack.last().expect("something is resolving")
    }

    fn resolve_next_effect(&mut self) -> Option<Step> {
        let item = self.top();
        if item.role == Role::MadnessTrigger {
            return Some(Step::Madness);
        }
        let Some(&effect) = item.effects_left().first() else {
            self.finish_resolving();
            return None;
        };
        self.stack.last_mut()?.progress += 1;
        match effect {
            Effect::DamageTarget(amount) => self.damage(item.target, amount),
            Effect::DamageOpponent(amount) => self.damage(Target::Opponent, amount),
            Effect::DamageOpponentIfNonlandDiscarded(amount) => {
                self.damage(Target::Opponent, amount * u8::from(item.discarded_nonland));
            }
            Effect::Create { token, tapped } => self.enter(token, tapped),
            Effect::Draw(count) | Effect::LookForColorless(count) => {
                return Some(Step::Draw(count));
            }
            Effect::TargetPlayerDraws(count) => {
                return (item.target == Target::Own).then_some(Step::Draw(count));
            }
            Effect::PumpIfGiftPromised(power) => {
                self.battlefield
                    .iter_mut()
                    .filter(|own| own.serial == item.subject)
                    .for_each(|own| own.pump += power);
            }
            Effect::AddManaOfAnyColor => self.pool[usize::from(item.color)] += 1,
            Effect::SearchForLand => return Some(Step::Select),
            Effect::Discard(count) => {
                return Some(count.min(self.hand.total() as u8))
                    .filter(|&count| count > 0)
                    .map(Step::Discard);
            }
            Effect::MayDiscard | Effect::MayDiscardOrSacrificeLand => return Some(Step::Confirm),
        }
        None
    }

    pub(super) fn finish_resolving(&mut self) {
        let StackItem { card, role, flashback, .. } =
            self.stack.pop().expect("something is resolving");
        match role {
            Role::Spell if !card.is(Type::InstantOrSorcery) => {
                self.enter(card, false);
                if !card.rules().effects.is_empty() {
                    self.triggered.push(StackItem::new(card, Role::EnterTrigger));
                }
            }
            Role::Spell if flashback => self.exile[card] += 1,
            Role::Spell => self.graveyard[card] += 1,
            Role::PingTrigger => self.damage(Target::Opponent, card.rules().ping),
            Role::ReturnTrigger => {
                self.graveyard[card] -= 1;
                self.enter(card, true);
            }
            Role::Activation | Role::EnterTrigger | Role::MadnessTrigger => {}
        }
    }

    fn damage(&mut self, target: Target, amount: u8) {
        match target {
            Target::Opponent => self.opponent_life -= i16::from(amount),
            Target::Own => self.life -= i16::from(amount),
            Target::Creature { serial } => {
                let Some(index) =
                    self.battlefield.iter().position(|creature| creature.serial == serial)
                else {
                    return;
                };
                let creature = &mut self.battlefield[index];
                creature.damage += amount;
                if creature
                    .card
                    .rules()
                    .printed
                    .power_toughness
                    .is_some_and(|size| size.1 <= creature.damage.into())
                {
                    self.bury(index);
                }
            }
        }
    }

    pub(super) fn enter(&mut self, card: CardId, tapped: bool) {
        self.next_serial += 1;
        let summoning_sick = card.is(Type::Creature) && !card.rules().haste;
        self.battlefield.push(Permanent {
            card,
            tapped,
            summoning_sick,
            damage: 0,
            pump: 0,
            serial: self.next_serial,
        });
    }

    pub(super) fn bury(&mut self, index: usize) {
        let card = self.battlefield.remove(index).card;
        self.graveyard[card] += u8::from(!card.is_token());
    }
}
