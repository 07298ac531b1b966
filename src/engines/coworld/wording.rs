//! Phase's data as the text of a mode.

use serde_json::Value;

use super::frames::{Snapshot, tag};
use crate::card_text::phase_cost;
use crate::engines::json::{count, list, text};

/// One of Phase's type names, in the style of the protocol's words.
pub fn snake_case(name: &str) -> String {
    let mut word = String::new();
    for letter in name.chars() {
        if letter.is_uppercase() && !word.is_empty() {
            word.push('_');
        }
        word.extend(letter.to_lowercase());
    }
    word
}

/// `first strike` for `FirstStrike`.
pub fn spaced(name: &str) -> String {
    snake_case(name).replace('_', " ")
}

/// A keyword with a cost or a number is an object with that one field.
pub fn keyword_name(keyword: &Value) -> Option<String> {
    let field = || keyword.as_object()?.keys().next().map(String::as_str);
    keyword.as_str().or_else(field).map(spaced)
}

/// What choosing this action does.
pub fn of_action(action: &Value, snapshot: &Snapshot) -> String {
    let (data, prompt) = (&action["data"], &snapshot.waiting_for.data);
    let either =
        |field: &str, yes: &str, no: &str| if data[field] == true { yes } else { no }.to_owned();
    match tag(action) {
        "ChooseOption" if prompt["choice_type"] == "Color" => text(&data["choice"]).to_lowercase(),
        "ChooseOption" => text(&data["choice"]).to_owned(),
        "ChooseManaColor" => plain(&data["choice"]["data"]),
        "ChooseTopOrBottom" => either("top", "put it on top", "put it on the bottom"),
        "ChooseAdventureFace" => either("creature", "cast its main face", "cast its adventure"),
        "ChooseModalFace" => either("back_face", "play its back face", "play its front face"),
        "ChooseAlternativeCast" if data["choice"]["type"] == "Normal" => {
            format!("cast it for {}", plain(&prompt["normal_cost"]))
        }
        "ChooseAlternativeCast" => {
            let parts = ["keyword", "alternative_cost", "alternative_additional_cost"];
            join(parts.map(|part| plain(&prompt[part])))
        }
        "ChooseReplacement" => {
            let index = count(&data["index"]);
            let described = prompt["candidates"][index]["description"].as_str();
            described.map_or(format!("replacement {index}"), str::to_owned)
        }
        "ChooseCastingVariant" => plain(&prompt["options"][count(&data["index"])]),
        "ChooseActivationCostBranch" => plain(&prompt["costs"][count(&data["index"])]),
        "ChooseUnlessCostBranch" | "ChooseResolutionOptionalPaymentBranch" => {
            let index = data["choice"]["data"]["index"].as_u64();
            let cost = index.and_then(|index| prompt["costs"].get(index as usize));
            plain(cost.unwrap_or(&data["choice"]))
        }
        "ChooseDungeonRoom" => room(prompt, &data["room_index"]),
        "SelectCoinFlips" => {
            let is_won = |index| prompt["results"][count(index)] == true;
            let flips = list(&data["keep_indices"]).iter().map(is_won);
            join(flips.map(|is_won| if is_won { "won" } else { "lost" }.to_owned()))
        }
        "AssignCombatDamage" => plain(&data["mode"]),
        // The rest of these is objects' ids.
        name @ ("AssignBlockerDamage" | "DistributeAmong") => spaced(name),
        "ChooseEntryAttackTarget" => format!("attack the {}", plain(&data["target"]["type"])),
        name => join([spaced(name), plain(data)]),
    }
}

/// The host's Phase names the rooms apart from their numbers, and later ones describe each.
fn room(prompt: &Value, index: &Value) -> String {
    let rooms = list(&prompt["options"]);
    if let Some(room) = rooms.iter().find(|room| room["index"] == *index) {
        return text(&room["text"]).to_owned();
    }
    let place = rooms.iter().position(|room| room == index);
    let name = place.and_then(|place| prompt["option_names"][place].as_str());
    name.map_or(format!("room {index}"), str::to_owned)
}

/// Any of Phase's values as its words and amounts. Ids would give away hidden cards.
fn plain(value: &Value) -> String {
    let is_id = |name: &str| name.ends_with("_id") || name.ends_with("_ids") || name == "source";
    match value {
        Value::Object(fields) if fields.contains_key("shards") => phase_cost::printed(value),
        Value::Object(fields) => {
            join(fields.iter().filter(|(name, _)| !is_id(name)).map(|(_, field)| plain(field)))
        }
        Value::Array(items) => join(items.iter().map(plain)),
        Value::String(word) if word.contains(' ') => word.clone(),
        Value::String(word) if ["Fixed", "Typed", "Mana"].contains(&word.as_str()) => String::new(),
        Value::String(word) => spaced(word),
        Value::Number(number) => number.to_string(),
        Value::Bool(_) | Value::Null => String::new(),
    }
}

fn join(parts: impl IntoIterator<Item = String>) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
}
