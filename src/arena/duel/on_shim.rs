//! A match on Phase, Argentum or Forge, with one engine process for each thread.

use anyhow::Result;

use super::report::Report;
use super::runner::Match;
use super::schedule::ScheduledGame;
use crate::arena::shim::{Controller, Deal, Ending, Launcher, Played, Shim};
use crate::daemon::pilot_name::ENGINES_OWN_AI;
use crate::daemon::{MadeDecision, PilotFactory, PilotOptions, RecordedPilot, Tally};

/// A's pilots, and B's unless B is the engine's own AI.
pub struct ShimPilots(Vec<PilotFactory>);

impl ShimPilots {
    pub fn named(a: &str, b: &str, options: &PilotOptions) -> Result<Self> {
        let mut factories = vec![PilotFactory::for_measurement(a, options)?];
        if a == b {
            factories.push(factories[0].for_other_side());
        } else if b != ENGINES_OWN_AI {
            factories.push(PilotFactory::for_measurement(b, options)?);
        }
        Ok(Self(factories))
    }
}

/// What one pilot did in one game.
pub struct SideOfGame {
    pub game: u64,
    /// 0 for A and 1 for B.
    pub side: usize,
    pub decisions: Vec<MadeDecision>,
    pub tally: Tally,
}

struct Worker {
    pilots: Vec<RecordedPilot>,
    shim: Shim,
}

/// `observe` is given the decisions of the first `observed_sides` pilots after each game.
pub fn play_on_shims(
    contest: &Match,
    launcher: &Launcher,
    ShimPilots(factories): &ShimPilots,
    observed_sides: usize,
    observe: impl Fn(SideOfGame) + Sync,
) -> Result<Report> {
    let name = |side| factories.get(side).map_or(ENGINES_OWN_AI, |of: &PilotFactory| &of.name);
    let start = || {
        let pilots = factories.iter().map(PilotFactory::make).collect::<Result<_>>()?;
        Ok(Worker { pilots, shim: Shim::start(launcher)? })
    };
    contest.play([name(0).into(), name(1).into()], start, |worker, game| {
        for pilot in worker.pilots.iter_mut().take(observed_sides) {
            pilot.decisions = Some(Vec::new());
        }
        let tallies = worker.play(contest, game)?;
        for (side, pilot) in worker.pilots.iter_mut().enumerate() {
            if let Some(decisions) = pilot.decisions.take() {
                observe(SideOfGame { game: game.number, side, decisions, tally: tallies[side] });
            }
        }
        Ok(tallies)
    })
}

impl Worker {
    /// Gives the tallies of A and B. A game that fails is unfinished, and the match goes on.
    fn play(&mut self, contest: &Match, game: &ScheduledGame) -> Result<[Tally; 2]> {
        for (side, pilot) in self.pilots.iter_mut().enumerate() {
            game.begin(pilot, side, contest.engine);
        }
        let slot_of_a = game.rotation.slot_of_a;
        let mut by_slot: Vec<_> = self.pilots.iter_mut().collect();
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
            host_limits: contest.is_of_corpus,
            ..Deal::duel(decks, opponent, game.seed)
        };
        let Played { ending, tallies } =
            self.shim.play(&deal, contest.options.objective, by_slot)?;
        if let Ending::Stuck(cause) = ending {
            tracing::warn!("the game with seed {} is unfinished: {cause:#}", game.seed);
        }
        Ok(match tallies[..] {
            [a] => {
                [a, Tally { wins: a.losses, losses: a.wins, draws: a.draws, ..Tally::default() }]
            }
            _ => [tallies[slot_of_a], tallies[1 - slot_of_a]],
        })
    }
}
