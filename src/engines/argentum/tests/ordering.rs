use super::super::seat::{PONG_TIMEOUT, RESYNC_AFTER};
use super::*;
use crate::engines::{Event, Output};

fn holding_a_bolt(version: u64) -> Value {
    state(version, &[["bolt", "Hand", "Lightning Bolt"]], &[cast("bolt")])
}

fn delta(version: u64, opponents_life: i32) -> Value {
    let players =
        json!([{"playerId": "us", "life": 20}, {"playerId": "them", "life": opponents_life}]);
    json!({"type": "stateDeltaUpdate", "stateVersion": version, "delta": {"players": players},
           "legalActions": holding_a_bolt(0)["legalActions"]})
}

fn after_casting() -> Bench<Seat> {
    let mut bench = seat(Objective::Duel);
    bench.hear(&holding_a_bolt(1));
    assert_eq!(message(&mut bench, &[1])["action"]["cardId"], "bolt");
    bench
}

#[test]
fn only_the_newest_state_is_answered_and_only_after_the_pong() {
    let mut bench = after_casting();
    bench.hear(&delta(2, 6));
    bench.hear(&delta(3, 3));
    assert!(bench.sent(&[]).is_empty());
    bench.hear(&pong());
    message(&mut bench, &[0]);
    let state = &bench.last_request().state;
    assert_eq!((state.opponent.life, state.hand.len()), (3, 1));
}

#[test]
fn a_pong_alone_repeats_no_answer() {
    let mut bench = after_casting();
    bench.hear(&pong());
    assert!(bench.sent(&[]).is_empty());
}

#[test]
fn a_gap_in_the_deltas_waits_for_a_whole_state() {
    let mut bench = after_casting();
    bench.hear(&delta(3, 3));
    assert_eq!(message(&mut bench, &[])["type"], "requestResync");
    for frame in [delta(2, 6), pong()] {
        bench.hear(&frame);
        assert!(bench.sent(&[]).is_empty());
    }
    bench.hear(&holding_a_bolt(4));
    bench.hear(&pong());
    assert_eq!(message(&mut bench, &[0])["action"]["type"], "PassPriority");
}

#[test]
fn a_refused_action_is_withheld_and_the_last_refusal_concedes() {
    let mut bench = after_casting();
    for (version, next) in [(2, "submitAction"), (3, "concede")] {
        bench.hear(&json!({"type": "error", "message": "no"}));
        bench.hear(&pong());
        assert_eq!(message(&mut bench, &[])["type"], "requestResync");
        bench.hear(&holding_a_bolt(version));
        bench.hear(&pong());
        let sent = message(&mut bench, &[]);
        assert!(sent["type"] == next && sent["action"]["cardId"].is_null(), "{sent}");
    }
    assert!(matches!(
        bench.events[..],
        [Event::Rejected { .. }, Event::Rejected { .. }, Event::NoLegalAction { .. }]
    ));
}

#[test]
fn an_answer_to_a_replaced_prompt_is_dropped() {
    let mut bench = seat(Objective::Duel);
    bench.hear(&holding_a_bolt(1));
    let Some(Output::Ask { ticket, .. }) = bench.seat.poll(bench.now) else {
        panic!("no question")
    };
    bench.hear(&delta(2, 6));
    bench.seat.handle_answer(ticket, 1, bench.now);
    assert_eq!(message(&mut bench, &[0])["action"]["type"], "PassPriority");
}

#[test]
fn a_quiet_server_is_pinged_and_a_silent_one_given_up() {
    let mut bench = connecting(Company::Guest, &Deck::madness());
    message(&mut bench, &[]);
    bench.hear(&pong());
    bench.now += RESYNC_AFTER;
    assert_eq!(bench.sent(&[]), [json!({"type": "ping"})]);
    bench.now += PONG_TIMEOUT;
    bench.sent(&[]);
    assert_eq!(bench.events, [Event::Silent(PONG_TIMEOUT)]);
}
