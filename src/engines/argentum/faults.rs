//! Where Argentum breaks the rules. These workarounds keep a pilot from gaining or losing by it.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::card_text::oracle::{CardFacts, amount_after, plain_text};
use crate::engines::board::{Board, Object, Zone};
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

/// Whether an ability costs more life than the player has. Argentum calls it affordable.
pub fn lacks_life(offer: &Value, board: &Board) -> bool {
    let price = text(&offer["description"]).split(':').next().unwrap_or_default().to_lowercase();
    let life = price.split_once(" life").and_then(|(start, _)| amount_after(start, "pay "));
    life.is_some_and(|life| i64::from(life) > i64::from(board.status.life))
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

/// A cost of a card that is cast from outside the hand, which Argentum demands but does not list:
/// the sacrifice in Lava Dart's flashback, or Grab the Prize's discard. It has the shape of the
/// costs that are listed.
pub fn unadvertised_cost(offer: &Value, board: &Board) -> Option<Value> {
    let is_flashback = offer["actionType"] == "CastWithFlashback";
    let is_from_hand = offer["sourceZone"].as_str().is_none_or(|zone| zone == "HAND");
    if offer["action"]["type"] != "CastSpell" || (is_from_hand && !is_flashback) {
        return None;
    }
    let rules = plain_text(board.card(text(&offer["action"]["cardId"])).text());
    let flashback = rules.split_once("flashback—").filter(|_| is_flashback);
    let (_, price) = flashback.or(rules.split_once("as an additional cost to cast this spell, "))?;
    let price = price.split('.').next()?.replace(" an ", " a ");
    let (verb, what) = price.split_once(' ')?;
    let count = amount_after(&price, &format!("{verb} "))?;
    let fits = |object: &&Object| {
        let types = object.card.types().to_lowercase();
        let mut kinds = what.split(' ').skip(1).map(|word| word.trim_end_matches('s'));
        kinds.any(|kind| kind == "card" || types.split(' ').any(|own| own == kind))
            && !(verb == "tap" && object.card.tapped)
    };
    let (zone, candidates, count_field) = match verb {
        "discard" => (Zone::Hand, "validDiscardTargets", "discardCount"),
        "sacrifice" => (Zone::Battlefield, "validSacrificeTargets", "sacrificeCount"),
        "tap" => (Zone::Battlefield, "validTapTargets", "tapCount"),
        _ => return None,
    };
    let ids: Vec<&String> = board.own_objects_in(zone).filter(fits).map(|it| &it.id).collect();
    Some(json!({"isAffordable": ids.len() >= count as usize, candidates: ids, count_field: count}))
}
