//! Where Argentum breaks the rules. These workarounds keep a pilot from gaining or losing by it.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::card_text::oracle::{CardFacts, plain_text, sacrifice_cost};
use crate::engines::board::{Board, Zone};
use crate::engines::json::{text, texts};
use crate::protocol::{Phase, State};

const THIRD_DRAW_RETURN: &str = "third card in a turn, return this card from your graveyard";

/// Whether this offers a free cast of a card that has been cast from its plot already. Argentum
/// goes on offering that, wherever the card has gone.
pub fn is_stale_plot(offer: &Value, board: &Board) -> bool {
    let card = board.card(text(&offer["action"]["cardId"]));
    offer["actionType"] == "CastSpell"
        && offer["manaCostString"] == "{0}"
        && card.says("plot {")
        && card.plotted.is_none()
}

/// Whether a goldfish should pass its first main phase, so as to attack before it draws.
///
/// Argentum returns a card such as Sneaky Snacker at the third draw even if it is on the
/// battlefield. It comes back tapped, and misses its attack. Against a goldfish, nothing is lost by
/// playing the turn's spells after combat.
pub fn must_attack_first(state: &State) -> bool {
    let mut ready = state.battlefield.iter().filter(|card| !card.tapped && !card.summoning_sick);
    let at_risk = ready.any(|card| card.says(THIRD_DRAW_RETURN));
    at_risk && state.phase == Phase::Main1 && state.cards_drawn < 3
}

/// Tracks cards such as Sneaky Snacker that returned wrongly. Argentum also returns one that is
/// discarded just after the third draw, by the spell that drew.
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
    pub fn without_wrong_returns(&self, creatures: &Value, board: &Board) -> Vec<String> {
        let mut ids = texts(creatures);
        ids.retain(|id| !(self.returned.contains(id) && board.card(id).says(THIRD_DRAW_RETURN)));
        ids
    }
}

/// The sacrifice in a flashback cost such as Lava Dart's, which Argentum demands but does not list.
/// It has the shape of the costs that are listed.
pub fn unadvertised_cost(offer: &Value, board: &Board) -> Option<Value> {
    if offer["actionType"] != "CastWithFlashback" {
        return None;
    }
    let rules = plain_text(board.card(text(&offer["action"]["cardId"])).text());
    let (_, price) = rules.split_once("flashback—")?;
    let (count, kind) = sacrifice_cost(price.split('.').next()?)?;
    let permanents = board.own_objects_in(Zone::Battlefield);
    let fitting = permanents.filter(|object| object.card.types().to_lowercase().contains(kind));
    Some(json!({
        "costType": "SacrificePermanent",
        "validSacrificeTargets": fitting.map(|object| &object.id).collect::<Vec<_>>(),
        "sacrificeCount": count,
    }))
}
