//! A pilot in another process, asked over the bridge protocol.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail};
use serde::Deserialize;
use serde_json::Value;
use tokio::process::Child;

use super::pilot_name::Endpoint;
use crate::pilot::Pilot;
use crate::pilot::guard::Guarded;
use crate::pilot::rules::Rules;
use crate::protocol::wire::{Question, to_line};
use crate::protocol::{By, Decision, Request};
use crate::transport::lines::{self, PipedChild};
use crate::transport::{Link, RUNTIME, Received, websocket};

/// For a request with no deadline of its own.
const PATIENCE: Duration = Duration::from_secs(30);
/// The least time between attempts to get a lost pilot back.
const RETRY_INTERVAL: Duration = Duration::from_secs(1);
/// How long a pilot's process may take to exit once its input has ended.
const TIME_TO_EXIT: Duration = Duration::from_secs(2);

struct Connection {
    link: Link,
    process: Option<Child>,
}

pub struct RemotePilot {
    endpoint: Endpoint,
    connection: Option<Connection>,
    last_attempt: Option<Instant>,
    next_id: u64,
    fallback: Guarded<Rules>,
    /// Whether the last request failed. Only the first of a run of failures is warned of.
    failing: bool,
}

#[derive(Deserialize)]
struct Reply {
    #[serde(default)]
    id: Value,
    choice: Option<usize>,
    #[serde(default)]
    by: Value,
    model: Option<String>,
    scores: Option<Vec<f32>>,
    expected_turn: Option<f32>,
    error: Option<Value>,
}

impl RemotePilot {
    pub fn connect(endpoint: Endpoint) -> Result<Self> {
        let connection = Some(open(&endpoint, Instant::now() + PATIENCE)?);
        let fallback = Guarded::new(Rules);
        Ok(Self { endpoint, connection, last_attempt: None, next_id: 0, fallback, failing: false })
    }

    fn ask(&mut self, request: &Request) -> Result<Decision> {
        let time = request
            .deadline_ms
            .map_or(PATIENCE, |deadline| Duration::from_millis(deadline.min(u32::MAX.into())));
        let deadline = Instant::now() + time;
        let mut connection = match self.connection.take() {
            Some(connection) => connection,
            None if self.last_attempt.is_some_and(|last| last.elapsed() < RETRY_INTERVAL) => {
                bail!("it is gone")
            }
            None => {
                self.last_attempt = Some(Instant::now());
                open(&self.endpoint, deadline)?
            }
        };
        self.next_id += 1;
        // It gets less time than we have, so that its own fallback can arrive before ours.
        let asked = request
            .clone()
            .with_explain(true)
            .with_deadline_ms(Some(time.as_millis() as u64 * 3 / 4));
        if !connection
            .link
            .send_now(to_line(&Question { id: Some(self.next_id.into()), request: &asked }))
        {
            bail!("it takes no more requests");
        }
        let reply = loop {
            match connection.link.receive_blocking(deadline) {
                Some(Received::Message(bytes)) if bytes.trim_ascii().is_empty() => {}
                Some(Received::Message(bytes)) => match serde_json::from_slice::<Reply>(&bytes) {
                    // An answer to an earlier request, which came too late.
                    Ok(reply) if !reply.id.is_null() && reply.id != self.next_id => {}
                    reply => break reply.context("its answer cannot be read"),
                },
                Some(Received::Unreadable(refusal)) => break Err(refusal.error.into()),
                Some(Received::End(end)) => bail!("{end}"),
                None => break Err(anyhow!("it gave no answer within {} ms", time.as_millis())),
            }
        };
        self.connection = Some(connection);
        reply?.into_decision(request.options.len())
    }
}

impl Reply {
    fn into_decision(self, options: usize) -> Result<Decision> {
        if let Some(error) = self.error {
            bail!("it answered with an error: {:.200}", error.to_string());
        }
        let choice = self.choice.context("its answer has no `choice`")?;
        if choice >= options {
            bail!("it chose option {choice} of {options}");
        }
        let by = serde_json::from_value(self.by).unwrap_or(By::Policy);
        Ok(Decision::new(choice, by)
            .with_model(self.model.map(Into::into))
            .with_scores(self.scores.filter(|scores| scores.len() == options))
            .with_expected_turn(self.expected_turn))
    }
}

fn open(endpoint: &Endpoint, deadline: Instant) -> Result<Connection> {
    Ok(match endpoint {
        Endpoint::Socket(address) => {
            let connecting = async {
                tokio::time::timeout_at(deadline.into(), websocket::connect(address)).await
            };
            Connection { link: RUNTIME.block_on(connecting)??, process: None }
        }
        Endpoint::Command(words) => {
            let PipedChild { process, link } = lines::child(words)?;
            Connection { link, process: Some(process) }
        }
    })
}

impl Pilot for RemotePilot {
    fn choose(&mut self, request: &Request) -> Decision {
        let asked = self.ask(request);
        let was_failing = std::mem::replace(&mut self.failing, asked.is_err());
        asked.unwrap_or_else(|error| {
            if !was_failing {
                tracing::warn!(
                    "a rule answers for the pilot {} until it answers again: {error:#}",
                    self.endpoint
                );
            }
            self.fallback.choose(request).with_by(By::Fallback)
        })
    }

    fn begin_game(&mut self, seed: u64) {
        self.fallback.begin_game(seed);
    }
}

impl Drop for RemotePilot {
    fn drop(&mut self) {
        let Some(Connection { link, process }) = self.connection.take() else { return };
        let leave = async {
            let _ = link.finish().await;
            if let Some(mut process) = process {
                let _ = process.wait().await;
            }
        };
        let _ = tokio::task::block_in_place(|| {
            RUNTIME.block_on(async { tokio::time::timeout(TIME_TO_EXIT, leave).await })
        });
    }
}
