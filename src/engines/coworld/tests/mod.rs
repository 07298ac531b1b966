mod catalog;
mod details;
mod facts;
mod ordering;
mod prompts;

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::Seat;
use crate::engines::adapter::{Adapter, Event};
use crate::engines::harness::SeatHarness;
use crate::protocol::Objective;

/// It is slot 0 and seat 1, so that mixing the two up shows.
fn seated(objective: Objective) -> SeatHarness<Seat> {
    let mut harness = SeatHarness::new(Seat::new(objective, Instant::now()));
    harness.hear(&hello(json!([{"name": "Mountain"}])));
    harness
}

/// A duellist who has heard this frame.
fn hearing(frame: &Value) -> SeatHarness<Seat> {
    let mut harness = seated(Objective::Duel);
    harness.hear(frame);
    harness
}

impl SeatHarness<Seat> {
    /// The action of the next command, which the host acknowledges.
    #[track_caller]
    fn acked_action(&mut self) -> Value {
        let command = self.command();
        self.hear(&json!({"type": "ack", "cmd_id": command["cmd_id"]}));
        command["action"].clone()
    }
}

fn hello(cards: Value) -> Value {
    json!({"type": "hello", "slot": 0, "seat": 1, "decklist": {"cards": cards}})
}

fn action(tag: &str, data: Value) -> Value {
    json!({"type": tag, "data": data})
}

/// Our main phase, with this prompt and these actions. `rest` replaces fields of the state.
fn state(prompt: &str, mut data: Value, actions: &[Value], rest: Value) -> Value {
    data["player"] = json!(u8::from(!actions.is_empty()));
    let mut state = json!({
        "turn": 4, "phase": "PreCombatMain", "active_player": 1,
        "players": [{"id": 0, "life": 17}, {"id": 1, "life": 20}],
        "waiting_for": action(prompt, data), "legal_actions": actions,
    });
    state.as_object_mut().unwrap().extend(rest.as_object().unwrap().clone());
    json!({
        "type": "state", "game_number": 1, "state": state,
        "clocks_ms": [480_000, 1000], "decision_cap_ms": 30_000,
    })
}
