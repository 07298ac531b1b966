//! The protocol's small steps, for engines that leave the client to fill in a reply.

use std::ops::RangeInclusive;

use super::board::{Board, Object, Zone};
use super::dialogue::{Dialogue, Interruptible, Interruption, Offer};
use crate::card_text::mana::Mana;
use crate::card_text::oracle::{CardFacts, symbols_after};
use crate::protocol::{Action, Card, Choice, Kind, Objective};

/// Of a wider range, only the lowest this many numbers are offered.
pub const MOST_NUMBERS: i64 = 64;

pub fn keep_hand(dialogue: &mut Dialogue, board: &Board) -> Interruptible<bool> {
    let mut offers = vec![Offer::new(Choice::new(Action::Keep), true)];
    if (board.status.mulligans as usize) < board.own_objects_in(Zone::Hand).count() {
        offers.push(Offer::new(Choice::new(Action::Mulligan), false));
    }
    dialogue.ask(Kind::Mulligan, board.state(), offers)
}

pub fn yes_or_no(dialogue: &mut Dialogue, board: &Board, kind: Kind) -> Interruptible<bool> {
    let yes = Offer::new(Choice::new(Action::Yes), true);
    let no = Offer::new(Choice::new(Action::No), false);
    dialogue.ask(kind, board.state(), vec![yes, no])
}

/// Declines without asking if the gift would leave the spell with no target.
pub fn promise_gift(dialogue: &mut Dialogue, board: &Board) -> Interruptible<bool> {
    let needs_a_creature =
        board.source_text().contains("if the gift was promised, target creature you control");
    let is_possible = !needs_a_creature || board.state().battlefield.iter().any(Card::is_creature);
    Ok(is_possible && yes_or_no(dialogue, board, Kind::Confirm)?)
}

/// Declines without asking if there is no mana for the madness cost.
pub fn madness(dialogue: &mut Dialogue, board: &Board, card: &Card) -> Interruptible<bool> {
    let is_payable = Mana::of(&board.state()).may_cover(symbols_after(card.text(), "Madness "));
    Ok(is_payable && yes_or_no(dialogue, board, Kind::Madness)?)
}

/// What a choice of cards is for, by the engine's words.
pub fn selection_kind(words: &str) -> Kind {
    match words.to_lowercase() {
        words if words.contains("discard") => Kind::Discard,
        words if words.contains("sacrifice") => Kind::Sacrifice,
        _ => Kind::Select,
    }
}

/// One card at a time. Among identical cards, a tapped one goes first.
pub fn cards(
    dialogue: &mut Dialogue,
    board: &Board,
    kind: &Kind,
    candidates: &[String],
    count: RangeInclusive<usize>,
) -> Interruptible<Vec<String>> {
    let mut board = board.clone();
    let mut left = candidates.to_vec();
    let mut picked = Vec::new();
    // A search may list the library in its real order, which the pilot must not learn.
    left.sort_by_cached_key(|id| (board.card(id).name, !board.card(id).tapped));
    while picked.len() < *count.end() && !left.is_empty() {
        if picked.len() + left.len() <= *count.start() {
            picked.append(&mut left);
            break;
        }
        let mut offers = by_index(&left, |id| Choice::with_card(Action::Choose, board.label(id)));
        if picked.len() >= *count.start() {
            offers.push(Offer::new(Choice::new(Action::Done), None));
        }
        let picks_left = (count.end() - picked.len()).min(left.len());
        let state = board.state().with_picks_left(picks_left as u32);
        let Some(index) = dialogue.ask(kind.clone(), state, offers)? else { break };
        board.move_to(&left[index], Zone::Picked);
        picked.push(left.remove(index));
    }
    Ok(picked)
}

/// One target at a time, among the ids of players and objects.
///
/// If the engine `allows_cancel`, a duellist may take back a play that can target only its own
/// side, and anybody one that was refused: the targets that are left may be bad ones.
pub fn targets(
    dialogue: &mut Dialogue,
    board: &Board,
    candidates: &[String],
    count: RangeInclusive<usize>,
    allows_cancel: bool,
) -> Interruptible<Vec<String>> {
    if candidates.len() < *count.start() {
        return Err(Interruption::DeadEnd);
    }
    let is_own =
        |id: &String| *id == board.players.own || board.object(id).is_some_and(|it| it.is_own);
    let has_only_own = dialogue.objective == Objective::Duel && candidates.iter().all(is_own);
    let may_cancel = allows_cancel && (has_only_own || dialogue.was_refused());
    let mut left = candidates.to_vec();
    let mut picked = Vec::new();
    while picked.len() < *count.end() && !left.is_empty() {
        let mut offers = by_index(&left, |id| target_option(board, id));
        let is_enough = picked.len() >= *count.start();
        if is_enough {
            offers.push(Offer::new(Choice::new(Action::Done), None));
        } else if may_cancel {
            offers.push(Offer::new(Choice::new(Action::Cancel), None));
        }
        let picks_left = (count.end() - picked.len()).min(left.len());
        let state = board.state().with_picks_left(picks_left as u32);
        match dialogue.ask(Kind::Target, state, offers)? {
            Some(index) => picked.push(left.remove(index)),
            None if is_enough => break,
            None => return Err(Interruption::Cancelled),
        }
    }
    Ok(picked)
}

pub fn target_option(board: &Board, id: &str) -> Choice {
    if let Some(player) = board.player(id) {
        return Choice::new(Action::Target).with_player(Some(player));
    }
    let controller = board.object(id).map(Object::controller);
    Choice::with_card(Action::Target, board.card(id).with_controller(controller))
}

/// An offer of each id's index. `None` is left for an offer to stop picking.
fn by_index(ids: &[String], option: impl Fn(&str) -> Choice) -> Vec<Offer<Option<usize>>> {
    ids.iter().enumerate().map(|(index, id)| Offer::new(option(id), Some(index))).collect()
}

pub fn number(
    dialogue: &mut Dialogue,
    board: &Board,
    range: RangeInclusive<i64>,
) -> Interruptible<i64> {
    let offer = |value| Offer::new(Choice::new(Action::Number).with_value(Some(value)), value);
    let offers = range.take(MOST_NUMBERS as usize).map(offer).collect();
    dialogue.ask(Kind::Number, board.state(), offers)
}

pub struct Mode {
    pub text: String,
    /// What it counts towards the total.
    pub weight: usize,
    pub repeatable: bool,
}

impl Mode {
    pub fn once(text: impl Into<String>) -> Self {
        Self { text: text.into(), weight: 1, repeatable: false }
    }
}

pub fn mode_option(text: &str) -> Choice {
    Choice::new(Action::Mode).with_text(Some(text.to_owned().into()))
}

/// The indices of modes, picked one at a time, whose weights add up to `total`.
pub fn modes(
    dialogue: &mut Dialogue,
    board: &Board,
    modes: &[Mode],
    total: RangeInclusive<usize>,
) -> Interruptible<Vec<usize>> {
    let mut picked = Vec::new();
    let mut weight = 0;
    loop {
        let mut offers = Vec::new();
        for (index, mode) in modes.iter().enumerate() {
            // A mode that weighs nothing could be repeated for ever.
            let is_available = !picked.contains(&index) || (mode.repeatable && mode.weight > 0);
            if is_available && weight + mode.weight <= *total.end() {
                offers.push(Offer::new(mode_option(&mode.text), Some(index)));
            }
        }
        if weight >= *total.start() || offers.is_empty() {
            offers.push(Offer::new(Choice::new(Action::Done), None));
        }
        let Some(index) = dialogue.ask(Kind::Mode, board.state(), offers)? else {
            return Ok(picked);
        };
        picked.push(index);
        weight += modes[index].weight;
    }
}

/// The index of one of these texts.
pub fn one_mode(
    dialogue: &mut Dialogue,
    board: &Board,
    texts: &[impl AsRef<str>],
) -> Interruptible<usize> {
    let offer = |index: usize| Offer::new(mode_option(texts[index].as_ref()), index);
    dialogue.ask(Kind::Mode, board.state(), (0..texts.len()).map(offer).collect())
}
