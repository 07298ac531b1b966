//! `deckpilot table`

use anyhow::Result;
use clap::Args;

use super::listening::Listening;
use super::shared::Shared;
use crate::deck::Deck;
use crate::protocol::Objective;
use crate::web::{Strengths, WebApp};

#[derive(Args)]
pub struct Arguments {
    /// Where to serve the page; a bare port is on 127.0.0.1
    #[arg(long, default_value = "8787", value_name = "ADDR")]
    listen: String,
    #[command(flatten)]
    listening: Listening,
}

pub fn run(arguments: &Arguments, shared: &Shared) -> Result<()> {
    if shared.log.is_some() {
        tracing::warn!("the table writes no game logs");
    }
    let first_list = match Deck::shipped_unless_a_file(&shared.deck) {
        Some(_) => shared.deck.to_lowercase(),
        None => shared.deck()?.entries().map(|(name, count)| format!("{count} {name}\n")).collect(),
    };
    let http = arguments.listening.bind(&arguments.listen, shared)?;
    let pilots = shared.server_pilots()?.without_logs();
    tracing::info!("the table is at http://{}", http.listener.address()?);
    http.run(WebApp {
        queue: pilots.work_queue(shared.threads()),
        strengths: Strengths::new(pilots, shared.pilot_options()),
        objective: shared.objective.unwrap_or(Objective::Goldfish),
        first_list,
        max_message_bytes: arguments.listening.max_message_bytes as usize,
    })
}
