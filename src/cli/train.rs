//! `deckpilot train`

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Args, value_parser};

use super::shared::Shared;
use crate::arena::known_cards::KnownCards;
use crate::lab::learning::{Run, Settings};
use crate::lab::self_play::{Field, Plan};
use crate::transport::signals;

/// From random weights, and from trained ones, which a high rate would undo.
const FRESH_RATE: f32 = 1e-3;
const SHARPENING_RATE: f32 = 2e-4;

#[derive(Args)]
pub struct Arguments {
    /// A JSON file that says which decks meet
    #[arg(long, value_name = "FILE")]
    field: PathBuf,
    /// The model folder to write. The same command goes on from it
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// How long to train in all; a larger number extends a run
    #[arg(long, default_value_t = 10.0, value_parser = above_zero)]
    minutes: f64,
    /// Begin with random weights, in place of those of --model or of the shipped model
    #[arg(long)]
    fresh: bool,
    /// The first learning rate, which falls to nothing [default: 0.0002, or 0.001 with --fresh]
    #[arg(long, value_parser = above_zero)]
    rate: Option<f64>,
    /// Which games are played, from 0 to 999999
    #[arg(long, default_value_t = 0, value_parser = value_parser!(u32).range(..1_000_000))]
    seed: u32,
}

fn above_zero(text: &str) -> Result<f64, String> {
    let number = text.parse().ok().filter(|it: &f64| *it > 0.0 && it.is_finite());
    number.ok_or_else(|| "expected a number above 0".into())
}

pub fn run(arguments: &Arguments, shared: &Shared) -> Result<()> {
    rayon::ThreadPoolBuilder::new().num_threads(shared.threads()).build_global()?;
    let plan = Plan::open(&arguments.field)?;
    let usual_rate = if arguments.fresh { FRESH_RATE } else { SHARPENING_RATE };
    let settings = Settings {
        out: &arguments.out,
        minutes: arguments.minutes,
        rate: arguments.rate.map_or(usual_rate, |rate| rate as f32),
        seed: arguments.seed,
        is_fresh: arguments.fresh,
    };
    let run = Run::open(settings, shared.model.first().map(PathBuf::as_path))?;
    let known = KnownCards::read(None)?;
    let names = known.texts.names().collect();
    let field = Field::load(&plan, &known.catalog, names, run.first_seed())?;
    tracing::info!("self-play with {} cards, and decks: {:?}", field.cards(), field.list_counts());
    signals::listen_for_stop().context("cannot listen for signals")?;
    shared.report(&run.train(&field)?)
}
