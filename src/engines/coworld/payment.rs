//! Mana that Phase does not pay by itself: convoke, delve, improvise, and sources that cost a card.

use serde_json::Value;

use super::frames::tag;
use super::plays::Reply;
use super::situation::Prompt;
use crate::card_text::mana::Mana;
use crate::card_text::oracle::CardFacts;
use crate::card_text::phase_cost;
use crate::engines::board::Board;
use crate::engines::dialogue::{Dialogue, Interruptible, Offer};
use crate::engines::json::{list, text};
use crate::protocol::{Action, Card, Choice, Kind};

/// A payment that is not over after this many steps is going round in circles.
const MOST_STEPS: u32 = 40;

/// One step of a payment. Passing has Phase pay the rest, and is listed only when it can.
/// `None` if the play has to be given up.
pub fn step(
    dialogue: &mut Dialogue,
    prompt: &Prompt,
    board: &Board,
    actions: &[&Value],
) -> Interruptible<Option<Reply>> {
    let state = board.state();
    let steps = prompt.plays.payment_steps;
    let finish = actions.iter().find(|action| tag(action) == "PassPriority");
    let source = |action: &Value| {
        let data = &action["data"];
        board.label(&data.get("source_id").unwrap_or(&data["object_id"]).to_string())
    };
    let of_type = |name| actions.iter().copied().filter(move |action| tag(action) == name);

    let is_covered = state
        .source
        .as_ref()
        .is_some_and(|spell| !spell.cost().contains("{X}") && steps >= spell.mana_value().max(1));
    let mut sources: Vec<&Value> = of_type("TapForConvoke").filter(|_| !is_covered).collect();
    // Phase lists a creature once for each kind of mana. Coloured mana can pay for more.
    sources.sort_by_key(|action| action["data"]["mana_type"] == "Colorless");
    let mut kind = Kind::Select;
    if finish.is_none() {
        sources.extend(of_type("ActivateAbility").chain(of_type("TapLandForMana")));
    } else if sources.is_empty() {
        let is_sacrifice = |action: &&Value| source(action).says("sacrifice");
        sources.extend(of_type("ActivateAbility").filter(is_sacrifice));
        kind = Kind::Sacrifice;
        if sources.iter().all(|other| source(other).name == source(sources[0]).name) {
            sources.clear();
        }
    }
    if steps >= MOST_STEPS || (sources.is_empty() && finish.is_none()) {
        return Ok(None);
    }
    let offer = |action| Offer::new(Choice::with_card(Action::Choose, source(action)), action);
    let mut offers: Vec<_> = sources.into_iter().map(offer).collect();
    offers.extend(finish.map(|&action| Offer::new(Choice::new(Action::Done), action)));
    dialogue.ask(kind, state, offers).map(|action| Some(Reply::new(action)))
}

/// Of a source's colours, those that the spell lacks most.
pub fn needed_colors<'a>(board: &Board, spell: &Card, actions: &[&'a Value]) -> Option<&'a Value> {
    let mana = Mana::of(&board.state());
    let still_missing = |action: &&Value| {
        let choice = &action["data"]["choice"]["data"];
        let colors = if choice.is_array() { list(choice) } else { std::slice::from_ref(choice) };
        let symbol = |color| format!("{{{}}}", phase_cost::symbol(text(color)));
        let text = format!("{{T}}: Add {}.", colors.iter().map(symbol).collect::<String>());
        let source = Card::named("").with_oracle_text(Some(text.into()));
        mana.with(&source).missing_colors(spell.cost())
    };
    actions.iter().copied().min_by_key(still_missing)
}
