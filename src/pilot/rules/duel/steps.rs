//! The steps within a play: targets, modes, numbers, optional costs and choices of cards.

use super::AVOID;
use super::battle::{ENEMY, OWN, WIN};
use super::hand::CARD;
use super::impact::{Aim, Spending};
use super::plan::LETHAL;
use super::plays::Play;
use super::scene::Scene;
use crate::card_text::effects::{Amount, Effect, Victims, effects};
use crate::card_text::oracle::{CardFacts, amount_after, mana_value, plain_text};
use crate::card_text::reading::{Price, Reading};
use crate::card_text::targeting::aims_at_own_side;
use crate::protocol::{Card, Choice, Kind, Player};

const HARM: [&str; 8] = [
    "damage",
    "destroy ",
    "exile ",
    "tap target",
    "counter target",
    "discards",
    "owner's",
    "can't block",
];

/// The card that asks.
pub struct Source {
    card: Card,
    reading: Reading,
    text: String,
    spent: Spending,
}

impl Scene<'_> {
    pub fn source(&self) -> Source {
        let card = self
            .state
            .source
            .as_ref()
            .or(self.state.stack.last())
            .map(|card| self.in_full(card).clone())
            .unwrap_or_default();
        let (reading, printed) = (Reading::of(&card), card.mana_value().min(99) as i32);
        let has_x = card.cost().contains("{X}");
        // Not every engine counts X in the mana that is due.
        let mana = match self.state.mana_due.min(99) as i32 {
            due if has_x && due <= printed => self.mana.amount().min(99) as i32,
            due => due,
        };
        Source {
            text: plain_text(card.text()),
            spent: Spending { x: (mana - printed).max(0), mana, restriction: reading.restriction },
            card,
            reading,
        }
    }

    /// The worth of the turn's best plan that begins with this play, which is under way.
    fn with_the_rest(&self, play: &Play) -> f32 {
        let candidates =
            self.candidates(self.mana.amount().saturating_sub(mana_value(&play.mana) as usize));
        self.purse(&self.mana).best_plan(
            &Play { surplus: 1.0, ..play.clone() },
            &candidates.iter().collect::<Vec<_>>(),
        )
    }

    pub fn target_value(&self, source: &Source, option: &Choice) -> f32 {
        let is_own = aims_at_own_side(option, self.state);
        let side = if is_own { OWN } else { ENEMY };
        let aim = match &option.card {
            Some(card) => self
                .locate(card, card.controller.as_ref().map(|_| side), &[])
                .map(|(side, index)| Aim::Creature(side, index)),
            None => Some(Aim::Player(side)),
        };
        let kicked = source
            .reading
            .kicker
            .as_ref()
            .filter(|_| source.spent.x > 0)
            .map(|(_, effects)| effects.clone());
        let effects = kicked.unwrap_or_else(|| source.reading.all_effects().collect());
        let fits = |effect: &Effect| match aim {
            Some(Aim::Player(_)) => {
                matches!(effect, Effect::Damage(_, Victims::AnyTarget))
                    || source.text.contains("target player")
                    || source.text.contains("target opponent")
            }
            _ => true,
        };
        let gain = |effect: &Effect| {
            if let (Effect::Damage(amount, Victims::AnyTarget), Some(Player::Opponent)) =
                (effect, &option.player)
            {
                let shot = Play {
                    mana: format!("{{{}}}", self.state.mana_due),
                    burn: source.spent.amount(*amount) + self.ping,
                    ..Play::default()
                };
                if self.with_the_rest(&shot) > LETHAL {
                    return Some(4.0 * WIN);
                }
            }
            // The engine offers only targets within the limit.
            let effect = if let Effect::Remove(_) = effect {
                Effect::Remove(Amount::Fixed(i32::MAX))
            } else {
                *effect
            };
            Some(self.aimed(&self.present(), effect, aim?, source.spent)?.value() - self.outlook)
        };
        let is_harm =
            source.text.is_empty() || HARM.iter().any(|phrase| source.text.contains(phrase));
        let size = option.card.as_ref().map_or(0.0, |card| {
            0.01 * (i64::from(card.mana_value()) + card.size().0).clamp(0, 40) as f32
        });
        match effects.iter().take(8).filter(|effect| fits(effect)).filter_map(gain).reduce(f32::max)
        {
            Some(gain) if gain.abs() > 1e-3 => gain,
            // It does nothing that can be read, so a target is judged by its side.
            _ if is_own == is_harm && !source.text.contains("target creature you control") => {
                -20.0 - size
            }
            _ => 0.01 + size,
        }
    }

    pub fn mode_value(&self, source: &Source, option: &Choice) -> f32 {
        match plain_text(option.text.as_deref().unwrap_or_default()).as_str() {
            "discard a card" => -self.discard_cost(1, None, self.state.mana_due.min(99) as i32),
            "sacrifice a land" => -self.land_loss(0),
            text => {
                self.after(self.present(), &effects(text), source.spent).value() - self.outlook
                    + 0.01
            }
        }
    }

    pub fn number_value(&self, source: &Source, option: &Choice) -> f32 {
        let number = option.value.unwrap_or(0).clamp(-99, 99) as i32;
        if !source.card.cost().contains("{X}")
            || source.reading.all_effects().next().is_none() && source.reading.counters.is_none()
        {
            return number as f32;
        }
        let play = self.cast(
            &source.card,
            &source.reading,
            None,
            &printed_price(&source.card),
            (false, number),
        );
        self.with_the_rest(&play) + 0.001 * number as f32
    }

    /// What a yes gains over a no.
    pub fn yes_value(&self, source: &Source, kind: &Kind) -> f32 {
        let Source { card, reading, text, .. } = source;
        let is_being_cast = self.state.mana_due > 0;
        let cast = |kicked| self.cast(card, reading, None, &printed_price(card), (kicked, 0));
        let is_offered = !is_being_cast
            && (self.hand.iter().any(|(held, _)| held.is(&card.name)) && !card.is_creature())
            && !self.state.stack.iter().any(|spell| spell.is(&card.name) && !spell.ability);
        match (&reading.kicker, &reading.additional) {
            _ if *kind == Kind::Madness => 1.0,
            _ if *kind != Kind::Confirm => AVOID,
            (Some(_), _) if is_being_cast && !self.mana.covers(&cast(true).mana) => AVOID,
            (Some(_), _) if is_being_cast => {
                self.with_the_rest(&cast(true))
                    - self.with_the_rest(&cast(false))
                    - 0.5 * mana_value(&cast(true).mana) as f32
            }
            // A yes takes the first of two costs.
            (_, Some(price)) if price.either && is_being_cast => {
                let part = self.cheapest_part(price, None);
                if part.discards + part.exiled_cards > 0 { 1.0 } else { -1.0 }
            }
            _ if text.contains("discard a card or sacrifice a land") => {
                2.0 * CARD - self.discard_cost(1, None, 0).min(self.land_loss(0))
            }
            _ if text.contains("may discard") => CARD - 0.3 - self.discard_cost(1, None, 0),
            _ if is_offered && reading.all_effects().next().is_some() => cast(false).surplus + 1.0,
            _ if amount_after(text, "pay ").is_some_and(|life| {
                text.contains(" life") && i64::from(life) >= self.state.life.into()
            }) =>
            {
                AVOID
            }
            _ => 1.0,
        }
    }

    pub fn choice_value(&self, source: &Source, kind: &Kind, card: &Card) -> f32 {
        let (card, state) = (self.in_full(card), self.state);
        let is_in = |zone: &[Card]| zone.iter().take(100).any(|other| card.refers_to(other));
        let fighter = self
            .locate(card, Some(OWN), &[])
            .filter(|_| card.id.is_some() || !is_in(&state.hand))
            .map(|(_, index)| self.battle.sides[OWN][index]);
        let is_opening =
            state.mulligans > 0 && state.battlefield.is_empty() && state.source.is_none();
        match (kind, fighter) {
            (Kind::Discard, _) => -self.discard_loss(card, state.mana_due.min(99) as i32),
            (Kind::Bottom, _) if is_opening => -self.card_value(card, true),
            (Kind::Bottom, _) => CARD - self.card_value(card, false),
            (Kind::Sacrifice, Some(fighter)) => -fighter.worth(),
            (Kind::Sacrifice, None) => {
                -2.0 - card.mana_value().min(9) as f32
                    - f32::from(!card.tapped)
                    - f32::from(card.is_land())
            }
            // One of our creatures is being tapped for a cost.
            (_, Some(fighter)) if card.id.is_some() => {
                30.0 - 0.1 * fighter.worth() - 5.0 * f32::from(fighter.can_attack())
            }
            _ if source.text.contains("exile")
                && source.text.contains("from your graveyard")
                && is_in(&state.graveyard) =>
            {
                10.0 - 5.0 * f32::from(card.text().contains("Flashback"))
            }
            _ if source.text.contains("from your hand onto the battlefield") => {
                1.0 + card.mana_value().min(9) as f32
            }
            _ => self.card_value(card, false),
        }
    }
}

fn printed_price(card: &Card) -> Price {
    Price { mana: card.cost().to_owned(), ..Price::default() }
}
