//! Priority: Forge's actions as the protocol's options.

use serde_json::Value;

use super::frames::GameView;
use crate::card_text::mana::{COLOR_NAMES, COLORS, Mana};
use crate::card_text::oracle::{CardFacts, mana_value, symbols_after};
use crate::deck::Goal;
use crate::engines::board::{Board, Zone};
use crate::engines::dialogue::{Dialogue, Interruptible, Offer};
use crate::engines::json::text;
use crate::engines::steps;
use crate::protocol::{Action, Choice, Kind, Objective, Via};

/// A play that has begun. Its prompts follow, until the next priority.
#[derive(Clone, Default)]
pub struct Play {
    pub action: Value,
    pub is_land: bool,
    /// Its mana cost, until that is paid.
    pub unpaid_cost: String,
}

impl Play {
    /// Whether these words name a part of its cost. Forge asks to confirm each such part.
    pub fn has_cost(&self, words: &str, board: &Board) -> bool {
        let name = board.card(text(&self.action["cardId"])).name;
        let cost = text(&self.action["cost"]).replace("CARDNAME", &name).to_lowercase();
        !words.is_empty() && cost.contains(words.to_lowercase().trim_end_matches('?'))
    }
}

/// `None` passes.
pub fn choose(
    dialogue: &mut Dialogue,
    board: &Board,
    view: &GameView,
    actions: &[Value],
) -> Interruptible<Option<Play>> {
    let state = board.state();
    if dialogue.objective == Objective::Goldfish && !state.is_sorcery_time() {
        return Ok(None);
    }
    let mana = Mana::of(&state);
    let is_tron = dialogue.deck_goal() == Some(Goal::Tron);
    let mut offers = vec![Offer::new(Choice::new(Action::Pass), None)];
    for action in actions {
        // Sacrificing a Chromatic Star draws a card, so in Tron it is the pilot's decision. Other
        // mana abilities are left to the payment.
        let is_star = is_tron && text(&action["cost"]).contains("Sacrifice");
        if is_mana_ability(action) && !is_star {
            continue;
        }
        let PricedOption { choice, cost } = match text(&action["type"]) {
            "cast" => cast(board, view, action, &siblings(action, actions), &mana),
            "activateAbility" => activation(board, action, &siblings(action, actions)),
            _ => continue,
        };
        // Forge also offers plays that only a Star's mana could pay for.
        if is_tron && mana.falls_short(&cost) {
            continue;
        }
        let is_land = choice.action == Action::PlayLand;
        let play = Play { action: action.clone(), is_land, unpaid_cost: cost };
        offers.push(Offer::new(choice, Some(play)));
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
    board.set_source(text(&play.action["cardId"]));
    let is_same_ability = |other: &&Value| {
        ["cardId", "abilityIndex"].iter().all(|key| other[key] == play.action[key])
    };
    let offer = |action: &Value| {
        let color = COLORS.find(text(&action["producedMana"][0]["color"]));
        let name = color.and_then(|color| COLOR_NAMES.get(color)).unwrap_or(&"colorless");
        Offer::new(steps::mode_option(name), Play { action: action.clone(), ..play.clone() })
    };
    let mut state = board.state();
    state.mana_due = mana_value(&play.unpaid_cost);
    state.pending_draws = board.source_text().contains("draw a card").into();
    dialogue.ask(Kind::Mode, state, actions.iter().filter(is_same_ability).map(offer).collect())
}

struct PricedOption {
    choice: Choice,
    /// In mana symbols.
    cost: String,
}

/// Forge plays lands with `cast` too.
fn cast(
    board: &Board,
    view: &GameView,
    action: &Value,
    siblings: &[&Value],
    mana: &Mana,
) -> PricedOption {
    let id = text(&action["cardId"]);
    let card = board.card(id);
    let label = text(&action["label"]);
    let mode = &action["mode"];
    if label.starts_with("Play ") && (card.is_land() || mode["type"] == "backFaceLand") {
        let choice = Choice::with_card(Action::PlayLand, board.label(id));
        return PricedOption { choice, cost: String::new() };
    }
    let mana_cost =
        view.card(id).and_then(|card| card.effective_mana_cost.as_deref()).unwrap_or(card.cost());
    let lookalikes: Vec<_> = siblings.iter().filter(|other| other["mode"] == *mode).collect();
    let index = lookalikes.iter().position(|other| **other == action).unwrap_or(0);
    let has_two_costs = card.says("rather than pay this spell's mana cost");
    // The actions for two costs such as Fireblast's look the same. The one for mana comes first,
    // and is left out when it cannot be paid.
    let is_second_cost =
        has_two_costs && (index > 0 || (lookalikes.len() == 1 && !mana.covers(mana_cost)));

    let mut choice = Choice::with_card(Action::Cast, board.label(id));
    choice.via = match text(&mode["cost"]) {
        "flashback" => Some(Via::Flashback),
        "plotted" => Some(Via::Plot),
        _ => {
            let is_alternative = matches!(text(&mode["type"]), "alternative" | "staticAlternative");
            (is_alternative || is_second_cost).then_some(Via::Alternative)
        }
    };
    // Such as the halves of a split card, or a spell with and without its kicker.
    if !has_two_costs && siblings.len() > 1 {
        choice.text = Some(label.to_owned().into());
        choice.value = (lookalikes.len() > 1).then_some(index as i64);
    }
    let cost = match choice.via {
        None => mana_cost,
        Some(Via::Flashback) => symbols_after(card.text(), "Flashback "),
        Some(_) => "",
    };
    PricedOption { choice, cost: cost.to_owned() }
}

fn activation(board: &Board, action: &Value, siblings: &[&Value]) -> PricedOption {
    let id = text(&action["cardId"]);
    let description = text(&action["description"]);
    let cost = text(&action["cost"]).replace("{T}", "").replace("{Q}", "");
    let is_in_hand = board.object(id).is_some_and(|object| object.zone == Zone::Hand);
    if is_in_hand && description.starts_with("Plot") {
        return PricedOption { choice: Choice::with_card(Action::Plot, board.label(id)), cost };
    }
    let mut choice = Choice::with_card(Action::Activate, board.label(id));
    let index = siblings.iter().position(|other| *other == action);
    if let Some(index) = index.filter(|_| siblings.len() > 1) {
        choice.value = Some(index as i64);
        choice.text = Some(description.to_owned().into());
    }
    PricedOption { choice, cost }
}
