//! Plays duels on an engine, and holds the two-player simulator to each of their decisions.

mod random_decks;
mod report;

use std::collections::BTreeSet;

use anyhow::Result;
use deckpilot_sim::compare::{self, Decided, Record};

pub use self::random_decks::RandomDecks;
use self::report::ComparedGame;
pub use self::report::Report;
use crate::arena::known_cards::KnownCards;
use crate::arena::parallel::Batch;
use crate::arena::shim::{Controller, Deal, Ending, Engine, Launcher, Played, Shim};
use crate::daemon::{MadeDecision, PilotFactory, RecordedPilot};
use crate::deck::Deck;
use crate::protocol::Objective;

pub enum Decks<'a> {
    Named([Deck; 2]),
    Random(RandomDecks<'a>),
}

pub struct Trial<'a> {
    pub launcher: &'a Launcher,
    pub known: &'a KnownCards,
    pub decks: Decks<'a>,
}

struct Worker {
    /// By slot.
    pilots: Vec<RecordedPilot>,
    shim: Shim,
}

impl Trial<'_> {
    /// A game depends on its seed alone, so one game from that seed plays it again.
    pub fn run(&self, pilots: &PilotFactory, batch: Batch) -> Result<Report> {
        let engine = self.launcher.engine;
        // Argentum's shim seats one pilot, against its own AI.
        let seats = if engine == Engine::Argentum { 1 } else { 2 };
        let factories = [pilots.clone(), pilots.for_other_side()];
        let start = || {
            let pilots = factories[..seats].iter().map(PilotFactory::make);
            Ok(Worker { pilots: pilots.collect::<Result<_>>()?, shim: Shim::start(self.launcher)? })
        };
        let games = batch.play_games(start, |worker, game| {
            self.play_and_compare(worker, batch.first_seed + game)
        })?;
        Ok(Report::new(engine.key(), &pilots.name, batch.first_seed, games))
    }

    fn play_and_compare(&self, worker: &mut Worker, seed: u64) -> Result<ComparedGame> {
        let Worker { pilots, shim } = worker;
        let decks = self.decks_of(seed, shim)?;
        for (pilot, side) in pilots.iter_mut().zip(["a", "b"]) {
            pilot.begin(&format!("verify-{seed}-{side}"), shim.engine().key(), Some(seed));
            pilot.decisions = Some(Vec::new());
        }
        let opponent = if pilots.len() == 2 { Controller::Pilot } else { Controller::Engine };
        let deal = Deal::duel(decks.each_ref(), opponent, seed);
        let Played { ending, .. } =
            shim.play(&deal, Objective::Duel, pilots.iter_mut().collect())?;
        let winner = match &ending {
            Ending::Finished(outcome) => outcome["winner_slot"].as_u64().map(|slot| slot as usize),
            Ending::Stuck(cause) => {
                tracing::warn!("the game with seed {seed} is unfinished: {cause:#}");
                None
            }
            Ending::Skipped => None,
        };
        let decks = decks.map(|deck| deck.counts().clone());
        let record = Record { decks, decisions: in_order_of_play(pilots), winner };
        let found = compare::game(&self.known.catalog, &record);
        let is_finished = matches!(ending, Ending::Finished(_));
        Ok(ComparedGame::new(seed, is_finished, &record, found))
    }

    /// By slot.
    fn decks_of(&self, seed: u64, shim: &mut Shim) -> Result<[Deck; 2]> {
        let random = match &self.decks {
            Decks::Named([first, second]) if seed % 2 == 1 => {
                return Ok([second.clone(), first.clone()]);
            }
            Decks::Named(decks) => return Ok(decks.clone()),
            Decks::Random(random) => random,
        };
        let mut left_out = BTreeSet::new();
        loop {
            let decks = random.draw(seed, &left_out)?;
            let names = decks.iter().flat_map(Deck::entries).map(|(name, _)| name);
            let texts = names.filter_map(|name| Some((name, self.known.texts.find(name)?)));
            let deal = Deal::duel(decks.each_ref(), Controller::Pilot, seed);
            let unknown = shim.unknown_cards(Deal { cards: Some(texts.collect()), ..deal })?;
            let left_out_before = left_out.len();
            left_out.extend(unknown);
            // A basic land that the engine lacks stays, and the deal then says so.
            if left_out.len() == left_out_before {
                return Ok(decks);
            }
        }
    }
}

fn in_order_of_play(pilots: &mut [RecordedPilot]) -> Vec<Decided> {
    let mut decisions = Vec::new();
    for (seat, pilot) in pilots.iter_mut().enumerate() {
        let made = pilot.decisions.take().into_iter().flatten();
        decisions.extend(made.map(|MadeDecision { request, choice }| Decided {
            seat,
            request,
            choice,
        }));
    }
    decisions.sort_by_key(|decided| decided.request.sequence);
    decisions
}
