//! `deckpilot compare`

use std::fmt;

use anyhow::{Context, Result};
use clap::Args;
use serde::Serialize;

use super::crew::Crew;
use super::lists::{Blanks, warn_if_far};
use super::{Shared, seeds, usage};
use crate::arena::goldfish::play_in_simulator;
use crate::arena::parallel::play_games;
use crate::arena::statistics::mean_and_margin;
use crate::deck::Deck;
use crate::goldfish_sim::{Setup, SimDeck};
use crate::protocol::Objective;

#[derive(Args)]
pub struct Arguments {
    /// A shipped deck, or a deck list
    first: String,
    /// The one to compare it with
    second: String,
    /// How many games to play with each list
    #[arg(long, default_value_t = 2000, value_name = "N", value_parser = clap::value_parser!(u64).range(2..))]
    games: u64,
    /// Game i uses seed S + i
    #[arg(long, default_value_t = 10_000, value_name = "S")]
    seed: u64,
    /// Be on the draw, not on the play
    #[arg(long)]
    draw: bool,
    #[command(flatten)]
    blanks: Blanks,
}

#[derive(Serialize)]
struct Report {
    decks: [String; 2],
    games: u64,
    seed: u64,
    mean_turns: [f64; 2],
    /// The first's mean turn minus the second's.
    difference: f64,
    /// Half the width of its 95% interval.
    ci95: f64,
    /// What that would be with unrelated shuffles.
    unpaired_ci95: f64,
    /// `first` or `second`, if the interval leaves out 0.
    faster: Option<&'static str>,
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { decks, games, seed, mean_turns, difference, ci95, .. } = self;
        match self.faster {
            Some(_) => writeln!(
                out,
                "{} is faster, by {:.3} ± {ci95:.3} turns (95% interval)",
                decks[usize::from(*difference > 0.0)],
                difference.abs()
            )?,
            None if *ci95 == 0.0 => {
                writeln!(out, "No difference: every game ended on the same turn with both lists")?
            }
            None => writeln!(
                out,
                "Cannot tell yet: the difference is {difference:.3} ± {ci95:.3} turns (95% interval). Four times the --games halves the interval"
            )?,
        }
        decks
            .iter()
            .zip(mean_turns)
            .try_for_each(|(deck, mean)| writeln!(out, "  {mean:.3}  {deck}"))?;
        write!(
            out,
            "Games: {games} with each list, on paired shuffles from seed {seed}. Engine: builtin."
        )
    }
}

pub fn run(arguments: &Arguments, shared: &Shared) -> Result<()> {
    if shared.objective == Some(Objective::Duel) {
        return Err(usage(
            "compare goldfishes both lists, so it cannot take --objective duel: use match",
        ));
    }
    let (Arguments { first, second, games, draw, .. }, seed) =
        (arguments, seeds(arguments.seed, arguments.games)?.start);
    let crew = Crew::new(&shared.pilot, shared)?;
    let open = |list: &String| -> Result<SimDeck> {
        let deck = arguments.blanks.apply(&Deck::open(list)?);
        warn_if_far(&crew, &deck, list);
        Ok(SimDeck::new(&deck)?)
    };
    let setups = Setup::paired(
        [open(first).context(first.clone())?, open(second).context(second.clone())?],
        !draw,
    )?;
    let play = |pilot: &mut _, game| {
        Ok(setups
            .each_ref()
            .map(|setup| f64::from(play_in_simulator(setup, pilot, seed + game).turn)))
    };
    let turns = play_games(*games, shared.threads(), || crew.hire(), play)?;
    let measure = |of: fn(&[f64; 2]) -> f64| {
        let (mean, margin) = mean_and_margin(&turns.iter().map(of).collect::<Vec<_>>());
        (mean, margin.unwrap_or_default())
    };
    let ((difference, ci95), one, other) =
        (measure(|[one, other]| one - other), measure(|pair| pair[0]), measure(|pair| pair[1]));
    shared.report(&Report {
        decks: [first.clone(), second.clone()],
        games: *games,
        seed,
        mean_turns: [one.0, other.0],
        difference,
        ci95,
        unpaired_ci95: one.1.hypot(other.1),
        faster: (difference.abs() > ci95).then_some(if difference < 0.0 {
            "first"
        } else {
            "second"
        }),
    })
}
