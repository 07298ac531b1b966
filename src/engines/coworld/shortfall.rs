//! Phase asks "you may pay" and "unless you pay" even of a player who cannot.

use serde_json::Value;

use crate::card_text::mana::{COLORS, Mana};
use crate::card_text::oracle::{CardFacts, symbols};
use crate::card_text::phase_cost;
use crate::engines::json::text;
use crate::protocol::{Card, State};

/// Whether this prompt asks for mana that the player surely lacks. [`Mana`] misses what a source
/// such as an Urza's Tower makes, so any but the plainest leaves it in doubt.
pub fn is_sure(prompt: &Value, state: &State) -> bool {
    let Some(cost) = cost_asked(prompt) else { return false };
    let is_plain = |symbol: &str| symbol.parse::<u32>().is_ok() || COLORS.contains(symbol);
    symbols(&cost).all(is_plain)
        && state.battlefield.iter().all(is_read_in_full)
        && !state.hand.iter().any(|card| card.says("from your hand: add"))
        && !state.opponent.battlefield.iter().any(|card| card.says(" adds "))
        && !Mana::of(state).covers(&cost)
}

fn cost_asked(prompt: &Value) -> Option<String> {
    if prompt["cost"]["type"] == "Mana" {
        return Some(phase_cost::symbols_of(&prompt["cost"]["cost"]));
    }
    let description = text(&prompt["description"]);
    let (cost, _) = description.split_once("may pay ")?.1.split_once('.')?;
    let is_only_choice = description.matches(" may ").count() == 1;
    (is_only_choice && cost.starts_with('{') && !cost.contains(' ')).then(|| cost.to_owned())
}

fn is_read_in_full(card: &Card) -> bool {
    let is_about_mana = |line: &&str| ["Add ", "add ", "adds "].iter().any(|it| line.contains(it));
    card.text().lines().filter(is_about_mana).all(|line| {
        let made = line.trim_matches(['(', ')', '.']).strip_prefix("{T}: Add ");
        let is_one = |made: &str| made.split(" or ").all(|symbol| symbol.len() == "{G}".len());
        made.is_some_and(|made| card.tapped || (is_one(made) && !card.summoning_sick))
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_plain_sources_make_a_shortfall_sure() {
        let source =
            |text: &str, tapped: bool| json!({"name": "", "oracle_text": text, "tapped": tapped});
        let may_pay = json!({"description": "When ~ dies, you may pay {1}{B}. If you do, scry 1."});
        let unless = json!({"cost": {"type": "Mana", "cost": {"type": "Cost", "generic": 2}}});
        let plain = source("{T}: Add {R} or {G}.", false);
        for (other, short_of_black, short_of_two) in [
            (source("{T}: Add {B}.", false), false, false),
            (source("({T}: Add {U}.)", false), true, false),
            (source("{T}: Add {B} for each Swamp.", true), true, true),
            (source("{T}: Add {C}. If it is night, add {B}{B} instead.", false), false, false),
            (source("Sacrifice this land: Add {B}.", true), false, false),
        ] {
            let state = serde_json::from_value(json!({"battlefield": [plain, other]})).unwrap();
            assert_eq!(is_sure(&may_pay, &state), short_of_black, "{other}");
            assert_eq!(is_sure(&unless, &state), short_of_two, "{other}");
        }
    }
}
