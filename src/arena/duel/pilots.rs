//! The pilots of a match that are seated in this process.

use anyhow::Result;

use super::report::Report;
use super::runner::Match;
use super::schedule::ScheduledGame;
use crate::daemon::pilot_name::ENGINES_OWN_AI;
use crate::daemon::{MadeDecision, PilotFactory, PilotOptions, RecordedPilot, Tally};

/// What one pilot did in one game.
pub struct SideOfGame {
    pub game: u64,
    /// 0 for A and 1 for B.
    pub side: usize,
    pub decisions: Vec<MadeDecision>,
    pub tally: Tally,
}

/// A's pilots, and B's unless B is the engine's own AI.
pub struct MatchPilots<'a> {
    factories: Vec<PilotFactory>,
    observed_sides: usize,
    observe: &'a (dyn Fn(SideOfGame) + Sync),
}

impl<'a> MatchPilots<'a> {
    pub fn named(a: &str, b: &str, options: &PilotOptions) -> Result<Self> {
        let mut factories = vec![PilotFactory::for_measurement(a, options)?];
        if a == b {
            factories.push(factories[0].for_other_side());
        } else if b != ENGINES_OWN_AI {
            factories.push(PilotFactory::for_measurement(b, options)?);
        }
        Ok(Self { factories, observed_sides: 0, observe: &drop })
    }

    /// `observe` is given the decisions of the first `observed_sides` pilots after each game.
    pub fn observed(self, observed_sides: usize, observe: &'a (dyn Fn(SideOfGame) + Sync)) -> Self {
        Self { observed_sides, observe, ..self }
    }

    /// Each thread starts a site of its own, such as an engine. `play` gets A's pilot first, with
    /// its log begun, and gives the tallies of A and B.
    pub(super) fn play<Site>(
        &self,
        contest: &Match,
        start_site: impl Fn() -> Result<Site> + Sync,
        play: impl Fn(&mut Site, &mut [RecordedPilot], &ScheduledGame) -> Result<[Tally; 2]> + Sync,
    ) -> Result<Report> {
        let name = |side: usize| self.factories.get(side).map_or(ENGINES_OWN_AI, |of| &of.name);
        let start = || {
            let pilots = self.factories.iter().map(PilotFactory::make);
            Ok((pilots.collect::<Result<Vec<_>>>()?, start_site()?))
        };
        contest.play([name(0).into(), name(1).into()], start, |(pilots, site), game| {
            for (side, pilot) in pilots.iter_mut().enumerate() {
                pilot.decisions = (side < self.observed_sides).then(Vec::new);
                game.begin(pilot, side, contest.engine);
            }
            let tallies = play(site, pilots, game)?;
            for (side, pilot) in pilots.iter_mut().enumerate() {
                if let Some(decisions) = pilot.decisions.take() {
                    let tally = tallies[side];
                    (self.observe)(SideOfGame { game: game.number, side, decisions, tally });
                }
            }
            Ok(tallies)
        })
    }
}
