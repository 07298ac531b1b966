//! A match on the real Coworld host, which is started anew for each game.

use std::path::Path;
use std::time::Instant;

use anyhow::Result;

use super::report::Report;
use super::runner::Match;
use super::schedule::ScheduledGame;
use crate::arena::corpus::Corpus;
use crate::arena::host::{Host, HostedGame, Player};
use crate::daemon::pilot_name::{OUTSIDE_BOT, outside_bot_name, split_command};
use crate::daemon::seat::SeatedPilot;
use crate::daemon::{PilotFactory, PilotOptions, RecordedPilot};
use crate::engines::coworld;
use crate::protocol::Objective;

/// One side of the match. `P` is a pilot, or what makes one.
pub enum Entrant<P = PilotFactory> {
    Pilot(P),
    /// A command that takes the seat named by `COWORLD_PLAYER_WS_URL`.
    Bot(Vec<String>),
}

impl Entrant {
    pub fn named(name: &str, options: &PilotOptions) -> Result<Self> {
        match name.strip_prefix(OUTSIDE_BOT) {
            Some(command) => split_command(OUTSIDE_BOT, command).map(Self::Bot),
            None => PilotFactory::for_measurement(name, options).map(Self::Pilot),
        }
    }

    fn name(&self) -> String {
        match self {
            Self::Pilot(factory) => factory.name.clone(),
            Self::Bot(words) => outside_bot_name(&words.join(" ")),
        }
    }

    fn start(&self) -> Result<Entrant<RecordedPilot>> {
        match self {
            Self::Pilot(factory) => factory.make().map(Entrant::Pilot),
            Self::Bot(words) => Ok(Entrant::Bot(words.clone())),
        }
    }
}

impl Entrant<RecordedPilot> {
    fn take_seat(&mut self, game: &ScheduledGame, side: usize, objective: Objective) -> Player<'_> {
        match self {
            Self::Bot(words) => Player::Bot(words),
            Self::Pilot(pilot) => {
                game.begin(pilot, side, "coworld");
                let adapter = Box::new(coworld::Seat::new(objective, Instant::now()));
                Player::Pilot(Box::new(SeatedPilot::new(pilot, adapter)))
            }
        }
    }
}

/// A game that fails is unfinished, and the match goes on.
pub fn play_on_hosts(
    contest: &Match,
    program: &Path,
    corpus: &Corpus,
    entrants: &[Entrant; 2],
) -> Result<Report> {
    let objective = contest.options.objective;
    let start = || Ok([entrants[0].start()?, entrants[1].start()?]);
    contest.play(entrants.each_ref().map(Entrant::name), start, |[a, b], game| {
        let host = Host::start(program, corpus, game.rotation.decks, game.seed)?;
        let mut players = [a.take_seat(game, 0, objective), b.take_seat(game, 1, objective)];
        players.rotate_left(game.rotation.slot_of_a);
        let HostedGame { mut tallies, failure } = host.play(&mut players);
        if let Some(error) = failure {
            tracing::warn!("the game with seed {} is unfinished: {error:#}", game.seed);
        }
        tallies.rotate_left(game.rotation.slot_of_a);
        Ok(tallies)
    })
}
