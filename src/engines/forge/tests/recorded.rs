use std::collections::BTreeSet;

use crate::deck::Deck;
use crate::engines::forge::Seat;
use crate::engines::harness::{Recording, SeatHarness, recordings};
use crate::protocol::Objective;

#[test]
fn real_payments_by_keyword_get_the_replies_that_forge_took() {
    let mut chosen = BTreeSet::new();
    for Recording { name, log } in recordings("forge-payments") {
        let seat = Seat::new(Objective::Duel, &Deck::madness(), None);
        let replayed = SeatHarness::new(seat).replay(&log);
        assert_eq!(replayed.events, [], "{name}");
        for decision in replayed.decisions {
            let request = serde_json::to_string(&decision.request).unwrap();
            assert!(!request.contains("engine-"), "{name}: one of Forge's ids is in {request}");
            let text = decision.request.options[decision.choice].text.as_deref();
            chosen.extend(text.map(str::to_owned));
        }
    }
    for keyword in ["convoke", "delve", "improvise"] {
        assert!(chosen.contains(keyword), "{keyword} is not in {chosen:?}");
    }
}
