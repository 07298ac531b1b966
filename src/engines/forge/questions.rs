//! The prompts that are answered with a word or a number: yes or no, modes, X and colours.

use std::collections::BTreeMap;

use super::cost::Cost;
use super::extra_costs;
use super::frames::StackObject;
use super::play::{Play, Variant};
use super::responder::Responder;
use super::wording::{color_name, mode_text, without_ids};
use crate::card_text::mana::Mana;
use crate::card_text::oracle::{CardFacts, mana_value, symbols, symbols_after};
use crate::engines::board::Zone;
use crate::engines::dialogue::{Interruptible, Offer};
use crate::engines::json::{count, fields, integer, list, text, texts};
use crate::engines::optional_costs::OptionalCosts;
use crate::engines::steps::{self, MOST_NUMBERS, Mode};
use crate::protocol::{Action, Choice, Kind, Objective};

/// Forge's yes-or-no prompts can be told apart only by their English.
pub fn yes_or_no(responder: &mut Responder) -> Interruptible<bool> {
    let input = responder.input();
    let title = responder.prompt.title();
    if let Some(pays) = responder.intent.pays_optional_cost.take()
        && input["confirmLabel"] == "Pay"
    {
        return Ok(pays);
    }
    let labels = ["confirmLabel", "denyLabel"].map(|key| without_ids(text(&input[key])));
    if !matches!(labels[1].as_str(), "Decline" | "No" | "") {
        // Such as heads or tails.
        return Ok(steps::one_mode(responder.dialogue, &responder.board, &labels)? == 0);
    }
    // It follows a choice that the player has ended early, and "no" would begin that again.
    let confirms_done = title.starts_with("Cancel Search?") || title.starts_with("Cancel Choose?");
    if confirms_done || confirms_a_cost(responder) {
        return Ok(true);
    }
    if let Some(top) = responder.memory.view.stack.last()
        && top.text.starts_with("Play Madness")
        && title.starts_with("Do you want to play")
    {
        return madness(responder, top);
    }
    let Responder { dialogue, board, .. } = responder;
    if board.source_text().contains("you may discard a card. if you do")
        && board.state().hand.is_empty()
    {
        return Ok(false);
    }
    // One card may ask several things, and a tax such as ward's is asked by the opponent's card.
    let is_duel = dialogue.objective == Objective::Duel;
    let question = (is_duel && !title.is_empty()).then(|| without_ids(title).into());
    let mut state = board.state();
    state.mana_due = state.mana_due.max(mana_value(symbols_after(title, "Pay ")));
    let yes = Offer::new(Choice::new(Action::Yes).with_text(question), true);
    dialogue.ask(Kind::Confirm, state, vec![yes, Offer::new(Choice::new(Action::No), false)])
}

/// Forge asks to confirm each part of a cost that the player has already chosen to pay. It states
/// such a part, where it would otherwise put a question.
fn confirms_a_cost(responder: &Responder) -> bool {
    let title = responder.prompt.title().to_lowercase();
    let is_part_of = |play: &Play| {
        let name = responder.board.card(play.card()).name;
        let cost = text(&play.action["cost"]).replace("CARDNAME", &name).to_lowercase();
        let is_stated = !title.contains('?') && play.option.action != Action::PlayLand;
        is_stated || cost.contains(title.trim_end_matches('?'))
    };
    responder.payment_that_asks().is_some()
        || (!title.is_empty() && responder.intent.play.as_ref().is_some_and(is_part_of))
}

fn madness(responder: &mut Responder, trigger: &StackObject) -> Interruptible<bool> {
    let Responder { dialogue, board, intent, .. } = responder;
    // The trigger is what asks, so it is not shown as waiting on the stack.
    board.move_to(&trigger.id, Zone::Elsewhere);
    let card = board.card(&trigger.source_id);
    let casts = steps::madness(dialogue, board, &card)?;
    let unpaid_cost = symbols_after(card.text(), "Madness ").to_owned();
    intent.play = casts.then(|| Play { unpaid_cost, ..Play::default() });
    Ok(casts)
}

/// Modes, colours, and costs such as a kicker or a gift.
pub fn selection(responder: &mut Responder) -> Interruptible<Vec<usize>> {
    let input = responder.input();
    let labels = fields(&input["options"], "label");
    if let Some(index) = color_for_payment(responder, &labels) {
        return Ok(vec![index]);
    }
    let Responder { dialogue, board, prompt, intent, .. } = responder;
    if let Some(costs) = OptionalCosts::among(labels.iter().map(String::as_str), board) {
        // Forge wants a mode even from a player who will not pay, and asks about that next.
        let chosen = costs.choose(dialogue, board)?;
        intent.pays_optional_cost = Some(chosen.is_some());
        return Ok(vec![chosen.unwrap_or(0)]);
    }
    if matches!(&labels[..], [only] if only.starts_with("Promise Gift")) {
        return Ok(if steps::promise_gift(dialogue, board)? { vec![0] } else { Vec::new() });
    }
    // Which of several ways to enter applies first, such as tapped and with a colour.
    let is_entering = |label: &String| label.contains(" enters");
    if prompt.title() == "Choose" && input["minTotal"] == 1 && labels.iter().all(is_entering) {
        return Ok(vec![0]);
    }
    modes(responder, &labels)
}

fn modes(responder: &mut Responder, labels: &[String]) -> Interruptible<Vec<usize>> {
    let input = responder.input();
    let Responder { dialogue, board, memory, failures, intent, .. } = responder;
    let least = count(&input["minTotal"]);
    let variant = |index: usize| Variant::Mode(labels[index].clone());
    let mut open: Vec<usize> = (0..labels.len()).collect();
    if let Some(play) = &intent.play {
        let state = board.state();
        let is_payable =
            |index: usize| extra_costs::is_payable(&labels[index], play, memory, &state);
        open.retain(|&index| least > 0 || is_payable(index));
        narrow(&mut open, least, |&index| !failures.has_tried(play, &variant(index)));
    }
    let mode = |&index: &usize| {
        let option = &list(&input["options"])[index];
        let (weight, repeatable) = (count(&option["weight"]), option["canRepeat"] == true);
        Mode { text: mode_text(&labels[index]), weight, repeatable }
    };
    let modes: Vec<Mode> = open.iter().map(mode).collect();
    let picked = steps::modes(dialogue, board, &modes, least..=count(&input["maxTotal"]))?;
    let picked: Vec<usize> = picked.into_iter().map(|index| open[index]).collect();
    if let (Some(play), Some(&last)) = (&mut intent.play, picked.last()) {
        play.variant = Some(variant(last));
        play.unpaid_cost.extend(picked.iter().map(|&index| symbols_after(&labels[index], "– ")));
    }
    Ok(picked)
}

/// Keeps the wanted ones, unless too few would be left.
fn narrow<T>(candidates: &mut Vec<T>, fewest: usize, is_wanted: impl Fn(&T) -> bool) {
    if candidates.iter().filter(|candidate| is_wanted(candidate)).count() >= fewest {
        candidates.retain(is_wanted);
    }
}

/// X, a share of something that is divided, or how often to pay a cost such as offspring's.
pub fn number(responder: &mut Responder) -> Interruptible<i64> {
    let input = responder.input();
    let Responder { dialogue, board, memory, prompt, failures, intent } = responder;
    let least = integer(&input["min"]);
    let range = least..=integer(&input["max"]).max(least);
    let mut numbers: Vec<i64> = range.take(MOST_NUMBERS as usize).collect();
    let state = board.state();
    let is_x = prompt.title().ends_with("for X");
    let price = symbols_after(prompt.title(), "? ");
    let xs = intent.play.iter().flat_map(|play| symbols(&play.unpaid_cost)).filter(|it| *it == "X");
    let xs = xs.count() as i64;
    let surcharge = |number: i64| match number.clamp(0, MOST_NUMBERS) {
        x if is_x => format!("{{{}}}", x * xs),
        times => price.repeat(times as usize),
    };
    narrow(&mut numbers, 1, |&number| match &intent.play {
        _ if number == least => true,
        Some(play) if is_x => !play.is_misjudged(memory, &surcharge(number)),
        // Here Forge's maximum ignores the mana.
        Some(play) => price.is_empty() || play.affords(memory, &surcharge(number)),
        None => Mana::of(&state).may_cover(&surcharge(number)),
    });
    let source = state.source.as_ref().filter(|_| is_x);
    if let Some(most) = source.and_then(|source| extra_costs::most_targets(source, &state)) {
        narrow(&mut numbers, 1, |&number| number <= most as i64);
    }
    if let Some(play) = &intent.play {
        narrow(&mut numbers, 1, |&number| !failures.has_tried(play, &Variant::Number(number)));
    }
    let offer = |value| Offer::new(Choice::new(Action::Number).with_value(Some(value)), value);
    let chosen = dialogue.ask(Kind::Number, state, numbers.into_iter().map(offer).collect())?;
    if let Some(play) = &mut intent.play {
        play.variant = Some(Variant::Number(chosen));
        play.unpaid_cost.push_str(&surcharge(chosen));
    }
    Ok(chosen)
}

/// How often each colour is chosen.
pub fn colors(responder: &mut Responder) -> Interruptible<BTreeMap<String, u32>> {
    let input = responder.input();
    let valid = texts(&input["validColors"]);
    let amount = count(&input["amount"]).min(MOST_NUMBERS as usize);
    let picked = match color_for_payment(responder, &valid).filter(|_| amount == 1) {
        Some(index) => vec![index],
        None => {
            let repeatable = input["repeatAllowed"] == true;
            let mode = |color: &String| Mode { repeatable, ..Mode::once(mode_text(color)) };
            let modes: Vec<Mode> = valid.iter().map(mode).collect();
            steps::modes(responder.dialogue, &responder.board, &modes, amount..=amount)?
        }
    };
    let mut chosen = BTreeMap::new();
    for index in picked {
        *chosen.entry(valid[index].clone()).or_default() += 1;
    }
    Ok(chosen)
}

/// A source may ask for its colour in the middle of a payment. It is one that the cost has.
fn color_for_payment(responder: &Responder, labels: &[String]) -> Option<usize> {
    let cost = Cost::read(&responder.payment_that_asks()?.cost);
    let names: Vec<&str> = labels.iter().map(|it| color_name(it)).collect::<Option<_>>()?;
    let is_due = |name: &&str| cost.colored.iter().any(|symbol| symbol.takes(name));
    names.iter().position(is_due).or((!names.is_empty()).then_some(0))
}
