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

fn at_first_prompt() -> Bench {
    let mut bench = Bench::new(Objective::Duel);
    bench.hear(&prompt(0));
    bench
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

proptest! {
    #![proptest_config(ProptestConfig::with_cases(2000))]

    #[test]
    fn one_fresh_command_follows_every_order_of_ack_reject_and_state(reactions in prop::collection::vec(any_reaction(), 1..12)) {
        let (mut bench, mut number, mut refused) = (at_first_prompt(), 0, 0);
        for reaction in reactions {
            let request = bench.choose(0);
            prop_assert_eq!(request.options.len(), 4 - refused);
            let command = bench.command();
            prop_assert_eq!(&command["action"]["data"], &json!({"value": refused, "prompt": number}));

            let mut frames = vec![prompt(number); reaction.echoes];
            let accepted = reaction.accepted || refused == 2;
            let mut places = frames.len() + 1;
            if accepted || reaction.moves_on {
                (number, refused) = (number + 1, 0);
                frames.extend(reaction.through_opponent.then(opponents_turn));
                frames.push(prompt(number));
                places = frames.len() + 1;
            } else {
                refused += 1;
            }
            let (place, verdict) = (reaction.place.index(places), if accepted { "ack" } else { "reject" });
            frames.insert(place, json!({"type": verdict, "cmd_id": command["cmd_id"]}));

            for (index, frame) in frames.iter().enumerate() {
                bench.hear(frame);
                if index == place && !accepted {
                    prop_assert!(matches!(bench.event(), Event::Rejected { .. }), "the reject is reported");
                }
                // After a reject the seat is free to ask again, and what it asks is checked in the next round.
                let still_owed = index + 1 < frames.len() && (accepted || index < place);
                prop_assert!(!still_owed || bench.poll().is_none(), "it acted after frame {} of {:?}", index, reaction);
            }
        }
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
    let mut bench = Bench::new(Objective::Duel);
    bench.hear(&mulligans(json!([declare(0, 0), declare(1, 0)])));
    let (ticket, _) = bench.question();
    bench.hear(&mulligans(json!([declare(0, 1), declare(1, 0)])));
    bench.seat.handle_answer(ticket, 1, bench.now);
    bench.acked_action();
    bench.hear(&mulligans(json!([declare(1, 0)])));
    assert!(bench.poll().is_none());
    bench.hear(&mulligans(json!([declare(1, 1)])));
    assert_eq!(bench.question().1.state.mulligans, 1);
}

#[test]
fn a_prompt_that_really_returns_is_answered_after_a_grace() {
    let mut bench = at_first_prompt();
    bench.choose(0);
    bench.acked_action();
    bench.hear(&prompt(0));
    assert_eq!(bench.seat.wake_at(), Some(bench.now + SAME_PROMPT_GRACE));
    bench.wait(SAME_PROMPT_GRACE);
    assert_eq!(bench.question().1.options.len(), 4);
}

#[test]
fn an_answer_to_a_replaced_prompt_is_dropped() {
    let mut bench = at_first_prompt();
    let (stale, _) = bench.question();
    bench.wait(Duration::from_secs(30));
    bench.hear(&prompt(1));
    bench.seat.handle_answer(stale, 3, bench.now);
    assert_eq!(bench.event(), Event::TimedOut);
    bench.choose(1);
    assert_eq!(bench.command()["action"]["data"], json!({"value": 1, "prompt": 1}));
}

#[test]
fn an_answer_at_the_cap_is_not_sent_to_land_on_the_next_prompt() {
    let mut bench = at_first_prompt();
    let (ticket, _) = bench.question();
    bench.wait(Duration::from_millis(29_500));
    bench.seat.handle_answer(ticket, 0, bench.now);
    assert_eq!(bench.event(), Event::DroppedLateAnswer);
    assert!(bench.poll().is_none());
}

#[test]
fn the_deadline_leaves_a_margin_and_follows_our_slots_clock() {
    assert_eq!(at_first_prompt().question().1.deadline_ms, Some(26_000));
    let (mut bench, mut short) = (Bench::new(Objective::Duel), prompt(0));
    short["clocks_ms"] = json!([5000, 480_000]);
    bench.hear(&short);
    let (_, request) = bench.question();
    assert_eq!((request.deadline_ms, request.clock_ms), (Some(500), Some(5000)));
}

#[test]
fn silence_while_an_answer_is_owed_ends_the_connection_and_the_command_is_sent_again() {
    let mut bench = at_first_prompt();
    bench.choose(2);
    let lost = bench.command();
    bench.wait(COMMAND_TIMEOUT - Duration::from_millis(1));
    assert!(bench.poll().is_none());
    bench.wait(Duration::from_millis(1));
    assert_eq!(bench.event(), Event::Silent(COMMAND_TIMEOUT));

    bench.seat.handle_connected(bench.now);
    assert!(bench.poll().is_none(), "the old state may be stale");
    bench.hear(&prompt(0));
    assert_eq!(bench.choose(2).deadline_ms, Some(16_000), "the host's clock has kept running");
    assert_eq!(bench.command()["action"], lost["action"]);
}

#[test]
fn an_opponent_who_thinks_for_the_whole_cap_is_not_a_dead_connection() {
    let mut bench = Bench::new(Objective::Duel);
    bench.hear(&opponents_turn());
    bench.wait(Duration::from_secs(60));
    assert!(bench.poll().is_none());
    bench.wait(Duration::from_secs(20));
    assert!(matches!(bench.event(), Event::Silent(_)));
}

#[test]
fn a_prompt_with_no_legal_action_is_named_once_and_nothing_is_invented() {
    let (mut bench, mut empty) = (Bench::new(Objective::Duel), prompt(0));
    empty["state"]["legal_actions"] = json!([]);
    bench.hear(&empty);
    assert_eq!(bench.event(), Event::NoLegalAction { prompt: "ChooseXValue".into() });
    assert!(bench.poll().is_none());
}

#[test]
fn the_seat_rotates_between_games() {
    let mut bench = at_first_prompt();
    assert_eq!(bench.question().1.state.opponent.life, 17);
    bench.hear(&json!({"type": "game_end", "outcome": {"winner_slot": 0}}));
    bench.hear(&json!({"type": "hello", "slot": 0, "seat": 0}));
    bench.hear(&prompt(0));
    assert!(matches!(bench.event(), Event::GameEnd { slot: 0, .. }));
    assert_eq!(bench.question().1.state.life, 17);
}
