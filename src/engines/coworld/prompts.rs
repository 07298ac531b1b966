//! The reply to each of Phase's prompts.

use serde_json::Value;

use super::actions::Translator;
use super::catalog::{Handling, Reading, handling, reading};
use super::frames::{Snapshot, Tagged, tag};
use super::plays::{Reply, card_id, second_card_id};
use super::priority::is_special;
use super::situation::Prompt;
use super::wording::snake_case;
use super::{board, details, payment, selections, unlisted};
use crate::card_text::oracle::CardFacts;
use crate::engines::board::Board;
use crate::engines::dialogue::{Dialogue, Interruptible, Interruption, Offer};
use crate::engines::json::list;
use crate::protocol::{Action, Choice, Kind, Objective, Player};

/// The name of the prompt, or of one of its actions, if a pilot gets no typed options for it.
pub fn unknown_part(snapshot: &Snapshot) -> Option<&str> {
    let prompt = snapshot.waiting_for.tag.as_str();
    if matches!(handling(prompt), None | Some(Handling::OutOfScope(_))) {
        return Some(prompt);
    }
    snapshot.legal_actions.iter().map(tag).find(|action| reading(action).is_none())
}

pub fn reply(dialogue: &mut Dialogue, prompt: &Prompt) -> Interruptible<Reply> {
    let waiting_for = &prompt.snapshot.waiting_for;
    let (cancels, mut actions): (Vec<&Value>, Vec<&Value>) =
        usable_actions(prompt).partition(|action| tag(action) == "CancelCast");
    let cancel = cancels.first().map(|action| Reply::new(action));
    // Most prompts are of this kind, and building the board is most of the work.
    if let [only] = actions[..]
        && tag(only) == "PassPriority"
    {
        return Ok(Reply::new(only));
    }
    let mut board = board::current(prompt);
    if let Some(action) = chore(dialogue, prompt, &board, &actions) {
        return Ok(Reply::new(action));
    }
    if dialogue.objective == Objective::Duel {
        details::add(prompt, &mut board);
    }
    if waiting_for.tag == "ManaPayment" {
        let step = payment::step(dialogue, prompt, &board, &actions)?;
        return step.or(cancel).ok_or(Interruption::DeadEnd);
    }
    if waiting_for.tag == "ChooseLegend" {
        return selections::legend(dialogue, &board, &actions).map(Reply::new);
    }
    // What is listed is sure to be legal, so after a reject the choice is among that.
    if prompt.takes_unlisted
        && prompt.rejected.is_empty()
        && !actions.is_empty()
        && let Some(action) = unlisted::build(dialogue, prompt, &board)?
    {
        return Ok(Reply::new(&action));
    }
    let is_priority = prompt.snapshot.is_priority();
    let is_pick = |action: &&Value| selections::picks(action).is_some();
    if !is_priority && !actions.is_empty() && actions.iter().all(is_pick) {
        return selections::choose(dialogue, &board, waiting_for, &actions).map(Reply::new);
    }
    actions.sort_by_key(|action| is_priority && is_special(action));
    ask_among(dialogue, prompt, &board, &actions, cancel)
}

fn ask_among(
    dialogue: &mut Dialogue,
    prompt: &Prompt,
    board: &Board,
    actions: &[&Value],
    cancel: Option<Reply>,
) -> Interruptible<Reply> {
    let state = board.state();
    let translator = Translator::new(prompt, board, &state);
    let mut offers: Vec<_> = actions.iter().flat_map(|action| translator.offers(action)).collect();
    let kind = kind(&prompt.snapshot.waiting_for, &offers);
    // A pilot that could always cancel could loop. So a play is cancelled only if it cannot go on.
    // It may also be taken back after a reject, and in a duel if it can target only its own side.
    if let Some(cancel) = cancel {
        if offers.iter().all(|offer| offer.choice.unpayable) {
            return Ok(cancel);
        }
        let is_duel_target = dialogue.objective == Objective::Duel && kind == Kind::Target;
        let has_only_own = offers.iter().all(|offer| targets_own_side(&offer.choice));
        if (is_duel_target && has_only_own) || !prompt.rejected.is_empty() {
            offers.push(Offer::new(Choice::new(Action::Cancel), cancel));
        }
    }
    let chosen = dialogue.ask(kind, state.clone(), offers)?;
    if !prompt.snapshot.is_priority() || second_card_id(&chosen.action).is_none() {
        return Ok(chosen);
    }

    // Phase lists ninjutsu once for each attacker, and a pilot picks the play, then the attacker.
    let mut board = board.clone();
    board.set_source(&card_id(&chosen.action).to_string());
    let is_equip = tag(&chosen.action) == "Equip";
    let is_same_play = |action: &&&Value| {
        tag(action) == tag(&chosen.action) && card_id(action) == card_id(&chosen.action)
    };
    let offer = |action: &&Value| {
        let id = second_card_id(action)?;
        let pick = || Choice::with_card(Action::Choose, translator.card(id));
        let option = if is_equip { translator.object_target(id) } else { pick() };
        Some(Offer::new(option, Reply::new(action)))
    };
    let offers = actions.iter().filter(is_same_play).filter_map(offer).collect();
    dialogue.ask(if is_equip { Kind::Target } else { Kind::Select }, board.state(), offers)
}

/// Phase lists whole actions, so one that failed is withheld by its value, not by the dialogue's
/// steps. A copy of the same card can then stand in for it.
fn usable_actions<'a>(prompt: &Prompt<'a>) -> impl Iterator<Item = &'a Value> {
    let Prompt { snapshot, plays, rejected, takes_unlisted, .. } = *prompt;
    snapshot.legal_actions.iter().filter(move |action| {
        let pays_by_hand = snapshot.waiting_for.tag == "ManaPayment";
        let is_offered = pays_by_hand || reading(tag(action)) != Some(Reading::NotOffered);
        is_offered
            && !rejected.contains(action)
            && !plays.is_dead_end(action, snapshot, takes_unlisted)
    })
}

fn targets_own_side(option: &Choice) -> bool {
    let controller = option.card.as_ref().and_then(|card| card.controller.as_ref());
    option.player.as_ref().or(controller) == Some(&Player::Own)
}

/// Most prompts are of the kind that their options are.
fn kind(prompt: &Tagged, offers: &[Offer<Reply>]) -> Kind {
    let of_option = |offer: &Offer<Reply>| {
        Some(match offer.choice.action {
            Action::Yes | Action::No => Kind::Confirm,
            Action::Target => Kind::Target,
            Action::Mode => Kind::Mode,
            Action::Number => Kind::Number,
            Action::Attack => Kind::Attack,
            Action::Block => Kind::Block,
            Action::Choose => selections::kind(prompt),
            _ => return None,
        })
    };
    match prompt.tag.as_str() {
        "MulliganDecision" => Kind::Mulligan,
        "Priority" => Kind::Main,
        "TargetSelection" | "TriggerTargetSelection" => Kind::Target,
        "CastOffer" if prompt.data["kind"]["type"] == "Madness" => Kind::Madness,
        name => offers.iter().find_map(of_option).unwrap_or_else(|| Kind::Other(snake_case(name))),
    }
}

/// An answer that no pilot needs to be asked for.
fn chore<'a>(
    dialogue: &Dialogue,
    prompt: &Prompt,
    board: &Board,
    listed: &[&'a Value],
) -> Option<&'a Value> {
    let waiting_for = &prompt.snapshot.waiting_for;
    let mut actions = listed.iter().copied();
    match waiting_for.tag.as_str() {
        "Priority"
            if dialogue.objective == Objective::Goldfish && !board.state().is_sorcery_time() =>
        {
            actions.find(|action| tag(action) == "PassPriority")
        }
        "ChooseManaColor" if prompt.plays.payment_steps > 0 => {
            let spell = board.card(&prompt.plays.paid_for(prompt.snapshot)?.to_string());
            payment::needed_colors(board, &spell, listed)
        }
        // It leads back to the payment, where the sources are on offer.
        "ManaSourceSelection" if prompt.plays.payment_steps == 0 => {
            actions.find(|action| tag(action) == "BackToManaPayment")
        }
        "OptionalCostChoice" => {
            let pays = prompt.plays.pays_alternative()?;
            actions.find(|action| action["data"]["pay"] == pays)
        }
        // Madness goes to the bottom, so that it is decided when the most is known.
        "OrderTriggers" => actions.min_by_key(|action| {
            height_of_madness(board, &waiting_for.data["triggers"], &action["data"]["order"])
        }),
        name if handling(name) == Some(Handling::Chore) => actions.next(),
        _ => None,
    }
}

/// The sum of the places that this order gives to madness triggers, counted from the bottom.
fn height_of_madness(board: &Board, triggers: &Value, order: &Value) -> usize {
    let source = |index: &Value| triggers[index.as_u64()? as usize]["source_id"].as_u64();
    let cards = list(order).iter().filter_map(source).map(|id| board.card(&id.to_string()));
    cards.enumerate().filter(|(_, card)| card.says("madness {")).map(|(height, _)| height).sum()
}
