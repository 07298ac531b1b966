//! The browser table: its files, and the calls that its page makes over a WebSocket. The page keeps the game.

mod files;
mod game;
mod lists;
mod report;

use anyhow::Result;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::arena::recorded::RecordedPilot;
use crate::card_text::printed;
use crate::deck::Deck;
use crate::transport::http::Page;
use crate::transport::lanes::Lanes;
use crate::transport::listener::Site;
use crate::transport::{Link, Received, signals};

/// What the table needs of the command line.
pub trait Staff: Send + Sync + 'static {
    fn hire(&self) -> Result<RecordedPilot>;
    /// Why this deck may be played poorly.
    fn caution(&self, deck: &Deck) -> Option<String>;
}

pub struct Table<S> {
    pub staff: S,
    pub lanes: Lanes,
    /// What the page offers first: a shipped deck's name, or a list.
    pub first_list: String,
    pub max_message_bytes: usize,
}

#[derive(Deserialize)]
#[serde(tag = "call", rename_all = "snake_case")]
enum Call {
    Hello,
    Game(game::Call),
    Games(report::Call),
}

impl<S: Staff> Table<S> {
    fn reply(&self, bytes: &[u8], pilot: &mut RecordedPilot) -> Value {
        let message: Value = serde_json::from_slice(bytes).unwrap_or_default();
        let mut result = || match Call::deserialize(&message)? {
            _ if bytes.len() > self.max_message_bytes => {
                anyhow::bail!("the call is over --max-message-bytes")
            }
            Call::Hello => {
                Ok(json!({"cards": printed::all().collect::<Vec<_>>(), "list": self.first_list}))
            }
            Call::Game(call) => game::play(&call, pilot, &self.staff),
            Call::Games(call) => report::play(&call, pilot, &self.staff),
        };
        match result() {
            Ok(result) => json!({"id": message["id"], "result": result}),
            Err(error) => json!({"id": message["id"], "error": format!("{error:#}")}),
        }
    }
}

impl<S: Staff> Site for Table<S> {
    fn page(&self, path: &str) -> Option<Page> {
        files::find(path)
    }

    async fn serve(&self, mut link: Link) -> Result<()> {
        let mut pilot = self.lanes.run(0, || self.staff.hire()).await?;
        loop {
            let received = tokio::select! {
                received = link.receive(None) => received,
                () = signals::stop() => None,
            };
            let Some(Received::Message(bytes)) = received else { break };
            let reply = self.lanes.run(0, || self.reply(&bytes, &mut pilot)).await;
            if !link.send(reply.to_string()).await {
                break;
            }
        }
        Ok(link.finish().await?)
    }
}
