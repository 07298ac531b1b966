//! Measures Tron from requests alone, so that the simulator and an engine are measured alike.

use super::mana::Mana;
use super::printed::{self, MINE, PLANT, TOWER};
use crate::protocol::{Action, Card, Choice, State};

pub const LANDS: [&str; 3] = [TOWER.name, MINE.name, PLANT.name];
/// What each of [`LANDS`] makes beyond its one mana, once all three are in play.
pub const EXTRA_MANA: [usize; 3] = [2, 1, 1];

pub fn is_piece(card: &Card) -> bool {
    LANDS.iter().any(|land| card.is(land))
}

/// How many of the three lands are among these cards.
pub fn pieces<'a>(cards: impl IntoIterator<Item = &'a Card> + Clone) -> usize {
    LANDS.iter().filter(|land| cards.clone().into_iter().any(|card| card.is(land))).count()
}

/// If this option plays the last of the three lands: whether a payoff in the hand can then be cast.
pub fn assembles(state: &State, option: &Choice) -> Option<bool> {
    let land = option.card.as_ref().filter(|_| option.action == Action::PlayLand)?;
    let in_play = state.battlefield.iter().chain([land]);
    if pieces(in_play.clone()) < LANDS.len() {
        return None;
    }
    let extra = |card: &Card| {
        LANDS.iter().position(|land| card.is(land)).map_or(0, |piece| EXTRA_MANA[piece])
    };
    let mana = Mana::of(state)
        .with(land)
        .with_colorless(in_play.filter(|card| !card.tapped).map(extra).sum());
    Some(
        state
            .hand
            .iter()
            .filter_map(|card| printed::find(&card.name)?.payoff_cost())
            .any(|cost| mana.covers(&cost)),
    )
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn a_payoff_needs_the_untapped_mana_and_its_colours() {
        let after_plant = |battlefield: Value, payoff: &str| {
            let state =
                serde_json::from_value(json!({"battlefield": battlefield, "hand": [payoff]}))
                    .unwrap();
            assembles(&state, &Choice::with_card(Action::PlayLand, Card::named(PLANT.name)))
        };
        let (two, tapped) = (
            json!([TOWER.name, MINE.name]),
            json!([{"name": TOWER.name, "tapped": true}, MINE.name]),
        );
        assert_eq!(after_plant(json!([TOWER.name, TOWER.name]), "Karn Liberated"), None);
        assert_eq!(after_plant(two.clone(), "Karn Liberated"), Some(true));
        for out_of_reach in ["Ugin, the Spirit Dragon", "Thragtusk", "Oblivion Stone"] {
            assert_eq!(after_plant(two.clone(), out_of_reach), Some(false), "{out_of_reach}");
        }
        assert_eq!(after_plant(json!([TOWER.name, MINE.name, "Forest"]), "Thragtusk"), Some(true));
        assert_eq!(after_plant(tapped.clone(), "Wurmcoil Engine"), Some(false));
        assert_eq!(after_plant(tapped, "Karn, the Great Creator"), Some(true));
    }
}
