//! The reply to each of Phase's prompts, which is always one of its legal actions.

use serde_json::Value;

use super::actions::{Translator, snake_case};
use super::frames::{Snapshot, Tagged, tag};
use super::memory::Memory;
use super::plays::{Plays, Reply};
use super::{board, selections};
use crate::card_text::oracle::CardFacts;
use crate::engines::board::Board;
use crate::engines::dialogue::{Dialogue, Interruptible, Offer};
use crate::engines::json::list;
use crate::protocol::{Action, Choice, Kind, Objective, Player};

/// A prompt, and all that the seat knows when it answers.
pub struct Prompt<'a> {
    pub snapshot: &'a Snapshot,
    pub seat: u8,
    pub memory: &'a Memory,
    pub plays: &'a Plays,
    /// The actions that the host has rejected for this prompt.
    pub rejected: &'a [Value],
}

pub fn reply(dialogue: &mut Dialogue, prompt: &Prompt) -> Interruptible<Reply> {
    let Prompt { snapshot, seat, memory, .. } = *prompt;
    let (cancels, actions): (Vec<&Value>, Vec<&Value>) =
        usable_actions(prompt).partition(|action| tag(action) == "CancelCast");
    // Most prompts are of this kind, and building the board is most of the work.
    if let [only] = actions[..]
        && tag(only) == "PassPriority"
    {
        return Ok(Reply::new(only));
    }
    let board = board::current(snapshot, seat, memory);
    if !actions.is_empty() && actions.iter().all(|action| tag(action) == "SelectCards") {
        let waiting_for = &snapshot.waiting_for;
        return selections::choose(dialogue, &board, memory, waiting_for, &actions).map(Reply::new);
    }
    let state = board.state();
    let only_passes = dialogue.objective == Objective::Goldfish && !state.is_sorcery_time();
    if let Some(action) = chore(prompt, &board, &actions, only_passes) {
        return Ok(Reply::new(action));
    }

    let translator = Translator::new(snapshot, seat, &board, &state);
    let mut offers: Vec<_> = actions.iter().flat_map(|action| translator.offers(action)).collect();
    let kind = kind(&snapshot.waiting_for);
    // A pilot that could always cancel could loop. So a play is cancelled only if it cannot go on,
    // and a duellist may also take back one that can target only its own side.
    if let Some(cancel) = cancels.first() {
        if offers.iter().all(|offer| offer.choice.unpayable) {
            return Ok(Reply::new(cancel));
        }
        let is_duel_target = dialogue.objective == Objective::Duel && kind == Kind::Target;
        if is_duel_target && offers.iter().all(|offer| targets_own_side(&offer.choice)) {
            offers.push(Offer::new(Choice::new(Action::Cancel), Reply::new(cancel)));
        }
    }
    dialogue.ask(kind, state, offers)
}

/// Phase lists whole actions, so one that failed is withheld by its value, not by the dialogue's
/// steps. A copy of the same card can then stand in for it.
fn usable_actions<'a>(prompt: &Prompt<'a>) -> impl Iterator<Item = &'a Value> {
    let Prompt { snapshot, plays, rejected, .. } = *prompt;
    snapshot.legal_actions.iter().filter(move |action| {
        // Phase taps lands by itself when a cost is paid.
        let is_land_tap = snapshot.waiting_for.tag == "Priority"
            && matches!(tag(action), "TapLandForMana" | "UntapLandForMana");
        !is_land_tap && !rejected.contains(action) && !plays.is_dead_end(action, snapshot)
    })
}

fn targets_own_side(option: &Choice) -> bool {
    let controller = option.card.as_ref().and_then(|card| card.controller.as_ref());
    option.player.as_ref().or(controller) == Some(&Player::Own)
}

fn kind(prompt: &Tagged) -> Kind {
    match prompt.tag.as_str() {
        "MulliganDecision" => Kind::Mulligan,
        "Priority" => Kind::Main,
        "TargetSelection" | "TriggerTargetSelection" => Kind::Target,
        "CastOffer" if prompt.data["kind"]["type"] == "Madness" => Kind::Madness,
        "CastOffer"
        | "MiracleReveal"
        | "OptionalEffectChoice"
        | "OptionalCostChoice"
        | "UnlessPayment" => Kind::Confirm,
        "ModeChoice" | "AbilityModeChoice" | "ChooseOneOfBranch" => Kind::Mode,
        "ChooseXValue" => Kind::Number,
        "DeclareAttackers" => Kind::Attack,
        "DeclareBlockers" => Kind::Block,
        unknown => Kind::Other(snake_case(unknown)),
    }
}

/// An answer that no pilot needs to be asked for.
fn chore<'a>(
    prompt: &Prompt,
    board: &Board,
    actions: &[&'a Value],
    only_passes: bool,
) -> Option<&'a Value> {
    let waiting_for = &prompt.snapshot.waiting_for;
    let mut actions = actions.iter().copied();
    match waiting_for.tag.as_str() {
        "Priority" if only_passes => actions.find(|action| tag(action) == "PassPriority"),
        "OptionalCostChoice" => {
            let pays = prompt.plays.pays_alternative()?;
            actions.find(|action| action["data"]["pay"] == pays)
        }
        // Madness goes to the bottom, so that it is decided when the most is known.
        "OrderTriggers" => actions.min_by_key(|action| {
            height_of_madness(board, &waiting_for.data["triggers"], &action["data"]["order"])
        }),
        _ => None,
    }
}

/// The sum of the places that this order gives to madness triggers, counted from the bottom.
fn height_of_madness(board: &Board, triggers: &Value, order: &Value) -> usize {
    let source = |index: &Value| triggers[index.as_u64()? as usize]["source_id"].as_u64();
    let cards = list(order).iter().filter_map(source).map(|id| board.card(&id.to_string()));
    cards.enumerate().filter(|(_, card)| card.says("madness {")).map(|(height, _)| height).sum()
}
