use super::*;
use crate::engines::adapter::Event;
use crate::engines::harness::{Recording, recordings};

fn replay(name: &str, log: &[Value]) -> SeatHarness<Seat> {
    let deck = |color| {
        Deck::open(&format!("{}/examples/decks/{color}.txt", env!("CARGO_MANIFEST_DIR"))).unwrap()
    };
    if name.contains("server") {
        connecting(Company::Ai(Some(deck("white"))), &deck("green")).replay(log)
    } else if name.contains("duel") {
        seat(Objective::Duel).replay(log)
    } else {
        seat(Objective::Goldfish).replay(log)
    }
}

#[test]
fn a_game_on_the_real_server_replays_from_the_lobby_to_its_end() {
    for Recording { name, log } in recordings("argentum-server") {
        let harness = replay(&name, &log);
        assert!(harness.decisions.len() > 20);
        assert!(
            matches!(harness.events[..], [Event::GameEnd { .. }, Event::MatchEnd { .. }]),
            "{:?}",
            harness.events
        );
    }
}

#[test]
fn the_real_engine_took_every_way_of_paying_as_the_adapter_sends_it() {
    let mut sent = String::new();
    for Recording { name, log } in recordings("argentum-duel") {
        assert_eq!(replay(&name, &log).events, []);
        let replies = log.iter().filter(|entry| entry["dir"] == "out");
        sent.extend(replies.map(|entry| entry["frame"].to_string()));
    }
    let ways = [
        r#""convokedCreatures":{""#,
        r#""delvedCards":[""#,
        r#""tapForGenericPermanents":[""#,
        r#""phyrexianLifePayments":[""#,
        r#""manaColorChoice":""#,
        r#""damageDistribution":{""#,
    ];
    for way in ways {
        assert!(sent.contains(way), "{way}");
    }
}

/// Gives every card another id, and reverses every library. Counts the cards in those.
fn disguise(value: &mut Value) -> usize {
    let renamed =
        |text: &str| match text.strip_prefix('e').and_then(|number| number.parse::<u32>().ok()) {
            Some(number) => format!("e{}", 10_000 - number),
            None => text.to_owned(),
        };
    let mut found = 0;
    if value["zoneId"]["zoneType"] == "Library" {
        let ids = value["cardIds"].as_array_mut().unwrap();
        ids.reverse();
        found = ids.len();
    }
    match value {
        Value::String(text) => *text = renamed(text),
        Value::Array(items) => found += items.iter_mut().map(disguise).sum::<usize>(),
        Value::Object(fields) => {
            found += fields.values_mut().map(disguise).sum::<usize>();
            *fields = std::mem::take(fields)
                .into_iter()
                .map(|(key, field)| (renamed(&key), field))
                .collect();
        }
        _ => {}
    }
    found
}

#[test]
fn no_request_depends_on_the_order_of_a_library_or_on_an_id() {
    for Recording { name, log } in recordings("argentum") {
        let mut disguised = log.clone();
        assert!(disguised.iter_mut().map(disguise).sum::<usize>() > 100, "{name} leaks no library");
        assert!(replay(&name, &log).decisions == replay(&name, &disguised).decisions, "{name}");
    }
}
