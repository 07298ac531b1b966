//! A position as a bridge request, in the same words as the adapters use.

use super::cards::{CardId, Counts, Effect, Type};
use super::moves::{Attackers, Casting, Move};
use super::position::{Permanent, Position, Role, Step, Target};
use crate::card_text::mana::{COLOR_NAMES, COLORS};
use crate::protocol::{
    Action, Card, Choice, Kind, ManaPool, Objective, Opponent, Player, Plotted, Request, State, Via,
};

fn card(card: CardId) -> Card {
    card.rules().printed.to_card()
}

fn cards(zone: Counts) -> Vec<Card> {
    let mut cards = Vec::with_capacity(zone.total());
    cards.extend(zone.copies().map(card));
    cards
}

impl Position {
    /// The request whose options are `moves`, in their order.
    pub fn request(&self, moves: &[Move]) -> Request {
        let kind = match self.step {
            Step::Mulligan => Kind::Mulligan,
            Step::Bottom(_) => Kind::Bottom,
            Step::Attack => Kind::Attack,
            Step::Discard(_) | Step::DiscardAsCost => Kind::Discard,
            Step::Target | Step::PumpTarget => Kind::Target,
            Step::Confirm | Step::Gift => Kind::Confirm,
            Step::Mode | Step::Color => Kind::Mode,
            Step::Select => Kind::Select,
            Step::Sacrifice => Kind::Sacrifice,
            Step::Madness => Kind::Madness,
            Step::Main | Step::Draw(_) | Step::Over => Kind::Main,
        };
        let options = moves.iter().map(|&offered| self.option(offered)).collect();
        Request::new(kind, options, self.state()).with_objective(Some(Objective::Goldfish))
    }

    pub fn state(&self) -> State {
        let plotted =
            |zone: Counts, when| zone.copies().map(move |id| card(id).with_plotted(Some(when)));
        // A resolving madness trigger is the question itself, and an ability is not on the stack
        // until paid for.
        let asking = usize::from(self.step == Step::Madness);
        let casting =
            self.announced.iter().map(|(item, _)| item).filter(|item| item.role == Role::Spell);
        let stack = self.stack[..self.stack.len() - asking].iter().chain(casting);
        let draws = |effect: &Effect| match effect {
            Effect::Draw(count) | Effect::TargetPlayerDraws(count) => u32::from(*count),
            _ => 0,
        };
        let floating = (0..COLORS.len()).filter(|&color| self.pool[color] > 0);
        State::default()
            .with_turn(self.turn.max(1).into())
            .with_phase(self.phase)
            .with_active(self.turn > 0 || self.on_the_play)
            .with_life(self.life.into())
            .with_land_played(self.land_played)
            .with_cards_drawn(self.cards_drawn.into())
            .with_spells_cast(self.spells_cast.into())
            .with_mulligans(self.mulligans.into())
            .with_hand(cards(self.hand))
            .with_battlefield(
                self.battlefield.iter().map(|permanent| self.permanent(permanent)).collect(),
            )
            .with_graveyard(cards(self.graveyard))
            .with_exile(
                (self.exile.copies().map(card))
                    .chain(plotted(self.plotted_this_turn, Plotted::ThisTurn))
                    .chain(plotted(self.plotted_earlier, Plotted::Earlier))
                    .collect(),
            )
            .with_stack(
                stack
                    .map(|item| {
                        card(item.card)
                            .with_controller(Some(Player::Own))
                            .with_ability(item.role != Role::Spell)
                    })
                    .collect(),
            )
            .with_opponent(Opponent::default().with_life(self.opponent_life.into()))
            .with_source(self.under_way().last().map(|item| card(item.card)))
            .with_mana_due(self.announced.map_or(0, |(_, cost)| cost.mana.total.into()))
            .with_mana_pool(ManaPool::of(
                floating.map(|color| (COLORS[color..=color].to_owned(), self.pool[color].into())),
            ))
            .with_picked(cards(self.picked))
            .with_picks_left(if let Step::Bottom(left) | Step::Discard(left) = self.step {
                left.into()
            } else {
                1
            })
            .with_pending_draws(
                self.under_way().flat_map(|item| item.effects_left()).map(draws).sum(),
            )
    }

    /// Creatures are numbered from 1 in the order in which they entered.
    fn permanent(&self, permanent: &Permanent) -> Card {
        let number =
            || self.creatures().filter(|other| other.serial <= permanent.serial).count().into();
        let printed = card(permanent.card);
        let power = printed.power.map(|power| power + i32::from(permanent.pump));
        printed
            .with_power(power)
            .with_id(permanent.card.is(Type::Creature).then(number))
            .with_tapped(permanent.tapped)
            .with_summoning_sick(permanent.summoning_sick)
    }

    fn option(&self, offered: Move) -> Choice {
        let about = |action, id: CardId| Choice::with_card(action, Card::named(id.name()));
        let mode = |text: &'static str| Choice::new(Action::Mode).with_text(Some(text.into()));
        let player = |player| Choice::new(Action::Target).with_player(Some(player));
        match offered {
            Move::Keep => Choice::new(Action::Keep),
            Move::Mulligan => Choice::new(Action::Mulligan),
            Move::Pass => Choice::new(Action::Pass),
            Move::Yes => Choice::new(Action::Yes),
            Move::No => Choice::new(Action::No),
            Move::Choose(id) => about(Action::Choose, id),
            Move::PlayLand(id) => about(Action::PlayLand, id),
            Move::Plot(id) => about(Action::Plot, id),
            Move::Activate(id, serial) => {
                match self.creatures().find(|creature| creature.serial == serial) {
                    Some(creature) => Choice::with_card(Action::Activate, self.permanent(creature)),
                    None => about(Action::Activate, id),
                }
            }
            Move::Color(color) => mode(COLOR_NAMES[usize::from(color)]),
            Move::Done => Choice::new(Action::Done),
            Move::Cast(id, casting) => {
                let via = match casting {
                    Casting::FromHand => None,
                    Casting::Alternative => Some(Via::Alternative),
                    Casting::Flashback => Some(Via::Flashback),
                    Casting::Plotted => Some(Via::Plot),
                };
                about(Action::Cast, id).with_via(via)
            }
            Move::DiscardMode => mode("discard a card"),
            Move::SacrificeMode => mode("sacrifice a land"),
            Move::Target(Target::Opponent) => player(Player::Opponent),
            Move::Target(Target::Own) => player(Player::Own),
            Move::Target(Target::Creature { serial }) => {
                let creature = self.creatures().find(|creature| creature.serial == serial);
                let mut target = Choice::new(Action::Target);
                target.card =
                    creature.map(|own| self.permanent(own).with_controller(Some(Player::Own)));
                target
            }
            Move::Attack(attackers) => {
                let declared = |own: &&Permanent| {
                    [Attackers::All, Attackers::One { serial: own.serial }].contains(&attackers)
                };
                let attackers = self
                    .ready_attackers()
                    .filter(declared)
                    .map(|own| self.permanent(own))
                    .collect();
                Choice::new(Action::Attack).with_attackers(attackers)
            }
        }
    }
}
