//! The best set of plays that the turn's mana can pay for.

use super::battle::{ENEMY, OWN, Stage, WIN};
use super::plays::Play;
use super::scene::Scene;
use crate::card_text::effects::Effect;
use crate::card_text::keywords::Keyword;
use crate::card_text::mana::Mana;
use crate::card_text::oracle::{CardFacts, mana_value};
use crate::card_text::reading::Reading;
use crate::pilot::deadline::checkpoint;
use crate::protocol::{Card, Plotted, Via};

/// A plan that is worth more than this wins now.
pub const LETHAL: f32 = 3.0 * WIN;
const MOST_SETS_TRIED: u32 = 1500;
/// Mana that is left open for a counterspell.
const RESERVE: f32 = 2.2;

/// A card, and the ways to play it. At most one is taken.
pub struct Candidate<'a> {
    pub card: &'a Card,
    pub via: Option<Via>,
    pub plays: Vec<Play>,
    /// It is not played now, but its mana is kept.
    pub is_reserve: bool,
}

pub struct Purse<'a> {
    pub mana: &'a Mana,
    pub lands: u32,
    /// The burn that wins the game.
    pub lethal: i32,
}

impl<'a> Scene<'a> {
    /// What the player's own zones show, for up to this much mana.
    pub fn candidates(&self, mana: usize) -> Vec<Candidate<'a>> {
        let held = self
            .hand
            .iter()
            .filter(|(card, _)| !card.is_land())
            .map(|(card, reading)| (*card, reading.clone(), None));
        let buried = self
            .state
            .graveyard
            .iter()
            .rev()
            .take(60)
            .filter(|card| card.text().contains("Flashback"))
            .take(4);
        let plotted =
            self.state.exile.iter().filter(|card| card.plotted == Some(Plotted::Earlier)).take(2);
        let others =
            buried.map(|card| (card, Via::Flashback)).chain(plotted.map(|card| (card, Via::Plot)));
        let all = held.chain(others.map(|(card, via)| (card, Reading::of(card), Some(via))));
        all.filter_map(|(card, reading, via)| self.candidate(card, &reading, via, mana)).collect()
    }

    fn candidate(
        &self,
        card: &'a Card,
        reading: &Reading,
        via: Option<Via>,
        mana: usize,
    ) -> Option<Candidate<'a>> {
        let is_instant = card.types().contains("Instant") || reading.keywords.has(Keyword::Flash);
        let own_main = self.state.active && self.state.phase.is_main();
        if matches!(reading.on_cast[..], [Effect::Counter { .. }, ..])
            && own_main
            && self.state.opponent.hand_size > 0
        {
            let reserve = Play {
                mana: card.cost().to_owned(),
                surplus: RESERVE,
                value: RESERVE,
                ..Play::default()
            };
            return Some(Candidate { card, via, plays: vec![reserve], is_reserve: true });
        }
        let mut plays = Vec::new();
        if via.is_some() || card.mana_value() as usize <= mana {
            plays = self.casts(card, reading, via.as_ref(), mana);
        }
        if via.is_none() && reading.alternative.is_some() {
            plays.extend(self.casts(card, reading, Some(&Via::Alternative), mana));
        }
        plays.retain(|play| {
            (play.surplus > 0.0 || play.burn > 0) && mana_value(&play.mana) as usize <= mana
        });
        (!plays.is_empty() && (is_instant || own_main)).then_some(Candidate {
            card,
            via,
            plays,
            is_reserve: false,
        })
    }

    pub fn purse<'m>(&self, mana: &'m Mana) -> Purse<'m> {
        let unopposed = self.battle.active == OWN && self.battle.stage == Stage::Attack;
        let unopposed = unopposed && self.battle.sides[ENEMY].iter().all(|enemy| enemy.tapped);
        let attack: i32 = self.battle.sides[OWN]
            .iter()
            .filter(|own| unopposed && own.can_attack())
            .map(|own| own.strength())
            .sum();
        Purse { mana, lands: self.lands as u32, lethal: (self.battle.life[ENEMY] - attack).max(1) }
    }
}

impl Purse<'_> {
    /// The worth of the best plan that begins with this play.
    pub fn best_plan(&self, first: &Play, others: &[&Candidate]) -> f32 {
        let mut tries = MOST_SETS_TRIED;
        self.extend(first.clone(), first.surplus < 0.0, others, &mut tries).max(first.value)
    }

    fn extend(&self, sum: Play, is_desperate: bool, others: &[&Candidate], tries: &mut u32) -> f32 {
        if sum.burn >= self.lethal {
            // The sooner the burn adds up, the less can go wrong.
            return 4.0 * WIN - 0.1 * mana_value(&sum.mana) as f32 - sum.lands as f32;
        }
        // A play that loses by itself is worth making with others only to win.
        let mut best = if is_desperate { f32::MIN } else { sum.value };
        for (index, candidate) in others.iter().enumerate() {
            for play in &candidate.plays {
                checkpoint();
                let (mana, lands) =
                    ([sum.mana.as_str(), &play.mana].concat(), sum.lands + play.lands);
                if *tries > 0 && lands <= self.lands && self.mana.covers(&mana) {
                    *tries -= 1;
                    let sum = Play {
                        mana,
                        lands,
                        value: sum.value + play.value,
                        burn: sum.burn + play.burn,
                        ..Play::default()
                    };
                    best = best.max(self.extend(
                        sum,
                        is_desperate || play.surplus <= 0.0,
                        &others[index + 1..],
                        tries,
                    ));
                }
            }
        }
        best
    }
}
