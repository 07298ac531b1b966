//! A request says nothing that its player cannot see.

use deckpilot_protocol::DeckChoice;
use deckpilot_sim::{Id, Rebuilt};

use crate::games::{play, seeds};

#[test]
fn a_request_is_the_same_whatever_the_hidden_cards_are() {
    let mut compared = 0;
    for seed in seeds(2) {
        let (mut cards, record) = play(seed);
        let catalog = deckpilot_cards::Catalog::built_in();
        let decks = record.decks.each_ref().map(|deck| cards.add_deck(&catalog, deck));
        for decided in record.decisions.iter().step_by(3) {
            let rebuilt = Rebuilt::new(&cards, &decided.request).unwrap();
            let unseen = rebuilt.unseen(Id::PLAYERS[1], &decks[1 - decided.seat]);
            let mut sample = rebuilt.position.clone();
            let mut request = |seed| {
                rebuilt.sample(&mut sample, [&[], &unseen], seed);
                sample.request(&cards)
            };
            assert_eq!(request(1), request(2));
            assert_eq!(
                decided.request.deck,
                Some(DeckChoice::Counts(record.decks[decided.seat].clone()))
            );
            compared += 1;
        }
    }
    assert!(compared > 50);
}

#[test]
fn a_draw_names_no_card() {
    let (_, record) = play(seeds(1).next().unwrap());
    let events = record.decisions.iter().flat_map(|decided| &decided.request.state.events);
    let draws: Vec<_> =
        events.filter(|it| it.event == deckpilot_protocol::EventKind::Draw).collect();
    assert!(draws.len() > 10 && draws.iter().all(|draw| draw.card.is_none()));
}
