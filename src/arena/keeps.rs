//! Whether to keep an opening hand, and what to put on the bottom.

use std::fmt;

use anyhow::{Context, Result};
use serde::Serialize;

use super::field::Field;
use super::goldfish::inexact_cards;
use super::inexact::InexactCards;
use super::statistics::Mean;
use crate::card_store::at_hand;
use crate::deck::Goal;
use crate::goldfish::goal_of;
use crate::pilot::advisor::Advisor;
use crate::pilot::opening_hand::{Hand, HandRating, PlayedHands};
use crate::usage::usage;

/// For the keep, and as many for the mulligan.
const GAMES: usize = 1000;
const LEAST_GAMES_PER_OPPONENT: usize = 4;
/// Against a goldfish, a hand of four cards is always kept.
const MOST_MULLIGANS: u32 = 3;

#[derive(Serialize)]
pub struct Report {
    hand: Vec<String>,
    keep: bool,
    /// If the hand is kept.
    bottom: Vec<String>,
    #[serde(flatten)]
    figures: Figures,
    /// Absent where a scorer gave the figures.
    #[serde(flatten)]
    sample: Option<Sample>,
    inexact_cards: InexactCards,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Figures {
    Turns { goal: Goal, keep_turn: f32, mull_turn: Option<f32> },
    Wins { keep_win: f64, mull_win: f64 },
}

#[derive(Serialize)]
struct Sample {
    games: usize,
    /// Half the width of the 95% interval of the difference between the two figures.
    ci95: f64,
}

pub fn against_a_goldfish(hand: &Hand, model: &dyn Advisor) -> Result<Report> {
    let (rating, sample) = match (model.as_goldfish(), model.as_searcher()) {
        (Some(model), _) => (hand.score(model)?, None),
        (_, searcher) => {
            let searcher = searcher.context("the model cannot rate a hand")?;
            let PlayedHands { kept, mulliganed } = hand.play(searcher, None, GAMES)?;
            let mean = |turns: &[f32]| Mean::of(turns.iter().copied().map(f64::from)).value as f32;
            let gains = kept.iter().zip(&mulliganed).map(|(kept, other)| f64::from(kept - other));
            let sample = Sample { games: kept.len(), ci95: Mean::of(gains).margin.unwrap_or(0.0) };
            let mull_turn = (hand.mulligans < MOST_MULLIGANS).then(|| mean(&mulliganed));
            let bottom = hand.bottom(searcher, None)?;
            (Some(HandRating { bottom, keep_turn: mean(&kept), mull_turn }), Some(sample))
        }
    };
    let HandRating { bottom, keep_turn, mull_turn } = rating
        .ok_or_else(|| usage(format!("the model {} has no mulligan scorer", model.name())))?;
    Ok(Report {
        hand: hand.cards.to_vec(),
        keep: mull_turn.is_none_or(|turn| keep_turn <= turn),
        bottom,
        figures: Figures::Turns { goal: goal_of(hand.deck), keep_turn, mull_turn },
        sample,
        inexact_cards: inexact_cards([hand.deck]),
    })
}

pub fn in_a_duel(hand: &Hand, model: &dyn Advisor, field: &Field) -> Result<Report> {
    let cannot = || usage(format!("the model {} gives no chance of winning", model.name()));
    let searcher = model.as_searcher().ok_or_else(cannot)?;
    let mut results = Vec::new();
    for (index, opponent) in field.opponents.iter().enumerate() {
        let games = ((GAMES as f64 * opponent.share) as usize).max(LEAST_GAMES_PER_OPPONENT);
        let PlayedHands { kept, mulliganed } = hand.play(searcher, Some(&opponent.deck), games)?;
        results.extend(kept.into_iter().zip(mulliganed).map(|(kept, other)| (index, kept, other)));
    }
    let mean = |of: fn(f32, f32) -> f32| {
        field.mean(results.iter().map(|&(index, kept, other)| (index, of(kept, other).into())))
    };
    let (keep_win, mull_win) = (mean(|kept, _| kept).value, mean(|_, other| other).value);
    let ci95 = mean(|kept, other| kept - other).margin.unwrap_or(0.0);
    let only = if let [only] = &field.opponents[..] { Some(&only.deck) } else { None };
    let decks = [hand.deck].into_iter().chain(field.opponents.iter().map(|it| &it.deck));
    Ok(Report {
        hand: hand.cards.to_vec(),
        keep: keep_win >= mull_win,
        bottom: hand.bottom(searcher, only)?,
        figures: Figures::Wins { keep_win, mull_win },
        sample: Some(Sample { games: results.len(), ci95 }),
        inexact_cards: InexactCards::of(decks, at_hand::catalog()),
    })
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "{}: {}", if self.keep { "Keep" } else { "Mulligan" }, self.hand.join(", "))?;
        if !self.bottom.is_empty() {
            let put = if self.keep { "Put" } else { "If you keep, put" };
            writeln!(out, "{put} on the bottom: {}", self.bottom.join(", "))?;
        }
        write!(out, "{}", self.inexact_cards)?;
        let margin = self.sample.as_ref().map_or(0.0, |sample| sample.ci95);
        let margin = match self.figures {
            Figures::Turns { goal, keep_turn, mull_turn } => {
                write!(out, "Expected {}: {keep_turn:.2} if you keep", goal.turn_name())?;
                mull_turn.iter().try_for_each(|turn| write!(out, ", {turn:.2} if you mulligan"))?;
                mull_turn.map(|_| format!("{margin:.2} turns"))
            }
            Figures::Wins { keep_win, mull_win } => {
                let [keep, mull, margin] = [keep_win, mull_win, margin].map(|it| 100.0 * it);
                write!(
                    out,
                    "Chance of winning: {keep:.1}% if you keep, {mull:.1}% if you mulligan"
                )?;
                Some(format!("{margin:.1} points"))
            }
        };
        self.sample.as_ref().zip(margin).map_or(Ok(()), |(Sample { games, .. }, margin)| {
            write!(
                out,
                "\nThe gap is ± {margin} (95% interval), from {games} simulated games each."
            )
        })
    }
}
