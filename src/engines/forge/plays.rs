//! Priority: Forge's actions as the protocol's options.

use serde_json::Value;

use super::frames::GameView;
use crate::card_text::mana::{COLOR_NAMES, COLORS, Mana};
use crate::card_text::oracle::{CardFacts, mana_value, symbols_after};
use crate::deck::Goal;
use crate::engines::board::{Board, Zone};
use crate::engines::dialogue::{Asked, Dialogue};
use crate::engines::json::text;
use crate::engines::steps;
use crate::protocol::{Action, Choice, Kind, Objective, Via};

/// A play that has begun. Its prompts follow, until the next priority.
#[derive(Clone, Default)]
pub struct Play {
    pub action: Value,
    pub is_land: bool,
    /// Its mana, until that is paid.
    pub unpaid: String,
}

impl Play {
    /// Forge asks to confirm each part of an ability's cost.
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
) -> Asked<Option<Play>> {
    let state = board.state();
    if dialogue.objective == Objective::Goldfish && !state.is_sorcery_time() {
        return Ok(None);
    }
    let mana = Mana::of(&state);
    let mut offers = vec![(Choice::new(Action::Pass), None)];
    // Cracking a Star is a play, because it draws a card. Any other mana ability is a chore.
    let cracks = |action: &Value| {
        dialogue.deck_goal() == Some(Goal::Tron) && text(&action["cost"]).contains("Sacrifice")
    };
    for action in actions.iter().filter(|action| action["isManaAbility"] != true || cracks(action))
    {
        let id = action["cardId"].as_str().unwrap_or_default();
        let siblings = || {
            actions.iter().filter(|other| other["cardId"] == id && other["type"] == action["type"])
        };
        let siblings: Vec<&Value> =
            siblings().filter(|other| other["isManaAbility"] != true).collect();
        let (choice, cost) = match action["type"].as_str() {
            Some("cast") => cast(board, view, action, &siblings, &mana),
            Some("activateAbility") => activation(board, action, &siblings),
            _ => continue,
        };
        // Forge counts on cracking a Star for the mana, which is the pilot's decision.
        if dialogue.deck_goal() == Some(Goal::Tron) && mana.falls_short(&cost) {
            continue;
        }
        let is_land = choice.action == Action::PlayLand;
        offers.push((choice, Some(Play { action: action.clone(), is_land, unpaid: cost })));
    }
    match dialogue.ask(Kind::Main, state, offers)? {
        Some(play) if play.action["isManaAbility"] == true => {
            choose_color(dialogue, board, actions, play).map(Some)
        }
        play => Ok(play),
    }
}

/// Forge lists a mana ability once for each colour.
fn choose_color(
    dialogue: &mut Dialogue,
    board: &Board,
    actions: &[Value],
    play: Play,
) -> Asked<Play> {
    let mut board = board.clone();
    board.set_source(text(&play.action["cardId"]));
    let name = |action: &Value| {
        COLOR_NAMES.get(COLORS.find(text(&action["producedMana"][0]["color"]))?).copied()
    };
    let same_ability = actions.iter().filter(|other| {
        ["cardId", "abilityIndex"].iter().all(|key| other[key] == play.action[key])
    });
    let mode = |action: &Value| {
        (
            steps::mode_option(name(action).unwrap_or("colorless")),
            Play { action: action.clone(), ..play.clone() },
        )
    };
    let pending_draws = board.source_text().contains("draw a card").into();
    let state =
        board.state().with_mana_due(mana_value(&play.unpaid)).with_pending_draws(pending_draws);
    dialogue.ask(Kind::Mode, state, same_ability.map(mode).collect())
}

fn cast(
    board: &Board,
    view: &GameView,
    action: &Value,
    siblings: &[&Value],
    mana: &Mana,
) -> (Choice, String) {
    let id = action["cardId"].as_str().unwrap_or_default();
    let (card, label, mode) =
        (board.card(id), action["label"].as_str().unwrap_or_default(), &action["mode"]);
    if label.starts_with("Play ") && (card.is_land() || mode["type"] == "backFaceLand") {
        return (Choice::with_card(Action::PlayLand, board.label(id)), String::new());
    }
    let cost =
        view.card(id).and_then(|card| card.effective_mana_cost.as_deref()).unwrap_or(card.cost());
    let twins: Vec<_> = siblings.iter().filter(|other| other["mode"] == *mode).collect();
    let place = twins.iter().position(|other| **other == action).unwrap_or(0);
    let has_second_cost = card.says("rather than pay this spell's mana cost");
    let (via, cost) = match (mode["type"].as_str(), mode["cost"].as_str()) {
        (_, Some("flashback")) => (Some(Via::Flashback), symbols_after(card.text(), "Flashback ")),
        (_, Some("plotted")) => (Some(Via::Plot), ""),
        (Some("alternative" | "staticAlternative"), _) => (Some(Via::Alternative), ""),
        // The two costs look the same. Mana comes first, and is left out when it cannot be paid.
        _ if has_second_cost && (place > 0 || (twins.len() == 1 && !mana.covers(cost))) => {
            (Some(Via::Alternative), "")
        }
        _ => (None, cost),
    };
    // Such as the halves of a split card, or a spell with and without its kicker.
    let several = !has_second_cost && siblings.len() > 1;
    let choice = Choice::with_card(Action::Cast, board.label(id))
        .with_via(via)
        .with_text(several.then(|| label.to_owned().into()))
        .with_value((several && twins.len() > 1).then_some(place as i64));
    (choice, cost.to_owned())
}

fn activation(board: &Board, action: &Value, siblings: &[&Value]) -> (Choice, String) {
    let id = action["cardId"].as_str().unwrap_or_default();
    let description = action["description"].as_str().unwrap_or_default();
    let cost = action["cost"].as_str().unwrap_or_default().replace("{T}", "").replace("{Q}", "");
    if description.starts_with("Plot")
        && board.object(id).is_some_and(|object| object.zone == Zone::Hand)
    {
        return (Choice::with_card(Action::Plot, board.label(id)), cost);
    }
    let place = siblings.iter().position(|other| *other == action).filter(|_| siblings.len() > 1);
    let choice = Choice::with_card(Action::Activate, board.label(id))
        .with_value(place.map(|place| place as i64))
        .with_text(place.map(|_| description.to_owned().into()));
    (choice, cost)
}
