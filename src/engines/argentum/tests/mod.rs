mod lobby;
mod ordering;
mod prompts;
mod recordings;

use std::time::Instant;

use serde_json::{Value, json};

use super::{Booking, Company, Seat};
use crate::deck::Deck;
use crate::engines::Adapter;
use crate::engines::bench::Bench;
use crate::protocol::Objective;

/// A seat behind the shim, which has no lobby.
fn seat(objective: Objective) -> Bench<Seat> {
    Bench::new(Seat::new(objective, &Deck::madness(), None, Instant::now()))
}

fn connecting(company: Company, deck: &Deck) -> Bench<Seat> {
    let booking = Booking { name: "deckpilot".into(), company };
    let mut bench = Bench::new(Seat::new(Objective::Duel, deck, Some(booking), Instant::now()));
    bench.seat.handle_connected(bench.now);
    bench
}

/// Our main phase. A card is its id, its zone and its name.
fn state(version: u64, cards: &[[&str; 3]], offers: &[Value]) -> Value {
    let zone = |kind: &str| {
        let ids: Vec<&str> =
            cards.iter().filter(|[_, zone, _]| *zone == kind).map(|[id, ..]| *id).collect();
        json!({"zoneId": {"zoneType": kind, "ownerId": "us"}, "cardIds": ids})
    };
    let views = cards
        .iter()
        .map(|[id, _, name]| (id.to_string(), json!({"name": name, "controllerId": "us"})));
    let pass = json!({"actionType": "PassPriority", "action": {"type": "PassPriority"}});
    json!({
        "type": "stateUpdate", "stateVersion": version, "legalActions": ([&[pass], offers].concat()),
        "state": {
            "viewingPlayerId": "us", "activePlayerId": "us", "turnNumber": 5, "currentStep": "PRECOMBAT_MAIN",
            "players": [{"playerId": "us", "life": 20}, {"playerId": "them", "life": 9}],
            "cards": views.collect::<serde_json::Map<_, _>>(),
            "zones": (["Hand", "Battlefield", "Graveyard", "Exile"].map(zone)),
        },
    })
}

fn cast(id: &str) -> Value {
    json!({"actionType": "CastSpell", "action": {"type": "CastSpell", "cardId": id}})
}

/// The one message that the seat sends after these choices. Its ping is left unanswered.
#[track_caller]
fn message(bench: &mut Bench<Seat>, choices: &[usize]) -> Value {
    let sent = bench.sent(choices);
    assert!(sent.len() == 2 && sent[1]["type"] == "ping", "{sent:?}");
    sent[0].clone()
}

fn pong() -> Value {
    json!({"type": "pong"})
}
