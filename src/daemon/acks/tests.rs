use serde_json::{Value, json};

use super::*;
use crate::protocol::wire::parse;

const TIMEOUT: Duration = Duration::from_secs(10);

fn request(id: impl Into<Value>) -> Value {
    json!({
        "id": id.into(), "kind": "confirm", "options": [{"action": "yes"}, {"action": "no"}],
        "state": {},
    })
}

/// What is answered, as `id:choice`, by a pilot that takes the first open option.
fn answers(acks: &mut Acks, messages: &[Value]) -> Vec<String> {
    let reply = |message: &Value| match acks
        .handle_message(parse(message.to_string().as_bytes()).unwrap().unwrap())
    {
        Ok(pending) => pending.map(|pending| {
            let choice = pending.open[0];
            let line = format!("{}:{choice}", pending.received.id.as_ref().unwrap());
            acks.handle_answered(pending, choice, Instant::now());
            line
        }),
        Err(refusal) => Some(format!("{:?}", refusal.error.code)),
    };
    messages.iter().filter_map(reply).collect()
}

fn fresh(messages: &[Value]) -> Vec<String> {
    answers(&mut Acks::new(TIMEOUT), messages)
}

#[test]
fn the_ack_and_the_next_request_may_come_in_either_order() {
    assert_eq!(fresh(&[request(1), json!({"ack": 1}), request(2)]), ["1:0", "2:0"]);
    assert_eq!(fresh(&[request(1), request(2), json!({"ack": 1})]), ["1:0", "2:0"]);
    assert_eq!(fresh(&[request(1), request(2)]), ["1:0"]);
}

#[test]
fn only_the_newest_request_is_kept() {
    assert_eq!(
        fresh(&[request(1), request(2), request(3), json!({"ack": 1}), json!({"ack": 3})]),
        ["1:0", "3:0"]
    );
}

#[test]
fn no_ack_repeats_an_answer_and_a_stale_one_releases_nothing() {
    assert_eq!(fresh(&[request(1), request(1), json!({"ack": 1}), json!({"ack": 1})]), ["1:0"]);
    assert_eq!(
        fresh(&[request(1), request(2), json!({"ack": "1"}), json!({"reject": 9})]),
        ["1:0"]
    );
}

#[test]
fn a_reject_reopens_the_request_until_no_option_is_left() {
    let reject = json!({"reject": 1});
    assert_eq!(
        fresh(&[request(1), reject.clone(), reject.clone(), request(2)]),
        ["1:0", "1:1", "NoOptions", "2:0"]
    );
    assert_eq!(fresh(&[request(1), request(2), reject]), ["1:0", "2:0"]);
}

#[test]
fn ids_are_compared_as_values() {
    let messages = [request(json!({"a": 1, "b": 2})), request(2), json!({"ack": {"b": 2, "a": 1}})];
    assert_eq!(fresh(&messages).len(), 2);
    assert_eq!(fresh(&[request(1), request(2), json!({"ack": 1.0})]), ["1:0", "2:0"]);
}

#[test]
fn a_request_without_an_id_is_refused_and_needs_no_ack() {
    let anonymous = json!({"kind": "main", "options": [{"action": "pass"}], "state": {}});
    assert_eq!(fresh(&[anonymous, request(1)]), ["InvalidRequest", "1:0"]);
}

#[test]
fn the_timeout_releases_the_waiting_request() {
    let mut acks = Acks::new(TIMEOUT);
    let before = Instant::now();
    assert_eq!(acks.deadline(), None);
    answers(&mut acks, &[request(1), request(2)]);
    assert!(acks.deadline().unwrap() >= before + TIMEOUT);
    assert_eq!(acks.stop_waiting().unwrap().received.id.unwrap().get(), "2");
    assert_eq!(acks.deadline(), None);
}
