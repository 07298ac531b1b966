use super::*;
use crate::engines::adapter::Event;
use crate::engines::argentum::seat::{PONG_TIMEOUT, RESYNC_AFTER};

fn holding_a_bolt(version: u64) -> Value {
    state(version, &[card("bolt", "Hand", "Lightning Bolt")], &[cast("bolt")])
}

fn delta(version: u64, opponents_life: i32) -> Value {
    let players =
        json!([{"playerId": "us", "life": 20}, {"playerId": "them", "life": opponents_life}]);
    json!({"type": "stateDeltaUpdate", "stateVersion": version, "delta": {"players": players},
           "legalActions": holding_a_bolt(0)["legalActions"]})
}

fn after_casting() -> SeatHarness<Seat> {
    let mut harness = seat(Objective::Duel);
    harness.hear(&holding_a_bolt(1));
    assert_eq!(message(&mut harness, &[1])["action"]["cardId"], "bolt");
    harness
}

#[test]
fn only_the_newest_state_is_answered_and_only_after_the_pong() {
    let mut harness = after_casting();
    harness.hear(&delta(2, 6));
    harness.hear(&delta(3, 3));
    assert!(harness.sent(&[]).is_empty());
    harness.hear(&pong());
    message(&mut harness, &[0]);
    let state = &harness.last_request().state;
    assert_eq!(state.opponent.life, 3);
    assert_eq!(state.hand.len(), 1);
}

#[test]
fn a_pong_alone_repeats_no_answer() {
    let mut harness = after_casting();
    harness.hear(&pong());
    assert!(harness.sent(&[]).is_empty());
}

#[test]
fn a_repeated_state_is_answered_once_and_its_events_count_once() {
    let mut whole = holding_a_bolt(1);
    whole["events"] = json!([{"type": "spellCast", "isYours": true, "casterId": "us"}]);
    let mut harness = seat(Objective::Duel);
    for (frame, spells_cast) in [(whole, 1), (delta(2, 6), 1)] {
        harness.hear(&frame);
        harness.hear(&frame);
        assert_eq!(message(&mut harness, &[0])["type"], "submitAction");
        assert_eq!(harness.last_request().state.spells_cast, spells_cast);
        for late in [&frame, &pong(), &frame] {
            harness.hear(late);
            assert!(harness.sent(&[]).is_empty());
        }
    }
    assert_eq!(harness.decisions[0].request.state.events.len(), 1);
}

#[test]
fn a_repeated_end_counts_once() {
    let mut harness = after_casting();
    let mut last_state = delta(2, 0);
    last_state["delta"]["isGameOver"] = true.into();
    let game_over = json!({"type": "gameOver", "winnerId": "us"});
    for frame in [&game_over, &last_state, &last_state, &game_over] {
        harness.hear(frame);
    }
    assert!(harness.sent(&[]).is_empty());
    assert!(matches!(harness.events[..], [Event::GameEnd { .. }, Event::MatchEnd { .. }]));
}

#[test]
fn a_gap_in_the_deltas_waits_for_a_whole_state() {
    let mut harness = after_casting();
    harness.hear(&delta(3, 3));
    assert_eq!(message(&mut harness, &[])["type"], "requestResync");
    for frame in [delta(2, 6), pong()] {
        harness.hear(&frame);
        assert!(harness.sent(&[]).is_empty());
    }
    harness.hear(&holding_a_bolt(4));
    harness.hear(&pong());
    assert_eq!(message(&mut harness, &[0])["action"]["type"], "PassPriority");
}

#[test]
fn a_refused_action_is_withheld_and_the_last_refusal_concedes() {
    let mut harness = after_casting();
    for (version, next) in [(2, "submitAction"), (3, "concede")] {
        harness.hear(&json!({"type": "error", "message": "no"}));
        harness.hear(&pong());
        assert_eq!(message(&mut harness, &[])["type"], "requestResync");
        harness.hear(&holding_a_bolt(version));
        harness.hear(&pong());
        let sent = message(&mut harness, &[]);
        assert!(sent["type"] == next && sent["action"]["cardId"].is_null(), "{sent}");
    }
    assert!(matches!(
        harness.events[..],
        [Event::Rejected { .. }, Event::Rejected { .. }, Event::NoLegalAction { .. }]
    ));
}

#[test]
fn an_answer_to_a_replaced_prompt_is_dropped() {
    let mut harness = seat(Objective::Duel);
    harness.hear(&holding_a_bolt(1));
    let question = harness.question();
    harness.hear(&delta(2, 6));
    harness.answer(question, 1);
    assert_eq!(message(&mut harness, &[0])["action"]["type"], "PassPriority");
}

#[test]
fn a_quiet_server_is_pinged_and_a_silent_one_given_up() {
    let mut harness = connecting(Company::Guest, &Deck::madness());
    message(&mut harness, &[]);
    harness.hear(&pong());
    harness.wait(RESYNC_AFTER);
    assert_eq!(harness.sent(&[]), [json!({"type": "ping"})]);
    harness.wait(PONG_TIMEOUT);
    harness.sent(&[]);
    assert_eq!(harness.events, [Event::Silent(PONG_TIMEOUT)]);
}
