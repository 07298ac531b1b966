//! The simulator as its own engine.

use deckpilot_sim::compare::{self, Counts};

use crate::games::{play, seeds};

#[test]
fn a_request_of_its_own_is_rebuilt_with_the_same_options_and_outcome() {
    let mut counts = Counts::default();
    for seed in seeds(6) {
        let (cards, record) = play(seed);
        let report = compare::game_with(&cards, &record);
        report.differences.iter().for_each(|it| println!("{seed} {it:?}"));
        counts += &report.counts;
    }
    println!("{counts:?}");
    assert!(counts.same_options * 1000 >= counts.decisions * 998);
    assert!(counts.predicted * 10 > counts.decisions * 8);
    // A request does not hold everything, such as the triggers that wait to go on the stack.
    assert!(counts.same_outcome * 100 >= counts.predicted * 99);
}
