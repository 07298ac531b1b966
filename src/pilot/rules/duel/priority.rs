//! The options of a priority: which land, which spell, which ability, or none.

use super::plan::{Candidate, LETHAL};
use super::plays::Play;
use super::scene::Scene;
use super::{AVOID, MOST_OPTIONS_WEIGHED};
use crate::card_text::effects::Effect;
use crate::card_text::mana::Mana;
use crate::card_text::oracle::{CardFacts, mana_value, symbols};
use crate::card_text::reading::Reading;
use crate::pilot::deadline::checkpoint;
use crate::protocol::{Action, Card, Choice, Phase, Player, Via};

const LAND_FIRST: f32 = 500.0;

impl Scene<'_> {
    pub fn priorities(&self, options: &[Choice]) -> Vec<f32> {
        let lands = usize::from(options.iter().any(|option| option.action == Action::PlayLand));
        let candidates = self.candidates(self.mana.amount() + lands);
        // What it does is not counted until it has resolved.
        let own_play_is_pending =
            self.state.stack.last().is_some_and(|top| top.controller == Some(Player::Own));
        let value = |(index, option): (usize, &Choice)| match (&option.action, &option.card) {
            (Action::Pass, _) => {
                let reserves: Vec<_> =
                    candidates.iter().filter(|candidate| candidate.is_reserve).collect();
                self.purse(&self.mana).best_plan(&Play::default(), &reserves)
            }
            (Action::PlayLand, None) => LAND_FIRST,
            _ if index >= MOST_OPTIONS_WEIGHED || own_play_is_pending => AVOID,
            (Action::PlayLand, Some(land)) => {
                LAND_FIRST + self.land_priority(self.in_full(land), &candidates)
            }
            (Action::Cast, Some(card)) => {
                self.cast_priority(self.in_full(card), option, &candidates)
            }
            (Action::Activate, Some(card)) => {
                self.ability_priority(self.in_full(card), option, &candidates)
            }
            // Only mana that nothing else wants.
            (Action::Plot, _) if self.state.phase == Phase::Main2 => 0.05,
            _ => AVOID,
        };
        options.iter().enumerate().inspect(|_| checkpoint()).map(value).collect()
    }

    /// An option may name a card and leave the rest to the state.
    pub fn in_full<'c>(&'c self, card: &'c Card) -> &'c Card {
        let state = self.state;
        let mut known = [&state.hand, &state.battlefield, &state.graveyard, &state.exile]
            .into_iter()
            .flat_map(|zone| zone.iter().take(100));
        if card.type_line.is_some() {
            card
        } else {
            known.find(|other| card.refers_to(other)).unwrap_or(card)
        }
    }

    fn land_priority(&self, land: &Card, candidates: &[Candidate]) -> f32 {
        let enters_tapped = Reading::of(land).enters_tapped;
        let now = if enters_tapped { self.mana.clone() } else { self.mana.with(land) };
        let plan =
            self.purse(&now).best_plan(&Play::default(), &candidates.iter().collect::<Vec<_>>());
        let (before, later) = (self.mana_in_play(), self.mana_in_play().with(land));
        let missing = |mana: &Mana| {
            self.hand
                .iter()
                .map(|(card, _)| {
                    mana.missing_colors(card.cost()) as f32 / (1 + card.mana_value().min(9)) as f32
                })
                .sum::<f32>()
        };
        plan + missing(&before) - missing(&later)
            + 0.8 * f32::from(enters_tapped)
            + 0.02 * later.colors().count_ones() as f32
    }

    fn cast_priority(&self, card: &Card, option: &Choice, candidates: &[Candidate]) -> f32 {
        let reading = Reading::of(card);
        let zone = option.via.clone().filter(|via| *via != Via::Alternative);
        let itself = candidates
            .iter()
            .position(|candidate| candidate.card.is(&card.name) && candidate.via == zone);
        let others: Vec<_> = candidates
            .iter()
            .enumerate()
            .filter(|(index, _)| Some(*index) != itself)
            .map(|(_, other)| other)
            .collect();
        let plays = self.casts(card, &reading, option.via.as_ref(), self.mana.amount());
        let best = self.best_of(&plays, &others);
        if best < LETHAL && !self.is_time_for(card, &reading) {
            return AVOID;
        }
        // Within a plan: what triggers on spells, then cards drawn, then the hardest colours. X
        // takes what is left.
        let draws = reading.on_cast.iter().any(|effect| matches!(effect, Effect::Draw(_)));
        let colored =
            symbols(card.cost()).filter(|symbol| symbol.parse::<u32>().is_err()).count().min(5);
        let order = 0.02 * reading.lasting_lines.min(2) as f32
            + 0.01 * f32::from(draws)
            + 0.002 * colored as f32;
        let last = card.cost().contains("{X}") || plays.iter().any(|play| play.lands > 0);
        best + if last { -0.01 } else { order }
    }

    fn ability_priority(&self, card: &Card, option: &Choice, candidates: &[Candidate]) -> f32 {
        let reading = Reading::of(card);
        let described = option
            .text
            .as_ref()
            .map(|text| Reading::of(&card.clone().with_oracle_text(Some(text.clone()))));
        let numbered =
            option.value.and_then(|place| reading.abilities.get(usize::try_from(place).ok()?));
        let ability =
            described.as_ref().and_then(|described| described.abilities.first()).or(numbered);
        let Some(ability) = ability
            .or(reading.abilities.iter().find(|ability| !ability.makes_mana))
            .filter(|ability| !ability.makes_mana)
        else {
            return AVOID;
        };
        let play = self.activation(card, ability);
        let others: Vec<_> = candidates.iter().collect();
        // Tapping a source of mana costs its mana too.
        let play = Play {
            mana: play.mana
                + if ability.price.taps_itself && reading.makes_mana { "{1}" } else { "" },
            ..play
        };
        let best =
            if !self.mana.falls_short(&play.mana) { self.best_of(&[play], &others) } else { AVOID };
        let is_trick = matches!(ability.effects[..], [Effect::Pump { lasting: false, .. }]);
        let is_time = if is_trick {
            self.state.blocks_declared
        } else {
            self.is_time_for(card, &Reading::default())
        };
        // A free ability goes first, since it may bring a card to play.
        if best < LETHAL && !is_time {
            AVOID
        } else {
            best + if mana_value(&ability.price.mana) == 0 && !reading.makes_mana {
                0.1
            } else {
                -0.02
            }
        }
    }

    /// An engine may know of mana that we do not, so a play that it offers is always possible
    /// alone.
    pub fn best_of(&self, plays: &[Play], others: &[&Candidate]) -> f32 {
        let payable = plays
            .iter()
            .enumerate()
            .inspect(|_| checkpoint())
            .filter(|(index, play)| *index == 0 || self.mana.covers(&play.mana));
        payable
            .map(|(_, play)| self.purse(&self.mana).best_plan(play, others))
            .fold(AVOID, f32::max)
    }
}
