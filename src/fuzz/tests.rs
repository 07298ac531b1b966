//! The fuzz targets on seeded damage to real input, so that CI meets the same cases every time.

use deckpilot_cards::Catalog;
use deckpilot_sim::{Cards, Settings, Table};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::deck::Deck;
use crate::engines::harness::recordings;
use crate::pilot::Pilot;
use crate::pilot::random::Random;

static GAMES: std::sync::LazyLock<Vec<Vec<Value>>> = std::sync::LazyLock::new(|| {
    ["phase", "argentum-goldfish", "forge"]
        .into_iter()
        .map(|engine| recordings(engine).remove(0).log)
        .collect()
});

/// Those of a duel in the simulator, which has every field that a position is rebuilt from.
static DUEL_REQUESTS: std::sync::LazyLock<Vec<Value>> = std::sync::LazyLock::new(|| {
    let mut cards = Cards::default();
    let deck = cards.add_deck(&Catalog::built_in(), Deck::madness().counts());
    let mut table = Table::deal(&cards, [&deck, &deck], 1 << 32, Settings::default()).unwrap();
    let mut pilot = Random::new(1 << 32);
    let play = || {
        let request = table.asked()?.request;
        table.answer(pilot.choose(&request).choice).unwrap();
        Some(json!(request))
    };
    std::iter::from_fn(play).collect()
});

fn odd_value() -> impl Strategy<Value = Value> {
    let numbers = [
        json!(0),
        json!(-1),
        json!(i32::MAX),
        json!(i32::MIN),
        json!(u32::MAX),
        json!(u64::MAX),
        json!(0.5),
    ];
    let others = [
        json!(null),
        json!(true),
        json!(""),
        json!("{99999999999}{é"),
        json!([]),
        json!([[]]),
        json!({}),
    ];
    prop::sample::select([numbers, others].concat())
}

/// Replaces the value that these picks lead down to.
fn damage(value: &mut Value, path: &[Index], odd: &Value) {
    let mut children: Vec<&mut Value> = match value {
        Value::Array(items) => items.iter_mut().collect(),
        Value::Object(fields) => fields.values_mut().collect(),
        _ => Vec::new(),
    };
    match path.split_first().filter(|_| !children.is_empty()) {
        Some((pick, rest)) => damage(children.swap_remove(pick.index(children.len())), rest, odd),
        None => *value = odd.clone(),
    }
}

#[derive(Debug)]
struct Damage {
    path: Vec<Index>,
    odd: Value,
}

fn damages() -> impl Strategy<Value = Vec<Damage>> {
    let path = prop::collection::vec(any::<Index>(), 3..9);
    prop::collection::vec((path, odd_value()).prop_map(|(path, odd)| Damage { path, odd }), 1..4)
}

const LISTS: [&str; 3] = [
    "Deck\n4x Lightning Bolt (M10) 146 *F*\n56 Mountain\n\nSideboard\nSB: 2 Fire/Ice",
    "Count,Name,Board\n4,\"Karn, the Great Creator\",main\n56,Forest,main",
    r#"<?xml version="1.0"?><Deck><Cards Quantity="60" Sideboard="false" Name="Mountain"/></Deck>"#,
];

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 400,
        rng_seed: RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_damaged_request_gets_a_reply(
        game: Index,
        line: Index,
        is_duel: bool,
        damages in damages(),
    ) {
        let entries = game.get(&GAMES).iter();
        let requests: Vec<&Value> = entries.filter_map(|entry| entry.get("request")).collect();
        let mut request = (*line.get(&requests)).clone();
        request["objective"] = ["goldfish", "duel"][usize::from(is_duel)].into();
        damages.iter().for_each(|Damage { path, odd }| damage(&mut request["state"], path, odd));
        super::request(request.to_string().as_bytes());
        super::position(request.to_string().as_bytes());
    }

    #[test]
    fn a_damaged_duel_is_rebuilt_or_refused(line: Index, damages in damages()) {
        let mut request = line.get(&DUEL_REQUESTS).clone();
        damages.iter().for_each(|Damage { path, odd }| damage(&mut request, path, odd));
        super::position(request.to_string().as_bytes());
    }

    #[test]
    fn damaged_frames_stop_no_adapter(selector in 0_u8..6, first: Index, damages in damages()) {
        let heard = GAMES[usize::from(selector % 3)].iter().filter(|entry| entry["dir"] == "in");
        let frames: Vec<&Value> = heard.map(|entry| &entry["frame"]).collect();
        // The first two frames seat the player, so they stay whole.
        let later = frames[first.index(frames.len())..].iter().take(4);
        let mut some: Vec<Value> = frames[..2].iter().chain(later).copied().cloned().collect();
        for (frame, Damage { path, odd }) in some[2..].iter_mut().rev().zip(&damages) {
            damage(frame, path, odd);
        }
        let lines: Vec<String> = some.iter().map(Value::to_string).collect();
        super::frames(&[&[selector], lines.join("\n").as_bytes()].concat());
    }

    #[test]
    fn a_damaged_list_is_read_or_refused(
        format: Index,
        at: Index,
        cut in 0_usize..5,
        junk: [u8; 3],
        kept in 0_usize..4,
    ) {
        let mut bytes = format.get(&LISTS).as_bytes().to_vec();
        let at = at.index(bytes.len() - cut);
        bytes.splice(at..at + cut, junk.into_iter().take(kept));
        super::deck(&bytes);
    }

    #[test]
    fn a_card_made_of_two_is_read_or_refused(cards: [Index; 2], cuts: [Index; 2], is_text: bool) {
        let mut halves = cards.iter().zip(cuts).map(|(card, cut)| {
            let mut all = deckpilot_cards::definitions();
            let card = all.nth(card.index(all.len())).unwrap();
            // The plain words are near enough to rules text to lead the grammar far in.
            let text = if is_text { card.faces[0].in_words().join("\n") } else { card.to_string() };
            let words: Vec<_> = text.split(' ').collect();
            let (start, end) = words.split_at(cut.index(words.len()));
            [start.join(" "), end.join(" ")]
        });
        let ([start, _], [_, end]) = (halves.next().unwrap(), halves.next().unwrap());
        let header = if is_text { "{1}\nCreature\n" } else { "" };
        super::card(format!("{header}{start} {end}").as_bytes());
    }
}
