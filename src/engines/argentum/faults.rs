//! Where Argentum's offers break the rules. A pilot gains nothing from them, and is not caught by them.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::card_text::oracle::{CardFacts, plain_text, sacrifice_cost};
use crate::engines::board::{Board, Zone};
use crate::engines::json::{text, texts};
use crate::protocol::{Phase, State};

const THIRD_DRAW_RETURN: &str = "third card in a turn, return this card from your graveyard";

/// A card that was cast from its plot can be cast for free again, from wherever it has gone.
pub fn is_stale_plot(offer: &Value, board: &Board) -> bool {
    let card = board.card(text(&offer["action"]["cardId"]));
    offer["actionType"] == "CastSpell"
        && offer["manaCostString"] == "{0}"
        && card.says("plot {")
        && card.plotted.is_none()
}

/// A card such as Sneaky Snacker returns at the third draw even from the battlefield, tapped, which costs its attack.
/// Against a goldfish nothing is lost by attacking first, so the main phase before combat is then passed.
pub fn must_attack_first(state: &State) -> bool {
    let mut ready = state.battlefield.iter().filter(|card| !card.tapped && !card.summoning_sick);
    let at_risk = ready.any(|card| card.says(THIRD_DRAW_RETURN));
    at_risk && state.phase == Phase::Main1 && state.cards_drawn < 3
}

/// Such a card also returns if the spell that draws the third card goes on to discard it, and asks nothing between.
#[derive(Default)]
pub struct LateReturns {
    discarded_late: BTreeSet<String>,
    returned: BTreeSet<String>,
}

impl LateReturns {
    pub fn observe(&mut self, event: &Value, cards_drawn: u32) {
        let id = text(&event["cardId"]);
        match text(&event["type"]) {
            "turnChanged" => self.discarded_late.clear(),
            "cardDiscarded" if cards_drawn >= 3 => _ = self.discarded_late.insert(id.to_owned()),
            "permanentEntered" if self.discarded_late.contains(id) => {
                _ = self.returned.insert(id.to_owned())
            }
            "permanentEntered" => _ = self.returned.remove(id),
            _ => {}
        }
    }

    /// These creatures, without any that should still be in the graveyard.
    pub fn rightful(&self, creatures: &Value, board: &Board) -> Vec<String> {
        let mut ids = texts(creatures);
        ids.retain(|id| !(self.returned.contains(id) && board.card(id).says(THIRD_DRAW_RETURN)));
        ids
    }
}

/// The sacrifice in a flashback cost such as Lava Dart's, as the engine would have advertised it.
pub fn unadvertised_cost(offer: &Value, board: &Board) -> Option<Value> {
    let text = plain_text(board.card(text(&offer["action"]["cardId"])).text());
    let price =
        text.split_once("flashback—").filter(|_| offer["actionType"] == "CastWithFlashback")?.1;
    let (count, kind) = sacrifice_cost(price.split('.').next()?)?;
    let fitting = board
        .objects_in(Zone::Battlefield)
        .filter(|own| own.own && own.card.types().to_lowercase().contains(kind));
    let ids: Vec<&String> = fitting.map(|own| &own.id).collect();
    Some(
        json!({"costType": "SacrificePermanent", "validSacrificeTargets": ids, "sacrificeCount": count}),
    )
}
