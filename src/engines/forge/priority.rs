//! Priority: Forge's actions as the protocol's options.

use serde_json::Value;

use super::cost;
use super::memory::Memory;
use super::play::{Failures, Play};
use super::wording::color_name;
use crate::card_text::mana::Mana;
use crate::card_text::oracle::{CardFacts, mana_value};
use crate::deck::Goal;
use crate::engines::board::{Board, Zone};
use crate::engines::dialogue::{Dialogue, Interruptible, Offer};
use crate::engines::json::text;
use crate::engines::steps;
use crate::protocol::{Action, Choice, Kind, Objective, Via};

/// `None` passes.
pub fn choose(
    dialogue: &mut Dialogue,
    board: &Board,
    memory: &Memory,
    actions: &[Value],
    failures: &Failures,
) -> Interruptible<Option<Play>> {
    let state = board.state();
    let is_duel = dialogue.objective == Objective::Duel;
    if !is_duel && !state.is_sorcery_time() {
        return Ok(None);
    }
    let tron_mana = (dialogue.deck_goal() == Some(Goal::Tron)).then(|| Mana::of(&state));
    let mut offers = vec![Offer::new(Choice::new(Action::Pass), None)];
    for action in actions {
        // A sacrifice may be wanted for its own sake, as a Chromatic Star's is for the card. Other
        // mana abilities are left to the payment.
        let is_sacrifice = text(&action["cost"]).contains("Sacrifice");
        if is_mana_ability(action) && !(is_sacrifice && (is_duel || tron_mana.is_some())) {
            continue;
        }
        let mut play = match text(&action["type"]) {
            "cast" => cast(board, memory, action, &siblings(action, actions)),
            "activateAbility" => activation(board, action, &siblings(action, actions)),
            "undoMana" => continue,
            other => begin(board, action, Action::Other(other.to_owned())),
        };
        match &tron_mana {
            // Forge also offers plays that only a Star's mana could pay for.
            Some(mana) if mana.falls_short(&play.unpaid_cost) => continue,
            Some(_) => {}
            None => play.option.unpayable = play.is_misjudged(memory, ""),
        }
        if !failures.withholds(&play.option) {
            offers.push(Offer::new(play.option.clone(), Some(play)));
        }
    }
    match dialogue.ask(Kind::Main, state, offers)? {
        Some(play) if is_mana_ability(&play.action) => {
            choose_color(dialogue, board, actions, play).map(Some)
        }
        play => Ok(play),
    }
}

fn is_mana_ability(action: &Value) -> bool {
    action["isManaAbility"] == true
}

/// The ways to cast this action's card, or else its abilities, without those that make mana.
fn siblings<'a>(action: &Value, actions: &'a [Value]) -> Vec<&'a Value> {
    let is_sibling = |other: &&Value| {
        other["cardId"] == text(&action["cardId"])
            && other["type"] == action["type"]
            && !is_mana_ability(other)
    };
    actions.iter().filter(is_sibling).collect()
}

/// Forge lists a mana ability once for each colour. They were folded into one option.
fn choose_color(
    dialogue: &mut Dialogue,
    board: &Board,
    actions: &[Value],
    play: Play,
) -> Interruptible<Play> {
    let mut board = board.clone();
    board.set_source(play.card());
    let is_same_ability = |other: &&Value| {
        ["cardId", "abilityIndex"].iter().all(|key| other[key] == play.action[key])
    };
    let offer = |action: &Value| {
        let name = color_name(text(&action["producedMana"][0]["color"])).unwrap_or("colorless");
        Offer::new(steps::mode_option(name), Play { action: action.clone(), ..play.clone() })
    };
    let mut state = board.state();
    state.mana_due = mana_value(&play.unpaid_cost);
    state.pending_draws = board.source_text().contains("draw a card").into();
    dialogue.ask(Kind::Mode, state, actions.iter().filter(is_same_ability).map(offer).collect())
}

fn begin(board: &Board, action: &Value, verb: Action) -> Play {
    let id = text(&action["cardId"]);
    // Copies of an Equipment are alike only if they are on the same creature.
    let card = board.label(id).with_attached_to(board.card(id).attached_to);
    Play { action: action.clone(), option: Choice::with_card(verb, card), ..Play::default() }
}

/// Forge plays lands with `cast` too, and takes special actions such as foretelling with it.
fn cast(board: &Board, memory: &Memory, action: &Value, siblings: &[&Value]) -> Play {
    let mut play = begin(board, action, Action::Cast);
    let card = board.card(play.card());
    let label = text(&action["label"]);
    let mode = &action["mode"];
    if label.starts_with("Play ") && (card.is_land() || mode["type"] == "backFaceLand") {
        return begin(board, action, Action::PlayLand);
    }
    if mode["type"] == "foretellExile" || mode["type"] == "unlockDoor" || mode["cost"] == "suspend"
    {
        play.option.action = Action::Activate;
        play.option.text = Some(label.to_owned().into());
        return play;
    }
    let seen = memory.card(play.card());
    let keyword_cost = |name| seen.map_or(String::new(), |seen| cost::of_keyword(seen, name));
    let lookalikes: Vec<_> =
        siblings.iter().filter(|other| other["mode"] == *mode && other["label"] == label).collect();
    let index = lookalikes.iter().position(|other| **other == action).unwrap_or(0);
    // Such as an Adventure, whose cost Forge does not give.
    let is_other_face = seen.is_some_and(|seen| !label.contains(seen.name()));
    let has_two_costs = card.says("rather than pay this spell's mana cost");
    let prototype_cost = keyword_cost("prototype");

    if mode["type"] == "alternative" {
        play.unpaid_cost = keyword_cost(text(&mode["cost"]));
    } else if mode["type"] == "normal" && !is_other_face {
        card.cost().clone_into(&mut play.unpaid_cost);
    }
    // The actions for two costs such as Fireblast's look the same. The printed cost comes first,
    // and is left out when it cannot be paid.
    let is_second_cost = (has_two_costs || !prototype_cost.is_empty())
        && mode["type"] == "normal"
        && (index > 0 || (lookalikes.len() == 1 && !play.affords(memory, "")));
    if is_second_cost {
        play.unpaid_cost = prototype_cost;
    }
    play.option.via = match text(&mode["cost"]) {
        "flashback" => Some(Via::Flashback),
        "plotted" => Some(Via::Plot),
        _ => {
            let is_alternative = matches!(text(&mode["type"]), "alternative" | "staticAlternative");
            (is_alternative || is_second_cost).then_some(Via::Alternative)
        }
    };
    let has_named_cost = mode["type"] == "alternative" && play.option.via == Some(Via::Alternative);
    if is_other_face || has_named_cost || (siblings.len() > 1 && !has_two_costs) {
        play.option.text = Some(label.to_owned().into());
        play.option.value = (lookalikes.len() > 1).then_some(index as i64);
    }
    play
}

fn activation(board: &Board, action: &Value, siblings: &[&Value]) -> Play {
    let mut play = begin(board, action, Action::Activate);
    play.unpaid_cost = text(&action["cost"]).replace("{T}", "").replace("{Q}", "");
    let description = text(&action["description"]);
    let is_in_hand = board.object(play.card()).is_some_and(|object| object.zone == Zone::Hand);
    if is_in_hand && description.starts_with("Plot") {
        play.option.action = Action::Plot;
    } else if siblings.iter().any(|other| *other != action) {
        let index = siblings.iter().position(|other| *other == action);
        play.option.value = index.map(|index| index as i64);
        play.option.text = Some(description.to_owned().into());
    }
    play
}
