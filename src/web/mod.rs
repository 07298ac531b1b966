//! The browser's page, which `deckpilot table` serves: its files, and its calls over a WebSocket.
//!
//! The page keeps the game, so the server remembers nothing between calls.

mod files;
mod game;
mod lists;
mod report;

use anyhow::{Result, ensure};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::card_text::printed;
use crate::daemon::http::Service;
use crate::daemon::{PilotFactory, RecordedPilot, WorkQueue};
use crate::transport::{Link, Received, signals};

pub struct WebApp {
    pub pilots: PilotFactory,
    pub queue: WorkQueue,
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

impl WebApp {
    fn reply(&self, bytes: &[u8], pilot: &mut RecordedPilot) -> Value {
        let message: Value = serde_json::from_slice(bytes).unwrap_or_default();
        let mut result = || {
            let call = Call::deserialize(&message)?;
            ensure!(bytes.len() <= self.max_message_bytes, "the call is over --max-message-bytes");
            match call {
                Call::Hello => {
                    let cards: Vec<_> = printed::all().collect();
                    Ok(json!({"cards": cards, "list": self.first_list}))
                }
                Call::Game(call) => game::play(&call, pilot, &self.pilots),
                Call::Games(call) => report::play(&call, pilot, &self.pilots),
            }
        };
        match result() {
            Ok(result) => json!({"id": message["id"], "result": result}),
            Err(error) => json!({"id": message["id"], "error": format!("{error:#}")}),
        }
    }
}

impl Service for WebApp {
    fn pages(&self) -> axum::Router {
        files::router()
    }

    async fn serve(&self, mut link: Link) -> Result<()> {
        let mut pilot = self.queue.run(0, || self.pilots.make()).await?;
        loop {
            let received = tokio::select! {
                received = link.receive(None) => received,
                () = signals::stop() => None,
            };
            let Some(Received::Message(bytes)) = received else { break };
            let reply = self.queue.run(0, || self.reply(&bytes, &mut pilot)).await;
            if !link.send(reply.to_string()).await {
                break;
            }
        }
        Ok(link.finish().await?)
    }
}
