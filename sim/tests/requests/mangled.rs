//! No request makes the simulator panic.

use deckpilot_cards::Catalog;
use deckpilot_protocol::Request;
use deckpilot_sim::{Cards, Rebuilt};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro128PlusPlus as Random;
use serde_json::{Value, json};

use crate::games::{play, seeds};

/// Each value within this one, as a JSON pointer with its last key.
fn places(value: &Value, path: &str, all: &mut Vec<String>) {
    all.push(path.into());
    match value {
        Value::Array(items) => {
            items
                .iter()
                .enumerate()
                .for_each(|(key, it)| places(it, &format!("{path}/{key}"), all));
        }
        Value::Object(fields) => {
            let plain = fields.iter().filter(|(key, _)| !key.contains('/') && *key != "deck");
            plain.for_each(|(key, it)| places(it, &format!("{path}/{key}"), all));
        }
        _ => {}
    }
}

/// Changes one value, or puts there what another request has in a field of that name.
fn mangle(request: &mut Value, donor: &Value, random: &mut Random) {
    let [mut own, mut theirs] = [Vec::new(), Vec::new()];
    places(request, "", &mut own);
    places(donor, "", &mut theirs);
    let depth = random.random_range(1..7);
    own.retain(|path| (1..=depth).contains(&path.matches('/').count()));
    let path = own.choose(random).unwrap();
    let key = |path: &str| path.rsplit('/').next().unwrap().to_owned();
    theirs.retain(|other| key(other) == key(path));
    let borrowed = theirs.choose(random).and_then(|other| donor.pointer(other)).cloned();
    let value = request.pointer_mut(path).unwrap();
    match (value, borrowed.filter(|_| random.random())) {
        (Value::Object(fields), Some(Value::Object(more))) => fields.extend(more),
        (Value::Array(items), Some(Value::Array(more))) => items.extend(more),
        (value, Some(borrowed)) => *value = borrowed,
        (Value::Bool(flag), _) => *flag = !*flag,
        (value @ Value::Number(_), _) => {
            *value = json!([0, 1, 2, 3, 9, 255, 40_000, i32::MAX, -1, i32::MIN].choose(random));
        }
        (Value::String(text), _) => {
            *text = ["", "é", "Hidden card", "self"].choose(random).unwrap().to_string()
        }
        (Value::Array(items), _) => {
            let count = *[0, 1, 2 * items.len(), 45, 190].choose(random).unwrap();
            *items = items.iter().cloned().cycle().take(count).collect();
        }
        (Value::Object(fields), _) => {
            fields.retain(|key, _| key == "name" || random.random_ratio(2, 3))
        }
        _ => {}
    }
}

#[test]
fn a_mangled_request_is_refused_or_rebuilt_and_can_be_played_on() {
    let (catalog, mut rebuilt_count) = (Catalog::built_in(), 0);
    for seed in seeds(3) {
        let (_, record) = play(seed);
        let mut random = Random::seed_from_u64(seed);
        let is_busy = |it: &Request| !it.state.stack.is_empty() || it.state.source.is_some();
        let requests = record.decisions.iter().map(|it| &it.request);
        let requests: Vec<Value> = requests
            .filter(|it| is_busy(it) || random.random_ratio(1, 4))
            .map(|it| json!(it))
            .collect();
        for _ in 0..150 {
            let mut json = requests.choose(&mut random).unwrap().clone();
            for _ in 0..random.random_range(1..6) {
                mangle(&mut json, requests.choose(&mut random).unwrap(), &mut random);
            }
            let Ok(request) = serde_json::from_value::<Request>(json) else { continue };
            let mut cards = Cards::default();
            cards.learn(&catalog, &request);
            let Ok(rebuilt) = Rebuilt::new(&cards, &request) else { continue };
            rebuilt_count += 1;
            assert_eq!(rebuilt.moves.len(), request.options.len());
            assert!(rebuilt.moves.iter().flatten().all(|it| rebuilt.position.moves().contains(it)));
            let mut position = rebuilt.position.clone();
            rebuilt.sample(&mut position, [&[], &[]], seed);
            for _ in 0..30 {
                position.request(&cards);
                let Some(&answer) = position.moves().choose(&mut random) else { break };
                position.play(answer);
            }
        }
    }
    assert!(rebuilt_count > 100);
}
