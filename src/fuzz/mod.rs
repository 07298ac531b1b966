//! What the fuzzer and the property tests feed: each target takes any bytes, and must not panic.

use std::time::{Duration, Instant};

use deckpilot_cards::{Card, Catalog, Face, NotationError, PrintedCard, PrintedFace, compile};
use deckpilot_sim::{Cards, Rebuilt};

use crate::deck::Deck;
use crate::deck::list::List;
use crate::engines::{Adapter, Output, argentum, coworld, forge};
use crate::goldfish::{Setup, released};
use crate::model::released_features::goldfish::Featurizer;
use crate::pilot::Pilot;
use crate::pilot::advisor::duel_inputs;
use crate::pilot::guard::Guarded;
use crate::pilot::rules::Rules;
use crate::protocol::Objective;
use crate::protocol::wire::{self, Message};

/// A seat that is still busy after this many steps is in a loop.
const MOST_STEPS: usize = 10_000;
const MOST_OPTIONS_PLAYED: usize = 4;
const MOVES_PLAYED_ON: usize = 8;

/// A bridge message, and whatever the rules and the featurizers make of it.
pub fn request(bytes: &[u8]) {
    static FEATURIZER: std::sync::LazyLock<Featurizer> = std::sync::LazyLock::new(|| {
        Featurizer::new(&released::all().map(|card| card.name.to_owned()).collect::<Vec<_>>())
    });
    let reply = match wire::parse(bytes) {
        Ok(Some(Message::Request(received))) => {
            let deck = received
                .request
                .deck
                .as_ref()
                .and_then(Deck::from_choice)
                .unwrap_or_else(Deck::madness);
            FEATURIZER.inputs(&received.request, &deck);
            duel_inputs(&received.request);
            received.answer(Guarded::new(Rules).choose(&received.request))
        }
        Ok(_) => return,
        Err(refusal) => wire::to_line(&refusal),
    };
    assert!(
        serde_json::from_str::<serde::de::IgnoredAny>(&reply).is_ok(),
        "the reply is not JSON: {reply}"
    );
}

/// A request as a position of the simulator, and a game from each of its options.
pub fn position(bytes: &[u8]) {
    static CATALOG: std::sync::LazyLock<Catalog> = std::sync::LazyLock::new(Catalog::built_in);
    let Ok(Some(Message::Request(received))) = wire::parse(bytes) else { return };
    let mut cards = Cards::default();
    cards.learn(&CATALOG, &received.request);
    let Ok(rebuilt) = Rebuilt::new(&cards, &received.request) else { return };
    assert_eq!(rebuilt.moves.len(), received.request.options.len());
    for answer in rebuilt.moves.iter().flatten().take(MOST_OPTIONS_PLAYED) {
        let mut position = rebuilt.position.clone();
        position.play(*answer);
        for step in 0..MOVES_PLAYED_ON {
            let Some(request) = position.request(&cards) else { break };
            assert_eq!(request.options.len(), position.moves().len());
            position.play(position.moves()[(bytes.len() + step) % request.options.len()]);
        }
    }
}

/// An engine's frames, one per line. The first byte picks the adapter and the objective.
pub fn frames(bytes: &[u8]) {
    let Some((&selector, lines)) = bytes.split_first() else { return };
    let objective = [Objective::Duel, Objective::Goldfish][usize::from(selector / 3 % 2)];
    let mut now = Instant::now();
    let mut seat: Box<dyn Adapter> = match selector % 3 {
        0 => Box::new(coworld::Seat::new(objective, now)),
        1 => Box::new(argentum::Seat::new(objective, &Deck::madness(), None, now)),
        _ => Box::new(forge::Seat::new(objective, &Deck::madness(), None)),
    };
    seat.handle_connected(now);
    for (number, line) in lines.split(|&byte| byte == b'\n').enumerate() {
        now += Duration::from_millis(100);
        let _ = seat.handle_frame(line, now);
        for step in 0.. {
            assert!(step < MOST_STEPS, "the seat never comes to rest");
            match seat.poll(now) {
                Some(Output::Ask { ticket, request }) => {
                    seat.handle_answer(ticket, (number + step) % request.options.len(), now)
                }
                Some(_) => {}
                None => break,
            }
        }
    }
}

/// A deck list in any format and encoding.
pub fn deck(bytes: &[u8]) {
    if let Ok(list) = List::read(bytes) {
        assert!(!list.main.is_empty() && list.main.values().all(|&count| count > 0));
        let _ = Setup::new(&list.into(), true);
    }
}

/// A card in the notation, or else its cost, its type line and its text, each on a new line.
pub fn card(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let card = text.parse().unwrap_or_else(|_| {
        let mut parts = text.splitn(3, '\n').map(String::from);
        let [mana_cost, type_line, oracle_text] = [(); 3].map(|_| parts.next().unwrap_or_default());
        let size = type_line.contains("Creature").then(|| "2".to_owned());
        let (name, power, toughness) = ("Pit Runner".into(), size.clone(), size);
        let face = PrintedFace { name, power, toughness, ..PrintedFace::default() };
        let face = PrintedFace { mana_cost, type_line, oracle_text, ..face };
        let card = compile(&PrintedCard::with_one_face(face));
        deckpilot_sim::Pool::default().add(&card);
        card
    });
    card.faces.iter().flat_map(Face::in_words).for_each(drop);
    match card.to_string().parse::<Card>() {
        Err(NotationError::TooDeep | NotationError::TooLong) => {}
        read => assert_eq!(read, Ok(card), "the notation changed the card"),
    }
}

#[cfg(test)]
mod tests;
