mod ordering;
mod prompts;
mod recordings;

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::Seat;
use crate::engines::{Adapter, Event, Output};
use crate::protocol::{Objective, Request};

/// A seat on simulated time. It is slot 0 and seat 1, so that mixing the two up shows.
struct Bench {
    seat: Seat,
    now: Instant,
}

impl Bench {
    fn new(objective: Objective) -> Self {
        let now = Instant::now();
        let mut bench = Self { seat: Seat::new(objective, now), now };
        bench.hear(&json!({"type": "hello", "slot": 0, "seat": 1, "decklist": {"cards": [{"name": "Mountain"}]}}));
        bench
    }

    fn hear(&mut self, frame: &Value) {
        self.seat.handle_frame(frame.to_string().as_bytes(), self.now).unwrap();
    }

    fn wait(&mut self, time: Duration) {
        self.now += time;
    }

    fn poll(&mut self) -> Option<Output> {
        self.seat.poll(self.now)
    }

    #[track_caller]
    fn question(&mut self) -> (u64, Request) {
        match self.poll() {
            Some(Output::Ask { ticket, request }) => (ticket, *request),
            other => panic!("expected a question, got {other:?}"),
        }
    }

    #[track_caller]
    fn choose(&mut self, index: usize) -> Request {
        let (ticket, request) = self.question();
        self.seat.handle_answer(ticket, index, self.now);
        request
    }

    #[track_caller]
    fn command(&mut self) -> Value {
        match self.poll() {
            Some(Output::Send(command)) => command,
            other => panic!("expected a command, got {other:?}"),
        }
    }

    /// The action of the next command, which the host acknowledges.
    #[track_caller]
    fn acked_action(&mut self) -> Value {
        let command = self.command();
        self.hear(&json!({"type": "ack", "cmd_id": command["cmd_id"]}));
        command["action"].clone()
    }

    #[track_caller]
    fn event(&mut self) -> Event {
        match self.poll() {
            Some(Output::Event(event)) => event,
            other => panic!("expected an event, got {other:?}"),
        }
    }
}

fn action(tag: &str, data: Value) -> Value {
    json!({"type": tag, "data": data})
}

/// Our main phase, with this prompt and these actions. `rest` replaces fields of the state.
fn state(prompt: &str, mut data: Value, actions: &[Value], rest: Value) -> Value {
    data["player"] = json!(u8::from(!actions.is_empty()));
    let mut state = json!({
        "turn": 4, "phase": "PreCombatMain", "active_player": 1, "waiting_for": action(prompt, data),
        "players": [{"id": 0, "life": 17}, {"id": 1, "life": 20}], "legal_actions": actions,
    });
    state.as_object_mut().unwrap().extend(rest.as_object().unwrap().clone());
    json!({"type": "state", "game_number": 1, "state": state, "clocks_ms": [480_000, 1000], "decision_cap_ms": 30_000})
}
