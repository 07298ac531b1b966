mod combat;
mod kinds;
mod lobby;
mod newer;
mod ordering;
mod payments;
mod prompts;
mod recordings;
mod requests;
mod targets;

use std::time::Instant;

use serde_json::{Value, json};

use super::{Booking, Company, Seat};
use crate::deck::Deck;
use crate::engines::adapter::Adapter;
use crate::engines::harness::SeatHarness;
use crate::protocol::{Action, Objective, Request};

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

/// The object with these fields too.
fn with(mut object: Value, fields: Value) -> Value {
    for (field, value) in fields.as_object().unwrap() {
        object[field] = value.clone();
    }
    object
}

/// Gives a card of the state more fields.
fn mark(frame: &mut Value, id: &str, fields: Value) {
    let card = &mut frame["state"]["cards"][id];
    *card = with(card.take(), fields);
}

fn deciding(decision: &Value, cards: &[PlacedCard]) -> Value {
    with(state(1, cards, &[]), json!({"pendingDecision": decision, "legalActions": []}))
}

#[track_caller]
fn action(objective: Objective, frame: &Value, choices: &[usize]) -> Value {
    let mut harness = seat(objective);
    harness.hear(frame);
    message(&mut harness, choices)["action"].clone()
}

#[track_caller]
fn duel(frame: &Value, choices: &[usize]) -> Value {
    action(Objective::Duel, frame, choices)
}

/// The question that follows these choices.
#[track_caller]
fn request_after(frame: &Value, choices: &[usize]) -> Request {
    let mut harness = seat(Objective::Duel);
    harness.hear(frame);
    for &choice in choices {
        harness.choose(choice);
    }
    harness.question().request
}

#[track_caller]
fn options_after(frame: &Value, choices: &[usize]) -> Vec<String> {
    options(&request_after(frame, choices))
}

/// Each as its card, player, text and number, or else as its action.
fn options(request: &Request) -> Vec<String> {
    let words = request.options.iter().map(|option| {
        let parts = [
            option.card.as_ref().map(|card| card.name.to_string()),
            option.player.as_ref().map(|player| player.as_str().to_owned()),
            option.text.as_ref().map(|text| text.to_string()),
            option.value.filter(|_| option.action == Action::Number).map(|it| it.to_string()),
        ];
        let parts: Vec<String> = parts.into_iter().flatten().collect();
        if parts.is_empty() { option.action.as_str().to_owned() } else { parts.join(" ") }
    });
    words.collect()
}

/// The engine refuses what was sent, and sends the same state when it is asked to.
#[track_caller]
fn refuse(harness: &mut SeatHarness<Seat>, frame: &Value) {
    harness.hear(&json!({"type": "error", "message": "no"}));
    harness.hear(&pong());
    assert_eq!(message(harness, &[])["type"], "requestResync");
    harness.hear(frame);
    harness.hear(&pong());
}
