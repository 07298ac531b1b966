//! `deckpilot mulligan`

use std::fmt;

use anyhow::Result;
use clap::Args;
use serde::Serialize;

use super::crew::Crew;
use super::lists::{Blanks, training_command, warn_if_far};
use super::{Shared, usage};
use crate::card_text::printed;
use crate::deck::{Deck, Goal};
use crate::goldfish_sim::SimDeck;
use crate::protocol::Objective;
use crate::scores::first_best;

const OPENING_HAND: usize = 7;

#[derive(Args)]
pub struct Arguments {
    /// The seven cards: names in any letter case, or the start of one, as separate arguments
    #[arg(required = true, value_name = "CARD")]
    cards: Vec<String>,
    /// Mulligans taken so far, and so the cards that go to the bottom
    #[arg(long, default_value_t = 0, value_name = "K", value_parser = clap::value_parser!(u32).range(..7))]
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
            "mulligan gives the winning turn against a goldfish, so it cannot take --objective duel",
        ));
    }
    let deck = shared.deck()?;
    let hand = hand(&arguments.cards, &deck)?;
    let (deck, crew) = (arguments.blanks.apply(&deck), Crew::new("policy", shared)?);
    let model = crew.roster().and_then(|roster| roster.model_for(Objective::Goldfish, &deck));
    let model = model.as_ref().and_then(|model| model.as_goldfish());
    let Some((model, scorer)) = model.and_then(|model| Some((model, model.scorer.as_ref()?)))
    else {
        SimDeck::new(&deck)?;
        let command = training_command(&deck, &shared.deck);
        return Err(usage(format!(
            "no mulligan scorer knows every card of this deck. To train one: {command}"
        )));
    };
    warn_if_far(&crew, &deck, &shared.deck);
    let known = &model.featurizer.known;
    let place = |name: &str| known.index(name).or(known.index(printed::BLANK.name));
    let mut start = model.featurizer.blank_keep();
    hand.iter().filter_map(|name| place(name)).for_each(|place| start.kept[place] += 1);
    let mut keeps = scorer.rate(&model.featurizer, &start, arguments.mulligans, !arguments.draw)?;
    let (best, keep_turn) = keeps.swap_remove(first_best(keeps.iter().map(|(_, turn)| -turn)));
    let mut least_worth_first = hand.clone();
    least_worth_first.sort_by_key(|name| printed::worth(name));
    let bottom = best.bottom.iter().enumerate().flat_map(|(index, &count)| {
        least_worth_first
            .iter()
            .filter(move |name| place(name) == Some(index))
            .take(count as usize)
            .cloned()
    });
    let mull_turn = scorer.mulligan_turn(arguments.mulligans, !arguments.draw);
    shared.report(&Report {
        goal: deck.goal(),
        hand,
        keep: mull_turn.is_none_or(|turn| keep_turn <= turn),
        bottom: bottom.collect(),
        keep_turn,
        mull_turn,
    })
}

fn hand(written: &[String], deck: &Deck) -> Result<Vec<String>> {
    if written.len() != OPENING_HAND {
        return Err(usage(format!(
            "give the {OPENING_HAND} cards as they were drawn, not {}. Quote a name that has spaces",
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
