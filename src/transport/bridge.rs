//! Serves the bridge protocol to one peer.

use std::time::{Duration, Instant};

use super::acks::{Acks, Due};
use super::lanes::Lanes;
use super::metrics::METRICS;
use super::{End, Link, Received, signals};
use crate::pilot::{Pilot, choose_among};
use crate::protocol::wire::{self, Message, Refusal, to_line};
use crate::protocol::{DeckChoice, ErrorCode, Objective, ProtocolError};
use crate::throttle::Throttle;

/// After a stop, requests that are on their way are answered until none has come for this long,
pub(super) const QUIET: Duration = Duration::from_millis(50);
/// and for no longer than this.
pub(super) const LONGEST_DRAIN: Duration = Duration::from_secs(2);

/// What a request that does not say otherwise is taken to mean.
#[derive(Clone)]
pub struct Terms {
    pub deck: DeckChoice,
    pub objective: Objective,
    pub deadline_ms: u64,
    /// With `--acks`, how long to wait for one.
    pub ack_timeout: Option<Duration>,
    pub max_message_bytes: usize,
}

/// One peer's messages in, and the replies out. It does no I/O.
pub struct Exchange<'a, P> {
    pilot: &'a mut P,
    terms: &'a Terms,
    acks: Option<Acks>,
    /// When the message at work was taken up, if there are metrics to keep.
    pub timed_from: Option<Instant>,
}

impl<'a, P: Pilot> Exchange<'a, P> {
    pub fn new(pilot: &'a mut P, terms: &'a Terms) -> Self {
        Self { pilot, terms, acks: terms.ack_timeout.map(Acks::new), timed_from: None }
    }

    pub fn handle_message(&mut self, bytes: &[u8]) -> Option<String> {
        match self.read(bytes) {
            Ok(due) => due.map(|due| self.answer(due)),
            Err(refusal) => Some(refuse(&refusal)),
        }
    }

    fn stop_waiting(&mut self) -> Option<String> {
        self.acks.as_mut().and_then(Acks::stop_waiting).map(|due| self.answer(due))
    }

    fn read(&mut self, bytes: &[u8]) -> Result<Option<Due>, Refusal> {
        if bytes.len() > self.terms.max_message_bytes {
            return Err(Refusal::over(self.terms.max_message_bytes));
        }
        let Some(mut message) = wire::parse(bytes)? else { return Ok(None) };
        match &mut message {
            Message::Request(received) => {
                let request = &mut received.request;
                request.deck.get_or_insert_with(|| self.terms.deck.clone());
                request.objective.get_or_insert(self.terms.objective);
                request.deadline_ms.get_or_insert(self.terms.deadline_ms);
            }
            Message::Reject(_) if self.acks.is_some() => drop(METRICS.rejects.inc()),
            _ => {}
        }
        match (message, &mut self.acks) {
            (message, Some(acks)) => acks.handle_message(message),
            (Message::Request(received), None) => Ok(Some(Due::new(received))),
            (Message::Ack(id) | Message::Reject(id), None) => Err(Refusal {
                id: Some(id),
                error: ProtocolError::new(
                    ErrorCode::InvalidRequest,
                    "kind is missing; ack and reject need --acks",
                ),
            }),
        }
    }

    fn answer(&mut self, due: Due) -> String {
        let decision = choose_among(self.pilot, &due.received.request, &due.open);
        if let Some(started) = self.timed_from {
            METRICS.count_decision(&due.received.request.kind, decision.by, started.elapsed());
        }
        let choice = decision.choice;
        let line = due.received.answer(decision);
        if let Some(acks) = &mut self.acks {
            acks.handle_answered(due, choice, Instant::now());
        }
        line
    }
}

pub fn refuse(refusal: &Refusal) -> String {
    METRICS.count_error(refusal.error.code);
    to_line(refusal)
}

pub struct Served {
    pub end: End,
    pub answers: u64,
    /// Whether everything was written.
    pub written: std::io::Result<()>,
}

/// Answers until the input ends, the peer stops taking answers, or a stop is received for.
pub async fn serve(mut link: Link, pilot: &mut impl Pilot, terms: &Terms, lanes: &Lanes) -> Served {
    static WARNINGS: Throttle = Throttle::new();
    let (mut exchange, mut end, mut answers, mut drain_until) =
        (Exchange::new(pilot, terms), None, 0, None);
    while end.is_none() {
        let received = match drain_until {
            Some(last) if Instant::now() >= last => Some(Received::End(End::Stopped)),
            Some(_) => link
                .receive(Some(Instant::now() + QUIET))
                .await
                .or(Some(Received::End(End::Stopped))),
            None => tokio::select! {
                received = link.receive(exchange.acks.as_ref().and_then(Acks::deadline)) => received,
                () = signals::stop() => {
                    drain_until = Some(Instant::now() + LONGEST_DRAIN);
                    continue;
                }
            },
        };
        exchange.timed_from = Some(Instant::now());
        let reply = match received {
            Some(Received::Message(bytes)) => {
                lanes.run(bytes.len(), || exchange.handle_message(&bytes)).await
            }
            Some(Received::Unreadable(refusal)) => Some(refuse(&refusal)),
            Some(Received::End(how)) => {
                end = Some(how);
                lanes.run(0, || exchange.stop_waiting()).await
            }
            None => {
                if WARNINGS.allows() {
                    tracing::warn!("the last answer was neither acknowledged nor rejected in time");
                }
                lanes.run(0, || exchange.stop_waiting()).await
            }
        };
        let Some(reply) = reply else { continue };
        answers += 1;
        if !link.send(reply).await {
            end = end.or(Some(End::Lost("the peer takes no more answers".into())));
        }
    }
    Served { end: end.unwrap_or(End::Input), answers, written: link.finish().await }
}
