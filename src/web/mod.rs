//! The browser's page, which `deckpilot table` serves: its files, and its calls over a WebSocket.
//!
//! The page keeps the game, so a call needs nothing of the calls before it.

mod advice;
mod duel;
mod files;
mod game;
mod gauntlet;
mod lists;
mod report;
mod review;
mod steps;
mod strengths;
mod subject;

use anyhow::{Result, ensure};
use serde::Deserialize;
use serde_json::{Value, json};

use self::advice::GivenAdvice;
use self::duel::call::Seats;
use self::duel::opponent::Opponent;
pub use self::strengths::Strengths;
use crate::arena::review::judge::Judge;
use crate::card_text::printed;
use crate::daemon::http::Service;
use crate::daemon::{RecordedPilot, WorkQueue};
use crate::protocol::Objective;
use crate::transport::{Link, Received, signals};

pub struct WebApp {
    pub strengths: Strengths,
    pub queue: WorkQueue,
    /// What the page offers first: a shipped deck's name, or a list.
    pub first_list: String,
    /// It decides which screen opens first.
    pub objective: Objective,
    pub max_message_bytes: usize,
}

struct Connection {
    pilot: RecordedPilot,
    advice: GivenAdvice,
    opponent: Option<Opponent>,
}

#[derive(Deserialize)]
#[serde(tag = "call", rename_all = "snake_case")]
enum Call {
    Hello,
    List(lists::Call),
    Game(game::Call),
    Games(report::Call),
    Gauntlet(gauntlet::Call),
    Duel(duel::call::Call),
    Judge(review::JudgeCall),
    Review(review::ReviewCall),
}

impl WebApp {
    fn reply(&self, bytes: &[u8], connection: &mut Connection) -> Value {
        let message: Value = serde_json::from_slice(bytes).unwrap_or_default();
        let mut result = || {
            ensure!(bytes.len() <= self.max_message_bytes, "the call is over --max-message-bytes");
            self.answer(Call::deserialize(&message)?, connection)
        };
        match result() {
            Ok(result) => json!({"id": message["id"], "result": result}),
            Err(error) => json!({"id": message["id"], "error": format!("{error:#}")}),
        }
    }

    fn answer(&self, call: Call, connection: &mut Connection) -> Result<Value> {
        let (Connection { pilot, advice, opponent }, strengths) = (connection, &self.strengths);
        match call {
            Call::Hello => Ok(json!({
                "cards": Vec::from_iter(printed::all()),
                "list": self.first_list,
                "decks": lists::shipped_decks(),
                "objective": self.objective,
            })),
            Call::List(call) => lists::read(&call),
            Call::Game(call) => game::play(&call, pilot, advice, &strengths.usual),
            Call::Games(call) => report::play(&call, pilot, &strengths.usual),
            Call::Gauntlet(call) => gauntlet::play(&call, strengths),
            Call::Duel(call) => {
                duel::call::play(&call, strengths, Seats { advisor: pilot, opponent })
            }
            Call::Judge(call) => review::judge(&call, &Judge::new(strengths.for_reviews()?)),
            Call::Review(call) => review::review(&call),
        }
    }
}

impl Service for WebApp {
    fn pages(&self) -> axum::Router {
        files::router()
    }

    async fn serve(&self, mut link: Link) -> Result<()> {
        let pilot = self.queue.run(0, || self.strengths.usual.make()).await?;
        let mut connection = Connection { pilot, advice: GivenAdvice::default(), opponent: None };
        loop {
            let received = tokio::select! {
                received = link.receive(None) => received,
                () = signals::stop() => None,
            };
            let Some(Received::Message(bytes)) = received else { break };
            let reply = self.queue.run(0, || self.reply(&bytes, &mut connection)).await;
            if !link.send(reply.to_string()).await {
                break;
            }
        }
        Ok(link.finish().await?)
    }
}
