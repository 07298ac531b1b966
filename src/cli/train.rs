//! `deckpilot train`

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::{Args, value_parser};
use serde::Serialize;

use super::against::Against;
use super::blanks::Blanks;
use super::shared::{MOST_SCHEDULED_GAMES, Shared};
use crate::arena::compare::{Contender, in_duels, in_speed};
use crate::arena::inexact::InexactCards;
use crate::arena::{self, Pace};
use crate::card_store::at_hand;
use crate::daemon::PilotFactory;
use crate::deck::{Deck, Goal};
use crate::goldfish::{Setup, goal_of};
use crate::lab::learning::{Progress, Recipe, Run, Settings};
use crate::lab::self_play::{Field, Plan};
use crate::protocol::Objective;
use crate::transport::signals;
use crate::usage::usage;

const FIRST_MEASURED_SEED: u64 = 10_000;
const MEASURED_GAMES: u64 = 4000;
const TIME_TO_MEASURE: Duration = Duration::from_secs(60);

#[derive(Args)]
pub struct Arguments {
    /// The model folder to write. The same command goes on from it
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// How long to train in all; a larger number extends a run
    #[arg(long, default_value_t = 4.0, value_parser = above_zero)]
    minutes: f64,
    #[command(flatten)]
    against: Against,
    /// In place of --deck: a JSON file that says which decks meet, for a model of any deck
    #[arg(long, value_name = "FILE", conflicts_with_all = ["against", "games"])]
    field: Option<PathBuf>,
    /// Begin with random weights, in place of those of --model or of the shipped model
    #[arg(long)]
    fresh: bool,
    /// The first learning rate, which falls to nothing [default: for a goldfish 0.002, or 0.004
    /// with --fresh; for duels 0.0003, or 0.001]
    #[arg(long, value_parser = above_zero)]
    rate: Option<f64>,
    /// Which games are played, from 0 to 999999
    #[arg(long, default_value_t = 0, value_parser = value_parser!(u32).range(..1_000_000))]
    seed: u32,
    /// How many games measure the new model against the general one; 0 skips that [default: a
    /// minute's, up to 4000]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(..=MOST_SCHEDULED_GAMES))]
    games: Option<u64>,
    #[command(flatten)]
    blanks: Blanks,
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    progress: Progress,
    /// The new model is the first, and the general one the second.
    comparison: Option<Comparison>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Comparison {
    InSpeed(in_speed::Comparison),
    InDuels(in_duels::Comparison),
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "Trained on {}.", self.progress)?;
        match &self.comparison {
            Some(Comparison::InSpeed(comparison)) => write!(out, "\n{comparison}"),
            Some(Comparison::InDuels(comparison)) => write!(out, "\n{comparison}"),
            None => Ok(()),
        }
    }
}

fn above_zero(text: &str) -> Result<f64, String> {
    let number = text.parse().ok().filter(|it: &f64| *it > 0.0 && it.is_finite());
    number.ok_or_else(|| "expected a number above 0".into())
}

pub fn run(arguments: &Arguments, shared: &Shared) -> Result<()> {
    rayon::ThreadPoolBuilder::new().num_threads(shared.threads()).build_global()?;
    let (plan, opponents) = plan(arguments, shared)?;
    let recipe = Recipe::of(plan.objective);
    let usual_rate = if arguments.fresh { recipe.fresh_rate } else { recipe.sharpening_rate };
    let settings = Settings {
        out: &arguments.out,
        minutes: arguments.minutes,
        rate: arguments.rate.map_or(usual_rate, |rate| rate as f32),
        seed: arguments.seed,
        is_fresh: arguments.fresh,
    };
    let run = Run::open(settings, &plan, shared.model.first().map(PathBuf::as_path))?;
    let names = at_hand::texts().names().collect();
    let field = Field::load(&plan, at_hand::catalog(), names, run.first_seed())?;
    match &plan.deck {
        Some(deck) => {
            let caveats = InexactCards::of([deck], at_hand::catalog()).to_string();
            caveats.lines().for_each(|line| tracing::warn!("{line}"));
            tracing::info!("training for {} minutes; Ctrl-C stops and saves", arguments.minutes);
        }
        None => tracing::info!("{} cards, and decks: {:?}", field.cards(), field.list_counts()),
    }
    signals::listen_for_stop().context("cannot listen for signals")?;
    let progress = run.train(&field)?;
    let is_measured = !signals::is_stopping() && arguments.games != Some(0);
    let measure = |deck| measure(deck, opponents.as_ref(), arguments, shared);
    let comparison = plan.deck.as_ref().filter(|_| is_measured).map(measure).transpose()?;
    shared.report(&Report { progress, comparison })
}

/// With the opponents of a list that is trained for duels.
fn plan(arguments: &Arguments, shared: &Shared) -> Result<(Plan, Option<arena::field::Field>)> {
    match (&arguments.field, shared.objective) {
        (Some(_), _) if shared.is_deck_named => Err(usage("give --deck or --field, not both")),
        (Some(file), objective) => {
            let mut plan = Plan::open(file)?;
            plan.objective = objective.unwrap_or(Objective::Duel);
            Ok((plan, None))
        }
        (None, Some(Objective::Duel)) => {
            let deck = arguments.blanks.apply_in_duels(shared.deck()?)?;
            let field = arguments.against.field()?;
            let plan = Plan::for_list(&deck, field.opponents.iter().map(|it| (&it.deck, it.share)));
            Ok((plan, Some(field)))
        }
        (None, _) => {
            arguments.against.check_absent()?;
            let deck = arguments.blanks.apply(shared.deck()?)?;
            Setup::new(&deck, true)?;
            Ok((Plan::for_list(&deck, std::iter::empty()), None))
        }
    }
}

fn measure(
    deck: &Deck,
    opponents: Option<&arena::field::Field>,
    arguments: &Arguments,
    shared: &Shared,
) -> Result<Comparison> {
    tracing::info!("measuring the new model against the general one");
    let batch = shared.batch(FIRST_MEASURED_SEED, arguments.games.unwrap_or(MEASURED_GAMES))?;
    let pace = if arguments.games.is_some() { Pace::Told } else { Pace::Within(TIME_TO_MEASURE) };
    let (name, new) =
        (arguments.out.to_string_lossy(), format!("model:{}", arguments.out.display()));
    Ok(if let Some(field) = opponents {
        let pilots = [shared.quick_pilots(&new)?, shared.quick_pilots("general")?];
        let sides = sides(deck, [&name, "the general model"], &pilots);
        let opponents = shared.pilots_of_the_field()?;
        Comparison::InDuels(in_duels::compare(sides, field, &opponents, batch, pace)?)
    } else {
        // The general model plays only for the win.
        let (old, old_name) = match goal_of(deck) {
            Goal::Kill => ("general", "the general model"),
            Goal::Tron => ("policy", "the Tron model"),
        };
        let load = |name| PilotFactory::for_measurement(name, &shared.pilot_options());
        let pilots = [load(&new)?, load(old)?];
        Comparison::InSpeed(in_speed::compare(
            sides(deck, [&name, old_name], &pilots),
            true,
            batch,
            pace,
        )?)
    })
}

fn sides<'a>(
    deck: &'a Deck,
    names: [&'a str; 2],
    pilots: &'a [PilotFactory; 2],
) -> [Contender<'a>; 2] {
    [0, 1].map(|side| Contender { name: names[side], deck, pilots: &pilots[side] })
}
