//! Each way to play a card or use an ability, with its worth.

use super::battle::{ENEMY, OWN};
use super::fighter::Fighter;
use super::hand::CARD;
use super::impact::{Prospect, Spending};
use super::scene::Scene;
use crate::card_text::effects::{Effect, Victims};
use crate::card_text::keywords::Keyword;
use crate::card_text::oracle::{CardFacts, mana_value};
use crate::card_text::reading::{Ability, Price, Reading};
use crate::protocol::{Card, Phase, Via};

const MOST_X: usize = 12;
/// Mana that is not spent in its turn is lost.
const PER_MANA: f32 = 0.45;

#[derive(Clone, Default)]
pub struct Play {
    pub mana: String,
    /// How many lands it sacrifices.
    pub lands: u32,
    /// What it gains beyond keeping the card. Below zero, it is made only to win.
    pub surplus: f32,
    /// What it adds to a turn's plan.
    pub value: f32,
    /// The most damage that it could deal to the opponent.
    pub burn: i32,
}

impl Scene<'_> {
    /// Every way to cast it with at most `mana`.
    pub fn casts(
        &self,
        card: &Card,
        reading: &Reading,
        via: Option<&Via>,
        mana: usize,
    ) -> Vec<Play> {
        let printed = || Price { mana: card.cost().to_owned(), ..Price::default() };
        let price = match via {
            None => printed(),
            Some(Via::Flashback) => reading.flashback.clone().unwrap_or_else(printed),
            Some(Via::Alternative) => {
                reading.alternative.clone().unwrap_or_else(|| Price { life: 3, ..Price::default() })
            }
            Some(_) => Price::default(),
        };
        let spare = mana.saturating_sub(mana_value(&price.mana) as usize);
        let most_x = spare.checked_div(price.mana.matches("{X}").count()).unwrap_or(0).min(MOST_X);
        let kicks = reading
            .kicker
            .iter()
            .filter(|(kicker, _)| mana_value(&kicker.mana) as usize <= spare)
            .map(|_| true);
        let ways = [false]
            .into_iter()
            .chain(kicks)
            .flat_map(|kicked| (0..=most_x as i32).map(move |x| (kicked, x)));
        ways.map(|(kicked, x)| self.cast(card, reading, via, &price, (kicked, x))).collect()
    }

    pub fn cast(
        &self,
        card: &Card,
        reading: &Reading,
        via: Option<&Via>,
        price: &Price,
        (kicked, x): (bool, i32),
    ) -> Play {
        let kicker = reading.kicker.as_ref().filter(|_| kicked);
        let additional = reading
            .additional
            .as_ref()
            .map(|price| self.cheapest_part(price, Some(card)))
            .unwrap_or_default();
        let mana = [
            price.mana.replace("{X}", &format!("{{{x}}}")).as_str(),
            &additional.mana,
            kicker.map_or("", |(price, _)| &price.mana),
        ]
        .concat();
        let spent = Spending {
            x,
            mana: mana_value(&mana).min(99) as i32,
            restriction: reading.restriction,
        };
        let mut start =
            self.paid(self.paid(self.present(), price, card, spent), &additional, card, spent);
        let ping = if is_permanent(card) { 0 } else { self.ping };
        start.battle.life[ENEMY] -= ping;
        if card.is_creature() {
            let (body, counters) = (
                Fighter::of(card, reading),
                reading.counters.map_or(0, |counters| spent.amount(counters)),
            );
            // A size such as `*` is not read.
            let unread = if card.toughness.is_none() && body.toughness == 0 { 2 } else { 0 };
            start.battle.enter(
                OWN,
                Fighter {
                    power: body.power + counters + unread,
                    toughness: body.toughness + counters + unread,
                    ..body
                },
            );
            start.unseen += if kicked { 2.0 } else { 0.0 };
        } else if is_permanent(card) {
            start.unseen += 1.3 * reading.lasting_lines.min(3) as f32 + 0.5;
        } else if reading.all_effects().next().is_none() && reading.modes.is_empty() {
            // A spell that cannot be read is likelier to help than to hurt.
            start.unseen += CARD + 0.1;
        }
        start.unseen += if reading.makes_mana { self.ramp_value() - 1.2 } else { 0.0 };
        let effects = kicker.map_or(&reading.on_cast, |(_, effects)| effects);
        let start = self.after(start, effects, spent);
        let modes =
            reading.modes.iter().take(5).map(|mode| self.after(start.clone(), mode, spent).value());
        let gain = modes.reduce(f32::max).unwrap_or_else(|| start.value()) - self.outlook;
        let hold = if via == Some(&Via::Flashback) { 0.4 } else { 1.0 }
            * self.worth_keeping(card, reading);
        let play = self.play(mana, gain, hold);
        Play { lands: price.lands + additional.lands, burn: ping + burn(effects, spent), ..play }
    }

    pub fn activation(&self, card: &Card, ability: &Ability) -> Play {
        let spent = Spending {
            mana: mana_value(&ability.price.mana).min(99) as i32,
            ..Spending::default()
        };
        let gain = self
            .after(self.paid(self.present(), &ability.price, card, spent), &ability.effects, spent)
            .value()
            - self.outlook;
        let play = self.play(ability.price.mana.clone(), gain, 0.1);
        // An ability can be used on any turn, so it takes only mana that no spell wants.
        Play {
            lands: ability.price.lands,
            burn: burn(&ability.effects, spent),
            value: play.surplus,
            ..play
        }
    }

    fn play(&self, mana: String, gain: f32, hold: f32) -> Play {
        let surplus = gain - hold;
        let value = if surplus > 0.0 {
            gain - 0.5 * hold + PER_MANA * mana_value(&mana).min(12) as f32
        } else {
            surplus
        };
        Play { mana, surplus, value, ..Play::default() }
    }

    /// What a card can be expected to do later, which playing it now gives up.
    fn worth_keeping(&self, card: &Card, reading: &Reading) -> f32 {
        let later = |effect: Effect| match effect {
            Effect::Damage(amount, Victims::AnyTarget | Victims::Creature) => {
                1.3 + 0.65
                    * Spending { x: 3, mana: 4, ..Spending::default() }.amount(amount).min(5) as f32
            }
            Effect::Remove(_) => 4.6,
            Effect::Damage(_, Victims::EnemyCreatures | Victims::AllCreatures) => 5.0,
            Effect::Bite { .. } | Effect::Counter { .. } => 3.6,
            Effect::Pump { lasting: false, .. } | Effect::Bounce | Effect::Tap { .. } => 3.0,
            Effect::Draw(_) if card.cost().contains("{X}") => 5.5,
            Effect::OpponentDiscards(_) => 2.4,
            _ => 1.0,
        };
        match () {
            () if self.is_goldfish => 0.0,
            () if is_permanent(card) => {
                if card.cost().contains("{X}") {
                    5.5
                } else {
                    0.2
                }
            }
            () => {
                reading.all_effects().map(later).reduce(f32::max).unwrap_or(CARD)
                    * if reading.flashback.is_some() { 0.8 } else { 1.0 }
            }
        }
    }

    /// Where a price offers a choice, the part that is cheapest to pay.
    pub fn cheapest_part(&self, price: &Price, played: Option<&Card>) -> Price {
        let none = Price::default;
        match price {
            Price { either: false, .. } => price.clone(),
            &Price { exiled_cards, .. }
                if exiled_cards > 0 && self.state.graveyard.len() >= exiled_cards as usize =>
            {
                Price { exiled_cards, ..none() }
            }
            &Price { discards, life, .. } if discards > 0 && life > 0 => {
                let life_cost = self.outlook
                    - self
                        .paid(
                            self.present(),
                            &Price { life, ..none() },
                            &Card::default(),
                            Spending::default(),
                        )
                        .value();
                let has_cards =
                    self.hand.len() >= discards as usize + usize::from(played.is_some());
                if has_cards && self.discard_cost(discards as usize, played, 0) < life_cost {
                    Price { discards, ..none() }
                } else {
                    Price { life, ..none() }
                }
            }
            Price { mana, .. } if !mana.is_empty() => Price { mana: mana.clone(), ..none() },
            _ => price.clone(),
        }
    }

    /// The prospect once every part of the price but its mana is paid.
    fn paid(
        &self,
        mut prospect: Prospect,
        price: &Price,
        card: &Card,
        spent: Spending,
    ) -> Prospect {
        let battle = &mut prospect.battle;
        battle.life[OWN] -= price.life as i32;
        match self
            .locate(card, Some(OWN), &[])
            .filter(|&(_, index)| index < battle.sides[OWN].len())
        {
            Some((_, index)) if price.sacrifices_itself => battle.remove(OWN, index),
            Some((_, index)) => battle.sides[OWN][index].tapped |= price.taps_itself,
            None => prospect.unseen -= if price.sacrifices_itself { 0.7 } else { 0.0 },
        }
        let kept = battle.sides[OWN].len().saturating_sub(price.creatures as usize);
        battle.sides[OWN].truncate(kept);
        let mut untapped: Vec<&mut Fighter> =
            battle.sides[OWN].iter_mut().rev().filter(|fighter| !fighter.tapped).collect();
        untapped.sort_by_key(|fighter| fighter.can_attack());
        untapped
            .into_iter()
            .take(price.tapped_creatures as usize)
            .for_each(|fighter| fighter.tapped = true);
        if price.discards > 0 {
            prospect.unseen -= self.discard_cost(price.discards as usize, Some(card), spent.mana);
        }
        prospect.unseen -= (0..price.lands as usize).map(|gone| self.land_loss(gone)).sum::<f32>();
        prospect
    }

    /// What sacrificing a land loses, when `gone` others have been already.
    pub fn land_loss(&self, gone: usize) -> f32 {
        match (self.lands + self.lands_in_hand()).saturating_sub(gone) {
            0..=3 => 4.5,
            4 => 2.0,
            _ => 0.8,
        }
    }

    /// Tricks wait for the blocks. Other instants go in our main phases, in a combat, or at the
    /// opponent's end step.
    pub fn is_time_for(&self, card: &Card, reading: &Reading) -> bool {
        let state = self.state;
        let is_trick = |effect: &Effect| matches!(effect, Effect::Pump { lasting: false, .. });
        let is_instant = card.types().contains("Instant") || reading.keywords.has(Keyword::Flash);
        match &reading.on_cast[..] {
            [Effect::Counter { .. }, ..] => !state.stack.is_empty(),
            _ if !state.stack.is_empty() => false,
            effects
                if is_instant
                    && !self.is_goldfish
                    && !effects.is_empty()
                    && effects.iter().all(is_trick) =>
            {
                state.blocks_declared
            }
            _ if state.is_sorcery_time() => true,
            _ => {
                self.battle.sides.iter().flatten().any(|fighter| fighter.attacking)
                    || (!state.active && state.phase == Phase::End)
            }
        }
    }
}

fn is_permanent(card: &Card) -> bool {
    ["Creature", "Artifact", "Enchantment", "Planeswalker"]
        .iter()
        .any(|kind| card.types().contains(kind))
}

fn burn(effects: &[Effect], spent: Spending) -> i32 {
    let damage = |effect: &Effect| match *effect {
        Effect::Damage(amount, Victims::AnyTarget | Victims::Opponent) => spent.amount(amount),
        _ => 0,
    };
    effects.iter().map(damage).sum()
}
