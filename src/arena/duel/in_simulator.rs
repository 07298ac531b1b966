//! A match in the built-in simulator. A pilot is given requests, just as on an engine.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result};
use deckpilot_cards::Fidelity;
use deckpilot_sim::{Asked, Cards, FaceId, Id, Outcome, Position, Settings, Table, limits};
use serde_json::{Value, json};

use super::caveats::limits_met;
use super::pilots::MatchPilots;
use super::report::Report;
use super::runner::Match;
use super::schedule::ScheduledGame;
use crate::arena::inexact::InexactCards;
use crate::arena::known_cards::KnownCards;
use crate::card_store::load_lists;
use crate::daemon::{RecordedPilot, Tally};
use crate::deck::Deck;
use crate::deck::unknown::UnknownCards;
use crate::pilot::Pilot;
use crate::protocol::Card;
use crate::usage::usage;

/// The two decks, ready to be dealt.
struct Pairing {
    cards: Cards,
    decks: [Vec<FaceId>; 2],
    /// A pilot has no other way to know the cards of a corpus before it draws them.
    deck_cards: [Arc<[Card]>; 2],
}

/// Both sides must be pilots.
pub fn play_in_simulator(
    contest: &Match,
    known: &KnownCards,
    pilots: &MatchPilots,
) -> Result<Report> {
    for (deck, name) in contest.decks.iter().zip(&contest.deck_names) {
        if deck.size() as usize > limits::DECK {
            let (size, most) = (deck.size(), limits::DECK);
            return Err(usage(format!(
                "{name} has {size} cards, and the simulator plays decks of up to {most}"
            )));
        }
        let is_known =
            |name: &str| known.catalog.describe(name, None).fidelity() != Fidelity::Unknown;
        UnknownCards::among(deck, is_known).check_none().with_context(|| name.clone())?;
    }
    let [first, second] = contest.decks.each_ref().map(Deck::names);
    let (cards, decks) = load_lists([&first, &second], &known.catalog, &known.texts);
    let deck_cards = decks.each_ref().map(|deck| {
        let by_name: BTreeMap<_, _> = deck.iter().map(|&face| (cards.name(face), face)).collect();
        by_name.into_values().map(|face| cards.printed(face)).collect()
    });
    let pairing = Pairing { cards, decks, deck_cards };
    let mut report =
        pilots.play(contest, || Ok(()), |(), pilots, game| pairing.play(contest, pilots, game))?;
    report.caveats.inexact_cards = InexactCards::of(&contest.decks, &known.catalog);
    Ok(report)
}

impl Pairing {
    /// Gives the tallies of A and B.
    fn play(
        &self,
        contest: &Match,
        pilots: &mut [RecordedPilot],
        game: &ScheduledGame,
    ) -> Result<[Tally; 2]> {
        let decks = game.rotation.decks.map(|index| &self.decks[index][..]);
        let settings = Settings { host_limits: contest.has_host_limits(), ..Settings::default() };
        let mut table = Table::deal(&self.cards, decks, game.seed, settings)?;
        // It also gives a side's seat, as there are two of each.
        let side_in = |seat: usize| seat ^ game.rotation.slot_of_a;
        while let Some(Asked { seat, mut request }) = table.asked() {
            request.objective = Some(contest.options.objective);
            request.deck_cards = Arc::clone(&self.deck_cards[game.rotation.decks[seat]]);
            table.answer(pilots[side_in(seat)].choose(&request).choice)?;
        }
        let limits = limits_met(table.position().overflow());
        let outcome = account(table.position());
        let tallies = [0, 1].map(|side| {
            let (pilot, slot) = (&mut pilots[side], side_in(side));
            if !limits.is_empty() {
                pilot.note("limits", &json!({"limits": limits}));
            }
            let events = table.untold_events(slot);
            pilot.note("game_end", &json!({"slot": slot, "outcome": outcome, "events": events}));
            let mut tally = Tally { fallbacks: pilot.fallbacks, ..Tally::default() };
            tally.count(slot, &outcome);
            tally
        });
        game.note_limits(limits);
        Ok(tallies)
    }
}

/// As a shim gives it.
pub fn account(end: &Position) -> Value {
    let winner = Id::PLAYERS.iter().position(|&id| end.outcome() == Some(Outcome::Won(id)));
    let lives = Id::PLAYERS.map(|player| end.life(player));
    json!({"winner_slot": winner, "turns": end.turn_number(), "final_life": lives})
}
