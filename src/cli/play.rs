//! `deckpilot play`

use std::fmt;
use std::time::Duration;

use anyhow::Result;
use clap::Subcommand;
use serde::Serialize;

use super::crew::Crew;
use super::{Shared, seconds, usage};
use crate::arena::hosted::{self, Stay};
use crate::arena::log::unix_ms;
use crate::arena::seated::{Seated, Tally};
use crate::protocol::Objective;
use crate::transport::websocket::Address;

#[derive(Subcommand)]
pub enum Engine {
    /// Play a match on a Coworld MTG host, with the deck that it deals
    Coworld {
        /// The seat's ws:// or wss:// URL, with its slot and token
        #[arg(long, env = "COWORLD_PLAYER_WS_URL", hide_env_values = true)]
        url: Option<String>,
        /// How long to keep trying to connect, at the start and after a lost connection
        #[arg(long, default_value = "60", value_name = "SECONDS", value_parser = seconds)]
        connect_timeout: Duration,
    },
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    tally: Tally,
    /// The host's match score: ours, then the opponent's.
    scores: Option<(f64, f64)>,
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Tally { wins, losses, draws, rejected, timeouts, fallbacks } = self.tally;
        let score = self.scores.map_or(String::new(), |(own, other)| format!(", {own} to {other}"));
        writeln!(out, "The match is over{score}: {wins} won, {losses} lost, {draws} drawn")?;
        write!(out, "Rejected actions: {rejected}. Timeouts: {timeouts}. Fallbacks: {fallbacks}.")
    }
}

pub fn run(Engine::Coworld { url, connect_timeout }: &Engine, shared: &Shared) -> Result<()> {
    let url = url.as_deref().ok_or_else(|| usage("give the seat's URL with --url or COWORLD_PLAYER_WS_URL"))?;
    let address = Address::parse(url).map_err(|error| usage(format!("the seat's URL: {error}")))?;
    let mut pilot = Crew::new(&shared.pilot, shared)?.hire()?;
    pilot.begin(&format!("coworld-{}", unix_ms()), "coworld", None);
    tracing::info!("taking a seat at {address}");
    let mut seated = Seated::new(&mut pilot, shared.objective.unwrap_or(Objective::Duel));
    hosted::play_match(&address, &mut seated, &Stay { patience: *connect_timeout, given_up: None })?;
    shared.report(&Report { tally: seated.tally(), scores: seated.scores })
}
