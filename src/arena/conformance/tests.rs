use std::time::Instant;

use super::agreement::Agreement;
use super::follow::follow;
use crate::arena::shim::Engine;
use crate::daemon::MadeDecision;
use crate::deck::Deck;
use crate::engines::harness::{Answered, Recording, SeatHarness, recordings};
use crate::engines::{argentum, coworld, forge};
use crate::goldfish::Setup;
use crate::protocol::Objective::Goldfish;

#[test]
fn every_engines_recorded_positions_give_the_simulators_requests() {
    let deck = Deck::madness();
    let now = Instant::now();
    let setup = Setup::new(&deck, true).unwrap();
    for engine in [Engine::Phase, Engine::Argentum, Engine::Forge] {
        for Recording { name, log } in recordings(&format!("{}-goldfish", engine.key())) {
            let replayed = match engine {
                Engine::Phase => {
                    SeatHarness::new(coworld::Seat::new(Goldfish, now)).replay(&log).decisions
                }
                Engine::Argentum => {
                    SeatHarness::new(argentum::Seat::new(Goldfish, &deck, None, now))
                        .replay(&log)
                        .decisions
                }
                Engine::Forge => {
                    SeatHarness::new(forge::Seat::new(Goldfish, &deck, Some(true)))
                        .replay(&log)
                        .decisions
                }
            };
            let made = |Answered { request, choice }| MadeDecision { request, choice };
            let mut decisions: Vec<_> = replayed.into_iter().map(made).collect();
            let agreement = follow(engine, &setup, &decisions).expect(&name);
            assert!(
                matches!(agreement, Agreement::Same(compared) if compared > 15),
                "{name}: {agreement:?}"
            );

            decisions[10].request.state.land_played ^= true;
            assert!(
                follow(engine, &setup, &decisions).is_err(),
                "{name}: a wrong field went unnoticed"
            );
        }
    }
}
