mod lobby;
mod ordering;
mod prompts;
mod recordings;

use std::time::Instant;

use serde_json::{Value, json};

use super::{Booking, Company, Seat};
use crate::deck::Deck;
use crate::engines::adapter::Adapter;
use crate::engines::harness::SeatHarness;
use crate::protocol::Objective;

/// A seat behind the shim, which has no lobby.
fn seat(objective: Objective) -> SeatHarness<Seat> {
    SeatHarness::new(Seat::new(objective, &Deck::madness(), None, Instant::now()))
}

fn connecting(company: Company, deck: &Deck) -> SeatHarness<Seat> {
    let booking = Booking { name: "deckpilot".into(), company };
    let mut harness =
        SeatHarness::new(Seat::new(Objective::Duel, deck, Some(booking), Instant::now()));
    harness.seat.handle_connected(harness.now);
    harness
}

struct PlacedCard {
    id: &'static str,
    zone: &'static str,
    name: &'static str,
}

fn card(id: &'static str, zone: &'static str, name: &'static str) -> PlacedCard {
    PlacedCard { id, zone, name }
}

/// Our main phase, with these cards of ours. Passing is offered too.
fn state(version: u64, cards: &[PlacedCard], offers: &[Value]) -> Value {
    let zone = |kind: &str| {
        let ids: Value =
            cards.iter().filter(|card| card.zone == kind).map(|card| card.id).collect();
        json!({"zoneId": {"zoneType": kind, "ownerId": "us"}, "cardIds": ids})
    };
    let view = |card: &PlacedCard| json!({"name": card.name, "controllerId": "us"});
    let pass = json!({"actionType": "PassPriority", "action": {"type": "PassPriority"}});
    json!({
        "type": "stateUpdate",
        "stateVersion": version,
        "legalActions": ([&[pass], offers].concat()),
        "state": {
            "viewingPlayerId": "us", "activePlayerId": "us",
            "turnNumber": 5, "currentStep": "PRECOMBAT_MAIN",
            "players": [{"playerId": "us", "life": 20}, {"playerId": "them", "life": 9}],
            "cards": cards.iter().map(|card| (card.id, view(card))).collect::<Value>(),
            "zones": (["Hand", "Battlefield", "Graveyard", "Exile"].map(zone)),
        },
    })
}

fn cast(id: &str) -> Value {
    json!({"actionType": "CastSpell", "action": {"type": "CastSpell", "cardId": id}})
}

/// The one message that the seat sends after these choices. Its ping is left unanswered.
#[track_caller]
fn message(harness: &mut SeatHarness<Seat>, choices: &[usize]) -> Value {
    let sent = harness.sent(choices);
    assert!(sent.len() == 2 && sent[1]["type"] == "ping", "{sent:?}");
    sent[0].clone()
}

fn pong() -> Value {
    json!({"type": "pong"})
}
