//! `deckpilot table`

use anyhow::Result;
use clap::Args;

use super::crew::Crew;
use super::listening::Listening;
use super::lists::caution;
use super::{Shared, usage};
use crate::arena::recorded::RecordedPilot;
use crate::deck::Deck;
use crate::protocol::Objective;
use crate::transport::{RUNTIME, signals};
use crate::web::{Staff, Table};

#[derive(Args)]
pub struct Arguments {
    /// Where to serve the page; a bare port is on 127.0.0.1
    #[arg(long, default_value = "8787", value_name = "ADDR")]
    listen: String,
    #[command(flatten)]
    listening: Listening,
}

impl Staff for Crew {
    fn hire(&self) -> Result<RecordedPilot> {
        self.hire()
    }

    fn caution(&self, deck: &Deck) -> Option<String> {
        caution(self, deck, "FILE").map(|caution| format!("This list {caution}"))
    }
}

pub fn run(arguments: &Arguments, shared: &Shared) -> Result<()> {
    if shared.objective == Some(Objective::Duel) {
        return Err(usage(
            "the table has no opponent, so it cannot take --objective duel; it does replay duels' logs",
        ));
    }
    if shared.log.is_some() {
        tracing::warn!("the table writes no game logs");
    }
    let first_list = match Deck::shipped(&shared.deck) {
        Some(_) => shared.deck.to_lowercase(),
        None => shared.deck()?.entries().map(|(name, count)| format!("{count} {name}\n")).collect(),
    };
    let listener = arguments.listening.bind(&arguments.listen, shared)?;
    let crew = Crew::on_duty(shared)?.without_logs();
    tracing::info!("the table is at http://{}", listener.socket.local_addr()?);
    let (lanes, max_message_bytes) = (crew.lanes(shared), listener.max_message_bytes);
    RUNTIME.block_on(listener.run(Table { staff: crew, lanes, first_list, max_message_bytes }));
    signals::leave()
}
