//! Serves the bridge protocol to one peer.

use std::time::{Duration, Instant};

use super::acks::{Acks, OpenRequest};
use super::metrics::METRICS;
use super::oversights;
use super::work_queue::WorkQueue;
use crate::pilot::guard::safe_after_rejects;
use crate::pilot::{Pilot, choose_among};
use crate::protocol::wire::{self, Message, Refusal, to_line};
use crate::protocol::{By, DeckChoice, ErrorCode, Objective, ProtocolError};
use crate::throttle::Throttle;
use crate::transport::{End, Link, Received, signals};

/// After a stop, requests that are on their way are answered until none has come for this long.
pub(super) const QUIET: Duration = Duration::from_millis(50);
/// After a stop, no request is taken later than this.
pub(super) const LONGEST_DRAIN: Duration = Duration::from_secs(2);

#[derive(Clone)]
pub struct BridgeOptions {
    /// The deck, objective and deadline of a request that gives none.
    pub deck: DeckChoice,
    pub objective: Option<Objective>,
    pub deadline_ms: u64,
    /// If not, a duel's request that gives no deck is left without one.
    pub is_deck_for_duels: bool,
    /// With `--acks`, how long to wait for one.
    pub ack_timeout: Option<Duration>,
    pub max_message_bytes: usize,
}

/// One peer's messages in, and the replies out. It does no I/O.
pub(super) struct Session<'a, P> {
    pilot: &'a mut P,
    options: &'a BridgeOptions,
    acks: Option<Acks>,
    /// When the current message arrived. `None` on plain stdio, which has no `/metrics`.
    timed_from: Option<Instant>,
}

impl<'a, P: Pilot> Session<'a, P> {
    pub fn new(pilot: &'a mut P, options: &'a BridgeOptions) -> Self {
        Self { pilot, options, acks: options.ack_timeout.map(Acks::new), timed_from: None }
    }

    pub fn handle_message(&mut self, bytes: &[u8]) -> Option<String> {
        match self.read(bytes) {
            Ok(pending) => pending.map(|pending| self.answer(pending)),
            Err(refusal) => Some(refuse(&refusal)),
        }
    }

    fn stop_waiting(&mut self) -> Option<String> {
        self.acks.as_mut().and_then(Acks::stop_waiting).map(|pending| self.answer(pending))
    }

    fn read(&mut self, bytes: &[u8]) -> Result<Option<OpenRequest>, Refusal> {
        if bytes.len() > self.options.max_message_bytes {
            return Err(Refusal::over(self.options.max_message_bytes));
        }
        let Some(mut message) = wire::parse(bytes)? else { return Ok(None) };
        match &mut message {
            Message::Request(received) => {
                oversights::warn_of(received, self.options.objective.is_some());
                let request = &mut received.request;
                let usual = self.options.objective.unwrap_or(Objective::Goldfish);
                let objective = *request.objective.get_or_insert(usual);
                if objective == Objective::Goldfish || self.options.is_deck_for_duels {
                    request.deck.get_or_insert_with(|| self.options.deck.clone());
                }
                request.deadline_ms.get_or_insert(self.options.deadline_ms);
            }
            Message::Reject(_) if self.acks.is_some() => drop(METRICS.rejects.inc()),
            _ => {}
        }
        match (message, &mut self.acks) {
            (message, Some(acks)) => acks.handle_message(message),
            (Message::Request(received), None) => Ok(Some(OpenRequest::new(received))),
            (Message::Ack(id) | Message::Reject(id), None) => Err(Refusal {
                id: Some(id),
                error: ProtocolError::new(
                    ErrorCode::InvalidRequest,
                    "kind is missing; ack and reject need --acks",
                ),
            }),
        }
    }

    fn answer(&mut self, pending: OpenRequest) -> String {
        let allowed = safe_after_rejects(&pending.received.request, &pending.open);
        let mut decision = choose_among(self.pilot, &pending.received.request, &allowed);
        if allowed.len() == 1 && pending.open.len() > 1 {
            decision.by = By::Guard;
        }
        if let Some(started) = self.timed_from {
            METRICS.count_decision(&pending.received.request.kind, decision.by, started.elapsed());
        }
        let choice = decision.choice;
        let line = pending.received.answer(decision);
        if let Some(acks) = &mut self.acks {
            acks.handle_answered(pending, choice, Instant::now());
        }
        line
    }
}

pub(super) fn refuse(refusal: &Refusal) -> String {
    METRICS.count_error(refusal.error.code);
    to_line(refusal)
}

/// How serving one peer ended.
pub(super) struct Served {
    pub end: End,
    pub answers: u64,
    /// Whether everything was written.
    pub written: std::io::Result<()>,
}

/// Answers until the input ends, the peer stops taking answers, or a stop is asked for.
pub(super) async fn serve(
    mut link: Link,
    pilot: &mut impl Pilot,
    options: &BridgeOptions,
    queue: &WorkQueue,
) -> Served {
    static WARNINGS: Throttle = Throttle::new();
    let mut session = Session::new(pilot, options);
    let mut end = None;
    let mut answers = 0;
    let mut drain_until = None;
    while end.is_none() {
        let ack_deadline = session.acks.as_ref().and_then(Acks::deadline);
        let received = match drain_until {
            Some(last) if Instant::now() >= last => Some(Received::End(End::Stopped)),
            Some(_) => link
                .receive(Some(Instant::now() + QUIET))
                .await
                .or(Some(Received::End(End::Stopped))),
            None => tokio::select! {
                received = link.receive(ack_deadline) => received,
                () = signals::stop() => {
                    drain_until = Some(Instant::now() + LONGEST_DRAIN);
                    continue;
                }
            },
        };
        session.timed_from = Some(Instant::now());
        let reply = match received {
            Some(Received::Message(bytes)) => {
                queue.run(bytes.len(), || session.handle_message(&bytes)).await
            }
            Some(Received::Unreadable(refusal)) => Some(refuse(&refusal)),
            Some(Received::End(how)) => {
                end = Some(how);
                queue.run(0, || session.stop_waiting()).await
            }
            None => {
                if WARNINGS.allows() {
                    tracing::warn!("the last answer was neither acknowledged nor rejected in time");
                }
                queue.run(0, || session.stop_waiting()).await
            }
        };
        let Some(reply) = reply else { continue };
        answers += 1;
        match unless_unread(link.send(reply)).await {
            Some(true) => {}
            Some(false) => end = end.or(Some(End::Lost("the peer takes no more answers".into()))),
            None => return Served { end: End::Stopped, answers, written: Ok(()) },
        }
    }
    let written = unless_unread(link.finish()).await.unwrap_or(Ok(()));
    Served { end: end.unwrap_or(End::Input), answers, written }
}

/// `None` if a stop has been asked for, and the peer does not read.
async fn unless_unread<T>(writing: impl Future<Output = T>) -> Option<T> {
    tokio::select! {
        biased;
        written = writing => Some(written),
        () = signals::stop_and_wait(signals::TIME_TO_READ) => None,
    }
}
