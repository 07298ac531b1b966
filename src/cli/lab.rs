//! `deckpilot lab`: the jobs that `scripts/train` runs. They change with it, so they are hidden
//! from the help.

use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::{Args, ValueEnum, value_parser};
use rayon::prelude::*;
use serde_json::json;

use super::shared::Shared;
use crate::arena::goldfish::{Outcome, Report};
use crate::arena::known_cards::KnownCards;
use crate::daemon::bad_model;
use crate::goldfish::{Game, Setup, released};
use crate::lab::learning::Coach;
use crate::lab::lessons::{self, Method};
use crate::lab::self_play::{Plan, Session};
use crate::lab::tensors::{self, Tensors};
use crate::lab::{FIRST_TRAINING_SEED, keeps, layout, teacher, timing};
use crate::model::manifest::MulliganTurns;
use crate::model::released_features::goldfish::Featurizer;
use crate::model::{GeneralModel, GoldfishModel};
use crate::pilot::advisor;
use crate::protocol::Objective;
use crate::usage::usage;

#[derive(Args)]
pub struct Arguments {
    job: Job,
    /// The first seed
    #[arg(long, default_value_t = FIRST_TRAINING_SEED)]
    seed: u64,
    /// How many seeds
    #[arg(long, default_value_t = 1, value_parser = value_parser!(u64).range(1..))]
    games: u64,
    /// The safetensors file to write, or the folder that `self-play` shares
    #[arg(long)]
    out: Option<PathBuf>,
    /// For `self-play`: a JSON file that says which decks meet
    #[arg(long)]
    field: Option<PathBuf>,
    /// For `self-play`: leave this many of the first games to other processes
    #[arg(long, default_value_t = 0)]
    skip: usize,
    /// For `self-play`: play only this many of the games
    #[arg(long, default_value_t = usize::MAX, hide_default_value = true)]
    take: usize,
    /// A teacher's weights
    #[arg(long)]
    teacher: Option<PathBuf>,
    /// Reshuffles per option, or games per kept hand
    #[arg(long, default_value_t = 1, value_parser = value_parser!(u32).range(1..))]
    repeats: u32,
    /// For `teach`: the games that earlier jobs played
    #[arg(long, default_value_t = 0)]
    done: u64,
    /// For `teach`: the games that all jobs will have played
    #[arg(long, default_value_t = 1)]
    total: u64,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Job {
    /// Print the deck, its cards and the widths of the tensors
    Layout,
    /// Print the versions of a duel model
    DuelLayout,
    /// Train a teacher further
    Teach,
    /// Print the teacher's goldfish report
    RateTeacher,
    /// Positions labelled by `rules`
    Clone,
    /// Positions played by sampling the model, labelled with its logits
    Sample,
    /// Positions labelled by finishing the game after each option
    Rollouts,
    /// Positions labelled by the teacher
    Distil,
    /// Opening hands with their results
    Keeps,
    /// The tensors of the requests on standard input, for scripts/bench
    Featurize,
    /// Print the expected result of each mulligan, by the model's scorer
    MulliganTurns,
    /// Many duels at once, whose moves come on standard input
    SelfPlay,
    /// Time the search on the game logs on standard input, for scripts/bench-search
    TimeSearch,
}

pub fn run(arguments: &Arguments, shared: &Shared) -> Result<()> {
    rayon::ThreadPoolBuilder::new().num_threads(shared.threads()).build_global()?;
    let deck = shared.deck()?;
    if let Some((name, _)) = deck.entries().find(|(name, _)| !released::has(name)) {
        return Err(usage(format!(
            "a model of this kind does not know {name}, nor any card but those of Madness and \
             green Tron. `deckpilot train` takes any list, and --blanks makes the others dead"
        )));
    }
    let setup = Setup::new(&deck, true)?;
    let batch = shared.batch(arguments.seed, arguments.games)?;
    let seeds = batch.first_seed..batch.first_seed + batch.games;
    let cards = layout::taught_cards(&setup.deck);
    let featurizer = Featurizer::new(&cards);

    let given_model = shared
        .model
        .first()
        .map(|folder| GoldfishModel::open(folder).map_err(|error| bad_model(folder, &error)))
        .transpose()?;
    let open_teacher = |path| Coach::new(Some(&tensors::read_floats(path, "weights")?));
    let given_teacher = arguments.teacher.as_deref().map(open_teacher).transpose()?;
    let model = || given_model.as_ref().ok_or_else(|| usage("this job needs --model"));
    let teacher = || given_teacher.as_ref().ok_or_else(|| usage("this job needs --teacher"));
    let out = || arguments.out.as_deref().ok_or_else(|| usage("this job needs --out"));
    let featurizer = given_model.as_ref().map_or(&featurizer, |model| &model.featurizer);
    let record = |method| lessons::record(&setup, featurizer, method, seeds.clone())?.save(out()?);

    match arguments.job {
        Job::Layout => shared.report(&layout::goldfish(&deck, &cards, featurizer)),
        Job::DuelLayout => shared.report(&layout::duel()),
        Job::Teach => {
            let out = out()?;
            let share_done = |games| (arguments.done + games) as f32 / arguments.total as f32;
            let teacher = given_teacher.map_or_else(|| Coach::new(None), Ok)?;
            let mut tensors = Tensors::default();
            tensors.push_floats("weights", &teacher.practise(&setup, seeds, share_done)?.weights());
            tensors.save(out)
        }
        Job::RateTeacher => shared.report(&rate_teacher(teacher()?, &setup, seeds)),
        Job::Clone => record(Method::Clone),
        Job::Sample => record(Method::Sample(model()?)),
        Job::Rollouts => {
            record(Method::Rollouts { model: model()?, reshuffles: arguments.repeats })
        }
        Job::Distil => {
            record(Method::Distil { student: given_model.as_ref(), teacher: teacher()? })
        }
        Job::Keeps => {
            keeps::record(&setup, model()?, given_teacher.as_ref(), seeds, arguments.repeats)?
                .save(out()?)
        }
        Job::Featurize => lessons::featurize(featurizer, std::io::stdin().lock())?.save(out()?),
        Job::MulliganTurns => {
            let turns = |on_the_play| {
                keeps::scorer_mulligan_turns(
                    &Setup::new(&deck, on_the_play)?,
                    model()?,
                    seeds.clone(),
                )
            };
            shared.report(&json!(MulliganTurns { play: turns(true)?, draw: turns(false)? }))
        }
        Job::SelfPlay => self_play(arguments, out()?),
        Job::TimeSearch => {
            let searcher = advisor::searcher(GeneralModel::shipped(Objective::Duel)?, shared.think);
            shared.report(&timing::of_search(&searcher, std::io::stdin().lock())?)
        }
    }
}

fn self_play(arguments: &Arguments, folder: &Path) -> Result<()> {
    let field = arguments.field.as_deref().ok_or_else(|| usage("this job needs --field"))?;
    let plan = Plan::open(field)?;
    let known = KnownCards::read(None)?;
    let session = Session {
        plan: &plan,
        catalog: &known.catalog,
        names: known.texts.names().collect(),
        folder,
        first_seed: arguments.seed,
        games: arguments.games,
        skip: arguments.skip,
        take: arguments.take,
    };
    session.serve(std::io::stdin().lock(), std::io::stdout().lock())
}

fn rate_teacher(coach: &Coach, setup: &Setup, seeds: Range<u64>) -> Report {
    let play = |coach: &mut _, seed| Outcome {
        turn: teacher::play(coach, Game::new(setup, seed)),
        ..Outcome::default()
    };
    let outcomes: Vec<_> =
        seeds.clone().into_par_iter().map_init(|| coach.for_list(setup), play).collect();
    Report::new("builtin", setup.goal, seeds.start, setup.on_the_play, &outcomes, 0)
}
