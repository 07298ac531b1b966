//! `deckpilot mulligan`

use anyhow::{Context, Result};
use clap::{Args, value_parser};
use deckpilot_cards::name_key;

use super::against::Against;
use super::blanks::Blanks;
use super::shared::Shared;
use crate::arena::keeps;
use crate::card_store::at_hand::closest;
use crate::daemon::{PilotFactory, model_fit};
use crate::deck::Deck;
use crate::goldfish::Setup;
use crate::pilot::opening_hand::Hand;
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
    against: Against,
    #[command(flatten)]
    blanks: Blanks,
}

pub fn run(arguments: &Arguments, shared: &Shared) -> Result<()> {
    let (objective, written) = (shared.objective.unwrap_or(Objective::Goldfish), shared.deck()?);
    let cards = hand(&arguments.cards, &written)?;
    let deck = match objective {
        Objective::Duel => arguments.blanks.apply_in_duels(written)?,
        Objective::Goldfish => arguments.blanks.apply(written)?,
    };
    Setup::new(&deck, true)?;
    let Arguments { mulligans, draw, .. } = *arguments;
    let hand = Hand { deck: &deck, cards: &cards, mulligans, on_the_play: !draw };
    let name = if shared.pilot == "general" { "general" } else { "policy" };
    let pilots = PilotFactory::for_measurement(name, &shared.pilot_options())?;
    let model = pilots.models().and_then(|models| models.model_for(objective, &deck));
    let model = model.context("no model plays this list")?;
    if objective == Objective::Duel {
        return shared.report(&keeps::in_a_duel(&hand, &*model, &arguments.against.field()?)?);
    }
    arguments.against.check_absent()?;
    model_fit::warn_if_poor(&pilots, &deck, &shared.deck);
    shared.report(&keeps::against_a_goldfish(&hand, &*model)?)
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
    let wanted = name_key(written.trim().trim_end_matches(','));
    let names = || deck.entries().map(|(name, _)| name);
    let tests: [&dyn Fn(&str) -> bool; 3] =
        [&|name| name == wanted, &|name| name.starts_with(&wanted), &|name| {
            name.contains(&format!(" {wanted}"))
        }];
    let found = tests.map(|test| names().filter(|name| test(&name_key(name))).collect::<Vec<_>>());
    match found.iter().find(|names| !names.is_empty()).map(Vec::as_slice) {
        Some([name]) => Ok(name),
        Some(several) => Err(usage(format!("`{written}` could be {}", several.join(" or ")))),
        None => {
            let keys: Vec<String> = names().map(name_key).collect();
            let nearest = closest(&wanted, keys.iter().map(String::as_str).zip(names()));
            let hint = nearest.map_or(String::new(), |name| format!("; the nearest is {name}"));
            Err(usage(format!("the deck has no `{written}`{hint}")))
        }
    }
}
