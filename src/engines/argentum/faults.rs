//! Where Argentum's offers break the rules. A pilot gains nothing from them, and is not caught by them.

use serde_json::{Value, json};

use crate::deck::oracle::{CardFacts, plain_text, sacrifice_cost};
use crate::engines::board::{Board, Zone};
use crate::engines::json::text;

/// A card that was cast from its plot can be cast for free again, from wherever it has gone.
pub fn is_stale_plot(offer: &Value, board: &Board) -> bool {
    let card = board.card(text(&offer["action"]["cardId"]));
    offer["actionType"] == "CastSpell"
        && offer["manaCostString"] == "{0}"
        && card.says("plot {")
        && card.plotted.is_none()
}

/// The sacrifice in a flashback cost such as Lava Dart's, as the engine would have advertised it.
pub fn unadvertised_cost(offer: &Value, board: &Board) -> Option<Value> {
    let text = plain_text(board.card(text(&offer["action"]["cardId"])).text());
    let price = text.split_once("flashback—").filter(|_| offer["actionType"] == "CastWithFlashback")?.1;
    let (count, kind) = sacrifice_cost(price.split('.').next()?)?;
    let fitting =
        board.objects_in(Zone::Battlefield).filter(|own| own.own && own.card.types().to_lowercase().contains(kind));
    let ids: Vec<&String> = fitting.map(|own| &own.id).collect();
    Some(json!({"costType": "SacrificePermanent", "validSacrificeTargets": ids, "sacrificeCount": count}))
}
