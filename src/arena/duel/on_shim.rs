//! A match on Phase, Argentum or Forge, with one engine process for each thread.

use anyhow::Result;

use super::pilots::MatchPilots;
use super::report::Report;
use super::runner::Match;
use super::schedule::ScheduledGame;
use crate::arena::shim::{Controller, Deal, Ending, Launcher, Played, Shim};
use crate::daemon::{RecordedPilot, Tally};

pub fn play_on_shims(contest: &Match, launcher: &Launcher, pilots: &MatchPilots) -> Result<Report> {
    let start = || Shim::start(launcher);
    pilots.play(contest, start, |shim, pilots, game| play(contest, shim, pilots, game))
}

/// Gives the tallies of A and B. A game that fails is unfinished, and the match goes on.
fn play(
    contest: &Match,
    shim: &mut Shim,
    pilots: &mut [RecordedPilot],
    game: &ScheduledGame,
) -> Result<[Tally; 2]> {
    let slot_of_a = game.rotation.slot_of_a;
    let mut by_slot: Vec<_> = pilots.iter_mut().collect();
    let mut decks = game.rotation.decks.map(|index| &contest.decks[index]);
    let opponent = if by_slot.len() == 2 {
        by_slot.rotate_left(slot_of_a);
        Controller::Pilot
    } else {
        // A lone pilot must have slot 0, so the decks change places instead.
        decks.rotate_left(slot_of_a);
        Controller::Engine
    };
    let deal = Deal {
        level: contest.options.level,
        host_limits: contest.has_host_limits(),
        ..Deal::duel(decks, opponent, game.seed)
    };
    let Played { ending, tallies } = shim.play(&deal, contest.options.objective, by_slot)?;
    if let Ending::Stuck(cause) = ending {
        tracing::warn!("the game with seed {} is unfinished: {cause:#}", game.seed);
    }
    Ok(match tallies[..] {
        [a] => [a, Tally { wins: a.losses, losses: a.wins, draws: a.draws, ..Tally::default() }],
        _ => [tallies[slot_of_a], tallies[1 - slot_of_a]],
    })
}
