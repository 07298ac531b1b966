//! `deckpilot mulligan`

use std::fmt;

use anyhow::Result;
use clap::{Args, value_parser};
use serde::Serialize;

use super::blanks::Blanks;
use super::shared::Shared;
use crate::daemon::{PilotFactory, model_fit};
use crate::deck::{Deck, Goal};
use crate::goldfish_sim::SimDeck;
use crate::pilot::opening_hand::{self, HandRating};
use crate::protocol::Objective;
use crate::usage::usage;

const OPENING_HAND: usize = 7;

#[derive(Args)]
pub struct Arguments {
    /// The seven cards: names in any letter case, or the start of one, as separate arguments
    #[arg(required = true, value_name = "CARD")]
    cards: Vec<String>,
    /// Mulligans taken so far, and so the cards that go to the bottom
    #[arg(long, default_value_t = 0, value_name = "K")]
    #[arg(value_parser = value_parser!(u32).range(..7))]
    mulligans: u32,
    /// Be on the draw, not on the play
    #[arg(long)]
    draw: bool,
    #[command(flatten)]
    blanks: Blanks,
}

#[derive(Serialize)]
struct Report {
    goal: Goal,
    hand: Vec<String>,
    keep: bool,
    /// If the hand is kept.
    bottom: Vec<String>,
    keep_turn: f32,
    /// `None` at four cards or fewer, which are always kept.
    mull_turn: Option<f32>,
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "{}: {}", if self.keep { "Keep" } else { "Mulligan" }, self.hand.join(", "))?;
        if !self.bottom.is_empty() {
            writeln!(
                out,
                "{} on the bottom: {}",
                if self.keep { "Put" } else { "If you keep, put" },
                self.bottom.join(", ")
            )?;
        }
        write!(out, "Expected {}: {:.2} if you keep", self.goal.turn_name(), self.keep_turn)?;
        self.mull_turn.map_or(Ok(()), |turn| write!(out, ", {turn:.2} if you mulligan"))
    }
}

pub fn run(arguments: &Arguments, shared: &Shared) -> Result<()> {
    if shared.objective == Some(Objective::Duel) {
        return Err(usage(
            "mulligan gives the winning turn against a goldfish, so it cannot take \
             --objective duel",
        ));
    }
    let deck = shared.deck()?;
    let hand = hand(&arguments.cards, &deck)?;
    let deck = arguments.blanks.apply(&deck);
    let pilots = PilotFactory::for_measurement("policy", &shared.pilot_options())?;
    let model = pilots.models().and_then(|models| models.model_for(Objective::Goldfish, &deck));
    let model = model.as_ref().and_then(|model| model.as_goldfish());
    let rate = |model| opening_hand::rate(model, &hand, arguments.mulligans, !arguments.draw);
    let Some(rating) = model.map(rate).transpose()?.flatten() else {
        // Training cannot help a list that the simulator does not play, so that error comes first.
        SimDeck::new(&deck)?;
        let command = model_fit::training_command(&deck, &shared.deck);
        return Err(usage(format!(
            "no mulligan scorer knows every card of this deck. To train one: {command}"
        )));
    };
    model_fit::warn_if_poor(&pilots, &deck, &shared.deck);
    let HandRating { bottom, keep_turn, mull_turn } = rating;
    let keep = mull_turn.is_none_or(|turn| keep_turn <= turn);
    shared.report(&Report { goal: deck.goal(), hand, keep, bottom, keep_turn, mull_turn })
}

fn hand(written: &[String], deck: &Deck) -> Result<Vec<String>> {
    if written.len() != OPENING_HAND {
        return Err(usage(format!(
            "give the {OPENING_HAND} cards as they were drawn, not {}. Quote a name that has \
             spaces",
            written.len()
        )));
    }
    let hand: Vec<&str> = written.iter().map(|card| find(card, deck)).collect::<Result<_>>()?;
    for (name, copies) in deck.entries() {
        let held = hand.iter().filter(|card| **card == name).count();
        if held > copies as usize {
            return Err(usage(format!("the hand has {held} {name}, and the deck only {copies}")));
        }
    }
    Ok(hand.into_iter().map(str::to_owned).collect())
}

/// By its whole name, by the start of it, or by the start of a later word, as in `bolt`.
fn find<'a>(written: &str, deck: &'a Deck) -> Result<&'a str> {
    let wanted = written.trim().trim_end_matches(',').to_lowercase().replace('’', "'");
    let names = || deck.entries().map(|(name, _)| name);
    let tests: [&dyn Fn(&str) -> bool; 3] =
        [&|name| name == wanted, &|name| name.starts_with(&wanted), &|name| {
            name.contains(&format!(" {wanted}"))
        }];
    let found =
        tests.map(|test| names().filter(|name| test(&name.to_lowercase())).collect::<Vec<_>>());
    match found.iter().find(|names| !names.is_empty()).map(Vec::as_slice) {
        Some([name]) => Ok(name),
        Some(several) => Err(usage(format!("`{written}` could be {}", several.join(" or ")))),
        None => {
            let nearest =
                names().min_by_key(|name| strsim::levenshtein(&name.to_lowercase(), &wanted));
            Err(usage(format!(
                "the deck has no `{written}`; the nearest is {}",
                nearest.unwrap_or_default()
            )))
        }
    }
}
