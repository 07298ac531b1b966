//! `deckpilot play`

use std::fmt;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use clap::{Args, Subcommand, ValueEnum};
use serde::Serialize;

use super::engine_paths::{ForgePath, PhasePath};
use super::shared::{Shared, seconds};
use crate::arena::shim::{self, Controller, Deal, Ending, Launcher, Shim};
use crate::daemon::Tally;
use crate::daemon::hosted::{self, Reconnecting};
use crate::daemon::log::unix_ms;
use crate::daemon::seat::SeatedPilot;
use crate::deck::Deck;
use crate::engines::argentum::{Booking, Company};
use crate::engines::{Adapter, argentum, coworld};
use crate::protocol::Objective;
use crate::transport::Address;
use crate::usage::usage;

#[derive(Subcommand)]
pub enum Engine {
    /// Play a match on a Coworld MTG host, with the deck that it deals
    Coworld {
        /// The seat's ws:// or wss:// URL, with its slot and token
        #[arg(long, env = "COWORLD_PLAYER_WS_URL", hide_env_values = true)]
        url: Option<String>,
        #[command(flatten)]
        patience: Patience,
    },
    /// Play a game on an Argentum game server, against its AI or a person
    Argentum(ArgentumArguments),
    /// Play a game on Forge, against its AI or a goldfish
    Forge {
        #[command(flatten)]
        game: LocalGame,
        #[command(flatten)]
        path: ForgePath,
    },
    /// Play a game on Phase, against its AI or a goldfish
    Phase {
        #[command(flatten)]
        game: LocalGame,
        #[command(flatten)]
        path: PhasePath,
    },
}

#[derive(Args)]
pub struct Patience {
    /// How long to keep trying to connect, at the start and after a lost connection
    #[arg(long, default_value = "60", value_name = "SECONDS", value_parser = seconds)]
    connect_timeout: Duration,
}

#[derive(Args)]
pub struct ArgentumArguments {
    /// The server's WebSocket, such as ws://127.0.0.1:8080/game
    #[arg(long)]
    url: String,
    /// Make a lobby, print its code, and wait for somebody to join
    #[arg(long, group = "company")]
    invite: bool,
    /// Join the lobby with this code
    #[arg(long, group = "company", value_name = "CODE")]
    join: Option<String>,
    /// The AI's deck [default: the server picks one]
    #[arg(long, group = "company", value_name = "NAME|FILE")]
    opponent_deck: Option<String>,
    /// The name that the opponent sees
    #[arg(long, default_value = "deckpilot")]
    name: String,
    #[command(flatten)]
    patience: Patience,
}

#[derive(Args)]
pub struct LocalGame {
    /// Whom to play
    #[arg(long, value_enum, default_value_t = Opponent::Ai)]
    opponent: Opponent,
    /// The opponent's deck [default: the same deck for the AI, and Islands for a goldfish]
    #[arg(long, value_name = "NAME|FILE")]
    opponent_deck: Option<String>,
    /// Decides the shuffles and who starts [default: a random one]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// How well the engine's AI plays, such as Hard on Phase
    #[arg(long)]
    level: Option<String>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Opponent {
    /// The engine's own AI
    Ai,
    /// A player who does nothing; the objective is then goldfish unless another is given
    Goldfish,
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    tally: Tally,
    /// A Coworld host's match score: ours, then the opponent's.
    scores: Option<[f64; 2]>,
    /// Of both players, in the last game.
    turns: Option<u64>,
    seed: Option<u64>,
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Tally { wins, losses, draws, rejected, timeouts, fallbacks, .. } = self.tally;
        if let Some([own, other]) = self.scores {
            writeln!(
                out,
                "The match is over, {own} to {other}: {wins} won, {losses} lost, {draws} drawn"
            )?;
        } else {
            let result = if wins > 0 {
                "won"
            } else if losses > 0 {
                "lost"
            } else {
                "drawn"
            };
            let turns = self
                .turns
                .map_or(String::new(), |turns| format!(", after {turns} turns of both players"));
            let seed = self.seed.map_or(String::new(), |seed| format!(" Seed: {seed}."));
            writeln!(out, "The game is {result}{turns}.{seed}")?;
        }
        write!(out, "Rejected actions: {rejected}. Timeouts: {timeouts}. Fallbacks: {fallbacks}.")?;
        match self.tally.unknown_prompts {
            0 => Ok(()),
            unknown => write!(out, " Unknown prompts: {unknown}."),
        }
    }
}

pub fn run(engine: &Engine, shared: &Shared) -> Result<()> {
    let objective = shared.objective.unwrap_or(Objective::Duel);
    let report = match engine {
        Engine::Coworld { url, patience } => {
            let url = url
                .as_deref()
                .ok_or_else(|| usage("give the seat's URL with --url or COWORLD_PLAYER_WS_URL"))?;
            play_hosted(
                "coworld",
                url,
                Box::new(coworld::Seat::new(objective, Instant::now())),
                patience,
                shared,
            )?
        }
        Engine::Argentum(arguments) => {
            let company = match &arguments.join {
                Some(code) => Company::Host(code.trim().to_owned()),
                None if arguments.invite => Company::Guest,
                None => {
                    Company::Ai(arguments.opponent_deck.as_deref().map(Deck::open).transpose()?)
                }
            };
            let booking = Booking { name: arguments.name.clone(), company };
            let seat =
                argentum::Seat::new(objective, &shared.deck()?, Some(booking), Instant::now());
            play_hosted("argentum", &arguments.url, Box::new(seat), &arguments.patience, shared)?
        }
        Engine::Forge { game, path } => {
            play_locally(shim::Engine::Forge, |_| path.launcher(), game, shared)?
        }
        Engine::Phase { game, path } => {
            play_locally(shim::Engine::Phase, |decks| path.launcher(None, decks), game, shared)?
        }
    };
    shared.report(&report)
}

fn play_hosted(
    engine: &str,
    url: &str,
    seat: Box<dyn Adapter>,
    patience: &Patience,
    shared: &Shared,
) -> Result<Report> {
    let mut address =
        Address::parse(url).map_err(|error| usage(format!("the seat's URL: {error}")))?;
    if engine == "argentum" {
        address.default_path("/game");
    } else {
        address.default_query(coworld::FULL_STATES.into());
    }
    let mut pilot = shared.serving_pilots()?.make()?;
    pilot.begin(&format!("{engine}-{}", unix_ms()), engine, None);
    tracing::info!("taking a seat at {address}");
    let mut seated = SeatedPilot::new(&mut pilot, seat);
    hosted::play_match(
        &address,
        &mut seated,
        &Reconnecting { patience: patience.connect_timeout, given_up: None },
    )?;
    let turns = seated.outcome.as_ref().and_then(|outcome| outcome["turns"].as_u64());
    Ok(Report { tally: seated.tally(), scores: seated.scores, turns, seed: None })
}

fn play_locally(
    engine: shim::Engine,
    launcher: impl FnOnce(&[&Deck]) -> Result<Launcher>,
    arguments: &LocalGame,
    shared: &Shared,
) -> Result<Report> {
    let level = arguments.level.as_deref().map(|typed| engine.level(typed)).transpose()?;
    let deck = shared.deck()?;
    let named = arguments.opponent_deck.as_deref().map(Deck::open).transpose()?;
    let against_ai = arguments.opponent == Opponent::Ai;
    if level.is_some() && !against_ai {
        return Err(usage("--level is for the engine's AI, and the opponent is a goldfish"));
    }
    let controller = if against_ai { Controller::Engine } else { Controller::Goldfish };
    let usual_deck = if against_ai { &deck } else { Deck::islands() };
    let usual_objective = if against_ai { Objective::Duel } else { Objective::Goldfish };
    let seed = arguments.seed.unwrap_or_else(|| rand::random::<u32>().into());
    let mut pilot = shared.serving_pilots()?.make()?;
    let decks = [&deck, named.as_ref().unwrap_or(usual_deck)];
    let mut shim = Shim::start(&launcher(&decks)?)?;
    pilot.begin(&format!("{}-{seed}", engine.key()), engine.key(), Some(seed));
    let deal = Deal { level, ..Deal::duel(decks, controller, seed) };
    let played = shim.play(&deal, shared.objective.unwrap_or(usual_objective), vec![&mut pilot])?;
    match played.ending {
        Ending::Finished(outcome) => Ok(Report {
            tally: played.tallies[0],
            scores: None,
            turns: outcome["turns"].as_u64(),
            seed: Some(seed),
        }),
        Ending::Stuck(cause) => {
            Err(cause.context(format!("the game with seed {seed} did not finish")))
        }
        Ending::Skipped => bail!("{} skipped the game with seed {seed}", engine.name()),
    }
}
