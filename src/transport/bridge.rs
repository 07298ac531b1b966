//! Serves the bridge protocol on one link.

use std::time::{Duration, Instant};

use super::acks::{Acks, Due};
use super::{End, Link, Received};
use crate::pilot::{Pilot, choose_among};
use crate::protocol::wire::{self, Message, Refusal, to_line};
use crate::protocol::{DeckChoice, ErrorCode, Objective, ProtocolError};

/// What a request that does not say otherwise is taken to mean.
#[derive(Clone)]
pub struct Terms {
    pub deck: DeckChoice,
    pub objective: Objective,
    pub deadline_ms: u64,
    /// With `--acks`, how long to wait for one.
    pub ack_timeout: Option<Duration>,
}

pub struct Served {
    pub end: End,
    pub answers: u64,
    /// Whether everything was written.
    pub written: std::io::Result<()>,
}

/// Answers until the input ends or the peer stops taking answers.
pub async fn serve(mut link: Link, pilot: &mut impl Pilot, terms: &Terms) -> Served {
    let mut acks = terms.ack_timeout.map(Acks::new);
    let (mut end, mut answers) = (None, 0);
    while end.is_none() {
        let due = match link.receive(acks.as_ref().and_then(Acks::deadline)).await {
            Some(Received::Message(bytes)) => read(&bytes, acks.as_mut(), terms),
            Some(Received::Unreadable(refusal)) => Err(refusal),
            Some(Received::End(how)) => {
                end = Some(how);
                Ok(acks.as_mut().and_then(Acks::stop_waiting))
            }
            None => {
                tracing::warn!("the last answer was neither acknowledged nor rejected in time");
                Ok(acks.as_mut().and_then(Acks::stop_waiting))
            }
        };
        let reply = match due {
            Ok(Some(due)) => tokio::task::block_in_place(|| answer(due, pilot, acks.as_mut())),
            Ok(None) => continue,
            Err(refusal) => to_line(&refusal),
        };
        answers += 1;
        if !link.send(reply).await {
            end = end.or(Some(End::Lost("the peer takes no more answers".into())));
        }
    }
    Served { end: end.unwrap_or(End::Input), answers, written: link.finish().await }
}

fn read(bytes: &[u8], acks: Option<&mut Acks>, terms: &Terms) -> Result<Option<Due>, Refusal> {
    let Some(mut message) = wire::parse(bytes)? else { return Ok(None) };
    if let Message::Request(asked) = &mut message {
        let request = &mut asked.request;
        request.deck.get_or_insert_with(|| terms.deck.clone());
        request.objective.get_or_insert(terms.objective);
        request.deadline_ms.get_or_insert(terms.deadline_ms);
    }
    match (message, acks) {
        (message, Some(acks)) => acks.handle_message(message),
        (Message::Request(asked), None) => Ok(Some(Due::new(asked))),
        (Message::Ack(id) | Message::Reject(id), None) => Err(Refusal {
            id: Some(id),
            error: ProtocolError::new(ErrorCode::InvalidRequest, "kind is missing; ack and reject need --acks"),
        }),
    }
}

fn answer(due: Due, pilot: &mut impl Pilot, acks: Option<&mut Acks>) -> String {
    let decision = choose_among(pilot, &due.asked.request, &due.open);
    let choice = decision.choice;
    let line = due.asked.answer(decision);
    if let Some(acks) = acks {
        acks.handle_answered(due, choice, Instant::now());
    }
    line
}
