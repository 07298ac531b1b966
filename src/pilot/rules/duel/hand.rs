//! What cards are worth in the hand: for mulligans, discards, searches and scrying.

use super::fighter::Fighter;
use super::scene::{MOST_CARDS, Scene};
use crate::card_text::effects::Effect;
use crate::card_text::mana::{Mana, colors_made};
use crate::card_text::oracle::{CardFacts, mana_value};
use crate::card_text::reading::Reading;
use crate::pilot::deadline::checkpoint;
use crate::protocol::Card;

/// The worth of an unknown card.
pub const CARD: f32 = 2.5;

impl Scene<'_> {
    fn spells(&self) -> impl Iterator<Item = &Card> {
        self.hand.iter().map(|(card, _)| *card).filter(|card| !card.is_land())
    }

    /// The mana of every source in play and every land in hand, without one card and with another.
    fn later_mana(&self, without: Option<&Card>, with: Option<&Card>) -> Mana {
        checkpoint();
        let mut lands: Vec<&Card> =
            self.hand.iter().map(|(card, _)| *card).filter(|card| card.is_land()).collect();
        if let Some(index) =
            without.and_then(|card| lands.iter().position(|land| land.is(&card.name)))
        {
            lands.remove(index);
        }
        Mana::of_sources(self.state.battlefield.iter().take(MOST_CARDS).chain(lands).chain(with))
    }

    /// How many of the spells in hand have their colours in this mana.
    pub fn spells_in_color(&self, mana: &Mana) -> f32 {
        self.spells().filter(|spell| mana.missing_colors(spell.cost()) == 0).count() as f32
    }

    /// `is_held` says whether it is one of the cards in hand.
    pub fn card_value(&self, card: &Card, is_held: bool) -> f32 {
        if card.is_land() {
            self.land_value(card, is_held)
        } else {
            self.spell_value(card, &Reading::of(card))
        }
    }

    fn land_value(&self, land: &Card, is_held: bool) -> f32 {
        let held = is_held.then_some(land);
        let (without, with) = (self.later_mana(held, None), self.later_mana(held, Some(land)));
        let dearest =
            self.spells().map(|spell| spell.mana_value() as usize).max().unwrap_or(0).clamp(4, 6);
        let need = match without.amount() {
            0..=1 => 6.0,
            2 => 4.8,
            lands if lands < dearest => 2.9,
            lands if lands < 6 => 1.4,
            _ => 0.4,
        };
        let new_color = f32::from(colors_made(land) & !without.colors() != 0);
        need + 0.6 * new_color
            + 1.2 * (self.spells_in_color(&with) - self.spells_in_color(&without))
    }

    fn spell_value(&self, card: &Card, reading: &Reading) -> f32 {
        let removes = |effect: Effect| matches!(effect.kind(), 0 | 1 | 4 | 7);
        let cost = card.mana_value().min(12) as f32;
        let quality = match () {
            () if card.is_creature() => {
                2.2 + 0.17 * Fighter::of(card, reading).worth().clamp(4.0, 14.0)
            }
            () if reading.all_effects().any(removes) => 3.2 + 0.15 * cost,
            () if reading.all_effects().any(|effect| matches!(effect, Effect::Tokens { .. })) => {
                3.1
            }
            () => 2.2,
        };
        let mana = self.later_mana(None, None);
        let missing =
            (cost - mana.amount() as f32).max(0.0) + mana.missing_colors(card.cost()) as f32;
        quality * 0.85_f32.powf(missing)
    }

    /// What discarding it loses, with this much mana still to be paid for something else.
    pub fn discard_loss(&self, card: &Card, mana_due: i32) -> f32 {
        let (reading, value) = (Reading::of(card), self.card_value(card, true));
        let promised: u32 = self
            .state
            .picked
            .iter()
            .take(8)
            .filter_map(|card| Reading::of(card).madness)
            .map(|price| mana_value(&price.mana))
            .sum();
        let payable = |mana: &str| {
            self.mana.covers(&format!("{mana}{{{}}}", mana_due.max(0) as u32 + promised))
        };
        match (&reading.madness, &reading.flashback) {
            (Some(price), _) if payable(&price.mana) => -1.5,
            _ if reading.recurs => -1.0,
            (_, Some(_)) => 0.45 * value,
            _ => value,
        }
    }

    /// The least that this many discards lose. `played` is a card that will have left the hand.
    pub fn discard_cost(&self, count: usize, played: Option<&Card>, mana_due: i32) -> f32 {
        let skipped =
            played.and_then(|played| self.hand.iter().position(|(card, _)| card.is(&played.name)));
        let held = self.hand.iter().enumerate().filter(|(index, _)| Some(*index) != skipped);
        let mut losses: Vec<f32> =
            held.map(|(_, (card, _))| self.discard_loss(card, mana_due)).collect();
        losses.extend(std::iter::repeat_n(0.8 * CARD, count.min(8)));
        losses.sort_by(f32::total_cmp);
        losses.iter().take(count).sum()
    }

    pub fn draw_value(&self, cards: i32) -> f32 {
        let room = (9 - self.hand.len() as i32).max(1);
        let short_of_lands = self.lands < 5 && self.lands_in_hand() == 0;
        // A player who is about to lose has no time to use them.
        let time = (1.15 + self.outlook / 40.0).clamp(0.35, 1.0);
        cards.min(room) as f32 * CARD * time * if short_of_lands { 1.15 } else { 1.0 }
    }

    pub fn ramp_value(&self) -> f32 {
        let stranded =
            self.spells().filter(|spell| !self.mana_in_play().covers(spell.cost())).count();
        1.6 + 0.7 * stranded.min(4) as f32
    }

    pub fn mana_in_play(&self) -> Mana {
        checkpoint();
        Mana::of_sources(self.state.battlefield.iter().take(MOST_CARDS))
    }

    /// By its lands and its curve. Every mulligan makes a hand easier to keep.
    pub fn wants_mulligan(&self) -> bool {
        let (mana, mulligans) = (self.later_mana(None, None), self.state.mulligans);
        let cheap = self.spells().filter(|spell| spell.mana_value() <= 3).count();
        let early = self
            .spells()
            .filter(|spell| spell.mana_value() <= 3 && mana.missing_colors(spell.cost()) == 0)
            .count();
        let readable =
            self.hand.len() >= 6 && self.hand.iter().all(|(card, _)| !card.types().is_empty());
        readable
            && match self.lands_in_hand() {
                0 => mulligans < 3,
                1 => mulligans < 2,
                2 => mulligans == 0 && (cheap == 0 || (early == 0 && self.state.active)),
                3..=5 => false,
                6 => mulligans == 0,
                _ => mulligans < 2,
            }
    }
}
