//! A pilot in another process, asked over the bridge protocol.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail};
use tokio::process::Child;

use super::pilot_name::Endpoint;
use super::replies::{Line, Replies};
use crate::output::excerpt;
use crate::pilot::Pilot;
use crate::pilot::deadline::Deadline;
use crate::pilot::guard::Guarded;
use crate::pilot::rules::Rules;
use crate::protocol::wire::{Question, to_line};
use crate::protocol::{By, Decision, Request};
use crate::throttle::Throttle;
use crate::transport::child::Watchdog;
use crate::transport::lines::{self, PipedChild};
use crate::transport::relay::StderrRelay;
use crate::transport::{Link, RUNTIME, Received, websocket};

/// For a request with no deadline of its own.
const PATIENCE: Duration = Duration::from_secs(30);
/// The least time between attempts to get a lost pilot back.
const RETRY_INTERVAL: Duration = Duration::from_secs(1);
/// How long a pilot's process may take to exit once its input has ended.
const TIME_TO_EXIT: Duration = Duration::from_secs(2);

pub struct RemotePilot {
    endpoint: Endpoint,
    connection: Option<Connection>,
    last_attempt: Option<Instant>,
    fallback: Guarded<Rules>,
    /// Whether the last request failed. Only the first of a run of failures is warned of.
    failing: bool,
}

struct Connection {
    link: Link,
    replies: Replies,
    process: Option<BotProcess>,
}

struct BotProcess {
    child: Child,
    stderr: StderrRelay,
    _watchdog: Watchdog,
}

impl RemotePilot {
    pub fn connect(endpoint: Endpoint) -> Result<Self> {
        let connection = Some(Connection::open(&endpoint, Instant::now() + PATIENCE)?);
        let fallback = Guarded::new(Rules);
        Ok(Self { endpoint, connection, last_attempt: None, fallback, failing: false })
    }

    fn ask(&mut self, request: &Request, deadline: Deadline) -> Result<Decision> {
        let mut connection = match self.connection.take() {
            Some(connection) => connection,
            None if self.last_attempt.is_some_and(|last| last.elapsed() < RETRY_INTERVAL) => {
                bail!("it is gone")
            }
            None => {
                self.last_attempt = Some(Instant::now());
                Connection::open(&self.endpoint, deadline.for_the_pilot())?
            }
        };
        let answer = connection.ask(request, deadline)?;
        self.connection = Some(connection);
        answer
    }
}

impl Connection {
    fn open(endpoint: &Endpoint, limit: Instant) -> Result<Self> {
        let (link, process) = match endpoint {
            Endpoint::Socket(address) => {
                let connecting = async {
                    tokio::time::timeout_at(limit.into(), websocket::connect(address)).await
                };
                (RUNTIME.block_on(connecting)??, None)
            }
            Endpoint::Command(words) => {
                let mut command = Command::new(words.first().context("the command is empty")?);
                // If the bot is another deckpilot, this variable would make it start itself.
                command.args(&words[1..]).env_remove("DECKPILOT_PILOT").stderr(Stdio::piped());
                let _watchdog = Watchdog::over(&mut command);
                let PipedChild { process: mut child, link } = lines::spawn(command)?;
                let stderr = StderrRelay::start(&mut child);
                (link, Some(BotProcess { child, stderr, _watchdog }))
            }
        };
        Ok(Self { link, replies: Replies::default(), process })
    }

    /// The outer error means that the connection is of no more use.
    fn ask(&mut self, request: &Request, deadline: Deadline) -> Result<Result<Decision>> {
        static WARNINGS: Throttle = Throttle::new();
        // It is told of less time than it has, so that its own fallback can arrive before ours.
        let time_ms = request.deadline_ms.unwrap_or(PATIENCE.as_millis() as u64);
        let told_ms = time_ms.min(u32::MAX.into()) * 3 / 4;
        let asked = request.clone().with_explain(true).with_deadline_ms(Some(told_ms));
        let question = Question { id: Some(self.replies.next_id().into()), request: &asked };
        if !self.link.send_now(to_line(&question)) {
            bail!("it takes no more requests");
        }
        let limit = deadline.for_the_pilot();
        let failure = loop {
            // A bot that never stops printing would keep the wait itself from running out.
            let is_in_time = Instant::now() < limit;
            let line = match is_in_time.then(|| self.link.receive_blocking(limit)).flatten() {
                Some(Received::Message(line)) if line.trim_ascii().is_empty() => continue,
                Some(Received::Message(line)) => line,
                Some(Received::Unreadable(refusal)) => return Err(refusal.error.into()),
                Some(Received::End(end)) => bail!("{end}"),
                None => break anyhow!("it gave no answer within {told_ms} ms"),
            };
            let text = || excerpt(String::from_utf8_lossy(&line), 200);
            match self.replies.read(&line) {
                Line::Answer(reply) => return Ok(reply.into_decision(request.options.len())),
                Line::OtherText if !self.replies.expects_more() => {
                    break anyhow!("its answer cannot be read: {}", text());
                }
                Line::OtherText if WARNINGS.allows() => {
                    tracing::warn!("a line from the pilot is no answer: {}", text());
                }
                Line::OtherText | Line::Late => {}
            }
        };
        if self.replies.give_up() { Ok(Err(failure)) } else { Err(failure) }
    }
}

impl Pilot for RemotePilot {
    fn choose(&mut self, request: &Request) -> Decision {
        let deadline = Deadline::of(request).unwrap_or(Deadline::after(PATIENCE));
        let asked = self.ask(request, deadline);
        let was_failing = std::mem::replace(&mut self.failing, asked.is_err());
        asked.unwrap_or_else(|error| {
            if !was_failing {
                tracing::warn!(
                    "a rule answers for the pilot {} until it answers again: {error:#}",
                    self.endpoint
                );
            }
            let left_ms = request.deadline_ms.map(|_| deadline.left_ms());
            self.fallback.choose(&request.clone().with_deadline_ms(left_ms)).with_by(By::Fallback)
        })
    }

    fn begin_game(&mut self, seed: u64) {
        self.fallback.begin_game(seed);
    }
}

impl Drop for RemotePilot {
    fn drop(&mut self) {
        let Some(Connection { link, process, .. }) = self.connection.take() else { return };
        let leave = async {
            let _ = link.finish().await;
            if let Some(mut process) = process {
                let _ = process.child.wait().await;
                process.stderr.finish().await;
            }
        };
        let _ = tokio::task::block_in_place(|| {
            RUNTIME.block_on(async { tokio::time::timeout(TIME_TO_EXIT, leave).await })
        });
    }
}
