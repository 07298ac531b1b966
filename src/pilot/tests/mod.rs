mod duels;
mod guards;
mod hand_written;
mod models;
mod positions;
mod search;
mod tron;

use std::sync::{Arc, LazyLock};

use serde_json::{Value, json};

use super::Pilot;
use super::guard::Guarded;
use super::loaded_models::LoadedModels;
use super::policy::{Inline, Policy};
use crate::model::GoldfishModel;
use crate::protocol::{Choice, Request};

/// With the duel model too, which is not seated by default.
pub fn policy() -> Guarded<Policy<Inline>> {
    static MODELS: LazyLock<Arc<LoadedModels>> = LazyLock::new(|| {
        let duel =
            super::advisor::open(concat!(env!("CARGO_MANIFEST_DIR"), "/models/duel").as_ref(), 0)
                .unwrap();
        Arc::new(LoadedModels::new(vec![
            Arc::new(GoldfishModel::madness().unwrap()),
            Arc::new(GoldfishModel::tron().unwrap()),
            duel,
        ]))
    });
    Guarded::new(Policy::new(MODELS.clone(), Inline))
}

/// The default pilot of duels, with a small budget.
pub fn searching() -> Guarded<Policy<Inline>> {
    static MODELS: LazyLock<Arc<LoadedModels>> = LazyLock::new(|| {
        let searcher = super::advisor::searcher(
            crate::model::GeneralModel::shipped(crate::protocol::Objective::Duel).unwrap(),
            100,
        );
        Arc::new(LoadedModels::new(vec![Arc::new(searcher)]))
    });
    Guarded::new(Policy::new(MODELS.clone(), Inline))
}

/// An option is JSON, or shorthand: `"pass"`, `"cast Fireblast"`, `"cast Fireblast via
/// alternative"`.
fn option(written: &Value) -> Choice {
    let Some(words) = written.as_str() else {
        return serde_json::from_value(written.clone()).unwrap();
    };
    let (words, via) =
        words.split_once(" via ").map_or((words, None), |(words, via)| (words, Some(via)));
    let (action, card) =
        words.split_once(' ').map_or((words, None), |(action, card)| (action, Some(card)));
    serde_json::from_value(json!({"action": action, "card": card, "via": via})).unwrap()
}

fn request(kind: &str, options: Value, state: Value) -> Request {
    let options: Vec<Choice> = options.as_array().unwrap().iter().map(option).collect();
    serde_json::from_value(json!({"kind": kind, "options": options, "state": state})).unwrap()
}

/// The option that the pilot takes, as it was written.
fn taken(pilot: &mut impl Pilot, kind: &str, options: Value, state: Value) -> Value {
    options[pilot.choose(&request(kind, options.clone(), state)).choice].clone()
}

fn mountains(untapped: usize, tapped: usize) -> Vec<Value> {
    [vec![json!("Mountain"); untapped], vec![json!({"name": "Mountain", "tapped": true}); tapped]]
        .concat()
}
