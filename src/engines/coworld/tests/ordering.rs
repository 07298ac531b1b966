//! Acks, rejects, states and time, in every order.

use proptest::prelude::*;

use super::*;
use crate::engines::coworld::seat::{COMMAND_TIMEOUT, SAME_PROMPT_GRACE};

/// A prompt whose actions carry its number, so that a stale one shows.
fn prompt(number: usize) -> Value {
    let actions: Vec<Value> =
        (0..4).map(|value| action("ChooseX", json!({"value": value, "prompt": number}))).collect();
    state("ChooseXValue", json!({"number": number}), &actions, json!({}))
}

fn opponents_turn() -> Value {
    state("Priority", json!({}), &[], json!({}))
}

fn at_first_prompt() -> SeatHarness<Seat> {
    hearing(&prompt(0))
}

#[derive(Clone, Debug)]
struct Reaction {
    accepted: bool,
    /// Whether the host moves on all the same, as it does at a timeout.
    moves_on: bool,
    /// States that the opponent causes, and that still show the prompt.
    echoes: usize,
    through_opponent: bool,
    /// Where among the states the ack or the reject comes.
    place: prop::sample::Index,
}

fn any_reaction() -> impl Strategy<Value = Reaction> {
    (any::<[bool; 3]>(), 0_usize..3, any::<prop::sample::Index>()).prop_map(
        |([accepted, moves_on, through_opponent], echoes, place)| Reaction {
            accepted,
            moves_on,
            echoes,
            through_opponent,
            place,
        },
    )
}

/// The seat takes the first option of each prompt, and the host reacts like this.
fn play_against(reactions: &[Reaction]) -> Result<(), TestCaseError> {
    let mut harness = at_first_prompt();
    let mut number = 0;
    let mut refused = 0;
    for reaction in reactions {
        let request = harness.choose(0);
        prop_assert_eq!(request.options.len(), 4 - refused);
        let command = harness.command();
        prop_assert_eq!(&command["action"]["data"], &json!({"value": refused, "prompt": number}));

        let mut frames = vec![prompt(number); reaction.echoes];
        let accepted = reaction.accepted || refused == 2;
        if accepted || reaction.moves_on {
            number += 1;
            refused = 0;
            frames.extend(reaction.through_opponent.then(opponents_turn));
            frames.push(prompt(number));
        } else {
            refused += 1;
        }
        let place = reaction.place.index(frames.len() + 1);
        let verdict = if accepted { "ack" } else { "reject" };
        frames.insert(place, json!({"type": verdict, "cmd_id": command["cmd_id"]}));

        for (index, frame) in frames.iter().enumerate() {
            harness.hear(frame);
            if index == place && !accepted {
                let is_reported = matches!(harness.event(), Event::Rejected { .. });
                prop_assert!(is_reported);
            }
            // After a reject the seat may ask again, and the next round checks what it asks.
            if index + 1 < frames.len() && (accepted || index < place) {
                prop_assert!(harness.poll().is_none(), "it acted after frame {}", index);
            }
        }
    }
    Ok(())
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(2000))]

    #[test]
    fn one_fresh_command_follows_every_order_of_ack_reject_and_state(
        reactions in prop::collection::vec(any_reaction(), 1..12),
    ) {
        play_against(&reactions)?;
    }
}

#[test]
fn the_opponents_mulligan_is_not_a_new_prompt() {
    let mulligans = |pending: Value| {
        let actions = ["Keep", "Mulligan"]
            .map(|choice| action("MulliganDecision", json!({"choice": {"type": choice}})));
        state("MulliganDecision", json!({"pending": pending}), &actions, json!({}))
    };
    let declare = |player, count| json!({"player": player, "mulligan_count": count});
    let mut harness = hearing(&mulligans(json!([declare(0, 0), declare(1, 0)])));
    let question = harness.question();
    harness.hear(&mulligans(json!([declare(0, 1), declare(1, 0)])));
    harness.answer(question, 1);
    harness.acked_action();
    harness.hear(&mulligans(json!([declare(1, 0)])));
    assert!(harness.poll().is_none());
    harness.hear(&mulligans(json!([declare(1, 1)])));
    assert_eq!(harness.question().request.state.mulligans, 1);
}

#[test]
fn a_prompt_that_really_returns_is_answered_after_a_grace() {
    let mut harness = at_first_prompt();
    harness.choose(0);
    harness.acked_action();
    let mut again = prompt(0);
    again["clocks_ms"][0] = json!(479_000);
    harness.hear(&again);
    assert_eq!(harness.seat.wake_at(), Some(harness.now + SAME_PROMPT_GRACE));
    harness.wait(SAME_PROMPT_GRACE);
    assert_eq!(harness.question().request.options.len(), 4);
}

#[test]
fn an_answer_to_a_replaced_prompt_is_dropped() {
    let mut harness = at_first_prompt();
    let stale = harness.question();
    harness.wait(Duration::from_secs(30));
    harness.hear(&prompt(1));
    harness.answer(stale, 3);
    assert_eq!(harness.event(), Event::TimedOut);
    harness.choose(1);
    assert_eq!(harness.command()["action"]["data"], json!({"value": 1, "prompt": 1}));
}

#[test]
fn an_answer_at_the_cap_is_not_sent_to_land_on_the_next_prompt() {
    let mut harness = at_first_prompt();
    let question = harness.question();
    harness.wait(Duration::from_millis(29_500));
    harness.answer(question, 0);
    assert_eq!(harness.event(), Event::DroppedLateAnswer);
    assert!(harness.poll().is_none());
}

#[test]
fn the_deadline_leaves_a_margin_and_follows_our_slots_clock() {
    assert_eq!(at_first_prompt().question().request.deadline_ms, Some(26_000));
    let mut short = prompt(0);
    short["clocks_ms"] = json!([5000, 480_000]);
    let request = hearing(&short).question().request;
    assert_eq!(request.deadline_ms, Some(500));
    assert_eq!(request.clock_ms, Some(5000));
}

#[test]
fn silence_while_an_answer_is_owed_ends_the_connection_and_the_command_is_sent_again() {
    let mut harness = at_first_prompt();
    harness.choose(2);
    let lost = harness.command();
    harness.wait(COMMAND_TIMEOUT - Duration::from_millis(1));
    assert!(harness.poll().is_none());
    harness.wait(Duration::from_millis(1));
    assert_eq!(harness.event(), Event::Silent(COMMAND_TIMEOUT));

    harness.seat.handle_connected(harness.now);
    assert!(harness.poll().is_none(), "the old state may be stale");
    harness.hear(&prompt(0));
    assert_eq!(harness.choose(2).deadline_ms, Some(16_000), "the host's clock has kept running");
    assert_eq!(harness.command()["action"], lost["action"]);
}

#[test]
fn an_opponent_who_thinks_for_the_whole_cap_is_not_a_dead_connection() {
    let mut harness = hearing(&opponents_turn());
    harness.wait(Duration::from_secs(60));
    assert!(harness.poll().is_none());
    harness.wait(Duration::from_secs(20));
    assert!(matches!(harness.event(), Event::Silent(_)));
}

#[test]
fn a_prompt_with_no_legal_action_is_named_once_and_nothing_is_invented() {
    let mut empty = prompt(0);
    empty["state"]["legal_actions"] = json!([]);
    let mut harness = hearing(&empty);
    assert_eq!(harness.event(), Event::NoLegalAction { prompt: "ChooseXValue".into() });
    assert!(harness.poll().is_none());
}

#[test]
fn the_seat_rotates_between_games() {
    let mut harness = at_first_prompt();
    assert_eq!(harness.question().request.state.opponent.life, 17);
    harness.hear(&json!({"type": "game_end", "outcome": {"winner_slot": 0}}));
    harness.hear(&json!({"type": "hello", "slot": 0, "seat": 0}));
    harness.hear(&prompt(0));
    assert!(matches!(harness.event(), Event::GameEnd { slot: 0, .. }));
    assert_eq!(harness.question().request.state.life, 17);
}

#[test]
fn a_repeated_state_is_answered_once_and_a_repeated_end_counted_once() {
    let mut harness = at_first_prompt();
    harness.choose(0);
    harness.acked_action();
    harness.hear(&prompt(0));
    harness.wait(SAME_PROMPT_GRACE);
    assert!(harness.poll().is_none());

    let end = json!({"type": "game_end", "game_number": 1, "outcome": {"winner_slot": 0}});
    for frame in [&end, &prompt(0), &end, &hello(json!([])), &end] {
        harness.hear(frame);
    }
    assert!(matches!(harness.event(), Event::GameEnd { .. }));
    assert!(harness.poll().is_none());
}
